"""Finished runs on disk: one JSON record for each run, in a directory or packed into one file."""

import gzip
import json
import zlib
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._utils.files import compute_sha256, write_file

FORMAT = 2
READABLE_FORMATS = (1, FORMAT)
Record = dict[str, Any]  # with the keys format, identity, versions, rows and perhaps evaluations
Rows = list[dict[str, Any]]
RUN_KEYS = ["dataset", "method", "run", "seed"]
IDENTITY_KEYS = {*RUN_KEYS, "settings", "data", "code"}


def load_study(path: str | Path) -> pd.DataFrame:
    """Load every stored run in a directory or a packed file.

    Parameters
    ----------
    path : str or Path
        The `out` directory of `run_study`, or a file of gzipped JSON lines.

    Returns
    -------
    DataFrame
        The rows of `run_study`. A directory may hold several studies, so three more columns tell
        them apart: the `settings`, and the hashes of the `data` and of the `code`.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from churnfs import run_study
    >>> with TemporaryDirectory() as directory:
    ...     _ = run_study("bigml", "fcbf", runs=2, out=directory, n_jobs=1, progress=False)
    ...     print(load_study(directory).run.tolist())
    [0, 1]
    """
    records = sorted(
        read_records(path), key=lambda record: [record["identity"][key] for key in RUN_KEYS]
    )
    identities = [record["identity"] for record in records for _ in record["rows"]]
    return to_frame(records).assign(
        settings=[json.dumps(identity["settings"], sort_keys=True) for identity in identities],
        data=[identity["data"] for identity in identities],
        code=[identity["code"] for identity in identities],
    )


def compress_trace(trace: np.ndarray) -> list[list[float]]:
    """Keep only the evaluations at which the best fitness fell, as [evaluation, fitness]."""
    improved = np.flatnonzero(np.diff(trace, prepend=np.inf))
    return [[int(index) + 1, float(trace[index])] for index in improved]


def _expand_trace(row: dict[str, Any]) -> dict[str, Any]:
    """Replace a stored row's improvements by the best fitness after each evaluation."""
    if "improvements" not in row:
        return row
    row = dict(row)
    steps: list[Any] = [*row.pop("improvements"), [row["evaluations"] + 1, np.inf]]
    row["trace"] = []
    for (start, fitness), (stop, _) in pairwise(steps):
        row["trace"] += [fitness] * (stop - start)
    return row


def hash_json(value: Any) -> str:
    """Hash anything that JSON can hold."""
    return compute_sha256(json.dumps(value, sort_keys=True).encode())


def save_record(directory: Path, record: Record) -> None:
    """Store one run in a directory, under a name made from its identity."""
    content = json.dumps(record, allow_nan=False).encode()
    write_file(_get_record_path(directory, record["identity"]), content)


def find_record(directory: Path, identity: dict[str, Any]) -> Record | None:
    """Return the stored run with exactly this identity, if there is an undamaged one."""
    try:
        record = _parse_record(_get_record_path(directory, identity).read_bytes(), directory)
    except FileNotFoundError, ValueError:
        return None
    return record if record["identity"] == identity else None


def pack_records(records: Iterable[Record], path: Path) -> None:
    """Write records to one file, as gzipped JSON lines."""
    lines = (json.dumps(record, separators=(",", ":")) + "\n" for record in records)
    write_file(path, gzip.compress("".join(lines).encode(), mtime=0))


def read_records(path: str | Path) -> list[Record]:
    """Read every record in a directory of runs, in a packed file, or in one run's file."""
    path = Path(path).expanduser()
    if path.is_dir():
        return [_parse_record(file.read_bytes(), file) for file in sorted(path.glob("run-*.json"))]
    if path.suffix == ".json":
        return [_parse_record(path.read_bytes(), path)]
    try:
        lines = gzip.decompress(path.read_bytes()).splitlines() or [b""]
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise ValueError(f"{path} is damaged, or is not a stored study: {error}.") from error
    return [_parse_record(line, path) for line in lines]


def to_frame(records: Iterable[Record]) -> pd.DataFrame:
    """Put the records' rows in one table, each led by its data set, method, run and seed."""
    rows = [
        {key: record["identity"][key] for key in RUN_KEYS} | _expand_trace(row)
        for record in records
        for row in record["rows"]
    ]
    return pd.DataFrame(rows) if rows else pd.DataFrame(columns=RUN_KEYS)


def _get_record_path(directory: Path, identity: dict[str, Any]) -> Path:
    """Name a run's file without its code hash, so that a recomputed run replaces the old one."""
    return directory / f"run-{hash_json(identity | {'code': None})[:32]}.json"


def _parse_record(text: bytes, source: Path) -> Record:
    try:
        record = json.loads(text)
    except ValueError:
        record = None
    match record:
        case {"format": version} if version not in READABLE_FORMATS:
            raise ValueError(f"{source} has format {version}. Upgrade churnfs to read it.")
        case {"format": _, "identity": dict(identity), "rows": [dict(), *_]} if (
            identity.keys() >= IDENTITY_KEYS
        ):
            return record
    raise ValueError(f"{source} is damaged, or is not a stored run with at least one row.")
