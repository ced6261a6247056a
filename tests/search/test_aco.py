from collections import Counter
from itertools import permutations

import numpy as np
import pytest
from pytest import approx

from churnfs.search import AntColony, ReptileSearch, Subsets, aco


def test_eq_1_transition_probabilities():
    probabilities = aco.transition_probabilities(
        np.array([1, 2, 3.0]), np.array([4, 9, 1.0]), [False, False, True], alpha=2, beta=0.5
    )
    assert probabilities == approx([2 / 14, 12 / 14, 0])


def test_visiting_order_has_the_distribution_of_eq_1():
    colony = AntColony(Subsets(3), 30_000, 1, np.random.default_rng(0))
    colony.pheromone = np.array([1, 2, 4.0])
    path_counts = Counter(map(tuple, colony.visiting_order(colony.pheromone).argsort()))
    weights = colony.pheromone**1.2
    for a, b, c in permutations(range(3)):
        assert path_counts[a, b, c] / 30_000 == approx(
            weights[a] / weights.sum() * weights[b] / (weights[b] + weights[c]), abs=0.01
        )


def test_eq_2_and_3_pheromone():
    deposits = aco.deposits(np.array([[1, 1, 0], [0, 1, 0], [0, 0, 0]]), np.array([0.6, 0.2, 1]))
    assert deposits.tolist() == [[0.3, 0.3, 0], [0, 0.2, 0], [0, 0, 0]]
    assert aco.updated_pheromone(np.ones(3), deposits, 0.95) == approx([0.35, 0.55, 0.05])


@pytest.mark.parametrize(
    ("deposit", "pheromone"),
    [
        ("relative", [1.05, 0.05]),
        ("printed", [0.15, 0.45]),
        ("complement", [0.95, 0.65]),
        ("none", [0.05] * 2),
    ],
)
def test_deposit_setting_determines_pheromone(deposit, pheromone):
    colony = AntColony(Subsets(2), 2, 5, np.random.default_rng(0), deposit=deposit)
    colony.tell(np.eye(2), np.array([0.1, 0.4]))
    assert colony.pheromone == approx(pheromone)


def test_printed_length_extends_path_until_cost_stops_decreasing():
    colony, proposals = AntColony(Subsets(6), 4, 1, np.random.default_rng(0), length="printed"), []
    colony.tell(colony.ask(), np.full(4, 9.0))
    while not colony.finished:
        positions = colony.ask()
        proposals.append((positions > 0.5).sum(axis=1))
        colony.tell(positions, np.abs(proposals[-1] - 3.0))
    assert np.array(proposals).T.tolist() == [[1, 2, 3, 4]] * 4
    assert (colony.positions > 0.5).sum(axis=1).tolist() == [3] * 4


def test_relevance_heuristic_raises_selection_probability():
    space = Subsets(5, max_features=1, relevance=lambda: np.array([0, 0, 1, 0, 0.0]))
    colony = AntColony(space, 500, 1, np.random.default_rng(0), heuristic="relevance")
    assert space.masks(colony.move())[:, 2].mean() == approx(1 / (1 + 4 * 0.001**0.5), abs=0.04)


def test_take_over_deposits_pheromone_for_the_population():
    rng = np.random.default_rng(0)
    colony, optimiser = AntColony(Subsets(3), 2, 4, rng), ReptileSearch(Subsets(3), 2, 4, rng)
    optimiser.tell(np.array([[1.0, 1, -1], [-1, -1, 1]]), np.array([0.1, 0.3]))
    colony.take_over(optimiser)
    # 5% of the pheromone remains, and the better member deposits 1 across its two features.
    assert colony.pheromone == approx([0.55, 0.55, 0.05])
