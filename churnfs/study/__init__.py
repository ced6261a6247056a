"""Experiments: running, storing, measuring and comparing them.

=============  ==========================================================================
run.py         `run_study`: data sets x methods x runs; protocols.py has one run of each paper
benchmark.py   `run_benchmark`: the same on the stored landscapes of landscapes.py
functions.py   the continuous test functions, and their study
comparison.py  `compare`: a paper's tables, with the figures of figures.py
statistics.py  Friedman's, Holm's and Wilcoxon's tests, effect sizes and critical differences
holdout.py     splitting a table, and scoring features on its test set
metrics.py     both papers' measures of a classifier
batch.py       running many jobs (jobs.py), here or on a cluster (workers.py)
store.py       finished runs on disk; settings.py decides what a resumed study may reuse
published.py   our stored results, and the tables that the papers print
=============  ==========================================================================
"""

from . import functions, holdout, metrics, published, statistics
from .batch import RunsFailed
from .benchmark import run_benchmark
from .comparison import Comparison, compare
from .landscapes import LANDSCAPES, StoredLandscape, load_landscape
from .run import run_study
from .store import load_study

__all__ = [
    "LANDSCAPES",
    "Comparison",
    "RunsFailed",
    "StoredLandscape",
    "compare",
    "functions",
    "holdout",
    "load_landscape",
    "load_study",
    "metrics",
    "published",
    "run_benchmark",
    "run_study",
    "statistics",
]
