"""The seven tables of the ACO-RSA paper."""

import os
import tomllib
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd
import pooch

from .._utils.checks import check_choice
from .._utils.resources import DATA
from .labels import encode_labels

CATALOGUE: dict[str, dict[str, Any]] = tomllib.loads((DATA / "catalogue.toml").read_text("utf-8"))
TIMEOUT_SECONDS = 20  # of silence from the server, not for the whole download


class MissingData(FileNotFoundError):
    """A table is not on this machine and could not be downloaded."""


def load_dataset(name: str, download: bool = True) -> tuple[pd.DataFrame, pd.Series]:
    """Load one of the seven tables of the ACO-RSA paper's Table 1.

    `bigml` and `telco` are bundled. The others are read from the directory that the environment
    variable CHURNFS_DATA names, or downloaded once, checked and cached.

    Parameters
    ----------
    name : str
        One of "bigml", "telco", "cell2cell", "duke100k", "bigml_compact", "iranian" and "internet".
    download : bool, default=True
        Whether to download a table that is not on this machine.

    Returns
    -------
    X : DataFrame
        The features, without the customer identifier.
    y : Series
        The labels: 1 for churn, and otherwise 0.

    Raises
    ------
    MissingData
        If the table cannot be found. The message says where to get it.

    Examples
    --------
    >>> X, y = load_dataset("bigml")
    >>> X.shape, int(y.sum())
    ((3333, 19), 483)
    """
    check_choice("data set", name, CATALOGUE)
    entry = CATALOGUE[name]
    paths = [DATA / entry["bundled"]] if "bundled" in entry else _locate_files(name, download)
    table, *other_parts = (
        pd.read_csv(path, na_values=entry.get("missing_values"), low_memory=False) for path in paths
    )
    for part in other_parts:
        table = table.merge(part, on=entry["identifier"], validate="one_to_one")
    key_columns = [entry[key] for key in ("target", "identifier") if key in entry]
    n_rows = entry["rows"]
    n_columns = entry.get("columns", table.shape[1])
    if table.shape != (n_rows, n_columns) or not set(key_columns) <= set(table.columns):
        raise ValueError(
            f"{paths[0]} is not the {name} table: that has {n_rows:,} rows and {n_columns} columns "
            f"including {key_columns}; this has {len(table):,} rows and {table.shape[1]} columns."
        )
    if entry.get("complete_rows_only"):
        table = table.dropna(ignore_index=True)
    churned = pd.Series(encode_labels(table[entry["target"]])[1], name="churn")
    return table.drop(columns=key_columns), churned


def _locate_files(name: str, download: bool) -> list[Path]:
    """Return the path of the whole table, or else of each part, downloading those not on disk."""
    entry = CATALOGUE[name]
    if whole_table := _find_file(entry):
        return [whole_table]
    parts = entry.get("parts", [entry])
    try:
        paths = [_find_file(part) or (_download_file(part) if download else None) for part in parts]
    except OSError as error:
        raise _make_missing_data_error(name, str(error)) from error
    if None in paths:
        raise _make_missing_data_error(name, "download=False")
    return [path for path in paths if path]


def _get_cache_directory() -> Path:
    return Path(pooch.os_cache("churnfs"))


def _find_file(source: dict[str, Any]) -> Path | None:
    """Search CHURNFS_DATA and then the cache for one of `source["files"]` with a known checksum."""
    cache = _get_cache_directory()
    data_directory = Path(os.environ.get("CHURNFS_DATA") or cache).expanduser()
    for directory, file in product([data_directory, cache], source["files"]):
        path = directory / file
        if not path.is_file():
            continue
        if "sha256" not in source or pooch.file_hash(str(path)) in source["sha256"]:
            return path
        if directory != cache:  # a download replaces a corrupt cache file, but never the user's
            raise ValueError(
                f"{path} is not the published file: its checksum differs. Replace it or remove it."
            )
    return None


def _download_file(source: dict[str, Any]) -> Path:
    path = _get_cache_directory() / source["files"][0]
    downloader = pooch.HTTPDownloader(progressbar=True, timeout=TIMEOUT_SECONDS)
    try:
        pooch.retrieve(
            source["mirror"], source["sha256"][0], path.name, path.parent, downloader=downloader
        )
    except ValueError as error:
        raise OSError("the download did not match its checksum, and was discarded") from error
    except OSError as error:
        raise OSError(f"the download failed with {type(error).__name__}") from error
    return path


def _make_missing_data_error(name: str, reason: str) -> MissingData:
    entry = CATALOGUE[name]
    directory = os.environ.get("CHURNFS_DATA") or (
        f"{_get_cache_directory()}, or in a directory that CHURNFS_DATA names"
    )
    return MissingData(
        f"The {name} table is not on this machine ({reason}). Get '{entry['files'][-1]}' from "
        f"https://www.kaggle.com/datasets/{entry['kaggle']} and put it in {directory}."
    )
