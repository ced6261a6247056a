import numpy as np
import pytest

from churnfs_course import check


def make_backward_elimination(
    pick=min, first=False, strict=True, once=False, overshoot=False, stale=False
):
    def eliminate_features(fitness, n_features, rng):
        mask = np.ones(n_features, bool)
        current = fitness(mask)
        while mask.any():
            smaller = [mask & (np.arange(n_features) != j) for j in np.flatnonzero(mask)]
            improving = [m for m in smaller if pick(fitness(m), current) != current]
            improving += [] if strict else [m for m in smaller if fitness(m) == current]
            if not improving:
                return min(smaller, key=fitness) if overshoot else mask
            mask = improving[0] if first else pick(improving, key=fitness)
            current = current if stale else fitness(mask)
            if once:
                break
        return mask

    return eliminate_features


def eliminate_with_lists(fitness, n_features, rng):
    mask = [1] * n_features
    while sum(mask) > 1:
        smaller = [[*mask[:j], 0, *mask[j + 1 :]] for j in range(n_features) if mask[j]]
        costs = fitness(smaller)
        if min(costs) >= fitness(mask):
            break
        mask = smaller[np.argmin(costs)]
    return mask


def evaluate_forever(fitness, n_features, rng):
    while True:
        fitness(np.ones(n_features, bool))


@pytest.mark.parametrize(
    ("exercise", "answers", "expected_text"),
    [
        ("backward_elimination", [make_backward_elimination()], "Right."),
        ("backward_elimination", [eliminate_with_lists], "Right."),
        ("backward_elimination", [make_backward_elimination(pick=max)], "Lower fitness is better"),
        ("backward_elimination", [make_backward_elimination(first=True)], "not the first"),
        ("backward_elimination", [make_backward_elimination(strict=False)], "strictly lower"),
        ("backward_elimination", [make_backward_elimination(once=True)], "after one round"),
        ("backward_elimination", [make_backward_elimination(overshoot=True)], "the one before"),
        ("backward_elimination", [make_backward_elimination(stale=True)], "not the full set's"),
        ("backward_elimination", [lambda f, n, rng: np.ones(n, bool)], "Nothing was dropped"),
        ("backward_elimination", [lambda f, n, rng: [2, 4]], "one boolean for each"),
        ("backward_elimination", [lambda f, n, rng: None], "Not answered"),
        ("backward_elimination", [evaluate_forever], "never stops"),
        ("random_walk", [100, 1], "Right."),
        ("random_walk", [1e6, 0.98], "Right."),
        ("random_walk", [np.inf, 0.5], "Right."),
        ("random_walk", [100, 0.98], "starts hot enough"),
        ("random_walk", [1, 1], "probability 0.3679"),
        ("random_walk", [100, 0], "above zero"),
        ("random_walk", ["hot", 1], "one number"),
        ("random_walk", [..., ...], "Not answered"),
        ("splits_needed", [11], "Right."),
        ("splits_needed", [10], "Either may"),
        ("splits_needed", [6], "below 0.05"),
        ("splits_needed", [12], "fewer will do"),
    ],
)
def test_check_prints_expected_verdict(exercise, answers, expected_text, capsys):
    check(f"own_method.{exercise}", *answers)
    assert expected_text in capsys.readouterr().out
