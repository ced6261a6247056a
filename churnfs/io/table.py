"""Reading a user's file into a feature table and labels."""

import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd

from .cells import ColumnType
from .file import open_file
from .header import fold_name
from .labels import read_labels
from .text import to_text


class ReadingNote(UserWarning):
    """Some rows or cells of a file could not be used, or were read on an assumption."""


@dataclass(frozen=True)
class ParsedFile:
    """A customer file: parsed `X` and `y`, raw `cells`, and the reading options in `source`."""

    X: pd.DataFrame
    y: pd.Series
    cells: pd.DataFrame
    types: dict[str, ColumnType]
    notes: list[str]
    source: dict[str, Any]


def read_table(
    path: str | Path,
    target: str,
    positive: object = None,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    encoding: str | None = None,
) -> tuple[pd.DataFrame, pd.Series]:
    """Read a file of customers: CSV or TSV (also zipped or gzipped), Excel, Parquet or ARFF.

    Rows without a label are dropped. That, and any assumption, raises a `ReadingNote` warning.

    Parameters
    ----------
    path : str or Path
        The file, or a directory of Parquet files.
    target : str
        The column that says who churned, or on what date. Case and spacing do not matter.
    positive : str, int or bool, default=None
        The label that means churn, if it cannot be inferred. Any other then means stayed.
    sheet : str, default=None
        The sheet, if several have the target.
    decimal : {".", ","}, default=None
        The decimal mark, if the file is ambiguous.
    dates : {"day-first", "month-first", "year-first"}, default=None
        The order of a date's parts, if the file is ambiguous.
    encoding : str, default=None
        The encoding of text that is not UTF-8, UTF-16 with a byte-order mark, or Windows-1252.

    Returns
    -------
    X : DataFrame
        Every column but the target. `X.attrs["notes"]` says how the file was read.
    y : Series
        The labels: 1 for churn, and otherwise 0.

    Examples
    --------
    >>> from churnfs._utils.resources import DATA
    >>> X, y = read_table(DATA / "mlc_churn.csv", "Churn")
    >>> X.attrs["notes"]
    ["Churn is 'yes' (483); staying is 'no' (2,850)."]
    """
    parsed = read_export(
        path, target, positive, sheet=sheet, decimal=decimal, dates=dates, encoding=encoding
    )
    for note in parsed.notes[1:]:
        warnings.warn(note, ReadingNote, stacklevel=2)
    parsed.X.attrs["notes"] = parsed.notes
    return parsed.X, parsed.y


def read_export(
    path: str | Path,
    target: str,
    positive: object = None,
    *,
    sheet: str | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    encoding: str | None = None,
) -> ParsedFile:
    """Read a file as `read_table` does, and keep the metadata that a report needs.

    Parameters
    ----------
    path, target, positive, sheet, decimal, dates, encoding
        As for `read_table`.

    Returns
    -------
    ParsedFile
        The table, its labels, its raw cells, and notes instead of warnings.

    Examples
    --------
    >>> from churnfs._utils.resources import DATA
    >>> read_export(DATA / "mlc_churn.csv", "churn").X.shape
    (3333, 19)
    """
    if not fold_name(target):
        raise ValueError(f"target must be the name of the label column; got {target!r}.")
    file = open_file(path, [target], sheet, decimal, dates, encoding)
    label_name = file.find(target)
    cells = file.cells[~file.find_rows_with({})]
    y, label_note = read_labels(cells[label_name], positive)
    notes = [label_note]
    if n_unlabelled := len(cells) - len(y):
        notes.append(f"{n_unlabelled:,} rows have no label and are left out.")

    cells = cells.loc[y.index].drop(columns=label_name).reset_index(drop=True)
    unnamed = [column for column in cells if not file.original_names[column]]
    cells = cells.drop(columns=[name for name in unnamed if (to_text(cells[name]) == "").all()])
    if cells.columns.empty:
        raise ValueError(f"{Path(path).name} has no column besides {label_name!r}.")
    X = file.reader.read_all(cells)
    notes += file.reader.notes
    source = {"path": str(path), "target": target, "positive": positive, "sheet": sheet}
    source |= {"decimal": decimal, "dates": dates, "encoding": encoding}
    return ParsedFile(X, y.reset_index(drop=True), cells, file.reader.types, notes, source)
