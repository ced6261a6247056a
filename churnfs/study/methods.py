"""The methods of a study, in any of the forms in which a user may give them."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from .._utils.checks import check_choice, check_integer
from ..search.methods import get_method_name, resolve_method
from .settings import Settings
from .user_code import import_method

Methods = Iterable[Any] | Mapping[str, Any]


def label_methods(methods: Methods) -> Iterator[tuple[str, dict[str, Any], Path | None]]:
    """Yield each method's label, its arguments (which include "method") and import directory."""
    if not isinstance(methods, Mapping):
        methods = _label_by_name(methods)
    if not methods:
        raise ValueError("The list of methods is empty.")
    for label, method in methods.items():
        arguments = (
            {"method": label, **method} if isinstance(method, Mapping) else {"method": method}
        )
        directory = None
        if isinstance(arguments["method"], str) and ":" in arguments["method"]:
            arguments["method"], directory = import_method(arguments["method"])
        yield str(label), arguments, directory


def _label_by_name(methods: Any) -> dict[str, Any]:
    if isinstance(methods, str) or not isinstance(methods, Iterable):
        methods = [methods]
    labelled: dict[str, Any] = {}
    for method in methods:
        name = get_method_name(method)
        if labelled.setdefault(name, method) != method:
            raise ValueError(f"Two methods are called {name!r}. Label them in a dict.")
    return labelled


def check_budget(population: int, iterations: int, max_evaluations: int | None) -> dict[str, int]:
    """Return the budget arguments of a search, without `max_evaluations` if it is None."""
    budget = {
        "population": check_integer("population", population, 1),
        "iterations": check_integer("iterations", iterations, 0),
    }
    if max_evaluations is not None:
        budget["max_evaluations"] = check_integer("max_evaluations", max_evaluations, 1)
    return budget


def plan_searches(methods: Methods, budget: dict[str, int]) -> dict[str, Settings]:
    """Check methods that `minimise` is to run, and return each one's settings by its label."""
    settings = {}
    for label, arguments, directory in label_methods(methods):
        if hasattr(arguments["method"], "get_support"):
            raise ValueError(f"{label!r} needs a table's rows, so compare it with run_study.")
        for name in arguments:
            check_choice("argument", name, ["method", "settings", "max_evaluations", *budget])
        resolve_method(arguments["method"], arguments.get("settings") or {})
        settings[label] = Settings(budget | arguments, directory)
    return settings
