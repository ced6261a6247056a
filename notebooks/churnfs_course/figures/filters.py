"""Figures for the two HRLR-VS notebooks."""

import io
from base64 import b64encode
from html import escape
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from PIL import Image

from churnfs.filters.hrlr import first_best

from ..hrlr.tables import CLASSIFIERS, ERROR_METRICS, METRICS
from ..style import COLOURS, NAMES, describe_figure
from ._marks import plot_intervals
from ._panels import add_legend, iterate_panels

HRLR_COLOUR = COLOURS["hrlr-vs"]
PUBLISHED_STYLE: dict[str, Any] = {
    "marker": "D",
    "color": "white",
    "mec": "black",
    "ms": 5,
    "ls": "",
}
MAX_FEATURES = 20  # more labels than this do not fit along an axis
QUANTILE_COUNT = 20  # the churn rate is plotted for each of this many quantile bins
PALETTE_SIZE = 64  # colours in a collapsed figure, to limit the notebook's file size


def plot_customers(features: pd.DataFrame, churned: np.ndarray) -> None:
    """Draw a small yes/no data set, with a filled dot for each yes and the churners shaded."""
    _, ax = plt.subplots(figsize=(7.5, 2.4))
    numbers = np.arange(1, len(features) + 1)
    for number in numbers[churned == 1]:
        ax.axvspan(number - 0.5, number + 0.5, color=HRLR_COLOUR, alpha=0.15, linewidth=0)
    for name, values in features.items():
        fills = np.where(values, "black", "white")
        ax.scatter(numbers, [name] * len(numbers), 150, fills, edgecolors="0.4")
    for label, text in enumerate(["stayed", "churned"]):
        ax.text(numbers[churned == label].mean(), -0.65, text, ha="center", weight="bold")
    ax.set(xlabel="customer (a filled dot means yes)", xticks=numbers)
    ax.set(xlim=(0.5, len(numbers) + 0.5), ylim=(features.shape[1] - 0.5, -0.5))


def plot_discretisation(X: pd.DataFrame, y: pd.Series, cuts: dict[str, list[float]]) -> None:
    """Draw the churn rate along the feature with most cuts, and the strongest one with none."""
    most_cut = max(cuts, key=lambda name: len(cuts[name]))
    uncut = [name for name in cuts if not cuts[name] and X[name].nunique() > QUANTILE_COUNT]
    correlation = (
        X[uncut].corrwith(y).abs().round(3)
    )  # rounded, so that the first of two copies wins
    plotted_features = [most_cut, *correlation.nlargest(1).index]
    size = 4.2 * len(plotted_features), 3.2
    _, axes = plt.subplots(1, len(plotted_features), figsize=size, sharey=True, squeeze=False)
    for ax, name in zip(axes.flat, plotted_features, strict=True):
        values = X[name].dropna()
        labels = y[values.index]
        groups = pd.qcut(values.rank(method="first"), QUANTILE_COUNT, labels=False)
        centres, rates = values.groupby(groups).mean(), labels.groupby(groups).mean()
        ax.plot(centres, rates, "o", color="0.55", ms=4, label="a twentieth of the customers")
        edges = [values.min(), *cuts[name], values.max()]
        levels = labels.groupby(np.searchsorted(cuts[name], values)).mean()
        ax.hlines(levels, edges[:-1], edges[1:], HRLR_COLOUR, linewidth=2.5, label="an interval")
        for cut in cuts[name]:
            ax.axvline(cut, color="black", linestyle=":", linewidth=1)
        ax.set(xlabel=name, title=f"Cuts: {len(cuts[name]) or 'none'}")
    axes[0, 0].set_ylabel("churn rate")
    axes[0, -1].legend(loc="upper left")


def plot_memberships(scores: pd.DataFrame, relevance: pd.Series) -> None:
    """Draw each feature's three memberships over a bar for their energy."""
    order = relevance.round(9).sort_values(ascending=False, kind="stable").index[:MAX_FEATURES]
    _, ax = plt.subplots(figsize=(7.5, 0.9 + 0.2 * len(order)))
    ax.barh(order, relevance[order], color=HRLR_COLOUR, alpha=0.35, label="relevance")
    for name, marker in {"info-gain": "o", "gain-ratio": "s", "chi2": "^"}.items():
        shares = scores[name][order] / scores[name].max()
        ax.plot(shares, order, marker, color=COLOURS[name], label=NAMES[name], clip_on=False)
    ax.set(xlabel="memberships (markers) and their energy (bars)", ylabel="feature")
    ax.set_ylim(len(order) - 0.4, -0.6)
    ax.legend(loc="lower right")


def plot_redundancy(redundancy: pd.DataFrame) -> None:
    """Draw the redundancy of each pair of features once."""
    _, ax = plt.subplots(figsize=(7.5, 5.6))
    pairs = redundancy.iloc[1:, :-1]
    upper_triangle = np.triu(np.ones(pairs.shape, bool), 1)
    style = {"cmap": "rocket_r", "square": True, "cbar_kws": {"label": "redundancy", "shrink": 0.7}}
    sns.heatmap(pairs, vmin=0, vmax=1, mask=upper_triangle, ax=ax, **style)
    ax.tick_params(labelsize=8)


def plot_merit_curve(merits: pd.Series) -> None:
    """Draw the merit after each feature is added, with the selected features filled in."""
    n_selected = first_best(merits.to_numpy()) + 1
    plotted_merits = merits.iloc[: max(MAX_FEATURES, n_selected + 1)]
    _, ax = plt.subplots(figsize=(7.5, 4.2))
    ax.plot(
        plotted_merits, plotted_merits.index, "o-", color=HRLR_COLOUR, mfc="white", label="dropped"
    )
    ax.plot(
        plotted_merits.iloc[:n_selected],
        plotted_merits.index[:n_selected],
        "o",
        color=HRLR_COLOUR,
        label="selected",
    )
    ax.axvline(merits.max(), color="black", linestyle=":", linewidth=1, label="highest merit")
    ax.set(xlabel="merit of the subset so far", ylabel="feature added, from first to last")
    ax.set_ylim(len(plotted_merits) - 0.4, -0.6)
    ax.legend(loc="lower right", bbox_to_anchor=(0.94, 0))


def plot_selection_frequency(
    selections: pd.DataFrame, features: pd.Index, published: pd.DataFrame
) -> None:
    """Draw how often each method selected each feature, with a diamond if in `published`."""
    counts = selections.explode("selected").groupby(["selected", "method"]).size().unstack()
    shares = counts[selections.method.unique()] / selections.run.nunique()
    shares = shares.reindex(features.union(shares.index)).fillna(0)
    total_frequency = shares.sum(axis=1).round(9)
    shares = shares.loc[total_frequency.sort_values(ascending=False, kind="stable").index]
    _, ax = plt.subplots(figsize=(8, 1.9 + 0.21 * len(shares)))
    style = {"cmap": "Blues", "linewidths": 0.5, "cbar_kws": {"label": "share of our runs"}}
    sizes = shares.sum()
    labels = [f"{NAMES[method]} ({size:.3g})" for method, size in sizes.round(9).items()]
    sns.heatmap(shares, vmin=0, vmax=1, xticklabels=labels, yticklabels=True, ax=ax, **style)
    column_indices = shares.columns.get_indexer(published["method"])
    row_indices = shares.index.get_indexer(published["column"])
    is_plotted = (column_indices >= 0) & (row_indices >= 0)
    if is_plotted.any():
        ax.plot(
            column_indices[is_plotted] + 0.5,
            row_indices[is_plotted] + 0.5,
            label="in the paper's list",
            **PUBLISHED_STYLE,
        )
        ax.legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0)
    plt.setp(ax.get_xticklabels(), rotation=35, ha="right", rotation_mode="anchor")
    ax.set(xlabel="method (mean number of features selected)", ylabel="feature")


def _plot_negated_effects(ax: Axes, effects: pd.DataFrame) -> None:
    """Plot the negated `effects`, so that a better method is further to the right."""
    negated = effects.assign(difference=-effects.difference, low=-effects.high, high=-effects.low)
    plot_intervals(ax, negated, width=3)


def plot_effects_by_classifier(effects: dict[str, pd.DataFrame], metric: str, control: str) -> None:
    """Draw each method's gain on the control, with its interval, in a panel for each classifier."""
    size = 8.5, 1.3 + 0.24 * len(next(iter(effects.values())))
    figure, axes = plt.subplots(1, len(effects), figsize=size, sharex=True, sharey=True)
    for ax, (classifier, table) in zip(axes, effects.items(), strict=True):
        _plot_negated_effects(ax, table)
        ax.set_title(CLASSIFIERS[classifier])
    name = NAMES[control]
    label = f"{metric} minus that of {name} (right of the dashed line is better than {name})"
    figure.supxlabel(label, fontsize="medium")


def plot_effects_by_dataset(effects: dict[str, pd.DataFrame], metric: str, control: str) -> None:
    """Draw each method's gain on the control, with its interval, in a panel for each data set."""
    stacked = pd.concat(effects, names=["dataset", "method"]).reset_index("dataset")
    name = NAMES[control]
    label = f"{metric} minus that of {name} (right of the dashed line is better than {name})"
    x_limit = 1.1 * stacked[["difference", "low", "high"]].abs().max(axis=None)
    for ax, table in iterate_panels(stacked, label, "", height=2.3):
        _plot_negated_effects(ax, table)
        if x_limit > 0:
            ax.set_xlim(-x_limit, x_limit)
        subplot_spec: Any = ax.get_subplotspec()
        ax.tick_params(labelleft=subplot_spec.is_first_col())


def plot_infeasible_scores(published: pd.DataFrame, reproduced: pd.DataFrame) -> None:
    """Draw two pairs of metrics, and shade the values that no predictions can give."""
    _, (left, right) = plt.subplots(1, 2, figsize=(8.5, 3.9))
    fill_style: dict[str, Any] = {"color": "#CC3311", "alpha": 0.15, "linewidth": 0}
    left.fill_between([-0.3, 0], 0, 1, **fill_style)
    left.fill_between([0, 1], -0.15, 0, **fill_style)
    errors = np.linspace(0, 1, 101)
    right.fill_between(errors, np.sqrt(errors), 1, **fill_style)
    right.fill_between(errors, 0, errors, **fill_style)
    dot_style: dict[str, Any] = {"marker": "o", "color": "#0072B2", "ms": 3, "mew": 0, "ls": ""}
    for scores, style in [(reproduced, dot_style | {"alpha": 0.25}), (published, PUBLISHED_STYLE)]:
        left.plot(scores.tpr - scores.fpr, scores.kappa, **style)
        right.plot(scores.mae, scores.rmse, **style)
    for ax, x, y in [
        (left, -0.15, 0.85),
        (left, 0.7, -0.1),
        (right, 0.15, 0.9),
        (right, 0.75, 0.2),
    ]:
        ax.text(x, y, "impossible", color=fill_style["color"], ha="center", size=9)
    left.set(xlabel="TPR minus FPR", ylabel="kappa", xlim=(-0.3, 1), ylim=(-0.15, 1))
    right.set(xlabel="MAE", ylabel="RMSE", xlim=(0, 1), ylim=(0, 1))
    add_legend(
        [
            Line2D([], [], label="our results", **dot_style),
            Line2D([], [], label="the paper's", **PUBLISHED_STYLE),
        ]
    )


def plot_published_and_reproduced_scores(
    metric: str, folds: pd.DataFrame, published: pd.DataFrame, reference: float | None = None
) -> Figure:
    """Plot one of Figures 2-11: the mean and range over `folds`, and the `published` value."""
    methods = list(folds.index.unique("method"))
    reproduced, published_values = (
        folds[metric].groupby(["method", "classifier"]),
        published[metric].unstack(),
    )
    means, lows, highs = (
        reproduced.agg(aggregation).unstack().loc[methods] for aggregation in ["mean", "min", "max"]
    )
    size = 8.5, 1.2 + 0.2 * len(methods)
    figure, axes = plt.subplots(1, len(CLASSIFIERS), figsize=size, sharex=True, sharey=True)
    names = [NAMES[method] for method in methods]
    for ax, (classifier, title) in zip(axes, CLASSIFIERS.items(), strict=True):
        ax.hlines(names, lows[classifier], highs[classifier], color="0.6", linewidth=1.5)
        ax.plot(means[classifier], names, "o", color=HRLR_COLOUR, ms=5, label="ours")
        ax.plot(
            published_values[classifier].reindex(methods), names, label="paper", **PUBLISHED_STYLE
        )
        if reference is not None:
            ax.axvline(reference, color="black", linestyle=":", linewidth=1)
        ax.set(title=title, ylim=(len(methods) - 0.4, -0.6))
    better = "lower" if metric in ERROR_METRICS else "higher"
    figure.supxlabel(f"{METRICS[metric]} ({better} is better)", fontsize="medium")
    axes[-1].legend(loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0, ncols=2)
    return figure


def show_collapsed_figure(title: str, figure: Figure) -> None:
    """Display `figure` in a collapsed <details> element with the summary `title`."""
    full_png, quantised_png = io.BytesIO(), io.BytesIO()
    figure.savefig(full_png, format="png")
    plt.close(figure)
    Image.open(full_png).convert("RGB").quantize(PALETTE_SIZE).save(quantised_png, "PNG")
    data_uri = f"data:image/png;base64,{b64encode(quantised_png.getvalue()).decode()}"
    image_tag = f'<img src="{data_uri}" alt="{escape(title)}">'
    html = f"<details><summary>{escape(title)}</summary>{image_tag}</details>"
    display({"text/html": html, "text/plain": f"{title}\n{describe_figure(figure)}"}, raw=True)
