"""Figures for notebook 10: splits, estimated and actual scores, a selection and its gains."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch
from matplotlib.ticker import PercentFormatter

from churnfs.analyst.selection import Selection

from ._panels import DASHED_STYLE, LEGEND_STYLE

BLUE, ORANGE, GREY = "#0072B2", "#D55E00", "#DDDDDD"
MAX_CUSTOMERS = 20


def plot_splits(X: pd.DataFrame, splits: dict[str, tuple[np.ndarray, np.ndarray]]) -> None:
    """Colour the first customers' rows by their part in each split into training and test rows."""
    colours = {"not used": GREY, "training set": BLUE, "test set": ORANGE}
    size = 7.5, 0.6 + 1.4 * len(splits)
    figure, axes = plt.subplots(len(splits), figsize=size, sharex=True, squeeze=False)
    rows = np.arange(len(X))
    for ax, (title, (train, test)) in zip(axes.flat, splits.items(), strict=True):
        parts = X.assign(part=np.isin(rows, train) + 2 * np.isin(rows, test))
        grid = parts.pivot(index="month", columns="customer", values="part")
        sns.heatmap(
            grid.iloc[:, :MAX_CUSTOMERS],
            cmap=ListedColormap(list(colours.values())),
            vmin=0,
            vmax=2,
            cbar=False,
            linewidths=2,
            xticklabels=False,
            yticklabels=grid.index.month_name(),
            ax=ax,
        )
        ax.tick_params(axis="y", rotation=0, length=0)
        ax.set(title=title, xlabel="", ylabel="")
    axes[-1, 0].set_xlabel(f"the first {MAX_CUSTOMERS} customers; each square is a row")
    figure.legend(
        handles=[Patch(color=c, label=name) for name, c in colours.items()], **LEGEND_STYLE
    )
    plt.show()


def plot_estimated_and_actual_scores(scores: dict[str, dict[str, float]]) -> None:
    """Plot each entry's ROC-AUC on its test set and on new customers."""
    table = pd.DataFrame(scores).T
    figure, ax = plt.subplots(figsize=(7.5, 2.6))
    estimated, actual = table["test set"], table["new customers"]
    ax.hlines(table.index, actual, estimated, GREY, linewidth=4, zorder=1)
    ax.scatter(estimated, table.index, 220, ORANGE, label="promised by the test set")
    ax.scatter(actual, table.index, 45, BLUE, marker="D", label="delivered on new customers")
    ax.set(xlabel="ROC-AUC", ylim=(len(table) - 0.5, -0.5))
    figure.legend(**LEGEND_STYLE)
    plt.show()


def plot_forward_selection(selection: Selection) -> None:
    """Draw the cross-validated score as each feature is added, and mark those that were kept."""
    _, ax = plt.subplots(figsize=(7.5, 3))
    names = "+ " + selection.curve.index
    scores = selection.curve.to_numpy()
    is_selected = selection.curve.index.isin(selection.selected)
    ax.plot(names, scores, color=BLUE, zorder=1)
    ax.scatter(names[is_selected], scores[is_selected], 60, BLUE, label="kept")
    ax.scatter(
        names[~is_selected],
        scores[~is_selected],
        60,
        "white",
        edgecolors=BLUE,
        label="tried, not kept",
    )
    ax.axhline(selection.roc_auc_of_all, label="all usable features", zorder=0, **DASHED_STYLE)
    ax.set(xlabel="feature added", ylabel="cross-validated ROC-AUC")
    ax.legend(loc="lower right")
    plt.show()


def plot_gains(recall: pd.Series) -> None:
    """Plot `recall` against its index, the fraction of customers contacted."""
    _, ax = plt.subplots(figsize=(5.2, 3.6))
    ax.plot(recall.index, recall, color=BLUE, linewidth=2.5, label="riskiest first")
    ax.plot([0, 1], [0, 1], label="at random", **DASHED_STYLE)
    ax.scatter(0.1, recall[0.1], 60, ORANGE, zorder=3, label=f"a tenth reaches {recall[0.1]:.0%}")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    ax.set(xlabel="customers called", ylabel="churners reached", xlim=(0, 1), ylim=(0, 1.02))
    ax.legend(loc="lower right")
    plt.show()
