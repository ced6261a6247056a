"""CSV files that are safe to open in a spreadsheet."""

import io

import pandas as pd

# A spreadsheet evaluates such a cell, unless it is a signed number or starts with an apostrophe.
FORMULA = r"^('*\s*[-=+@])"
SIGNED_NUMBER = r"[-+][\d\s.,'%$€£¥]*([eE][-+]?\d+)?"


def to_csv(cells: pd.DataFrame) -> bytes:
    """Write text cells, with an apostrophe before any that would be run as a formula."""
    escaped = cells.apply(_escape_formulas).set_axis(
        _escape_formulas(pd.Series(cells.columns)), axis=1
    )
    return escaped.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


def _escape_formulas(text: pd.Series) -> pd.Series:
    return text.where(
        text.str.fullmatch(SIGNED_NUMBER), text.str.replace(FORMULA, r"'\1", regex=True)
    )


def from_csv(content: bytes) -> pd.DataFrame:
    """Read back the cells that `to_csv` was given."""
    options = {"header": None, "dtype": str, "keep_default_na": False, "encoding": "utf-8-sig"}
    rows = pd.read_csv(io.BytesIO(content), **options)
    rows = rows.apply(lambda text: text.str.replace("^'" + FORMULA[1:], r"\1", regex=True))
    return rows.iloc[1:].set_axis(rows.iloc[0].tolist(), axis=1).reset_index(drop=True)
