"""Check a student's answer, and give a specific hint for each common mistake."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import wraps
from importlib import import_module
from typing import Any

import numpy as np


class WrongAnswerError(Exception):
    """The answer is wrong. The message is the hint."""


class NotAnsweredError(Exception):
    """The answer is still a placeholder."""


@dataclass(frozen=True)
class CheckResult:
    """Truthy if the answer is correct. Unlike a bool, it has no IPython display."""

    is_correct: bool

    def __bool__(self) -> bool:
        return self.is_correct

    def _ipython_display_(self) -> None:
        pass


def check(exercise_id: str, *answers: Any, **context: Any) -> CheckResult:
    """Pass `answers` and `context` to the checker of `exercise_id`, and print the verdict.

    The id "module.name" selects `module.check_name` in this package. Students' saved notebooks
    store the ids and the `context` keywords, so neither may change. A wrong answer raises
    AssertionError only under nbgrader, so that Run All continues.
    """
    module, _, name = exercise_id.partition(".")
    checker = getattr(import_module(f"{__package__}.{module}"), f"check_{name}")
    is_correct, verdict = False, "Right."
    try:
        checker(*map(_require_answer, answers), **context)
        is_correct = True
    except NotAnsweredError as reminder:
        verdict = f"Not answered yet. {reminder}".strip()
    except WrongAnswerError as hint:
        verdict = f"Not yet. {hint}"
    except Exception as error:
        verdict = f"Not yet: that raised {type(error).__name__}: {error}"
    if not is_correct and os.environ.get("NBGRADER_EXECUTION"):
        raise AssertionError(verdict)
    print(verdict)
    return CheckResult(is_correct)


def _require_answer(answer: Any) -> Any:
    parts = answer if isinstance(answer, list | tuple) else [answer]
    if any(part is None or part is ... for part in parts):
        raise NotAnsweredError
    if not callable(answer):
        return answer

    @wraps(answer)
    def call_answer(*arguments: Any, **settings: Any) -> Any:
        result = answer(*arguments, **settings)
        if result is None or result is ...:
            raise NotAnsweredError("A function must `return` its answer.")
        return result

    return call_answer


def assert_answer(
    actual: Any,
    expected: Any,
    hint: str,
    mistakes: Iterable[tuple[Any, str]] = (),
    tolerance: float = 1e-6,
) -> None:
    """Raise `WrongAnswerError` unless `actual` is within `tolerance` of `expected`.

    `mistakes` pairs the result of each common mistake with its hint; `hint` is the default.
    """
    if _is_close(actual, expected, tolerance):
        return
    for wrong_answer, specific_hint in mistakes:
        if _is_close(actual, wrong_answer, tolerance):
            raise WrongAnswerError(specific_hint)
    if np.shape(actual) != np.shape(expected):
        raise WrongAnswerError(
            f"The answer should be {_describe_shape(expected)}, "
            f"and yours is {_describe_shape(actual)}."
        )
    raise WrongAnswerError(hint)


def _is_close(actual: Any, expected: Any, tolerance: float) -> bool:
    actual, expected = np.asarray(actual), np.asarray(expected)
    if (
        actual.dtype.kind in "biuf"
        and expected.dtype.kind in "biuf"
        and actual.shape == expected.shape
    ):
        return bool(np.allclose(actual, expected, rtol=0, atol=tolerance))
    return np.array_equal(actual, expected)


def _describe_shape(value: Any) -> str:
    shape = np.shape(value)
    return f"{' by '.join(map(str, shape))} values" if shape else "a single value"
