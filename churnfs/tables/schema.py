"""Type inference: which features are numbers, dates, durations and categories.

`infer_types` runs once, where a table enters the module. The dtypes of its result are the schema,
so a sample or a fold of that table keeps the types, and `get_kind` only has to look them up.
"""

from enum import StrEnum

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import infer_dtype


class Kind(StrEnum):
    """The type of a feature. Reports store these values."""

    NUMBER = "number"
    DATE = "date"
    DURATION = "duration"
    CATEGORY = "category"


# Text that spells more distinct numbers than this is a numeric feature, and not a set of codes.
MAX_NUMBERED_CATEGORIES = 20
MAX_EXACT_INTEGER = 2**53  # longer codes would collide as floats

# Databases write "no end" as 9999-12-31 or 2999-12-31, and "no start" as 1900-01-01 or earlier.
FIRST_REAL_YEAR, LAST_REAL_YEAR = 1901, 2098
FIRST_REAL_DATE = np.datetime64(f"{FIRST_REAL_YEAR}-01-01")
LAST_REAL_DATE = np.datetime64(f"{LAST_REAL_YEAR}-12-31")

_KIND_OF_DTYPE = dict.fromkeys("biuf", Kind.NUMBER) | {"M": Kind.DATE, "m": Kind.DURATION}
_KIND_OF_OBJECTS = (
    dict.fromkeys(["integer", "floating", "mixed-integer-float", "decimal"], Kind.NUMBER)
    | dict.fromkeys(["date", "datetime", "datetime64", "period"], Kind.DATE)
    | dict.fromkeys(["timedelta", "timedelta64"], Kind.DURATION)
    | {"categorical": Kind.CATEGORY}
)


def infer_types(frame: pd.DataFrame) -> pd.DataFrame:
    """Convert each column to a numeric, datetime, timedelta or categorical dtype."""
    untyped = [index for index, dtype in enumerate(frame.dtypes) if not _is_typed(dtype)]
    frame = frame.copy(deep=False) if untyped else frame
    for index in untyped:
        frame.isetitem(index, infer_column_type(frame.iloc[:, index]))
    return frame


def infer_column_type(column: pd.Series) -> pd.Series:
    """Do `infer_types` for one column."""
    kind = _KIND_OF_DTYPE.get(column.dtype.kind) or _KIND_OF_OBJECTS.get(infer_dtype(column))
    if kind is None:
        kind = Kind.NUMBER if _spells_many_numbers(column) else Kind.CATEGORY
    elif column.dtype == object and infer_dtype(column) == "integer":
        kind = Kind.NUMBER if column.dropna().abs().max() < MAX_EXACT_INTEGER else Kind.CATEGORY
    return convert_column(column, kind)


def _is_typed(dtype: object) -> bool:
    if isinstance(dtype, np.dtype):
        return dtype.kind in _KIND_OF_DTYPE
    return isinstance(dtype, pd.CategoricalDtype) or getattr(dtype, "kind", "O") in "biuf"


def _spells_many_numbers(column: pd.Series) -> bool:
    _, distinct = encode_categories(column)
    if len(distinct) <= MAX_NUMBERED_CATEGORIES:  # most text returns here, before the slower steps
        return False
    texts = pd.Series(distinct).astype(str).str.strip()
    texts = texts[texts != ""]
    numbers = pd.to_numeric(texts, errors="coerce")
    is_long_code = texts.str.isdigit() & (numbers >= MAX_EXACT_INTEGER)
    return (
        len(numbers) > MAX_NUMBERED_CATEGORIES
        and np.isfinite(numbers).all()
        and not is_long_code.any()
    )


def convert_column(column: pd.Series, kind: Kind) -> pd.Series:
    """Give a column the dtype of `kind`, such as the kind that it had in the training rows."""
    if _is_typed(column.dtype) and get_kind(column) == kind:
        return column
    try:
        values = _CONVERTERS[kind](column)
    except (ValueError, TypeError) as error:
        raise ValueError(f"Column {column.name!r} should hold {kind}s: {error}.") from error
    return pd.Series(values, column.index, name=column.name)


def _parse_numbers(column: pd.Series) -> np.ndarray:
    is_blank = column.astype(str).str.strip() == ""
    return column.astype(object).mask(is_blank).to_numpy(np.float64, na_value=np.nan)


def _convert_times(column: pd.Series, dtype: str) -> np.ndarray:
    if column.isna().all():
        return np.full(len(column), None, dtype)
    if infer_dtype(column) == "period":
        return pd.PeriodIndex(column).asfreq("s", how="start").asi8.view("datetime64[s]")
    # Arrow takes every other type of date and duration, in any year.
    values = np.asarray(pa.array(column, from_pandas=True))
    if values.dtype.kind != np.dtype(dtype).kind:
        raise TypeError(f"its dtype is {column.dtype}")
    return values


def _make_categorical(column: pd.Series) -> pd.Categorical:
    codes, categories = encode_categories(column)
    return pd.Categorical.from_codes(np.where(codes == len(categories), -1, codes), categories)


_CONVERTERS = {
    Kind.NUMBER: _parse_numbers,
    Kind.DATE: lambda column: _convert_times(column, "datetime64[s]"),
    Kind.DURATION: lambda column: _convert_times(column, "timedelta64[s]"),
    Kind.CATEGORY: _make_categorical,
}


def get_kind(column: pd.Series) -> Kind:
    """Look up the kind of a typed column."""
    return _KIND_OF_DTYPE.get(column.dtype.kind, Kind.CATEGORY)


def get_kinds(frame: pd.DataFrame) -> np.ndarray:
    """Look up the kind of each column of a typed table."""
    return np.array(
        [_KIND_OF_DTYPE.get(dtype.kind, Kind.CATEGORY) for dtype in frame.dtypes], object
    )


def is_numeric(column: pd.Series) -> bool:
    """Tell whether a typed column holds numbers, booleans, dates or durations."""
    return get_kind(column) != Kind.CATEGORY


def to_numbers(column: pd.Series, date_range: tuple[float, float] | None = None) -> np.ndarray:
    """Convert a typed numeric column to floats, with NaN for missing values and times in seconds.

    A placeholder such as 9999-12-31 would compress all real dates into one point, so it is put half
    of `date_range` beyond them. The default range is this column's own.
    """
    if get_kind(column) == Kind.NUMBER:
        numbers = column.to_numpy(np.float64, na_value=np.nan)
        if np.isinf(numbers).any():
            raise ValueError(f"Column {column.name!r} holds an infinity. Replace it, or drop it.")
        return numbers
    times = column.to_numpy()
    seconds = _count_seconds(times)
    if get_kind(column) == Kind.DATE:
        first, last = date_range or find_real_date_range(column)
        margin = (last - first) / 2 or 1.0
        seconds[seconds < _count_seconds(FIRST_REAL_DATE)] = first - margin
        seconds[seconds > _count_seconds(LAST_REAL_DATE)] = last + margin
    return seconds


def find_real_date_range(dates: pd.Series) -> tuple[float, float]:
    """Return the first and last real date in seconds since 1970, or zeros if there is none."""
    real = _count_seconds(dates.to_numpy())[is_real_date(dates)]
    return (float(real.min()), float(real.max())) if len(real) else (0.0, 0.0)


def is_real_date(dates: pd.Series) -> np.ndarray:
    """Mark the dates that are neither missing nor placeholders."""
    values = dates.to_numpy()
    return (values >= FIRST_REAL_DATE) & (values <= LAST_REAL_DATE)


def _count_seconds(times: np.ndarray | np.datetime64) -> np.ndarray:
    durations = times - np.datetime64("1970-01-01") if times.dtype.kind == "M" else times
    return np.asarray(durations) / np.timedelta64(1, "s")


def encode_categories(column: pd.Series) -> tuple[np.ndarray, pd.Index]:
    """Number distinct values by first appearance, so that their spelling cannot matter.

    Return the codes and the values. A missing value has the code after the last value's.
    """
    if column.dtype == object and infer_dtype(column) == "mixed":  # lists are not hashable
        column = column.astype(str).mask(column.isna())
    codes, categories = pd.factorize(column)
    codes = np.where(codes < 0, len(categories), codes)
    return codes, pd.Index(np.asarray(categories, dtype=object), dtype=object)
