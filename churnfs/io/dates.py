"""Parsing dates and durations. Each function takes distinct, lower-case cells."""

from typing import Any

import numpy as np
import pandas as pd

ORDERS = ("day-first", "month-first", "year-first")
LAST_SHORT_YEAR = 2040  # a two-digit year maps to the 100 years that end with this one

_TIME = r"([t ,:]+\d{1,2}:\d\d.*)?"
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_YEAR_FIRST = r"\d{4}[-/.]\d\d?[-/.]\d\d?"
_NAMED_MONTH = rf"(\d\d?[-. ]*{_MONTH}[-, ]*|{_MONTH} \d\d?(st|nd|rd|th)?[-, ]+)\d{{2,4}}"
_PERIOD = rf"(19|20)\d\d([-/](0[1-9]|1[0-2])|-?q[1-4])|{_MONTH}[- ](19|20)\d\d"
AMBIGUOUS_DATE = r"\d{1,2}[-/.]\d{1,2}[-/.](\d\d|\d{4})" + _TIME
UNAMBIGUOUS_DATE = rf"({_YEAR_FIRST}|{_NAMED_MONTH}){_TIME}|{_PERIOD}"
FULL_YEAR = r"(?:^|[-/., a-z])(\d{4})"
DURATION = r"(-?)(?:(\d+) days?,? )?(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?"


def look_like_dates(text: pd.Series) -> pd.Series:
    """Return a mask of the cells that match a date pattern."""
    return text.str.fullmatch(AMBIGUOUS_DATE) | text.str.fullmatch(UNAMBIGUOUS_DATE)


def find_possible_orders(text: pd.Series) -> set[str]:
    """Return the `ORDERS` in which all of these numeric dates are valid."""
    first, second, third = text.str.extract(r"(\d+)\D(\d+)\D(\d+)").astype(int).to_numpy().T
    is_valid = {
        "day-first": (first <= 31) & (second <= 12),
        "month-first": (first <= 12) & (second <= 31),
        "year-first": text.str.match(r"\d\d-\d\d-\d\d\b") & (second <= 12) & (third <= 31),
    }
    orders = {order for order, mask in is_valid.items() if mask.all()}
    if (first == second).all() and len(orders) > 1:  # 01/01 is the same date in both orders
        orders.discard("month-first")
    return orders


def parse_dates(text: pd.Series, order: str | None) -> pd.Series:
    """Convert cells to dates, or to NaT. `order` applies to the ambiguous cells."""
    # SAS writes 01JAN2010:08:30:00.
    normalised = text.str.upper().str.replace(r"^(\d\d[A-Z]{3}\d+):", r"\1 ", regex=True)
    order_options = {"dayfirst": order == "day-first", "yearfirst": order == "year-first"}
    parts = [
        _parse_datetimes(normalised[text.str.fullmatch(AMBIGUOUS_DATE)], **order_options),
        _parse_datetimes(normalised[text.str.fullmatch(UNAMBIGUOUS_DATE)]),
    ]
    dates = pd.concat(parts).reindex(text.index)
    # By default, pandas parses the year 55 as 2055.
    is_wrong_century = (dates.dt.year > LAST_SHORT_YEAR) & has_short_year(text)
    dates[is_wrong_century] -= pd.DateOffset(years=100)
    return dates


def _parse_datetimes(text: pd.Series, **order: Any) -> pd.Series:
    dates = pd.to_datetime(text, format="mixed", utc=True, errors="coerce", **order)
    return dates.dt.tz_localize(None).dt.as_unit("us")


def has_short_year(text: pd.Series) -> pd.Series:
    """Return a mask of the dates whose year has two digits."""
    return text.str.extract(FULL_YEAR, expand=False).isna()


def parse_durations(text: pd.Series) -> pd.Series:
    """Convert cells such as 1:30:00 to durations. Two fields are hours and minutes."""
    parts = text[text.str.fullmatch(DURATION)].str.extract(DURATION)
    numbers = parts.iloc[:, 1:].apply(pd.to_numeric).fillna(0).to_numpy(float)
    seconds = numbers @ [86_400, 3_600, 60, 1] * np.where(parts[0] == "-", -1, 1)
    return pd.Series(pd.to_timedelta(seconds, unit="s"), parts.index)
