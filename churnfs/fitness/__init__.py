"""The fitness of a subset of features: Eq. 12 of the ACO-RSA paper.

===================  ====================================================================
base.py              Eq. 12 itself
knn.py               Eq. 12 on leave-one-out nearest neighbours, the default
estimator.py         Eq. 12 on any scikit-learn classifier
voting.py            how neighbours vote, and what happens in a tie
scores.py            the fast scores; ranking.py has ROC-AUC, and scorers.py all other scores
exhaustive.py        the fitness of every subset
cross_validation.py  fitting a model to each fold, for any subset
models.py            boosting (in boosting.py), logistic regression and nearest neighbours
classifier.py        those as scikit-learn classifiers of raw tables
_kernel/             finds the neighbours quickly. It changes no result, so it need not be read.
===================  ====================================================================
"""

from .base import Fitness, weighted_cost
from .classifier import NeighbourClassifier, TableModel
from .estimator import EstimatorFitness
from .exhaustive import Landscape, score_every_subset
from .knn import SubsetFitness
from .scores import FAST_SCORES

__all__ = [
    "FAST_SCORES",
    "EstimatorFitness",
    "Fitness",
    "Landscape",
    "NeighbourClassifier",
    "SubsetFitness",
    "TableModel",
    "score_every_subset",
    "weighted_cost",
]
