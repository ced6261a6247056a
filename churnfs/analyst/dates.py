"""Calendar dates, which do not mean the same next month, and the snapshot date among them."""

import numpy as np
import pandas as pd

from ..tables.schema import Kind, get_kind, is_numeric, to_numbers

UNIX_SECONDS = (946_684_800, 2_208_988_800)  # the years 2000 to 2040
SPREADSHEET_DAYS = (36_526, 51_136)  # the same years
YEARS = (1900, 2100)
MIN_LATEST_YEAR = 2015  # a column of earlier years holds births, or is no year at all
MIN_TIMESTAMPS = 20

MAX_PERIODS = 120  # ten years of months
MAX_SIZE_RATIO = 5  # between periods; a customer base seldom grows or shrinks more
MAX_STEP_RATIO = 1.2  # between the longest step and the usual one, as months differ in length
MAX_TENURE_CORRELATION = 0.8  # above this, a date says when a customer joined


def find_dates(X: pd.DataFrame) -> pd.DataFrame:
    """Return the columns of dates, also those written like 202503, as numbers linear in time."""
    times = {name: _convert_to_times(column) for name, column in X.items()}
    return pd.DataFrame({name: t for name, t in times.items() if t is not None}, X.index)


def _convert_to_times(column: pd.Series) -> np.ndarray | None:
    if get_kind(column) == Kind.DATE:
        return to_numbers(column)
    if column.dtype.kind not in "iuf":
        return None
    numbers = to_numbers(column)
    known = np.unique(numbers[~np.isnan(numbers)])
    if len(known) < 2 or (known != np.round(known)).any():
        return None

    def is_within(limits: tuple[int, int], unit: int) -> bool:
        return bool(limits[0] * unit <= known[0] and known[-1] < limits[1] * unit)

    if is_within(YEARS, 1) and known[-1] >= MIN_LATEST_YEAR:
        return numbers
    is_count = (
        is_within(UNIX_SECONDS, 1)
        or is_within(UNIX_SECONDS, 1000)
        or is_within(SPREADSHEET_DAYS, 1)
    )
    if is_count and len(known) >= MIN_TIMESTAMPS:
        return numbers
    for unit, date_format in [(100, "%Y%m"), (10_000, "%Y%m%d")]:
        if is_within(YEARS, unit):
            dates = pd.to_datetime(
                known.astype(int).astype(str), format=date_format, errors="coerce"
            )
            if dates.notna().all():
                return to_numbers(pd.Series(numbers).map(pd.Series(dates, known)))
    return None


def find_snapshot_date(X: pd.DataFrame, dates: pd.DataFrame, customers: np.ndarray) -> str | None:
    """Find the date on which each row was recorded, if the table has one.

    It takes a few regularly spaced values. Either a customer's rows differ in it, or it divides
    the rows about equally and is not merely the month in which each customer joined.
    """
    n_customers = len(np.unique(customers))
    for name in dates.nunique().sort_values(kind="stable").index[::-1]:
        times = dates[name]
        sizes = times.value_counts().sort_index()
        if times.isna().any() or not 2 <= len(sizes) <= MAX_PERIODS:
            continue
        if n_customers < 0.9 * len(X):
            n_distinct = len(pd.DataFrame({"customer": customers, "time": times}).drop_duplicates())
            if n_distinct - n_customers > (len(X) - n_customers) / 2:
                return name
            continue
        steps = np.diff(sizes.index)
        regular = steps.max() <= MAX_STEP_RATIO * np.median(steps)
        even = sizes.max() <= MAX_SIZE_RATIO * sizes.min()
        if (
            regular
            and even
            and not _is_correlated_with_feature(times, X.drop(columns=dates.columns))
        ):
            return name
    return None


def _is_correlated_with_feature(times: pd.Series, others: pd.DataFrame) -> bool:
    ranks = times.rank()
    for _, column in others.items():
        if is_numeric(column) and column.nunique() > 1:
            correlation = ranks.corr(pd.Series(to_numbers(column), column.index).rank())
            if abs(correlation) > MAX_TENURE_CORRELATION:
                return True
    return False
