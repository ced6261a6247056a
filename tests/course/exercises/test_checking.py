import sys
from types import SimpleNamespace

import pytest

from churnfs_course import check
from churnfs_course.exercises._checking import assert_answer


@pytest.fixture(autouse=True)
def register_toy_exercises(monkeypatch):
    exercises = SimpleNamespace(
        check_value=lambda actual: assert_answer(
            actual, 0.3, "Hint.", [(30, "That is a percentage.")]
        ),
        check_function=lambda double, at=2: assert_answer(double(at), 2 * at, "Hint."),
    )
    monkeypatch.setitem(sys.modules, "churnfs_course.exercises.toy", exercises)


@pytest.mark.parametrize(
    ("exercise", "answer", "verdict"),
    [
        ("value", 0.1 + 0.2, "Right."),
        ("value", 0.4, "Not yet. Hint."),
        ("value", 30, "Not yet. That is a percentage."),
        (
            "value",
            [0.3] * 2,
            "Not yet. The answer should be a single value, and yours is 2 values.",
        ),
        ("value", ..., "Not answered yet."),
        ("value", [0.6, ...], "Not answered yet."),
        ("function", lambda x: x + x, "Right."),
        ("function", lambda x: None, "Not answered yet. A function must `return` its answer."),
        ("function", lambda x: x / 0, "Not yet: that raised ZeroDivisionError: division by zero"),
    ],
)
def test_check_prints_verdict_without_raising(exercise, answer, verdict, capsys):
    assert bool(check(f"toy.{exercise}", answer)) == (verdict == "Right.")
    assert capsys.readouterr().out == verdict + "\n"


def test_wrong_answer_raises_under_nbgrader(monkeypatch):
    monkeypatch.setenv("NBGRADER_EXECUTION", "autograde")
    assert check("toy.value", 0.3)
    with pytest.raises(AssertionError, match="percentage"):
        check("toy.value", 30)
