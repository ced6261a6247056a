"""Cells as text, and the text that means "no value"."""

import datetime
import re
from typing import Any

import pandas as pd

# In a column of numbers, dates or labels these mean "no value". Among text they are categories.
NO_VALUE = {
    *("", "na", "n/a", "n.a.", "nan", "nat", "null", "nil", "\\n", "<na>", "missing", "unknown"),
    *("?", ".", "-", "--", "\N{EN DASH}", "\N{EM DASH}", "inf", "-inf", "infinity", "-infinity"),
    *("#n/a", "#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
    *("0000-00-00", "0000-00-00 00:00:00", "00.00.0000", "00/00/0000"),
}
AMBIGUOUS_NUMBER = r"[-+]?[1-9]\d{0,2}[.,]\d{3}"  # a decimal mark, or a thousands separator?


def to_text(column: pd.Series) -> pd.Series:
    """Format each cell, without the spaces around it. A missing value is ""."""
    if pd.api.types.infer_dtype(column) not in ("string", "empty"):
        column = pd.Series(
            [_format_cell(cell) for cell in column], column.index, object, column.name
        )
    return column.astype(object).where(column.notna(), "").astype("str").str.strip()


def _format_cell(cell: Any) -> str:
    if cell is None or cell is pd.NA or cell != cell:
        return ""
    if isinstance(cell, float) and cell.is_integer():  # as a workbook shows it
        return str(int(cell))
    if isinstance(cell, float) and re.fullmatch(AMBIGUOUS_NUMBER, str(cell)):
        return f"{cell}0"  # a stored 1.234 is unambiguous, and 1.2340 cannot be misread
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(abs(cell).total_seconds(), 60)
        sign = "-" if cell < datetime.timedelta(0) else ""
        return f"{sign}{minutes // 60:.0f}:{minutes % 60:02.0f}:{seconds:09.6f}".removesuffix(
            ".000000"
        )
    return str(cell)


def fold_cells(text: pd.Series) -> pd.Series:
    """Give lower case, plain characters for wide ones, and one space for any spacing."""
    return text.str.normalize("NFKC").str.lower().str.replace(r"\s+", " ", regex=True)
