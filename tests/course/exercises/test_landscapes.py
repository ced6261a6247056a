import numpy as np
import pytest
from reference_landscape import (
    COSTS,
    LANDSCAPE,
    N_FEATURES,
    RNG,
    apply_best_flip,
    find_local_optimum,
    list_neighbours,
)

from churnfs_course import check


@pytest.fixture
def run_check(capsys):
    def capture_verdict(exercise, answer, **context):
        check(f"landscapes.{exercise}", answer, **context)
        return capsys.readouterr().out

    return capture_verdict


def apply_first_flip(index):
    return next((n for n in list_neighbours(index) if COSTS[n] < COSTS[index]), index)


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (find_local_optimum, "Right."),
        (lambda n: find_local_optimum(n, lambda m: apply_best_flip(m, order=-1)), "Right."),
        (lambda n: None, "Not answered"),
        (lambda n: COSTS[find_local_optimum(n)], "not its fitness"),
        (lambda n: LANDSCAPE.get_masks(find_local_optimum(n)), "not a mask"),
        (lambda n: n + 2**N_FEATURES, "no subset's number"),
        (lambda n: max(list_neighbours(n), key=COSTS.__getitem__), "Lower fitness is better"),
        (lambda n: n, "stayed at the start"),
        (apply_best_flip, "repeat until"),
        (lambda n: find_local_optimum(n, apply_first_flip), "best flip"),
    ],
)
def test_hill_climbing(run_check, answer, expected_text):
    assert expected_text in run_check("hill_climbing", answer, landscape=LANDSCAPE)


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (lambda a, b: (a & b).sum() / (a | b).sum(), "Right."),
        (lambda a, b: np.mean((a == b)[a | b]), "Right."),
        (lambda a, b: (a & b).sum(), "counts the shared"),
        (lambda a, b: np.mean(a == b), "neither subset"),
        (lambda a, b: len(a & b) / len(a | b), "not `len`"),
        (lambda a, b: np.mean(a & b), "length of a mask"),
        (lambda a, b: (a & b).sum() / (a.sum() + b.sum()), "twice"),
        (lambda a, b: (a & b).sum() / a.sum(), "one of them"),
        (lambda a, b: (a | b).sum() / (a & b).sum(), "upside down"),
        (lambda a, b: (a ^ b).sum() / (a | b).sum(), "distance"),
        (lambda a, b: 0.4, "Equal masks"),
    ],
)
def test_jaccard_index(run_check, answer, expected_text):
    assert expected_text in run_check("jaccard_index", answer)


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (np.r_[COSTS[0], RNG.permutation(COSTS[1:])], "Right."),
        ([COSTS[0], *RNG.choice(COSTS[1:], len(COSTS) - 1, replace=False)], "Right."),
        (RNG.permutation(COSTS[1:]), "back in front"),
        (RNG.permutation(COSTS), "empty subset"),
        (RNG.choice(COSTS, len(COSTS)), "exactly once"),
        (COSTS.copy(), "random order"),
        (np.r_[COSTS[0], np.sort(COSTS[1:])], "random order"),
    ],
)
def test_shuffled_landscape(run_check, answer, expected_text):
    assert expected_text in run_check("shuffled_landscape", answer, landscape=LANDSCAPE)
