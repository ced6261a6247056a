"""Make papermill fail on a misspelt or mistyped parameter, where by itself it only warns."""

import ast
import json
from contextlib import suppress
from typing import Any

from IPython.core.getipython import get_ipython
from pydantic import TypeAdapter

from churnfs._utils.checks import check_choice

from .style import suppress_validation_tracebacks

INJECTED_CELL_PREFIX = "# Parameters\n"  # the first line of the cell that papermill injects


def check_parameters() -> None:
    """Call first in the cell after the parameters cell, whose names all have type annotations.

    A string is parsed as JSON if that gives the annotated type: `-p quick false` gives False, and
    `-p methods '["aco"]'` a list.
    """
    suppress_validation_tracebacks()
    shell: Any = get_ipython()
    cells = shell.history_manager.input_hist_raw if shell else []
    if len(cells) >= 3 and cells[-2].startswith(INJECTED_CELL_PREFIX):
        shell.user_ns.update(validate_parameters(cells[-3], cells[-2], shell.user_ns))


def validate_parameters(
    declared_source: str, injected_source: str, namespace: dict[str, Any]
) -> dict[str, Any]:
    """Return the values in `injected_source`, coerced to their types in `declared_source`."""
    annotations = {
        ast.unparse(statement.target): ast.unparse(statement.annotation)
        for statement in ast.parse(declared_source).body
        if isinstance(statement, ast.AnnAssign)
    }
    assignments = (
        statement
        for statement in ast.parse(injected_source).body
        if isinstance(statement, ast.Assign)
    )
    values = {}
    for name in (ast.unparse(statement.targets[0]) for statement in assignments):
        if name.startswith("PAPERMILL_"):  # set by papermill's --inject-paths
            continue
        check_choice("parameter", name, annotations)
        values[name] = _coerce_parameter(name, annotations[name], namespace)
    return values


def _coerce_parameter(name: str, annotation: str, namespace: dict[str, Any]) -> Any:
    value = namespace[name]
    adapter = TypeAdapter(eval(annotation, namespace))  # notebook source, already executed
    candidates = [value]
    if isinstance(value, str):
        with suppress(ValueError):
            parsed = json.loads(value)
            candidates.insert(0 if isinstance(parsed, list) else 1, parsed)
    for candidate in candidates:
        with suppress(ValueError):
            return adapter.validate_python(candidate, strict=True)
    hint = ""
    if annotation.startswith("list"):
        hint = f""" Write a list as -p {name} '["a", "b"]'."""
    elif "str" in annotation:
        hint = f" To pass it as text, use -r {name} in place of -p {name}."
    raise TypeError(f"Parameter {name} must be {annotation}, not {value!r}.{hint}")
