"""Extracting a table's raw cells from a file in any supported format."""

import gzip
import io
import re
import zipfile
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

import pandas as pd
from bs4 import UnicodeDammit

from . import limits
from .delimited import read_delimited
from .workbooks import read_workbook

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
# Other legacy encodings cannot be detected reliably, so they require `encoding`.
DETECTED_ENCODINGS = {"utf-8", "utf-16le", "utf-16be", "utf-32le", "utf-32be", "cp1252"}
ARFF_QUOTED = r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*\""""
ARFF_COMMENT_OR_TAB = re.compile(rf"({ARFF_QUOTED})|%.*|\t")  # group 1 protects quoted text
ARFF_DATE = re.compile(r"""^(\s*@attribute\s+('.*?'|".*?"|\S+)\s+)date\b[ \t]*(.*)$""", re.I | re.M)
ARFF_INTEGER = re.compile(r"^(\s*@attribute\s.*\s)integer[ \t]*$", re.I | re.M)
# ARFF date formats use the tokens of Java's SimpleDateFormat.
STRPTIME_CODES = {
    "yyyy": "%Y",
    "yy": "%y",
    "MMMM": "%B",
    "MMM": "%b",
    "M": "%m",
    "d": "%d",
    "H": "%H",
}
STRPTIME_CODES |= {"h": "%I", "m": "%M", "s": "%S", "S": "%f", "a": "%p", "X": "%z", "Z": "%z"}


def read_cells(
    path: Path, required_names: Sequence[str], sheet: str | None, encoding: str | None
) -> pd.DataFrame:
    """Read the cells under the header that contains one of `required_names`.

    The result's `attrs` may hold `notes` for the user, and the `separator` of a text file.
    """
    if path.is_dir():
        limits.check_bytes(sum(file.stat().st_size for file in path.rglob("*")))
        return _read_parquet(path)
    name, content = _decompress_file(path)
    if not content.strip():
        raise ValueError("The file is empty.")
    if name.endswith(WORKBOOK_SUFFIXES):
        return read_workbook(content, required_names, sheet)
    if name.endswith((".parquet", ".pq")):
        return _read_parquet(io.BytesIO(content))

    text, notes = _decode_text(content, encoding)
    del content
    if text.count("\n") > 2 * limits.MAX_ROWS:  # the factor allows for blank lines
        limits.check_shape(text.count("\n"), 1)
    cells = _read_arff(text) if name.endswith(".arff") else read_delimited(text, required_names)
    cells.attrs["notes"] = notes + cells.attrs.get("notes", [])
    return cells


def _decompress_file(path: Path) -> tuple[str, bytes]:
    limits.check_bytes(path.stat().st_size)
    name = path.name.lower()
    if name.endswith(".gz"):
        with gzip.open(path) as file:
            limits.check_bytes(file.seek(limits.MAX_BYTES + 1))
            file.seek(0)
            return name.removesuffix(".gz"), file.read()
    if name.endswith(".zip"):
        with zipfile.ZipFile(path) as archive:
            files = [file for file in archive.infolist() if _is_visible_file(file)]
            if len(files) != 1:
                names = [file.filename for file in files]
                raise ValueError(f"The zip archive must contain exactly one file; found {names}.")
            limits.check_bytes(files[0].file_size)
            return files[0].filename.lower(), archive.read(files[0])
    return name, path.read_bytes()


def _is_visible_file(member: zipfile.ZipInfo) -> bool:
    """Return False for directories and dotfiles, such as the `._*` metadata that macOS adds."""
    return not member.is_dir() and not Path(member.filename).name.startswith(".")


def _decode_text(content: bytes, encoding: str | None) -> tuple[str, list[str]]:
    """Decode by `encoding`, or else by the BOM, as UTF-8 or as Windows-1252. Also return notes."""
    notes = []
    text: str | None = None
    if encoding:
        text = content.decode(encoding)
    else:
        decoded = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
        is_lossless = not decoded.contains_replacement_characters
        if is_lossless and decoded.original_encoding in DETECTED_ENCODINGS:
            text = decoded.unicode_markup
        if decoded.original_encoding == "cp1252":
            notes.append("The file was read as Windows-1252. If text looks wrong, set `encoding`.")
    if not text or re.search("[\x01-\x08]", text[:1000]):
        raise ValueError(
            "The file is not text in UTF-8, UTF-16 or Windows-1252. Check its extension, or set "
            "`encoding`."
        )
    # NULs are padding, and Ctrl-Z is the end-of-file mark of old Windows programs.
    return text.replace("\0", "").rstrip("\x1a").removeprefix("\ufeff"), notes


def _read_parquet(source: Path | io.BytesIO) -> pd.DataFrame:
    from pyarrow import parquet

    # Old writers' timestamps would overflow as nanoseconds: the year 9999 comes back as 1816.
    dataset = parquet.ParquetDataset(source, coerce_int96_timestamp_unit="us")
    limits.check_shape(sum(part.count_rows() for part in dataset.fragments), len(dataset.schema))
    cells = dataset.read(use_pandas_metadata=True).to_pandas(date_as_object=False)
    return cells.reset_index(drop=not any(cells.index.names))


def _read_arff(text: str) -> pd.DataFrame:
    """Rewrite the Weka syntax that liac-arff rejects or misreads, and then parse the text."""
    # scipy.io.arff is no alternative: it rejects string attributes and non-ASCII nominal values.
    import arff

    text = ARFF_COMMENT_OR_TAB.sub(lambda match: match[1] or " ", text.replace("\r\n", "\n"))
    date_formats = {name.strip("'\""): java for _, name, java in ARFF_DATE.findall(text)}
    # liac-arff has no date type, truncates integer attributes and rejects trailing commas.
    text = ARFF_INTEGER.sub(r"\1numeric", ARFF_DATE.sub(r"\1string", text))
    table = arff.loads(re.sub(r",[ \t]*$", "", text, flags=re.M))
    limits.check_shape(len(table["data"]), len(table["attributes"]))
    cells = pd.DataFrame(table["data"], columns=[name for name, _ in table["attributes"]])
    for name, attribute_type in table["attributes"]:
        if isinstance(attribute_type, list):
            cells[name] = cells[name].astype("category")
        elif date_formats.get(name):  # the default format is ISO 8601
            cells[name] = _convert_to_iso(cells[name], date_formats[name])
    return cells


def _convert_to_iso(dates: pd.Series, java_format: str) -> pd.Series:
    def translate_token(match: re.Match[str]) -> str:
        token = match[0]
        return STRPTIME_CODES.get(token) or STRPTIME_CODES.get(token[0]) or token.strip("'")

    unquoted = re.sub(r"""^(['"])(.*)\1$""", r"\2", java_format.strip())
    strptime_format = re.sub(r"'.*?'|([A-Za-z])\1*", translate_token, unquoted)
    return dates.map(
        {date: datetime.strptime(date, strptime_format).isoformat() for date in dates.dropna()}
    )
