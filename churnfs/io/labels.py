"""Which of a file's labels means churn."""

import re

import pandas as pd

from .._utils.checks import abbreviate_list
from ..tables.labels import CHURN_WORDS
from ..tables.schema import FIRST_REAL_YEAR, LAST_REAL_YEAR
from . import dates
from .header import fold_name
from .text import NO_VALUE, to_text

STAY_WORDS = {"0", "false", "f", "no", "n", "stayed", "retained", "active"}
STAY_WORDS |= {"no churn", "not churned"}
BARE_ANSWERS = {"1", "true", "t", "yes", "y"}
# Under a name like this, "yes" may well mean that the customer stayed.
STAYING_NAME = re.compile(
    r"(?<!in)active|retain|retention|renew|stay|still|loyal|surviv|alive|current|kept|continu"
    r"|(?<!un)subscri(bed|ber)|no[nt]?[ _-]?(churn|cancel|left|exit)"
)
MAX_LABELS_SHOWN = 8


def read_labels(column: pd.Series, positive: object) -> tuple[pd.Series, str]:
    """Return 1 or 0 for each row that has a label, and a sentence on how the labels were read."""
    text = to_text(column)
    lower = text.str.lower()
    is_date = dates.look_like_dates(lower)
    if is_date.any() and (is_date | lower.isin(NO_VALUE)).all():
        # Only the year matters, and placeholders such as 00/01/1900 do not parse as dates.
        year = pd.to_numeric(lower.str.extract(dates.FULL_YEAR, expand=False))
        is_real = year.isna() | year.between(FIRST_REAL_YEAR, LAST_REAL_YEAR)
        return _read_dates((is_date & is_real).rename(text.name), positive)
    return _read_words(text, positive)


def _read_dates(has_date: pd.Series, positive: object) -> tuple[pd.Series, str]:
    """Read a cancellation date: whoever has one has churned."""
    summary = f"Column {has_date.name!r} has a date in {has_date.sum():,} of {len(has_date):,} rows"
    if has_date.nunique() < 2:
        raise ValueError(f"{summary}. As a label, it must be empty for those who stayed.")
    if positive is None and not STAYING_NAME.search(fold_name(has_date.name)):
        positive = "filled"
    if positive not in ("filled", "empty"):
        raise ValueError(
            f"{summary}. Say which means churn: set `positive` to 'filled' or 'empty'."
        )
    if positive == "filled":
        return has_date.astype(int), f"{summary}. Those churned, and the others stayed."
    return (~has_date).astype(int), f"{summary}. Those stayed, and the others churned."


def _normalise_label(label: object) -> str:
    """Make True., TRUE and true one label, as well as 1, 1.0 and 1,00."""
    return re.sub(r"(?<=\d)[.,]0*$|\.$", "", fold_name(label))


def _classify_label(label: str) -> str:
    if label in CHURN_WORDS:
        return "yes"
    return "no" if label in STAY_WORDS else label


def _read_words(text: pd.Series, positive: object) -> tuple[pd.Series, str]:
    churn_label = None if positive is None else _normalise_label(positive)
    spelling_of = {label: _normalise_label(label) for label in text.unique()}
    as_typed = {spelling: label for label, spelling in reversed(spelling_of.items())}
    labels = text.map(spelling_of)
    labels = labels[~labels.isin(NO_VALUE - {churn_label})]
    counts = labels.value_counts()

    def list_labels(names: pd.Index) -> str:
        items = [f"{as_typed[name]!r} ({counts[name]:,})" for name in names]
        return abbreviate_list(items, MAX_LABELS_SHOWN) or "no labels"

    summary = f"Column {text.name!r} has {list_labels(counts.index)}"
    meanings = counts.index.map(_classify_label)
    are_yes_and_no = set(meanings) == {"yes", "no"}
    if meanings.nunique() < 2 and (churn_label is None or len(counts) < 2):
        raise ValueError(f"{summary}: one class at most. Both churners and stayers are needed.")
    if churn_label is None:
        may_mean_staying = BARE_ANSWERS & set(counts.index) and STAYING_NAME.search(
            fold_name(text.name)
        )
        if may_mean_staying or not are_yes_and_no:
            raise ValueError(f"{summary}. Say which means churn with `positive`.")
        churn_label = "yes"

    # Y is yes, but among grades T is not Y.
    by_meaning = are_yes_and_no or churn_label in ("yes", "no", "true", "false")
    is_churn = (
        meanings == _classify_label(churn_label) if by_meaning else counts.index == churn_label
    )
    if not is_churn.any():
        raise ValueError(f"{summary}, but not positive={positive!r}.")
    churn, staying = counts.index[is_churn], counts.index[~is_churn]
    note = f"Churn is {list_labels(churn)}; staying is {list_labels(staying)}."
    return labels.isin(churn).astype(int), note
