"""Leaks: features that record the outcome, and do not predict it."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.preprocessing import TargetEncoder
from sklearn.tree import DecisionTreeClassifier

from ..fitness.ranking import compute_roc_auc
from ..tables.schema import encode_categories, infer_column_type, is_numeric, to_numbers
from ..tables.splitting import sample_stratified

# The ROC-AUC of one feature alone.
LEAK_ROC_AUC = 0.98
LEAK_ROC_AUC_OF_FLAG = 0.93  # a feature with two values has many ties, so it scores less
STRONG_ROC_AUC = 0.85
MAX_INTERVALS = 8
MIN_GROUP_SIZE = 10
MAX_RANKED_ROWS = 20_000

# A group of rows that holds only churners. Honest tables have such groups, of a few percent.
MIN_CHURNER_SHARE = 0.1
MIN_CHURNERS = 10
MAX_CHANCE = 1e-6  # of so many churners in a row, at the table's churn rate
LEAK_PURITY = 0.999  # an ended contract, which is honest, reaches 0.996 in the internet table
SUSPECT_PURITY = 0.98
MAX_ADJACENT_RATE = 0.6  # an honest risk rises gradually, so it is high beside a pure range


def find_leak(column: pd.Series, labels: np.ndarray) -> tuple[str, str]:
    """Return why a feature is a leak, and else why it deserves a check. Either may be empty."""
    column = infer_column_type(column)
    groups = list(_iterate_extreme_groups(column, labels))
    for description, members in groups:
        if _marks_churners(members, labels, LEAK_PURITY):
            stayers = "no stayer" if labels[members].all() else "hardly a stayer"
            return f"{description} marks {_describe_share(members, labels)} and {stayers}", ""

    missing = column.isna().to_numpy()
    if abs(compute_roc_auc(missing, labels) - 0.5) >= LEAK_ROC_AUC_OF_FLAG - 0.5:
        stayers_rate, churners_rate = (missing[labels == label].mean() for label in (0, 1))
        return f"empty for {churners_rate:.0%} of churners and {stayers_rate:.0%} of stayers", ""
    roc_auc = _compute_univariate_roc_auc(column, labels)
    if roc_auc >= (LEAK_ROC_AUC_OF_FLAG if column.nunique() <= 2 else LEAK_ROC_AUC):
        return f"its values give the label away (ROC-AUC {roc_auc:.3f} alone)", ""

    if roc_auc >= STRONG_ROC_AUC:
        return "", f"strong predictor (ROC-AUC {roc_auc:.2f} alone)"
    for description, members in groups:
        if _marks_churners(members, labels, SUSPECT_PURITY):
            return (
                "",
                f"{description} marks {_describe_share(members, labels)} and very few stayers",
            )
    return "", ""


def _describe_share(members: np.ndarray, labels: np.ndarray) -> str:
    return f"{labels[members].sum() / labels.sum():.0%} of the churners"


def _marks_churners(members: np.ndarray, labels: np.ndarray, purity: float) -> bool:
    n_churners = labels[members].sum()
    return bool(
        n_churners >= max(MIN_CHURNER_SHARE * labels.sum(), MIN_CHURNERS)
        and n_churners >= purity * members.sum()
        and labels.mean() ** n_churners < MAX_CHANCE
    )


def _iterate_extreme_groups(
    column: pd.Series, labels: np.ndarray
) -> Iterator[tuple[str, np.ndarray]]:
    """Yield the groups of rows that a leak would fill with churners, each with a description."""
    codes, values = encode_categories(column)
    sizes, churners = np.bincount(codes), np.bincount(codes, labels)
    names = [*values, None]

    def format_value(code: int) -> str:
        value = names[code]
        if value is None:
            return "empty"
        return repr(value) if isinstance(value, str) else str(value)

    pure_sizes = np.where(churners >= SUSPECT_PURITY * sizes, churners, 0)
    purest, commonest = int(pure_sizes.argmax()), int(sizes.argmax())
    yield f"being {format_value(purest)}", codes == purest
    yield f"not being {format_value(commonest)}", codes != commonest
    if not is_numeric(column):
        # Several reasons for leaving may share the churners. Each must be unlikely by itself.
        pure = (churners == sizes) & (labels.mean() ** sizes < 0.01 / len(sizes))
        yield "one of a few categories", pure[codes]
        return

    numbers = to_numbers(column)
    for side, sign in [("above", 1), ("below", -1)]:
        outward = sign * numbers
        of_stayers = outward[(labels == 0) & ~np.isnan(numbers)]
        if len(of_stayers):
            edge = of_stayers.max()
            beyond = outward > edge
            if (
                _has_rate_discontinuity(outward, edge, labels)
                or labels[beyond].sum() >= labels.sum() / 2
            ):
                yield f"being {side} every stayer's value", beyond


def _has_rate_discontinuity(outward: np.ndarray, edge: float, labels: np.ndarray) -> bool:
    """Tell whether the rows just short of the edge churn far less often than those beyond it."""
    inside = np.sort(outward[outward <= edge])[::-1]
    n_adjacent = min(int((outward > edge).sum()) // 2 + 1, len(inside))
    adjacent = (outward <= edge) & (outward >= inside[n_adjacent - 1])
    return bool(labels[adjacent].mean() <= MAX_ADJACENT_RATE)


def _compute_univariate_roc_auc(column: pd.Series, labels: np.ndarray) -> float:
    """Rank the rows by the churn rate of their category, or of their interval in a small tree."""
    rows = sample_stratified(labels, MAX_RANKED_ROWS, 1000, np.random.default_rng(0))
    column, labels = column.iloc[rows], labels[rows]
    if is_numeric(column):
        ranks = pd.Series(to_numbers(column)).rank(method="dense").to_numpy()[:, None]
        tree = DecisionTreeClassifier(
            max_leaf_nodes=MAX_INTERVALS, min_samples_leaf=MIN_GROUP_SIZE, random_state=0
        )
        return compute_roc_auc(tree.fit(ranks, labels).predict_proba(ranks)[:, 1], labels)
    # Small categories would learn their own rows' labels, so other rows give the rates.
    codes = encode_categories(column)[0][:, None]
    train = labels.argsort(kind="stable")[::2]
    test = np.setdiff1d(np.arange(len(labels)), train)
    encoder = TargetEncoder(target_type="binary").fit(codes[train], labels[train])
    return compute_roc_auc(encoder.transform(codes[test])[:, 0], labels[test])
