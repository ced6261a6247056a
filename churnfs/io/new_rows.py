"""Reading later rows as the training rows were read."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._utils.checks import abbreviate_list
from ..tables.inputs import to_frame
from ..tables.schema import Kind, infer_types
from .categories import match_spellings
from .cells import CellReader, ColumnType, get_stored_kind
from .file import File, open_file
from .text import to_text


def describe_types(X: pd.DataFrame) -> dict[str, ColumnType]:
    """Give the types of a table that came from no file."""
    return {name: ColumnType(get_stored_kind(column)) for name, column in infer_types(X).items()}


def read_typed_cells(
    cells: pd.DataFrame, types: dict[str, ColumnType]
) -> tuple[pd.DataFrame, dict[str, ColumnType]]:
    """Read cells of text as the given types, and work out the types that are not given."""
    columns, read_types = {}, {}
    for name in cells:  # one at a time, so that no column's conventions decide another's
        reader = CellReader(comma_separated=True, expected=types)
        columns[name] = reader.read_all(cells[[name]])[name]
        read_types[name] = reader.types[name]
    return pd.DataFrame(columns), read_types


def read_new_rows(
    new: Any,
    training: pd.DataFrame,
    types: dict[str, ColumnType],
    identifiers: Sequence[str],
    options: dict[str, Any],
) -> tuple[pd.DataFrame, pd.Series | None, list[str]]:
    """Return the training features of some new rows, their identifiers as typed, and notes."""
    if isinstance(new, str | Path):
        file = open_file(new, [*training.columns, *identifiers], **options)
    else:
        frame = to_frame(new).rename(columns=str).reset_index(drop=True)
        reader = CellReader(options["decimal"], options["dates"], comma_separated=True)
        file = File(frame, {name: name for name in frame}, reader)
    if missing := [repr(name) for name in training if not file.find_matches(name)]:
        raise ValueError(
            f"The new rows lack features that the report needs: {abbreviate_list(missing, 30)}."
        )
    identifier = next((file.find(name) for name in identifiers if file.find_matches(name)), None)

    is_row = ~file.find_rows_with({})
    if identifier is None:  # a row is identified by its position, so empty rows must stay
        is_row = np.logical_or.accumulate(is_row[::-1])[::-1] | isinstance(new, pd.DataFrame)
    rows = file.cells[is_row].reset_index(drop=True)
    if rows.empty:
        raise ValueError("There are no new rows to predict.")

    file.reader.expected = types
    X = file.reader.read_all(pd.DataFrame({name: rows[file.find(name)] for name in training}))
    for name in (name for name in training if types[name].kind == Kind.CATEGORY):
        cells, known = (
            pd.Series(c.dropna().unique(), dtype=object) for c in (X[name], training[name])
        )
        spelling = dict(zip(cells, match_spellings(cells, known), strict=True))
        X[name] = X[name].astype(object).map(spelling)
    return X, None if identifier is None else to_text(rows[identifier]), list(file.reader.notes)
