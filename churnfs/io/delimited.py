"""Delimited text, such as CSV and TSV, read with the csv module.

pandas.read_csv cannot report the line on which an unterminated quote starts.
"""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import batched, chain, islice
from typing import Any

import pandas as pd

from . import limits
from .header import MAX_TITLE_ROWS, Header, find_fullest_row, find_header, make_missing_column_error

SEPARATORS = ",;\t|"
ROWS_PER_CHUNK = 10_000  # Python strings take several times the memory of a DataFrame's


def read_delimited(text: str, required_names: Sequence[str]) -> pd.DataFrame:
    """Read the rows under the header. The separator is the one that gives the widest header."""
    csv.field_size_limit(limits.MAX_BYTES)  # the default limit is 128 kB per cell
    content = text.encode()
    first_lines = list(islice(_iterate_lines(content), 2 * MAX_TITLE_ROWS))
    headers = {
        separator: find_header(_make_reader(first_lines, separator), required_names)
        for separator in SEPARATORS
    }
    separator = max(headers, key=lambda separator: headers[separator].name_count)
    header = headers[separator]
    if not header.name_count:
        candidate_headers = [
            find_fullest_row(_make_reader(first_lines, separator)) for separator in SEPARATORS
        ]
        names = max(candidate_headers, key=len)
        raise make_missing_column_error(required_names[0], names)

    width = len(header.names)
    n_lines = max(text.count("\n"), text.count("\r"))
    limits.check_shape(min(n_lines, text.count(separator) // max(width - 1, 1)) - 1, width)

    n_row_names = int(_has_row_names(first_lines, header, separator))
    short_line_numbers: list[int] = []
    rows = _iterate_rows(
        _iterate_lines(content),
        separator,
        header.row_index + 1,
        n_row_names + width,
        short_line_numbers,
    )
    chunks = [pd.DataFrame(columns=range(n_row_names + width), dtype="str")]
    for chunk in batched(rows, ROWS_PER_CHUNK, strict=False):
        chunks.append(pd.DataFrame(list(chunk), dtype="str"))
    cells = pd.concat(chunks, ignore_index=True).iloc[:, n_row_names:]
    cells.columns = list(header.names)
    cells.attrs["separator"] = separator
    if short_line_numbers:
        cells.attrs["notes"] = [
            f"{len(short_line_numbers):,} rows have too few cells, first on line "
            f"{short_line_numbers[0]}. Their last columns count as empty."
        ]
    return cells


def _iterate_lines(content: bytes) -> Iterator[str]:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8")


def _make_reader(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def _has_row_names(first_lines: list[str], header: Header, separator: str) -> bool:
    """Return whether each row starts with a row name that has no header cell, as R writes."""
    rows = [
        row
        for row in islice(
            _make_reader(first_lines, separator), header.row_index + 1, MAX_TITLE_ROWS
        )
        if row
    ]
    has_extra_cell = bool(rows) and all(len(row) == len(header.names) + 1 for row in rows)
    # Unquoted decimal commas would also add a cell to each row.
    matches_r_format = separator != "," or first_lines[-1].startswith('"')
    return has_extra_cell and matches_r_format and any(row[-1].strip() for row in rows)


def _iterate_rows(
    lines: Iterator[str], separator: str, n_skipped: int, width: int, short_line_numbers: list[int]
) -> Iterator[list[str]]:
    """Yield rows of `width` cells each, and record padded ones in `short_line_numbers`."""
    row_lines: list[str] = []

    def record_lines() -> Iterator[str]:
        for line in lines:
            row_lines.append(line)
            yield line

    reader = _make_reader(record_lines(), separator)
    list(islice(reader, n_skipped))
    row_lines.clear()
    for row in reader:
        line = reader.line_num - len(row_lines) + 1
        if len(row_lines) > 1 and _has_unterminated_quote(row, row_lines, separator, width):
            raise ValueError(f"The quote on line {line} is unterminated. Close it or remove it.")
        row_lines.clear()
        if len(row) == width:
            yield row
        if len(row) in (0, width):
            continue
        if any(cell.strip() for cell in row[width:]):
            raise ValueError(
                f"Line {line} has {len(row)} cells, but the header has {width}. A cell that "
                f"contains {separator!r} must be quoted."
            )
        if 1 < len(row) < width:
            short_line_numbers.append(line)
        yield list(islice(chain(row, [""] * width), width))


def _has_unterminated_quote(row: list[str], lines: list[str], separator: str, width: int) -> bool:
    """Return whether a multi-line row is caused by an unterminated quote, not a quoted newline."""
    try:
        list(_make_reader(lines, separator, strict=True))
    except csv.Error:  # the quote is never closed, or is closed in the middle of a cell
        return True
    if len(row) < width:
        return True
    # Two unterminated quotes can close each other. Then most lines match the row's structure.
    matches = [
        _has_same_digit_columns(line.split(separator), row) for line in lines if line.strip()
    ]
    return sum(matches) > len(matches) / 2


def _has_same_digit_columns(cells: list[str], row: list[str]) -> bool:
    """Return whether two rows have digits in the same columns."""
    return len(cells) == len(row) and all(
        bool(re.search(r"\d", line_cell)) == bool(re.search(r"\d", row_cell))
        for line_cell, row_cell in zip(cells, row, strict=True)
        if line_cell.strip() and row_cell.strip() and "\n" not in row_cell
    )
