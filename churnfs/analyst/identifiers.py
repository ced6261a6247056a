"""Telling identifiers from features, by what a column holds and never by its name."""

import numpy as np
import pandas as pd
from scipy.stats import kstest

from ..tables.schema import Kind, encode_categories, get_kind, is_numeric, to_numbers

MIN_VALUES = 20  # fewer show no pattern
MAX_EXACT_INTEGER = 2**62
MAX_REPEATED_SHARE = 0.1
# Measurements that are often one step apart are often equal too. Serial numbers never are.
MIN_SINGLE_STEPS = 19
SINGLE_STEPS_PER_REPEAT = 10
MIN_LONG_NUMBER = 1_000_000
MAX_GAP_IN_RANGE = 50  # times the median gap; evenly spread numbers never have one so wide
MIN_WORDS_IN_SENTENCE = 3

# An identifier that repeats.
MIN_CUSTOMERS = 50
MAX_CUSTOMER_SHARE = 0.05  # of the rows, for one customer
MIN_MIXED_BY_CHANCE = 15  # customers; with fewer, none might be mixed by chance
MAX_MIXED_SHARE = 0.02  # of those that would be mixed by chance
MIN_FIXED_SHARE = 1 / 3  # of the other columns; a postcode fixes a few too, such as the town


def is_unique_identifier(column: pd.Series) -> bool:
    """Tell whether a column has a code or a serial number for each row."""
    filled = column.dropna()
    if is_numeric(column):
        return _holds_whole_numbers(filled) and _is_serial_number(to_numbers(filled))
    mostly_unique = filled.nunique() > max(len(filled) / 2, MIN_VALUES)
    return mostly_unique and estimate_words_per_cell(filled) < MIN_WORDS_IN_SENTENCE


def estimate_words_per_cell(column: pd.Series) -> float:
    """Estimate the mean number of words in a cell."""
    return float(np.mean([len(str(cell).split()) for cell in column.dropna().head(1000)]))


def _holds_whole_numbers(filled: pd.Series) -> bool:
    if len(filled) < MIN_VALUES or get_kind(filled) != Kind.NUMBER:
        return False
    numbers = to_numbers(filled)
    return bool((numbers == np.round(numbers)).all() and np.abs(numbers).max() < MAX_EXACT_INTEGER)


def _is_serial_number(numbers: np.ndarray) -> bool:
    gaps = np.diff(np.sort(numbers)).astype(np.int64)
    n_repeats = (gaps == 0).sum()
    if n_repeats > MAX_REPEATED_SHARE * len(numbers):
        return False
    n_single_steps = (gaps == np.gcd.reduce(gaps)).sum()
    if n_single_steps >= MIN_SINGLE_STEPS + SINGLE_STEPS_PER_REPEAT * n_repeats:
        return True
    # Sparser numbers are recognised by an even spread, if they are long or in file order.
    in_order = bool((np.diff(numbers) > 0).all())
    return n_repeats == 0 and _fill_ranges_evenly(np.sort(numbers), must_be_long=not in_order)


def _fill_ranges_evenly(ascending: np.ndarray, must_be_long: bool) -> bool:
    """Tell whether numbers are spread evenly within one range, or within each of a few."""
    gaps = np.diff(ascending)
    ranges = np.split(ascending, 1 + np.flatnonzero(gaps > MAX_GAP_IN_RANGE * np.median(gaps)))
    n_even = 0
    for numbers in (numbers for numbers in ranges if len(numbers) > 2):
        low, high = numbers[0], numbers[-1]
        long = low >= MIN_LONG_NUMBER and len(f"{low:.0f}") == len(f"{high:.0f}")
        distance = kstest(numbers, "uniform", (low, high - low), method="asymp").statistic
        # An even sample passes this bound once in a thousand, and the 0.02 allows for gaps.
        if distance < 0.02 + 2 / np.sqrt(len(numbers)) and (long or not must_be_long):
            n_even += len(numbers)
    return n_even >= 0.9 * len(ascending)


def find_repeated_identifier(
    X: pd.DataFrame, labels: np.ndarray, dates: pd.DataFrame
) -> str | None:
    """Find the customer identifier of a table that has several rows for a customer.

    It looks like codes or serial numbers, and its rows belong together: they share their label or
    many features, or they fall on different dates.
    """
    codes = {name: encode_categories(column)[0] for name, column in X.items()}
    candidates = []
    for name, key in codes.items():
        if name in dates or X[name].isna().mean() > MAX_CUSTOMER_SHARE:
            continue
        if not could_be_customers(key) or not _look_like_identifiers(X[name].drop_duplicates()):
            continue
        others = [values for other, values in codes.items() if other != name and values.any()]
        if (
            compute_mixed_share(labels, key) <= MAX_MIXED_SHARE
            or any(_differ_within(codes[date], key) for date in dates)
            or _are_long_serial_numbers(X[name])
            or _determines_many_columns(key, others)
        ):
            candidates.append(name)
    # A static feature, such as an income, can pass too, but customers share some of its values.
    return max(
        candidates, key=lambda name: (codes[name].max(), not is_numeric(X[name])), default=None
    )


def _look_like_identifiers(distinct: pd.Series) -> bool:
    return is_unique_identifier(distinct) or (
        not is_numeric(distinct) and estimate_words_per_cell(distinct) < 5
    )


def _are_long_serial_numbers(column: pd.Series) -> bool:
    if not is_numeric(column):
        return False
    return _fill_ranges_evenly(np.unique(to_numbers(column.dropna())), must_be_long=True)


def _determines_many_columns(key: np.ndarray, others: list[np.ndarray]) -> bool:
    n_fixed = sum(compute_mixed_share(values, key) <= MAX_MIXED_SHARE for values in others)
    return n_fixed >= max(MIN_FIXED_SHARE * len(others), 2)


def _differ_within(values: np.ndarray, key: np.ndarray) -> bool:
    """Tell whether a key's rows never share a value, although by chance they would."""

    def count_shared(values: np.ndarray) -> int:
        return int(pd.Series(key * (values.max() + 1) + values).duplicated().sum())

    by_chance = count_shared(np.random.default_rng(0).permutation(values))
    return by_chance >= MIN_MIXED_BY_CHANCE and count_shared(values) <= MAX_MIXED_SHARE * by_chance


def could_be_customers(key: np.ndarray) -> bool:
    """Tell whether a key puts the rows into many small groups, some with several rows."""
    sizes = np.bincount(key)
    return bool(len(sizes) >= MIN_CUSTOMERS and 1 < sizes.max() <= MAX_CUSTOMER_SHARE * len(key))


def compute_mixed_share(values: np.ndarray, key: np.ndarray) -> float:
    """Count the groups that hold different values, as a share of those that would by chance.

    It is 0 if `key` determines `values`, and about 1 if it does not, or there is too little data.
    """

    def count_mixed(values: np.ndarray) -> int:
        one_value = np.zeros(key.max() + 1, values.dtype)
        one_value[key] = values
        return len(pd.unique(key[values != one_value[key]]))

    by_chance = count_mixed(np.random.default_rng(0).permutation(values))
    return count_mixed(values) / by_chance if by_chance >= MIN_MIXED_BY_CHANCE else 1.0
