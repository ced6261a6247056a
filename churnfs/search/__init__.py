"""The optimisers of the ACO-RSA paper, one per module, and the loop that runs them.

This package does not access data. An optimiser proposes positions and receives their costs.

=============  ==========================================================================
aco.py         Eq. 1-3, the ant colony
rsa.py         Eq. 5-11, the reptile search
hybrid.py      Algorithm 1, ACO-RSA, with its switching rule
space.py       Eq. 4 and 13: random initialisation, and decoding a position into a subset
optimiser.py   Eq. 14, and the base class of all optimisers
pso.py         particle swarm optimisation; gwo.py and mvo.py are the other two baselines
genetic.py     a genetic algorithm; forward.py and random.py are the other controls
parallel.py    ACO and RSA in parallel, which the paper proposes as future work
transfer.py    S-shaped and V-shaped transfer functions, as alternatives to Eq. 13
auto.py        the default, surrogate-guided search; surrogate.py has its model
loop.py        `minimise`, which runs any of them, or a user-defined function
evaluation.py  the cache and the budget
=============  ==========================================================================
"""

from .aco import AntColony
from .auto import GuidedSearch
from .evaluation import EvaluationCache
from .forward import ForwardSelection
from .genetic import GeneticAlgorithm
from .gwo import GreyWolves
from .hybrid import Hybrid
from .loop import Result, minimise
from .methods import OPTIMISERS
from .mvo import MultiVerse
from .optimiser import Optimiser
from .parallel import ParallelHybrid
from .pso import ParticleSwarm
from .random import RandomSearch
from .rsa import ReptileSearch
from .space import Box, Subsets

__all__ = [
    "OPTIMISERS",
    "AntColony",
    "Box",
    "EvaluationCache",
    "ForwardSelection",
    "GeneticAlgorithm",
    "GreyWolves",
    "GuidedSearch",
    "Hybrid",
    "MultiVerse",
    "Optimiser",
    "ParallelHybrid",
    "ParticleSwarm",
    "RandomSearch",
    "ReptileSearch",
    "Result",
    "Subsets",
    "minimise",
]
