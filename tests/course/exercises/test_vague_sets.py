import numpy as np
import pandas as pd
import pytest

from churnfs import filters
from churnfs_course import check

A, B = np.tile([0, 0, 1, 1], 50), np.tile([0, 1, 0, 1], 50)
rng = np.random.default_rng(0)
CHURNED = rng.integers(2, size=2000)
GOOD = np.where(rng.random(2000) < 0.9, CHURNED, 1 - CHURNED)


@pytest.fixture
def run_check(capsys):
    def capture_verdict(exercise, answer, **context):
        check(f"vague_sets.{exercise}", answer, **context)
        return capsys.readouterr().out

    return capture_verdict


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        ([1, 0.5, 0], "Right."),
        (np.array([0, 1, 0.5]), "Right."),
        (..., "Not answered yet."),
        (0.417, "three memberships"),
        ([1.5, 0, 0], "between 0 and 1"),
        ([1, 1, 1], "mean must stay"),
        ([0.5, 0.5, 0.5], "Equal memberships"),
        ([1, 0.25, 0.25], "0.375"),
    ],
)
def test_highest_energy(run_check, answer, expected_text):
    assert expected_text in run_check("highest_energy", answer)


def compute_reference_merit(n, other):
    redundancy = np.pad(np.ones((n, n)), (0, 1))
    return filters.merit(np.ones(n + 1), np.r_[np.ones(n), other], redundancy)


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (compute_reference_merit, "Right."),
        (lambda n, s: round((n + s) / (n * n + 1) ** 0.5, 2), "Right."),
        (lambda n, s: None, "Not answered yet."),
        (lambda n, s: (n + s) / (n * n + 1), "square root"),
        (lambda n, s: (n + s) / (n + 1) / (n * n + 1) ** 0.5, "not the mean"),
        (lambda n, s: (n + s) / n, "n + 1 features"),
        (lambda n, s: (n + s) / (n + 1 + n * (n - 1) / 2) ** 0.5, "multiplied by 2"),
        (lambda n, s: (n + s) / (n + 1 + 2 * n * (n - 1)) ** 0.5, "/ 2 pairs"),
        (lambda n, s: (n + s) / (n + 1 + n * n) ** 0.5, "with itself"),
        (lambda n, s: (n + s) / (n + 1 + (n + 1) * n) ** 0.5, "Only pairs of copies"),
        (lambda n, s: (n + s) / (n + 1) ** 0.5, "redundancy of 1"),
        (lambda n, s: 7, "wrong for n=4"),
    ],
)
def test_merit_of_copies(run_check, answer, expected_text):
    assert expected_text in run_check("merit_of_copies", answer)


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (A ^ B, "Right."),
        (A == B, "Right."),
        (list((A + B) % 2.0), "Right."),
        ([0, 1, 1, 0], "one label for each"),
        (A + B, "0 or 1"),
        (0 * A, "Some customers must churn"),
        (CHURNED[:200], "same label"),
        (A & B, "0% when a is 0 and 50%"),
        (B, "b is relevant by itself"),
    ],
)
def test_hidden_pair(run_check, answer, expected_text):
    assert expected_text in run_check("hidden_pair", answer, a=A, b=B)


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (rng.random(2000), "Right."),
        (range(2000), "Right."),
        (pd.Series(rng.permutation(2000)), "Right."),
        (rng.random(10), "one value for each"),
        (np.arange(2000).astype(str), "Use numbers"),
        (CHURNED + rng.random(2000) / 2, "really does predict"),
        (rng.integers(10, size=2000), "only one customer"),
    ],
)
def test_useless_winner(run_check, answer, expected_text):
    assert expected_text in run_check("useless_winner", answer, good=GOOD, churned=CHURNED)
