"""The HRLR-VS paper's tables and claims, compared with the reproduced runs."""

from .claims import BASELINES, judge_filter_claims
from .tables import (
    CLASSIFIERS,
    METRICS,
    find_violations,
    join_published_scores,
    load_published_scores,
    select_paper_metrics,
)

__all__ = [
    "BASELINES",
    "CLASSIFIERS",
    "METRICS",
    "find_violations",
    "join_published_scores",
    "judge_filter_claims",
    "load_published_scores",
    "select_paper_metrics",
]
