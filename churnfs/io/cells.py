"""Deciding what each column of a file holds: numbers, dates, durations or categories.

Where a cell can be read in two ways (1,234 or 01/02/2024), the other cells of its column decide,
and then the rest of the file. If nothing does, the user must.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..tables.schema import MAX_NUMBERED_CATEGORIES, Kind, get_kind, infer_column_type, is_numeric
from . import categories, dates, numbers
from .text import AMBIGUOUS_NUMBER, NO_VALUE, to_text

# A column keeps its type despite this share of other cells, or this many different ones.
MAX_INVALID_SHARE = 0.05
MAX_INVALID_VALUES = 2


class ColumnType(NamedTuple):
    """How a column was read, so that later files can be read alike."""

    kind: Kind
    convention: str | None = None  # the decimal mark, or the order of a date's parts


def get_stored_kind(column: pd.Series) -> Kind:
    """Look up the kind of a typed column. As text, a boolean is a category."""
    return Kind.CATEGORY if column.dtype.kind == "b" else get_kind(column)


class _AmbiguousColumn(Exception):
    """A column cannot be read until its file, or the user, settles a convention."""


@dataclass
class CellReader:
    """Reads one file's columns, and learns the file's conventions from them.

    A column that is named in `expected` gets that type, whatever it looks like.
    """

    decimal: str | None = None
    order: str | None = None
    comma_separated: bool = False
    expected: Mapping[str, ColumnType] = field(default_factory=dict)
    types: dict[str, ColumnType] = field(default_factory=dict)
    notes: dict[str, None] = field(default_factory=dict)  # an ordered set
    _marks_seen: set[str] = field(default_factory=set)
    _marks_implied: set[str] = field(default_factory=set)  # by thousands separators
    _orders_seen: set[str] = field(default_factory=set)
    _last_pass: bool = False

    def read_all(self, cells: pd.DataFrame) -> pd.DataFrame:
        """Read every column. The ambiguous ones wait until the others have been seen."""
        columns, deferred = {}, []
        for name, column in cells.items():
            try:
                columns[name] = self._read_column(column)
            except _AmbiguousColumn:
                deferred.append(name)
        self._last_pass = True
        try:
            columns |= {name: self._read_column(cells[name]) for name in deferred}
        except _AmbiguousColumn as error:
            raise ValueError(str(error)) from None
        return pd.DataFrame({name: columns[name] for name in cells}, cells.index, copy=False)

    def _read_column(self, column: pd.Series) -> pd.Series:
        name = column.name
        expected = self.expected[name].kind if name in self.expected else None
        stored = get_stored_kind(column)
        if is_numeric(column) and (expected is None or expected == stored != Kind.CATEGORY):
            self.types[name] = ColumnType(stored)
            return (
                column.mask(column.isin([np.inf, -np.inf])) if column.dtype.kind == "f" else column
            )
        if isinstance(column.dtype, pd.CategoricalDtype):
            expected = expected or Kind.CATEGORY
        may_be_plain = isinstance(column.dtype, pd.StringDtype) and expected in (None, Kind.NUMBER)
        if may_be_plain and (plain := numbers.parse_plain_numbers(column)):
            array, has_point = plain
            marks = {"."} if has_point else set()
            self._marks_seen |= marks
            self._marks_implied |= marks
            self.types[name] = ColumnType(Kind.NUMBER, _get_only_item(marks) or self.decimal)
            return pd.Series(array, column.index, copy=False)

        codes, distinct = pd.factorize(to_text(column))
        text, counts = pd.Series(distinct, name=name), np.bincount(codes)
        filled = ~text.str.lower().isin(NO_VALUE).to_numpy()
        if expected is None and not text.str.contains(r"\d").any():
            expected = Kind.CATEGORY
        readers = {
            Kind.NUMBER: self._read_numbers,
            Kind.DATE: self._read_dates,
            Kind.DURATION: self._read_durations,
        }
        for kind, read in readers.items():
            if (
                expected in (None, kind)
                and (values := read(text[filled], counts[filled])) is not None
            ):
                break
        else:
            values = self._read_categories(text[text != ""], counts[text != ""])
        return values.reindex(text.index).take(codes).set_axis(column.index)

    def _has_kind(
        self, text: pd.Series, counts: np.ndarray, is_valid: pd.Series, kind: str
    ) -> bool:
        """Tell whether a column is of this kind, but for a few invalid cells, which are noted."""
        has_expected_kind = text.name in self.expected
        invalid_cells = ~is_valid.to_numpy(bool)
        if not invalid_cells.any():
            return has_expected_kind or len(text) > 0
        n_invalid, example = counts[invalid_cells].sum(), text[invalid_cells].iloc[0]
        if has_expected_kind and n_invalid > counts.sum() / 2:
            raise ValueError(f"Column {text.name!r} should hold {kind}, but has {example!r}.")
        are_few = (
            n_invalid <= MAX_INVALID_SHARE * counts.sum()
            or invalid_cells.sum() <= MAX_INVALID_VALUES
        )
        if not has_expected_kind and not (are_few and is_valid.sum() > MAX_NUMBERED_CATEGORIES):
            return False
        self._add_note(
            f"{text.name!r} holds {kind}. Its other cells, such as {example!r}, count as empty "
            f"({n_invalid:,} of them)."
        )
        return True

    def _read_numbers(self, text: pd.Series, counts: np.ndarray) -> pd.Series | None:
        has_expected_kind = text.name in self.expected
        if not has_expected_kind and numbers.are_codes(text):
            return None
        digits = numbers.strip_units(text, has_expected_kind)
        is_valid = {mark: digits.str.fullmatch(form) for mark, form in numbers.SPELLINGS.items()}
        are_numbers = is_valid["."] | is_valid[","]
        if (
            not has_expected_kind
            and are_numbers.mean() > 0.5
            and self._are_not_one_quantity(text, digits)
        ):
            return None
        if not self._has_kind(text, counts, are_numbers, "numbers"):
            return None

        unambiguous = {
            ".": digits[is_valid["."] & ~is_valid[","]],
            ",": digits[is_valid[","] & ~is_valid["."]],
        }
        marks = {mark for mark, cells in unambiguous.items() if len(cells)}
        self._marks_implied |= marks
        self._marks_seen |= {m for m in marks if unambiguous[m].str.contains(m, regex=False).any()}
        mark = _get_only_item(marks) or self._resolve_decimal_mark(text.name)
        ambiguous = digits.str.fullmatch(AMBIGUOUS_NUMBER)
        if ambiguous.any() and not mark:
            raise _AmbiguousColumn(
                f"In column {text.name!r}, {text[ambiguous].iloc[0]!r} could have a decimal mark "
                "or a thousands separator. Set `decimal` to '.' or ','."
            )
        self.types[text.name] = ColumnType(Kind.NUMBER, mark)
        return numbers.parse_numbers(text, digits, mark or ".")

    def _are_not_one_quantity(self, text: pd.Series, digits: pd.Series) -> bool:
        if digits is not text and len(currencies := numbers.find_currencies(text)) > 1:
            signs = ", ".join(currencies)
            self._add_note(f"{text.name!r} is text: it mixes currencies ({signs}).")
            return True
        if self.comma_separated and numbers.could_be_lists(text):
            if not self._last_pass:
                raise _AmbiguousColumn
            if self._resolve_decimal_mark(text.name) != ",":
                self._add_note(
                    f"{text.name!r} is read as lists. If it has decimal commas, set `decimal`."
                )
                return True
        return False

    def _resolve_decimal_mark(self, name: str) -> str | None:
        """Give the decimal mark for a column whose own cells do not show it."""
        if self.decimal or not self._last_pass:
            return self.decimal
        in_training = self.expected[name].convention if name in self.expected else None
        usual = "." if self.comma_separated else _get_only_item(self._marks_implied)
        return _get_only_item(self._marks_seen) or in_training or usual

    def _read_dates(self, text: pd.Series, counts: np.ndarray) -> pd.Series | None:
        text = text.str.lower()
        if not self._has_kind(text, counts, dates.look_like_dates(text), "dates"):
            return None
        ambiguous = text[text.str.fullmatch(dates.AMBIGUOUS_DATE)]
        order = self._resolve_date_order(ambiguous) if len(ambiguous) else None
        parsed = dates.parse_dates(text, order)
        if not self._has_kind(text, counts, parsed.notna(), "dates"):
            return None
        if (dates.has_short_year(text) & parsed.notna()).any():
            last = dates.LAST_SHORT_YEAR
            self._add_note(f"Two-digit years in {text.name!r} are read as {last - 99} to {last}.")
        self.types[text.name] = ColumnType(Kind.DATE, order)
        return parsed

    def _resolve_date_order(self, text: pd.Series) -> str:
        possible = dates.find_possible_orders(text)
        if not possible:
            raise ValueError(f"Column {text.name!r} has both day-first and month-first dates.")
        hints = [self.order]
        if self._last_pass:
            hints.append(_get_only_item(self._orders_seen))
            hints.append(
                self.expected[text.name].convention if text.name in self.expected else None
            )
        if text.str.match(r"\d+\.").all():  # no country writes month.day.year
            hints.append("day-first")
        order = _get_only_item(possible) or next((hint for hint in hints if hint in possible), None)
        if order is None:
            raise _AmbiguousColumn(
                f"In column {text.name!r}, {text.iloc[0]!r} can be read in several ways. Set "
                f"`dates` to {' or '.join(map(repr, sorted(possible)))}."
            )
        self._orders_seen.add(order)
        return order

    def _read_durations(self, text: pd.Series, counts: np.ndarray) -> pd.Series | None:
        if not self._has_kind(text, counts, text.str.fullmatch(dates.DURATION), "durations"):
            return None
        self.types[text.name] = ColumnType(Kind.DURATION)
        return dates.parse_durations(text)

    def _read_categories(self, text: pd.Series, counts: np.ndarray) -> pd.Series:
        self.types[text.name] = ColumnType(Kind.CATEGORY)
        values = categories.merge_spellings(text, counts)
        # As plain text, many numeric codes would pass for numbers.
        return values.astype("category") if is_numeric(infer_column_type(values)) else values

    def _add_note(self, note: str) -> None:
        self.notes[note] = None


def _get_only_item(seen: set[str]) -> str | None:
    return next(iter(seen)) if len(seen) == 1 else None
