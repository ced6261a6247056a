"""Parsing formatted numbers. Each function takes a column's distinct, non-empty cells."""

from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..tables.schema import MAX_NUMBERED_CATEGORIES
from .text import fold_cells

SPELLINGS = {
    ".": r"[-+]?((\d+|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d*)?|\.\d+)([eE][-+]?\d+)?",
    ",": r"[-+]?((\d+|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?|,\d+)([eE][-+]?\d+)?",
}
PLAIN_NUMBER = r"-?(0|[1-9]\d{0,14})(\.\d+(e[-+]\d\d)?)?"
CURRENCY = r"(r\$|[$€£¥₹]|^(?:usd|eur|gbp|chf)|(?:usd|eur|gbp|chf|kr)$)"
CURRENCY_SIGNS = {"usd": "$", "eur": "€", "gbp": "£"}
# A leading zero, a telephone number, or more digits than a float holds.
CODE = r"0\d{2,}|\+\d{9,}|\d{16,}"
IP_ADDRESS = r"(?:[01]?\d?\d|2[0-4]\d|25[0-5])(?:\.(?:[01]?\d?\d|2[0-4]\d|25[0-5])){3}"


def parse_plain_numbers(column: pd.Series) -> tuple[np.ndarray, bool] | None:
    """Convert a whole text column that needs no inference, and tell whether it has a point.

    Return None for any other column. Inference takes milliseconds, and a table may be wide.
    """
    cells = pa.array(column)
    cells = pc.if_else(pc.equal(cells, ""), None, cells)

    def match_all(pattern: str) -> bool:
        return bool(pc.all(pc.match_substring_regex(cells, f"^(?:{pattern})$")).as_py())

    if not match_all(PLAIN_NUMBER):
        return None
    has_point = pc.any(pc.match_substring(cells, ".")).as_py()
    if has_point and match_all(SPELLINGS[","]):  # each point could be a thousands separator
        return None
    return np.array(cells.cast(pa.float64() if has_point else pa.int64())), has_point


def are_codes(text: pd.Series) -> bool:
    """Return whether numeric-looking cells are codes, such as postcodes or IP addresses."""
    has_code = text.str.fullmatch(CODE).any() and not text.str.contains(r"\d[.,]\d").any()
    return bool(has_code or text.str.fullmatch(IP_ADDRESS).all())


def could_be_lists(text: pd.Series) -> bool:
    """Return whether every comma separates increasing integers, as in the list "1,2"."""
    with_comma = text[text.str.contains(",")]
    if with_comma.empty or not with_comma.str.fullmatch(r"[1-9]\d?(,[1-9]\d?)+").all():
        return False
    lists = (map(int, cell.split(",")) for cell in with_comma)
    return all(a < b for items in lists for a, b in pairwise(items))


def find_currencies(text: pd.Series) -> list[str]:
    """List the distinct currencies in the cells."""
    currencies = text.str.lower().str.extract(CURRENCY)[0].dropna().unique()
    return sorted({CURRENCY_SIGNS.get(name, name) for name in currencies})


def strip_units(text: pd.Series, known_numeric: bool) -> pd.Series:
    """Remove units, currency signs and spacing, and convert (12) and 12- to -12."""
    if text.str.fullmatch(r"-?[\d.,]+").all():
        return text
    text = fold_cells(text)
    if known_numeric or len(text) > MAX_NUMBERED_CATEGORIES:
        text = _strip_shared_unit(text)
    text = text.str.replace(" ", "").str.replace("\N{MINUS SIGN}", "-")
    text = text.str.replace(CURRENCY + "|[%'\N{RIGHT SINGLE QUOTATION MARK}]", "", regex=True)
    text = text.str.replace(r"^\((.+)\)$", r"-\1", regex=True)
    return text.str.replace(r"^([\d.,]+)-$", r"-\1", regex=True)


def _strip_shared_unit(text: pd.Series) -> pd.Series:
    """Remove a unit that all cells have, as in "kr 12.50" or "45 GB". But C123 is a code."""
    parts = text.head(1).str.extract(r"^([^\d(+.,-]*)[-+(]?\d.*?([^\d)]*)$").dropna()
    if parts.empty:
        return text
    prefix, suffix = parts.iloc[0]
    is_shared = (text.str.startswith(prefix) & text.str.endswith(suffix)).all()
    are_amounts = suffix.startswith(" ") or "$" in prefix or text.str.contains(r"\d[.,]\d").any()
    if is_shared and are_amounts:
        return text.str.removeprefix(prefix).str.removesuffix(suffix)
    return text


def parse_numbers(text: pd.Series, digits: pd.Series, mark: str) -> pd.Series:
    """Convert `digits`, which is `text` without units. Ambiguous cells use decimal `mark`."""
    with_point = digits.str.fullmatch(SPELLINGS["."])
    with_comma = digits.str.fullmatch(SPELLINGS[","])
    has_decimal_comma = with_comma if mark == "," else with_comma & ~with_point
    normalised = digits.str.replace(",", "")
    normalised[has_decimal_comma] = (
        digits[has_decimal_comma].str.replace(".", "").str.replace(",", ".")
    )
    normalised = normalised[with_point | with_comma].str.removeprefix("+")

    if normalised.str.fullmatch(r"-?\d{1,18}").all():
        numbers = normalised.astype("int64[pyarrow]").astype("int64")
    else:
        numbers = (
            normalised.astype("double[pyarrow]").astype(float).replace([np.inf, -np.inf], np.nan)
        )
    percentages = text[normalised.index].str.contains("%")
    return numbers.where(~percentages, numbers / 100) if percentages.any() else numbers
