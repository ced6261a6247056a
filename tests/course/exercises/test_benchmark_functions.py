import numpy as np
import pytest

from churnfs_course import check


def run_check(exercise, answer, capsys):
    check(f"benchmark_functions.{exercise}", answer)
    return capsys.readouterr().out


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (20_000, "Right."),
        (np.float64(2e4), "Right."),
        (..., "Not answered"),
        (0, "Where does RSA end"),
        (400, "one coordinate's share"),
        (1000, "squares each"),
        (141.4, "distance to the optimum"),
        (1e6, "and then add"),
        (5, "at which position"),
    ],
)
def test_predicted_gap(answer, expected_text, capsys):
    assert expected_text in run_check("predicted_gap", answer, capsys)


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (38, "Right."),
        (np.ceil(2.728**2 * 5), "Right."),
        (37, "round up"),
        (2.728**2 * 5, "round up"),
        (14, "q is squared"),
        (20, "square root"),
        (28, "total number"),
        (25, "k (k + 1)"),
        (100, "solve for n"),
    ],
)
def test_functions_needed(answer, expected_text, capsys):
    assert expected_text in run_check("functions_needed", answer, capsys)


def make_zeroing_function(index):
    def move_to_origin(positions):
        positions[index] = 0
        return positions

    return move_to_origin


@pytest.mark.parametrize(
    ("answer", "expected_text"),
    [
        (make_zeroing_function(0), "Right."),
        (make_zeroing_function(-1), "Right."),
        (lambda x: np.vstack([np.zeros(x.shape[1]), x[1:]]), "Right."),
        (lambda x: None, "Not answered"),
        (lambda x: np.vstack([np.zeros(x.shape[1]), x]), "budget"),
        (np.zeros_like, "Move only one"),
        (make_zeroing_function(np.s_[:, 0]), "A member is a row"),
        (make_zeroing_function((0, 0)), "Exactly one row"),
        (lambda x: x - x[0], "Leave the other members"),
    ],
)
def test_one_at_the_origin(answer, expected_text, capsys):
    assert expected_text in run_check("one_at_the_origin", answer, capsys)
