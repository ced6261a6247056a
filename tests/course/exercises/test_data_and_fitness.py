import numpy as np
import pandas as pd
import pytest

from churnfs import SubsetFitness
from churnfs_course import check

LABELS = pd.Series([0] * 130 + [1] * 50, index=range(1000, 1180))
STAYERS, CHURNERS = LABELS.index[:130], LABELS.index[130:]
TABLE = pd.DataFrame(np.random.default_rng(0).normal(size=(6, 2)), columns=["useful", "noise"])


@pytest.fixture
def run_check(capsys):
    def capture_verdict(exercise, answer, **context):
        check(f"data_and_fitness.{exercise}", answer, **context)
        return capsys.readouterr().out

    return capture_verdict


def test_shared_votes_accepts_subset_fitness_vote_shares(run_check):
    calls = np.array([0, 0, 1, 1, 3, 4, 5, 5, 5, 6])[:, None]
    fitness = SubsetFitness(calls, [0, 0, 0, 0, 0, 1, 1, 1, 0, 1], k=3)
    assert run_check("shared_votes", fitness.vote_shares([True])[4:6, 1]) == "Right.\n"


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        ((0.6, 0.5), "Right."),
        ([..., ...], "Not answered"),
        (0.6, "two numbers"),
        ([1.8, 1.5], "Divide it by k"),
        ([0.47, 0.5], "E does not vote on E"),
        ([0.6, 0.67], "F does not vote on F"),
        ([0.33, 0.5], "do not pick"),
        ([0.52, 0.6], "five votes"),
        ([0.4, 0.5], "for staying"),
        ([0.5, 0.5], "whole vote"),
        ([0.6, 0.1], "For F, list"),
    ],
)
def test_shared_votes(run_check, answer, expected_text):
    assert expected_text in run_check("shared_votes", answer)


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (0.1525, "Right."),
        (0.99 * 30 / 200 + 0.01 * 2 / 5, "Right."),
        (0.1545, "three features"),
        (0.1565, "threshold"),
        (0.8455, "not the accuracy"),
        (0.1685, "Divide the subset's size"),
        (0.3975, "weight of 0.99"),
        (0.1485, "second term"),
        (0.15, "That is the error rate"),
        (0.154, "Multiply"),
        (29.704, "Divide the mistakes"),
    ],
)
def test_fitness_by_hand(run_check, answer, expected_text):
    assert expected_text in run_check("fitness_by_hand", answer)


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        ([*STAYERS, *CHURNERS[:3]], "Right."),
        (CHURNERS[-3:].union(STAYERS), "Right."),
        ([STAYERS, CHURNERS[:3]], "flat list"),
        (list(range(133)), "row labels"),
        ([*STAYERS, *[CHURNERS[0]] * 3], "twice"),
        ([*STAYERS[:40], CHURNERS[0]], "every stayer"),
        ([*STAYERS, *CHURNERS[:4]], "round down"),
        ([*STAYERS, *CHURNERS[::40]], "not one in every 40"),
        (LABELS.index, "every churner"),
    ],
)
def test_rare_churn(run_check, answer, expected_text):
    assert expected_text in run_check("rare_churn", answer, labels=LABELS)


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (TABLE * [1, 1000], "Right."),
        (TABLE.assign(noise=1000 * TABLE.noise), "Right."),
        (TABLE.to_numpy() @ np.diag([1, 1000]), "Right."),
        (TABLE, "Change a copy"),
        (TABLE.copy(), "Nothing has changed"),
        (TABLE * 1000, "both features"),
        (TABLE * [1000, 1], "useful feature"),
        (TABLE / [1, 1000], "shrank"),
        (TABLE.noise * 1000, "Keep both"),
    ],
)
def test_change_of_units(run_check, answer, expected_text):
    assert expected_text in run_check("change_of_units", answer, original=TABLE)
