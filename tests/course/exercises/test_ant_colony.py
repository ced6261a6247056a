import numpy as np
import pytest

from churnfs.search.aco import relative_quality
from churnfs_course import check


def compute_mismatch_fraction(masks):
    return (masks != (np.arange(20) % 2 == 0)).mean(axis=1)


@pytest.mark.parametrize(
    ("exercise", "answer", "verdict"),
    [
        ("chance_of_a_subset", 1 / 9, "Right."),
        ("chance_of_a_subset", 0.11, "Right."),
        ("chance_of_a_subset", 1 / 15, "one order only"),
        ("chance_of_a_subset", 2 / 45, "one order only"),
        ("chance_of_a_subset", 2 / 15, "not equally likely, so work out"),
        ("chance_of_a_subset", 0.04, "leaves the total"),
        ("chance_of_a_subset", 0.08, "leaves the total"),
        ("chance_of_a_subset", 0.5, "Both must be visited"),
        ("chance_of_a_subset", 1 / 6, "six pairs"),
        ("chance_of_a_subset", 11.1, "percentage"),
        ("chance_of_a_subset", 0.3, "Multiply"),
        ("settled_pheromone", 2.4, "Right."),
        ("settled_pheromone", 2.3956, "Right."),
        ("settled_pheromone", 0.8, "share that is lost"),
        ("settled_pheromone", 1.35, "after one iteration"),
        ("settled_pheromone", 1.8, "after the evaporation"),
        ("settled_pheromone", 0.6, "older deposits"),
        ("settled_pheromone", np.inf, "growth stops"),
        ("winner_takes_all", lambda c: c == c.min(), "Right."),
        ("winner_takes_all", lambda c: [int(x == min(c)) for x in c], "Right."),
        ("winner_takes_all", lambda c: c == c.max(), "worst ant"),
        ("winner_takes_all", lambda c: np.eye(len(c))[c.argmin()], "several ants tie"),
        ("winner_takes_all", lambda c: (c == c.min()) / (c == c.min()).sum(), "do not share"),
        ("winner_takes_all", lambda c: c * (c == c.min()), "not its cost"),
        ("winner_takes_all", relative_quality, "between the best and the worst"),
        ("winner_takes_all", np.argmin, "not the index"),
    ],
)
def test_check_prints_expected_verdict(exercise, answer, verdict, capsys):
    assert bool(check(f"ant_colony.{exercise}", answer)) == (verdict == "Right.")
    assert verdict in capsys.readouterr().out


@pytest.mark.parametrize(
    ("alpha", "evaporation", "verdict"),
    [
        (20, 0, "Right."),
        (10, 0.1, "Right."),
        (1.2, 0, "same favourites"),
        (20, 1, "forgets too quickly"),
        (10, 0.5, "found the hidden one"),
        (50, 0, "from 0 to 20"),
        (..., ..., "Not answered yet."),
    ],
)
def test_frozen_colony(alpha, evaporation, verdict, capsys):
    check("ant_colony.frozen_colony", alpha, evaporation, fitness=compute_mismatch_fraction)
    assert verdict in capsys.readouterr().out
