"""The data sets of a study, in any of the forms in which a user may give them."""

import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import check_consistent_length

from .._utils.files import compute_sha256
from ..analyst import audit, find_layout
from ..io import ReadingNote, read_table
from ..tables.datasets import CATALOGUE, load_dataset
from ..tables.inputs import to_frame
from ..tables.labels import encode_labels

Table = tuple[pd.DataFrame, pd.Series]
Datasets = Iterable[str | Path] | Mapping[str, Any]
Reader = Callable[[Path, str], Table]


def load_tables(
    datasets: Datasets, target: str = "churn", read: Reader | None = None
) -> dict[str, Table]:
    """Return each data set's features and class numbers, by its label."""
    if not isinstance(datasets, Mapping):
        sources = [datasets] if isinstance(datasets, str | Path) else list(dict.fromkeys(datasets))
        datasets = {Path(source).name.split(".")[0]: source for source in sources}
        if len(datasets) < len(sources):
            raise ValueError("Two data sets have the same name. Label them in a dict.")
    if not datasets:
        raise ValueError("The list of data sets is empty.")

    tables = {}
    for label, source in datasets.items():
        X, y = source if isinstance(source, tuple | list) else (source, target)
        if isinstance(X, str) and (X in CATALOGUE or not (Path(X).suffix or Path(X).exists())):
            X, y = load_dataset(X)
        elif isinstance(X, str | Path):
            X, y = (read or read_audited_table)(Path(X), y)
        check_consistent_length(X, y)
        frame = to_frame(X)
        tables[str(label)] = frame, pd.Series(encode_labels(y)[1], frame.index)
    return tables


def read_audited_table(path: Path, target: str) -> Table:
    """Read a file without what would inflate its scores: leaks, and repeated customers."""
    X, y = read_table(path, target)
    layout = find_layout(X, y)
    findings = audit(X, y, layout)
    notes = [f"{name!r} is left out ({reason})" for name, reason in findings.set_aside.items()]
    shuffled = np.random.default_rng(0).permutation(len(X))
    rows = np.sort(shuffled[np.unique(layout.customers[shuffled], return_index=True)[1]])
    if len(rows) < len(X):
        notes.append(f"one row is kept for each of its {len(rows):,} customers")
    if notes:
        warnings.warn(f"In {path.name}, {'; '.join(notes)}.", ReadingNote, stacklevel=4)
    return X[findings.usable].iloc[rows], y.iloc[rows]


def hash_table(X: pd.DataFrame, y: pd.Series) -> str:
    """Hash a table, so that stored runs are reused only on the same data."""
    cells = pd.util.hash_pandas_object(X, index=False).to_numpy()
    header = repr([(name, str(dtype)) for name, dtype in X.dtypes.items()])
    return compute_sha256(header.encode() + cells.tobytes() + np.asarray(y, np.int64).tobytes())[
        :16
    ]
