"""An opened file: its data rows with unique column names, and a parser for their cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from .._utils.checks import check_choice
from .cells import CellReader
from .dates import ORDERS
from .formats import read_cells
from .header import clean_name, fold_name, make_missing_column_error, make_names_unique
from .text import to_text


@dataclass(frozen=True)
class File:
    """A file's cells. `original_names` has each column's name before it was made unique."""

    cells: pd.DataFrame
    original_names: dict[str, str]
    reader: CellReader

    def find_matches(self, name: str) -> list[str]:
        """List the columns named `name`, or else those that match ignoring case and spacing."""
        exact = [
            column for column, original in self.original_names.items() if name in (original, column)
        ]
        return exact or [column for column in self.cells if fold_name(column) == fold_name(name)]

    def find(self, name: str) -> str:
        """Return the column that matches `name`. Several matches must have equal contents."""
        matches = self.find_matches(name)
        if not matches:
            raise make_missing_column_error(name, self.cells.columns)
        if any(not self.cells[matches[0]].equals(self.cells[other]) for other in matches[1:]):
            raise ValueError(
                f"{len(matches)} different columns are called {name!r}. Rename all but one."
            )
        return matches[0]

    def find_rows_with(self, texts: dict[str, str]) -> np.ndarray:
        """Return a mask of the rows whose named columns equal `texts` (by default, empty)."""
        rows = np.arange(len(self.cells))
        for column, original in self.original_names.items():
            if original and len(rows):
                text = to_text(self.cells[column].iloc[rows]).str.lstrip("\ufeff")
                rows = rows[text == texts.get(column, "")]
        return np.isin(np.arange(len(self.cells)), rows)


def open_file(
    path: str | Path,
    required_names: Sequence[str],
    sheet: str | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    encoding: str | None = None,
) -> File:
    """Open the table whose header has one of `required_names`."""
    check_choice("decimal", decimal, [None, ".", ","])
    check_choice("dates", dates, [None, *ORDERS])
    expanded_path = Path(path).expanduser()
    if not (expanded_path.is_file() or (str(path) and any(expanded_path.glob("**/*.parquet")))):
        raise FileNotFoundError(f"There is no file at {str(path)!r}.")
    try:
        cells = read_cells(expanded_path, required_names, sheet, encoding)
    except MemoryError, ImportError:
        raise
    except Exception as error:  # each format's library has its own exception types
        raise ValueError(f"{expanded_path.name}: {error}") from error

    reader = CellReader(decimal, dates, comma_separated=cells.attrs.get("separator") == ",")
    reader.notes = dict.fromkeys(cells.attrs.get("notes", []))
    original = [clean_name(name) for name in cells.columns]
    cells.attrs = {}
    cells.columns = make_names_unique(original)
    file = File(cells, dict(zip(cells.columns, original, strict=True)), reader)
    # Concatenated exports repeat their header row.
    return File(cells[~file.find_rows_with(file.original_names)], file.original_names, reader)
