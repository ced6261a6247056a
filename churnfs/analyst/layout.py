"""The layout of a table: which rows are one customer's, and in which period each was recorded."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from .._utils.checks import abbreviate_list, check_choice
from ..tables.groups import could_match_by_chance, encode_groups, encode_rows, find_copies
from ..tables.schema import encode_categories, infer_types, is_numeric, to_numbers
from .dates import find_dates, find_snapshot_date
from .identifiers import (
    compute_mixed_share,
    could_be_customers,
    find_repeated_identifier,
    is_unique_identifier,
)

# Record linkage, for a table without an identifier.
N_PROBES = 100  # rows whose closest match we look for
MAX_LINKED_COLUMNS = 40  # those with the most values
MIN_AGREEMENT = 0.9  # the share of close matches that agree in a column which describes a customer
MAX_MIXED_LABELS = (
    0.25  # as a share of chance; different customers may agree in all those columns too
)


@dataclass(frozen=True)
class Layout:
    """Who each row of a table is about, and when."""

    customers: np.ndarray  # each row's customer number
    periods: np.ndarray | None = None  # each row's time, if there is a snapshot date
    identifier: str | None = None
    time: str | None = None
    identifiers: list[str] = field(default_factory=list)  # all such columns
    dates: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    @property
    def n_customers(self) -> int:
        """The number of different customers."""
        return len(np.unique(self.customers))


def find_layout(
    X: pd.DataFrame,
    y: pd.Series,
    id: str | None = None,
    time: str | None = None,
    drop: Iterable[str] = (),
) -> Layout:
    """Work out which rows belong to one customer, and whether the table spans several periods.

    Parameters
    ----------
    X : DataFrame
        The table.
    y : Series
        The labels: 1 for churn, and otherwise 0.
    id : str, default=None
        The column that identifies the customer. None looks for one, and for rows that are one
        customer's although no column says so.
    time : str, default=None
        The column that says when each row was recorded. None looks for one.
    drop : list of str, default=()
        Columns in which copies of a row may differ, and that are not the snapshot date.

    Returns
    -------
    Layout
        The customers and the periods.

    Examples
    --------
    >>> table = pd.DataFrame({"account": np.repeat(range(100), 3), "month": [1, 2, 3] * 100})
    >>> layout = find_layout(table, table.account % 2, time="month")
    >>> layout.identifier, layout.n_customers
    ('account', 100)
    """
    for name in (id, time):
        if name is not None:
            check_choice("column", name, X.columns)
    X, labels, drop = infer_types(X), y.to_numpy(), list(drop)
    dates = find_dates(X.loc[:, X.columns != id])
    undated = X.drop(columns=dates.columns)
    distinct = undated.iloc[np.unique(find_copies(X, labels))]  # copies would hide an identifier
    identifiers = [
        name for name in distinct if name != time and is_unique_identifier(distinct[name])
    ]
    key = id or find_repeated_identifier(X.loc[:, X.columns != time], labels, dates)
    identifier = key or max(identifiers, key=lambda name: _rate_identifier(X[name]), default=None)
    identifiers = list(dict.fromkeys([identifier, *identifiers])) if identifier else []

    features = X.loc[:, ~X.columns.isin([*identifiers, *drop])]
    groupings = [find_copies(features, labels)] if len(features.columns) else []
    notes = []
    if identifier:
        groupings.append(encode_groups(X[identifier]))
    if key is None and (linked := _find_linkage_columns(features, labels)):
        groupings.append(encode_rows(features[linked]))
        names = abbreviate_list([repr(name) for name in linked], 8)
        notes.append(f"Rows that agree in {names} are taken to be one customer's. See `id`.")
    customers = _merge_groupings(groupings, len(X))
    if (n_customers := customers.max() + 1) < len(X):
        notes.append(
            f"{len(X) - n_customers:,} of the {len(X):,} rows repeat a customer or copy another "
            "row. Such rows stay together, on one side of every split."
        )

    candidates = dates.loc[:, ~dates.columns.isin(drop)]
    time = time or find_snapshot_date(features, candidates, customers)
    periods = None
    if time is not None:
        periods = _read_periods(X[time])
        notes.append(f"{time!r} is the snapshot date, so the test rows are the latest ones.")
    return Layout(customers, periods, identifier, time, identifiers, list(dates), notes)


def _rate_identifier(column: pd.Series) -> tuple[int, bool]:
    """Rate an identifier: first by how many rows it tells apart, then by being no row number."""
    is_row_number = is_numeric(column) and column.min() in (0, 1) and column.is_monotonic_increasing
    return column.nunique(), not is_row_number


def _read_periods(column: pd.Series) -> np.ndarray:
    if not is_numeric(column):
        raise ValueError(f"`time` must hold dates or numbers, and {column.name!r} holds text.")
    periods = to_numbers(column)
    if n_missing := np.isnan(periods).sum():
        raise ValueError(f"{column.name!r} is empty in {n_missing:,} rows, so it cannot be `time`.")
    if np.ptp(periods) == 0:
        raise ValueError(f"{column.name!r} has only one value, so it cannot be `time`.")
    return periods


def _find_linkage_columns(features: pd.DataFrame, labels: np.ndarray) -> list[str]:
    """Find the columns that stay the same from one row of a customer to the next, if any do.

    This is record linkage: for some rows we find the other row that agrees with them most, with
    more weight on rarer values, and see in which columns those pairs agree.
    """
    codes = {name: encode_categories(column)[0] for name, column in features.items()}
    names = sorted((n for n in codes if codes[n].any()), key=lambda name: -codes[name].max())
    names = names[:MAX_LINKED_COLUMNS]
    if len(names) < 2:
        return []
    values = np.array([codes[name] for name in names], np.int32)
    surprisals = [-np.log(np.bincount(column) / len(column)) for column in values]

    matches = []
    for probe in np.random.default_rng(0).permutation(len(features))[:N_PROBES]:
        agrees = values == values[:, [probe]]
        weights = [
            surprisal[code] for surprisal, code in zip(surprisals, values[:, probe], strict=True)
        ]
        evidence = np.array(weights, np.float32) @ agrees.astype(np.float32)
        evidence[agrees.all(axis=0)] = -1  # the row itself, and its copies
        matches.append((evidence.max().round(2), agrees[:, evidence.round(2).argmax()]))
    matches.sort(key=lambda match: -match[0])
    agreement = np.mean([agrees for _, agrees in matches[: len(matches) // 3 + 1]], axis=0)
    static = {name for name, share in zip(names, agreement, strict=True) if share >= MIN_AGREEMENT}
    linked = [name for name in features if name in static]
    if len(linked) < 2 or not could_be_customers(key := encode_rows(features[linked])):
        return []

    share_a_label = compute_mixed_share(labels, key) <= MAX_MIXED_LABELS
    first_rows = np.unique(key, return_index=True)[1]
    is_collision_unlikely = (
        len(linked) >= features.shape[1] / 2
        and np.mean(np.bincount(key) > 1) > 0.5  # chance matches leave most rows unmatched
        and could_match_by_chance(features[linked].iloc[first_rows])[key].mean() < 0.1
    )
    return linked if share_a_label or is_collision_unlikely else []


def _merge_groupings(groupings: list[np.ndarray], n_rows: int) -> np.ndarray:
    """Number the rows so that two have the same number if any of the groupings links them."""
    rows = np.arange(n_rows)
    first_of_group = [np.unique(g, return_index=True, return_inverse=True)[1:] for g in groupings]
    targets = np.concatenate([rows, *(first[inverse] for first, inverse in first_of_group)])
    sources = np.tile(rows, len(groupings) + 1)
    links = coo_array((np.ones(len(sources)), (sources, targets)), (n_rows, n_rows))
    return connected_components(links, directed=False)[1].astype(np.int64)
