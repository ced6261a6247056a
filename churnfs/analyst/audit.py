"""The audit: features that a model must not use, told by what they hold and never by name."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from .._utils.checks import check_choice
from ..tables.schema import encode_categories, infer_types, is_numeric
from .identifiers import MIN_VALUES, MIN_WORDS_IN_SENTENCE, estimate_words_per_cell
from .layout import Layout
from .leaks import find_leak

# Sentences that repeat, as from a list of standard notes, are free text if they are many and long.
MAX_CATEGORIES_OF_SENTENCES = 100
MIN_WORDS_IN_LONG_SENTENCE = 6


class Reason(StrEnum):
    """Why a feature is set aside. Reports store these values."""

    DROPPED = "dropped at your request"
    EMPTY = "empty"
    CONSTANT = "constant"
    IDENTIFIER = "identifier"
    SNAPSHOT_DATE = "snapshot date"
    DATE = "date"
    FREE_TEXT = "free text"
    LEAK = "leak"


EXPLANATIONS = {
    Reason.CONSTANT: "every row has the same value",
    Reason.IDENTIFIER: "it says who a customer is, and new customers have other values",
    Reason.SNAPSHOT_DATE: "it splits the table into periods, and next month has another value",
    Reason.DATE: "a calendar date does not mean the same next month, and can give the label away. "
    "Turn it into days before the snapshot, or name it in `keep`",
    Reason.FREE_TEXT: "sentences, not categories",
}


@dataclass(frozen=True)
class Audit:
    """Which features are usable. `set_aside` and `remarks` hold a sentence for each feature."""

    usable: list[str]
    set_aside: dict[str, str]
    remarks: dict[str, str]
    reasons: dict[str, Reason]  # of those set aside


def audit(
    X: pd.DataFrame,
    y: pd.Series,
    layout: Layout,
    rows: np.ndarray | None = None,
    keep: Iterable[str] = (),
    drop: Iterable[str] = (),
) -> Audit:
    """Set aside constants, identifiers, free text, calendar dates and leaks.

    Parameters
    ----------
    X : DataFrame
        The table.
    y : Series
        The labels: 1 for churn, and otherwise 0.
    layout : Layout
        The table's customers, identifiers and dates.
    rows : ndarray of int, default=None
        The indices of the rows whose labels may be used. None means all.
    keep, drop : list of str, default=()
        Features that are usable, or set aside, whatever the audit finds.

    Returns
    -------
    Audit
        The findings.

    Examples
    --------
    >>> table = pd.DataFrame({"calls": [1, 2, 3, 4] * 25, "country": "NZ"})
    >>> audit(table, pd.Series([0] * 50 + [1] * 50), Layout(np.arange(100))).set_aside
    {'country': 'constant: every row has the same value'}
    """
    keep, drop = list(keep), list(drop)
    for name in keep + drop:
        check_choice("column", name, X.columns)
    if both := [name for name in keep if name in drop]:
        raise ValueError(f"{both} cannot be both kept and dropped.")

    # A customer's rows are not independent, so each customer has one row for each label.
    rows = np.random.default_rng(0).permutation(np.arange(len(X)) if rows is None else rows)
    repeats = pd.Series(2 * layout.customers[rows] + y.to_numpy()[rows]).duplicated().to_numpy()
    rows = np.sort(rows[~repeats])

    set_aside, remarks, reasons = {}, {}, {}
    for name, column in infer_types(X).items():
        reason = Reason.DROPPED if name in drop else _find_label_free_reason(column, layout)
        explanation, caution = EXPLANATIONS.get(reason, "") if reason else "", ""
        if reason is None:
            explanation, caution = find_leak(column.iloc[rows], y.to_numpy()[rows])
            reason = Reason.LEAK if explanation else None
        message = f"{reason}: {explanation}" if explanation else str(reason)
        if reason and name in keep:
            remarks[name] = f"kept at your request, although it is flagged: {message}"
        elif reason:
            set_aside[name], reasons[name] = message, reason
        elif caution:
            remarks[name] = f"{caution}: check that it is known before a customer leaves"
    return Audit([name for name in X if name not in set_aside], set_aside, remarks, reasons)


def _find_label_free_reason(column: pd.Series, layout: Layout) -> Reason | None:
    codes, values = encode_categories(column)
    if len(values) == 0:
        return Reason.EMPTY
    if not codes.any():
        return Reason.CONSTANT
    if column.name in layout.identifiers:
        return Reason.IDENTIFIER
    if column.name == layout.time:
        return Reason.SNAPSHOT_DATE
    if column.name in layout.dates:
        return Reason.DATE
    return Reason.FREE_TEXT if _is_free_text(column, len(values)) else None


def _is_free_text(column: pd.Series, n_values: int) -> bool:
    if is_numeric(column):
        return False
    n_words = estimate_words_per_cell(column)
    if n_values > max(column.count() / 2, MIN_VALUES) and n_words >= MIN_WORDS_IN_SENTENCE:
        return True
    return n_values > MAX_CATEGORIES_OF_SENTENCES and n_words >= MIN_WORDS_IN_LONG_SENTENCE
