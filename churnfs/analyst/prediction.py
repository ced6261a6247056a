"""Scoring new customers with the features that a report selected."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import chi2_contingency

from .._utils.checks import abbreviate_list
from .._utils.files import compute_sha256, write_file
from ..fitness import TableModel
from ..io import ColumnType, ReadingNote, spreadsheet
from ..io.new_rows import read_new_rows, read_typed_cells
from ..selectors.screening import bin_column
from ..tables.schema import convert_column, get_kind, infer_types, is_numeric
from .audit import Reason
from .folder import TABLE, read_selection

# A feature has shifted if this share of its rows would have to move to restore its distribution,
MIN_SHIFT = 0.15
MAX_SHIFT_P = 0.001  # and chance would give so large a shift this seldom.
SHIFT_BINS = 20
RISK_DECIMALS = 6


def predict(
    report: str | Path,
    new: Any,
    out: str | Path | None = None,
    *,
    id: str | None = None,
    sheet: str | None = None,
    decimal: str | None = None,
    dates: str | None = None,
    encoding: str | None = None,
) -> pd.DataFrame:
    """Predict the churn risk of new customers, who need no label.

    The report's model is trained again on the rows in its directory. Each feature of the new rows
    is read as in training. Unseen categories and shifted distributions are reported as
    `ReadingNote` warnings, and in the result's ``attrs["notes"]``.

    Parameters
    ----------
    report : str or Path
        The directory that `churnfs select` or `write_report` wrote.
    new : str, Path or DataFrame
        The new customers: a file in any format that `read_table` takes, or a table.
    out : str or Path, default=None
        A CSV file to write the result to. An existing file is replaced only if it holds risks.
    id : str, default=None
        The column that identifies a customer. None takes the report's.
    sheet, decimal, dates, encoding : str, default=None
        As for `read_table`.

    Returns
    -------
    DataFrame
        A row for each new row, in order: its identifier (or its `row` number, from 1), its `risk`,
        and its `rank`, with 1 for the riskiest.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from churnfs import load_dataset, recommend, write_report
    >>> X, y = load_dataset("telco")
    >>> with TemporaryDirectory() as directory:
    ...     _ = write_report(recommend(X[:7000], y[:7000]), directory)
    ...     risks = predict(directory, X[7000:])
    >>> risks.columns.tolist(), len(risks)
    (['row', 'risk', 'rank'], 43)
    """
    selection = read_selection(report)
    if not selection["selected"]:
        raise ValueError(f"The report in {report} selected no features, so it cannot predict.")
    if out is not None:
        _check_output(Path(out).expanduser(), new)
    X, y, types = _read_training_rows(Path(report).expanduser(), selection)

    options = {"sheet": sheet, "decimal": decimal, "dates": dates, "encoding": encoding}
    identifiers = [id] if id else _list_identifiers(selection)
    new_X, identifier, notes = read_new_rows(new, X, types, identifiers, options)
    if id and identifier is None:
        raise ValueError(f"No column is called {id!r}.")
    if identifiers and identifier is None:
        notes.append(f"The new rows have no {identifiers[0]!r}, so they are numbered instead.")
    X = infer_types(X)
    notes += [note for name in X for note in _describe_differences(X[name], new_X[name])]

    settings, n_customers = selection["settings"], selection["rows"].get("customers", len(y))
    model = TableModel(settings["model"], settings["seed"], flexible=settings.get("flexible", True))
    # The model needs only the number of customers, and not whose each row is.
    model.fit(X, y, groups=np.arange(len(y)) % n_customers)
    risk = pd.Series(model.predict_proba(new_X)[:, 1], name="risk").round(RISK_DECIMALS)
    rank = risk.rank(ascending=False, method="first").astype(int).rename("rank")
    if identifier is None:
        identifier = pd.Series(np.arange(1, len(risk) + 1), name="row")
    risks = pd.concat([identifier, risk, rank], axis=1)

    if out is not None:
        Path(out).expanduser().parent.mkdir(parents=True, exist_ok=True)
        write_file(Path(out).expanduser(), spreadsheet.to_csv(risks.astype(str)))
    for note in notes:
        warnings.warn(note, ReadingNote, stacklevel=2)
    risks.attrs["notes"] = notes
    return risks


def _check_output(file: Path, new: Any) -> None:
    if not file.exists():
        return
    if isinstance(new, str | Path) and file.resolve() == Path(new).expanduser().resolve():
        raise FileExistsError(f"Cannot overwrite {file}: it is the input. Set another `out`.")
    with file.open("rb") as earlier:
        header = earlier.readline(10_000)
    if header and not header.rstrip().endswith(b",risk,rank"):
        raise FileExistsError(
            f"Cannot overwrite {file}: it is not a file of risks. Set another `out`."
        )


def _read_training_rows(
    directory: Path, selection: dict[str, Any]
) -> tuple[pd.DataFrame, pd.Series, dict[str, ColumnType]]:
    content = (directory / TABLE).read_bytes()
    if compute_sha256(content) != selection["sha256"][TABLE]:
        raise ValueError(
            f"{directory / TABLE} has been changed since the report was made, perhaps by a "
            "spreadsheet. Restore it, or run `churnfs select` again."
        )
    cells = spreadsheet.from_csv(content)
    # Format 1 has no types, but its cells are clean enough to show them.
    types = {name: ColumnType(**kind) for name, kind in selection.get("types", {}).items()}
    X, types = read_typed_cells(cells.iloc[:, :-1][selection["selected"]], types)
    return X, cells.iloc[:, -1].astype(int), types


def _list_identifiers(selection: dict[str, Any]) -> list[str]:
    """List the columns that could identify the new rows, the best first."""
    names = [name for name, reason in selection["reasons"].items() if reason == Reason.IDENTIFIER]
    return list(dict.fromkeys(filter(None, [selection.get("identifier"), *names])))


def _describe_differences(training: pd.Series, new: pd.Series) -> list[str]:
    """Describe how a feature of the new rows differs from that of the training rows."""
    notes = []
    if not is_numeric(training):
        unseen = new[new.notna() & ~new.isin(training)]
        if len(unseen):
            names = abbreviate_list([repr(name) for name in unseen.value_counts().index], 5)
            notes.append(
                f"{new.name!r} has categories that training did not, in {len(unseen):,} rows: "
                f"{names}. The model knows nothing of them."
            )

    both = convert_column(pd.concat([training, new], ignore_index=True), get_kind(training))
    is_new = np.arange(len(both)) >= len(training)
    bins = bin_column(both, SHIFT_BINS)
    counts = pd.crosstab(is_new, bins).to_numpy()
    shares = counts / counts.sum(axis=1, keepdims=True)
    shift = np.abs(shares[0] - shares[1]).sum() / 2
    if shift >= MIN_SHIFT and chi2_contingency(counts).pvalue < MAX_SHIFT_P:
        notes.append(
            f"The distribution of {new.name!r} has shifted: it was "
            f"{_describe_distribution(training)} in training, and is "
            f"{_describe_distribution(new)} now. Check its units and its meaning."
        )
    return notes


def _describe_distribution(column: pd.Series) -> str:
    if column.isna().all():
        return "always empty"
    empty = f", and {column.isna().mean():.0%} empty," if column.isna().any() else ""
    if column.dtype.kind in "iuf":
        return (
            f"{column.quantile(0.25):,.4g} to {column.quantile(0.75):,.4g} for half the rows{empty}"
        )
    if column.dtype.kind in "mM":
        return f"around {column.median()}{empty}"
    commonest = column.mode().iloc[0]
    return f"{(column == commonest).mean():.0%} {commonest!r}{empty}"
