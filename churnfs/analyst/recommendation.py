"""From a table to a short list of features, in the steps that notebook 10 shows."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from threading import Event
from typing import Any

import numpy as np
import pandas as pd
from joblib import cpu_count
from sklearn.utils import check_consistent_length
from threadpoolctl import threadpool_limits

from .._utils.checks import check_choice, check_integer
from .._utils.progress import Progress, make_progress_bar
from .._utils.threads import map_in_threads
from ..fitness.models import MODELS
from ..selectors.forward import score_all_features
from ..selectors.screening import find_near_copies
from ..tables.inputs import to_frame
from ..tables.labels import encode_labels
from ..tables.schema import Kind, get_kind, infer_column_type, infer_types, is_real_date
from ..tables.splitting import make_folds
from .audit import Audit, audit
from .evaluation import Evaluation, evaluate
from .layout import Layout, find_layout
from .selection import Options, Selection, select_features
from .splitting import TrainTest, make_splits

STABILITY_PARTS = 3
# A feature dominates if without it the ROC-AUC keeps less than this share of its lead over 0.5.
MIN_SHARE_KEPT = 0.6


@dataclass(frozen=True)
class Recommendation:
    """A short list of features, and the evidence for it. `recommend` makes it.

    Parameters
    ----------
    X, y : DataFrame, Series
        The table, and its labels as 1 for churn and otherwise 0.
    options : Options
        What was asked for.
    layout : Layout
        The customers and the periods.
    audit : Audit
        The features that were set aside, and why.
    splits : list of TrainTest
        The training and test rows.
    selection : Selection
        The list, with its scores on training rows.
    other_lists : list of list of str
        The lists that other samples of the customers gave.
    near_copies : dict
        For each feature of the list, the dropped ones that could stand in for it.
    evaluation : Evaluation
        The scores on the test rows.
    dominant : list of str, default=()
        If one feature carries much of the score, that feature and its near-copies.
    alternative : Recommendation, default=None
        The recommendation without those.

    Examples
    --------
    >>> from churnfs import load_dataset
    >>> recommendation = recommend(*load_dataset("telco"), size=2)
    >>> recommendation.contributions().columns.tolist()
    ['adds', 'roc_auc', 'chosen', 'near_copies']
    """

    X: pd.DataFrame
    y: pd.Series
    options: Options
    layout: Layout
    audit: Audit
    splits: list[TrainTest]
    selection: Selection
    other_lists: list[list[str]]
    near_copies: dict[str, list[str]]
    evaluation: Evaluation
    dominant: tuple[str, ...] = ()
    alternative: Recommendation | None = None

    @property
    def selected(self) -> list[str]:
        """The features to keep, in the order chosen; none if they did not beat chance."""
        return self.selection.selected if self.evaluation.beats_chance else []

    @property
    def set_aside(self) -> dict[str, str]:
        """The features that a model must not use, each with its reason."""
        return self.audit.set_aside

    def share_chosen(self) -> pd.Series:
        """Return the share of the other samples that chose each usable feature."""
        shares = pd.Series(self._make_other_masks().mean(axis=0), self.audit.usable, name="chosen")
        return shares.sort_values(ascending=False, kind="stable")

    def stability(self) -> float:
        """Return Nogueira's index of the other samples' lists: 1 if alike, and 0 if random.

        It is one minus the features' mean sample variance over that of random lists of the same
        mean length (Nogueira, Sechidis and Brown, JMLR, 2018).
        """
        masks = self._make_other_masks()
        chance_variance = masks.mean() * (1 - masks.mean())
        return (
            float(1 - masks.var(axis=0, ddof=1).mean() / chance_variance)
            if chance_variance
            else 1.0
        )

    def _make_other_masks(self) -> np.ndarray:
        return np.array([pd.Index(self.audit.usable).isin(names) for names in self.other_lists])

    def contributions(self) -> pd.DataFrame:
        """Return what each selected feature adds to the cross-validated ROC-AUC of those before."""
        curve = self.selection.curve[self.selected]
        columns = {
            "adds": np.diff(curve, prepend=0.5),
            "roc_auc": curve,
            "chosen": self.share_chosen()[self.selected],
            "near_copies": [self.near_copies[name] for name in self.selected],
        }
        return pd.DataFrame(columns, index=self.selected)


def recommend(
    X: Any,
    y: Any,
    *,
    model: str = "boosting",
    keep: Iterable[str] = (),
    drop: Iterable[str] = (),
    size: int | None = None,
    id: str | None = None,
    time: str | None = None,
    seed: int = 0,
    population: int = 20,
    iterations: int = 50,
    progress: Progress = "auto",
) -> Recommendation:
    """Recommend a short list of features that should still predict churn next month.

    It sets aside identifiers, dates and leaks, selects among the rest, and tests the selection on
    customers who took no part in it.

    Parameters
    ----------
    X : DataFrame
        A raw table, as `read_table` gives it.
    y : array-like of shape (n_rows,)
        Two classes, of which 1, True, "yes" or else the rarer is churn; or dates of leaving.
    model : {"boosting", "logistic", "knn"}, default="boosting"
        The model that the features are for.
    keep : str or list of str, default=()
        Features that the list must have, whatever the audit finds.
    drop : str or list of str, default=()
        Features that it must not have.
    size : int, default=None
        The length of the list. None lets the scores decide.
    id : str, default=None
        The column that identifies the customer. None looks for one.
    time : str, default=None
        The column that says when each row was recorded. None looks for one.
    seed : int, default=0
        The seed.
    population, iterations : int, default=20 and 50
        For "knn", the budget of the `WrapperSelector` that proposes the candidates.
    progress : bool or "auto", default="auto"
        Whether to show a progress bar. "auto" shows one after two seconds.

    Returns
    -------
    Recommendation
        The list is its `selected`. `write_report` turns it into a report.

    Examples
    --------
    >>> from churnfs import load_dataset
    >>> recommend(*load_dataset("telco")).selected[0]
    'tenure'
    """
    check_choice("model", model, MODELS)
    options = Options(
        model,
        keep=_list_names(keep),
        size=None if size is None else check_integer("size", size, 1),
        seed=check_integer("seed", seed, 0),
        population=check_integer("population", population, 1),
        iterations=check_integer("iterations", iterations, 0),
    )
    frame, y = _check_table(X, y)
    X = infer_types(frame)
    layout = find_layout(X, y, id, time, _list_names(drop))
    splits = make_splits(y, layout, seed)
    findings = audit(
        X, y, layout, _get_selection_rows(splits, len(y)), options.keep, _list_names(drop)
    )
    _check_size(options, len(findings.usable))

    with threadpool_limits(1):  # we run several small fits at once instead
        recommendation = _select_and_test(X, y, options, layout, findings, splits, progress)
        if dominant := _find_dominant_features(recommendation):
            usable = [name for name in findings.usable if name not in dominant]
            options = replace(
                options, keep=tuple(n for n in options.keep if n in usable), size=None
            )
            findings = replace(findings, usable=usable)
            alternative = _select_and_test(X, y, options, layout, findings, splits, progress)
            recommendation = replace(recommendation, dominant=dominant, alternative=alternative)
    return replace(recommendation, X=frame)  # a report writes the cells as they were given


def _list_names(given: Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(dict.fromkeys(map(str, given)))


def _check_table(X: Any, y: Any) -> tuple[pd.DataFrame, pd.Series]:
    frame = to_frame(to_frame(X).rename(columns=str)).reset_index(drop=True)
    check_consistent_length(frame, y)
    name = getattr(y, "name", None) or "churn"
    if np.ndim(y) == 1 and get_kind(column := infer_column_type(pd.Series(y))) == Kind.DATE:
        y = is_real_date(column)
    classes, labels = encode_labels(y)
    if len(classes) != 2:
        raise ValueError(f"y must have two classes, churn and staying; it has {len(classes)}.")
    return frame, pd.Series(labels, name=str(name))


def _check_size(options: Options, n_usable: int) -> None:
    if n_usable == 0:
        raise ValueError("Every column was set aside, so none is left to choose. See `keep`.")
    min_size = max(len(options.keep), 1)
    if options.size is not None and not min_size <= options.size <= n_usable:
        raise ValueError(f"size must be from {min_size} to {n_usable}, not {options.size}.")


def _get_selection_rows(splits: list[TrainTest], n_rows: int) -> np.ndarray:
    """Return the rows that choose the final list. Cross-validation tests the method, not a list."""
    return splits[0].train if len(splits) == 1 else np.arange(n_rows)


def _select_and_test(
    X: pd.DataFrame,
    y: pd.Series,
    options: Options,
    layout: Layout,
    findings: Audit,
    splits: list[TrainTest],
    progress: Progress,
) -> Recommendation:
    usable, customers = X[findings.usable], layout.customers
    rows = _get_selection_rows(splits, len(y))
    samples = [split.train for split in splits]
    if len(splits) == 1:  # there are no folds to show how stable the list is
        folds = make_folds(y.to_numpy()[rows], STABILITY_PARTS, options.seed, customers[rows])
        samples = [rows[part] for _, part in folds]

    def select_on(sample: np.ndarray, stop: Event) -> Selection:
        return select_features(usable.iloc[sample], y.iloc[sample], customers[sample], options)

    selections = map_in_threads(select_on, [rows, *samples], cpu_count())
    selection, *others = make_progress_bar(
        progress, 1 + len(samples), "selecting", "sample", selections
    )
    other_lists = [other.selected for other in others]
    tested = [selection] if len(splits) == 1 else others
    evaluation = evaluate(
        usable, y, customers, splits, tested, options.model, options.seed, cpu_count()
    )
    copies = find_near_copies(usable.iloc[rows], y.to_numpy()[rows]).drop(selection.selected)
    near_copies = {name: copies.index[copies[name]].tolist() for name in selection.selected}
    return Recommendation(
        X, y, options, layout, findings, splits, selection, other_lists, near_copies, evaluation
    )


def _find_dominant_features(recommendation: Recommendation) -> tuple[str, ...]:
    """Return the feature that adds most, and its near-copies, if the rest cannot replace it."""
    if not recommendation.selected:
        return ()
    top_feature = recommendation.contributions().adds.idxmax()
    dominant = (top_feature, *recommendation.near_copies[top_feature])
    rest = [name for name in recommendation.audit.usable if name not in dominant]
    if not rest:
        return ()
    rows = _get_selection_rows(recommendation.splits, len(recommendation.y))
    without = score_all_features(
        recommendation.X[rest].iloc[rows],
        recommendation.y.to_numpy()[rows],
        recommendation.layout.customers[rows],
        recommendation.options.model,
        recommendation.options.seed,
    )
    lead = recommendation.selection.roc_auc_of_all - 0.5
    return dominant if without - 0.5 < MIN_SHARE_KEPT * lead else ()
