"""Excel and OpenDocument workbooks."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath
from typing import Any

import pandas as pd
from python_calamine import load_workbook

from .._utils.checks import check_choice
from . import limits
from .header import find_fullest_row, find_header, make_missing_column_error

# The column and row of an .xlsx cell that has content. Cells with only a style do not match.
CELL_REFERENCE = re.compile(rb'<(?:\w+:)?c\s[^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>\s*<(?!/)')
MAX_SPARSE_RANGE_CELLS = 2**25  # 1 GiB: calamine allocates 32 bytes per cell, even if it is empty
MIN_RELATIVE_SIZE = 0.1  # a summary sheet may contain the target's name too, but is far smaller

Row = dict[int, Any]  # the non-empty cells, by column index


def read_workbook(content: bytes, required_names: Sequence[str], sheet: str | None) -> pd.DataFrame:
    """Read the sheet whose header has one of `required_names`, without empty rows and columns."""
    sheets = _read_sheets(content, sheet)
    headers = {
        name: header
        for name, rows in sheets.items()
        if (header := find_header((row.values() for row in rows), required_names)).name_count
    }
    if not headers:
        candidate_headers = (
            find_fullest_row(row.values() for row in rows) for rows in sheets.values()
        )
        raise make_missing_column_error(
            required_names[0], {name: None for names in candidate_headers for name in names}
        )

    sizes = {name: sum(map(len, sheets[name])) for name in headers}
    candidates = [name for name in sizes if sizes[name] > MIN_RELATIVE_SIZE * max(sizes.values())]
    if len(candidates) > 1:
        raise ValueError(
            f"Sheets {candidates} all have {required_names[0]!r}. Choose one with `sheet`."
        )
    names, *rows = sheets[candidates[0]][headers[candidates[0]].row_index :]
    columns = sorted(set(names).union(*rows))
    limits.check_shape(len(rows), len(columns))
    cells = pd.DataFrame([[row.get(column) for column in columns] for row in rows], dtype=object)
    return cells.reindex(columns=range(len(columns))).set_axis(map(names.get, columns), axis=1)


def _read_sheets(content: bytes, sheet: str | None) -> dict[str, list[Row]]:
    """Read the non-empty rows of `sheet`, or of every sheet if it is None."""
    if zipfile.is_zipfile(io.BytesIO(content)):  # .xls is not a zip archive
        archive = zipfile.ZipFile(io.BytesIO(content))
        limits.check_bytes(sum(member.file_size for member in archive.infolist()))
        for name in archive.namelist():
            _check_used_range(name, archive.read(name))

    workbook = load_workbook(io.BytesIO(content))
    if sheet is not None:
        check_choice("sheet", sheet, workbook.sheet_names)
    sheets = {}
    for name in workbook.sheet_names if sheet is None else [sheet]:
        rows = workbook.get_sheet_by_name(name, load_merged_cells=False).iter_rows()
        sheets[name] = list(_iterate_nonempty_rows(rows))
    return sheets


def _check_used_range(member_name: str, xml: bytes) -> None:
    """Reject a sheet whose used range is huge and mostly empty, before calamine allocates it.

    The sheet's <dimension> element is unreliable: it is optional, and counts styled empty cells.
    """
    last_rows = {match[1].decode(): int(match[2]) for match in CELL_REFERENCE.finditer(xml)}
    if not last_rows:
        return
    column, row = max(last_rows, key=_parse_column_letters), max(last_rows.values())
    if _parse_column_letters(column) * row > max(MAX_SPARSE_RANGE_CELLS, len(xml)):
        raise ValueError(
            f"The last cell of {PurePath(member_name).stem} is {column}{row}, so its used range is "
            f"too large to read. Delete the cells outside the table, in column {column} or row "
            f"{row}, and save the workbook again."
        )


def _parse_column_letters(letters: str) -> int:
    """Convert A to 1, Z to 26, AA to 27, and so on."""
    return sum((ord(letter) - ord("A") + 1) * 26**i for i, letter in enumerate(reversed(letters)))


def _iterate_nonempty_rows(rows: Iterable[Sequence[Any]]) -> Iterator[Row]:
    for cells in rows:
        if cells.count("") == len(cells):  # a sheet can have a million empty rows
            continue
        if row := {column: cell for column, cell in enumerate(cells) if not _is_blank(cell)}:
            yield row


def _is_blank(cell: Any) -> bool:
    return isinstance(cell, str) and not cell.strip()
