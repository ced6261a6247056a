"""The HRLR-VS paper: filters, which score features without training a classifier.

==============  ====================================================================
vague.py        Eq. 2.1-2.4: vague sets, their energy and their correlation
information.py  Eq. 2.5-2.10: entropy, information gain, gain ratio and chi-square
hrlr.py         Eq. 2.11-2.14 and the algorithm: relevance, redundancy and merit
baselines.py    the filters that the paper compares with
discretise.py   discretisation of numeric features
screening.py    the quicker relevance that guides a wrapper's search
table.py        a training table, discretised and scored
==============  ====================================================================
"""

from .baselines import fcbf, mrmr
from .discretise import mdl_cuts
from .hrlr import forward_search, merit, redundancy, relevance, similarities
from .information import (
    chi_square,
    compute_symmetrical_uncertainty,
    conditional_entropy,
    contingency,
    entropy,
    gain_ratio,
    information_gain,
)
from .table import ScoredTable
from .vague import VagueSet, energy

__all__ = [
    "ScoredTable",
    "VagueSet",
    "chi_square",
    "compute_symmetrical_uncertainty",
    "conditional_entropy",
    "contingency",
    "energy",
    "entropy",
    "fcbf",
    "forward_search",
    "gain_ratio",
    "information_gain",
    "mdl_cuts",
    "merit",
    "mrmr",
    "redundancy",
    "relevance",
    "similarities",
]
