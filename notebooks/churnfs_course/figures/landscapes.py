"""Figures of a whole fitness landscape, and of searches on it."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.colors import LogNorm
from matplotlib.ticker import MaxNLocator, NullFormatter, PercentFormatter

from ..landscape import Landscape
from ..style import COLOURS, NAMES
from .searches import plot_final_gaps

FITNESS_LABEL = "fitness (lower is better)"
SIZE_LABEL = "number of features in the subset"
ACCENT_COLOUR = "#D55E00"
TEST_COLOUR = "#0072B2"
JITTER = 0.25  # of the distance between two sizes
MIN_LABEL_SPACING = 0.055  # of the height of the axes


def plot_all_subsets(
    sizes: np.ndarray, errors: np.ndarray, baseline: float, best: int, beta: float
) -> None:
    """Draw each subset's size and error, with a star on the optimum for this size weight."""
    x = sizes + np.random.default_rng(0).uniform(-JITTER, JITTER, len(sizes))
    _, ax = plt.subplots()
    ax.plot(x, errors, ".", color="grey", alpha=0.4, label="a subset")
    ax.axhline(baseline, color="black", linestyle="--", label="majority-class baseline")
    ax.plot(x[best], errors[best], "*", color=ACCENT_COLOUR, markersize=16, label="global optimum")
    ax.set(xlabel=SIZE_LABEL, ylabel="leave-one-out error", xticks=np.unique(sizes))
    ax.set_title(f"β = {beta:g}: the optimum has size {sizes[best]} and error {errors[best]:.3f}")
    ax.legend(loc="upper left", bbox_to_anchor=(1, 1))


def plot_landscape_density(landscape: Landscape) -> None:
    """Draw how many subsets have each size and fitness, and the best subset of each size."""
    sizes, costs = landscape.sizes[1:], landscape.costs[1:]
    unique_sizes = np.arange(1, len(landscape.features) + 1)
    figure, ax = plt.subplots(figsize=(7.5, 4))
    bins = [np.r_[0, unique_sizes] + 0.5, np.linspace(costs.min(), costs.max(), 45)]
    cells = ax.hist2d(sizes, costs, bins, cmap="crest", norm=LogNorm())[3]
    figure.colorbar(cells, label="number of subsets")
    ax.plot(
        unique_sizes,
        [costs[sizes == size].min() for size in unique_sizes],
        "k.-",
        label="best of each size",
    )
    optimum = sizes[costs.argmin()], costs.min()
    ax.plot(*optimum, "*", color=ACCENT_COLOUR, markersize=16, label="global optimum")
    ax.set(xlabel=SIZE_LABEL, ylabel=FITNESS_LABEL, xticks=unique_sizes)
    ax.set_ylim(bottom=costs.min() - 0.06 * np.ptp(costs))
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0)


def plot_equal_budget_gaps(
    gaps: pd.DataFrame, landscape: Landscape, dataset: str, budget: int
) -> None:
    """Plot every run's gap, best method first, with titles that replace a caption."""
    gaps = gaps[gaps.mean().sort_values(kind="stable").index]
    figure, ax = plt.subplots(figsize=(8.5, 1.6 + 0.34 * gaps.shape[1]), dpi=110)
    names = NAMES | {"auto": "auto (ours)"}
    plot_final_gaps(gaps.rename(columns=names), list(gaps), ax)
    ax.set(xlabel="distance from the best subset, in misclassified customers", ylabel="")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10]))

    count_axis = ax.secondary_yaxis("right")
    success_labels = [f"{count} of {len(gaps)}" for count in (gaps == 0).sum()]
    count_axis.set_yticks(range(gaps.shape[1]), success_labels)
    count_axis.set_ylabel("runs that found the best subset")
    count_axis.tick_params(length=0)
    count_axis.spines["right"].set_visible(False)

    n_subsets = len(landscape.costs) - 1
    title = f"How close does each search get to the best of {n_subsets:,} feature subsets?"
    figure.suptitle(title, fontweight="bold")
    ax.set_title(
        f"Every run scores {min(budget, n_subsets):,} subsets of the {dataset} churn data.\n"
        "Dots are runs; diamonds are means, with 95% confidence intervals.",
        fontsize="medium",
    )


def plot_gap_by_budget(mean_gaps: pd.DataFrame) -> None:
    """Draw each method's mean gap against the number of evaluations, which is the index."""
    _, ax = plt.subplots(figsize=(7.5, 4))
    for method, gaps in mean_gaps.items():
        ax.plot(gaps, color=COLOURS[method], linewidth=2)
    ax.set(xlabel="evaluations spent", ylabel="mean optimality gap, in mistakes")
    ax.margins(x=0)
    # Exclude the largest initial gap from the y limit, since it would compress the other lines.
    ax.set_ylim(0, max(mean_gaps.iloc[0].nlargest(2).min(), mean_gaps.iloc[-1].max()) + 1)

    # Label each line at its end, with at least `spacing` between labels.
    spacing = MIN_LABEL_SPACING * np.ptp(ax.get_ylim())
    height = -np.inf
    for method, gap in mean_gaps.iloc[-1].sort_values(kind="stable").items():
        height = max(gap, height + spacing)
        transform = ax.get_yaxis_transform()
        ax.text(
            1.01, height, NAMES[method], color=COLOURS[method], va="center", transform=transform
        )


def plot_surrogate_screening(predictions: np.ndarray, gaps: np.ndarray, picked: np.ndarray) -> None:
    """Draw each candidate's predicted cost against its true gap, and mark those that are picked."""
    _, ax = plt.subplots()
    ax.plot(predictions, gaps, "o", color="grey", alpha=0.5, markersize=5, label="a candidate")
    ax.plot(
        predictions[picked], gaps[picked], "o", color=ACCENT_COLOUR, label="picked for evaluation"
    )
    ax.set(xlabel="the surrogate's prediction (standardised; lower is better)")
    ax.set(ylabel="true optimality gap, in mistakes")
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0)


def plot_training_and_test_accuracy(accuracies: dict[str, pd.DataFrame]) -> None:
    """Draw a panel for each titled table of `training` and `test` accuracy by evaluations."""
    figure, axes = plt.subplots(1, len(accuracies), figsize=(8.5, 4), sharey=True, squeeze=False)
    for ax, (title, means) in zip(axes.flat, accuracies.items(), strict=True):
        training, test = means["training"], means["test"]
        ax.plot(training, "o-", color=ACCENT_COLOUR, label="what the search sees (training set)")
        ax.plot(test, "s-", color=TEST_COLOUR, label="what new customers give (test set)")
        ax.fill_between(means.index, test, training, color=ACCENT_COLOUR, alpha=0.15, linewidth=0)
        excess = 100 * (training.iloc[-1] - test.iloc[-1])
        middle = means.index[-1], means.iloc[-1].mean()
        ax.annotate(
            f"{excess:+.1f}\npoints", middle, (8, 0), textcoords="offset points", va="center"
        )
        ax.set(xscale="log", xlabel="evaluations spent", title=title)
        ax.xaxis.set_major_formatter("{x:,.0f}")
        ax.xaxis.set_minor_formatter(NullFormatter())
    axes[0, 0].set_ylabel("accuracy of the best subset so far")
    axes[0, 0].yaxis.set_major_formatter(PercentFormatter(1))
    figure.legend(*axes[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=2)


def plot_selection_matrix(selected: pd.DataFrame) -> None:
    """Draw a table of booleans that has a row for each feature and a column for each split."""
    _, ax = plt.subplots(figsize=(6, 1 + 0.22 * len(selected)))
    style = {"vmin": 0, "vmax": 1, "cbar": False, "linewidths": 2, "yticklabels": True}
    sns.heatmap(selected, cmap=["#EEEEEE", COLOURS["auto"]], ax=ax, **style)
    ax.set(xlabel="seed of the split", ylabel="", title="Selected features, in black")
