"""The figures of the ACO-RSA paper's experiments. They accept methods with any label."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from churnfs.study import statistics
from churnfs.study.figures import SPARE_COLOURS

from ..aco_rsa.tables import aggregate_runs, pivot_by_run
from ..style import COLOURS, NAMES
from ._marks import make_schedule_legend, plot_schedule
from ._panels import DASHED_STYLE, add_legend, iterate_panels

BETTER_COLOUR, INCONCLUSIVE_COLOUR, WORSE_COLOUR = "#0072B2", "#999999", "#D55E00"
TEST_TO_TRAIN = 1  # the ratio of test rows to training rows, by which an interval is widened
DARK_METHODS = ("auto", "exhaustive", "ga")  # boxes on which a black median would not show


def _get_label(method: str) -> str:
    return NAMES.get(method, method)


def _get_colour(method: str) -> str:
    return COLOURS.get(method, SPARE_COLOURS[0])


def plot_paired_effects(
    results: pd.DataFrame, measure: str, control: str, widened: bool = False
) -> None:
    """Plot the paired difference in `measure` of `control` and each baseline, with 95% intervals.

    `widened` adds a thin line for each interval as Nadeau and Bengio's correction widens it.
    """
    results = results.dropna(subset=measure)
    results = results if control in set(results.method) else results.iloc[:0]
    sign, measure_label = (1, "test accuracy") if measure == "accuracy" else (-1, measure)
    name = _get_label(control)
    label = f"{name}'s lead in {measure_label}, in points"
    height = 0.9 + 0.19 * results.method.nunique()
    for ax, runs in iterate_panels(results, label, "", height=height):
        scores = sign * 100 * pivot_by_run(runs, measure)
        _plot_signed_intervals(ax, statistics.paired_effects(scores, control))
        if widened:
            corrected = statistics.paired_effects(scores, control, TEST_TO_TRAIN)
            ax.hlines(
                range(len(corrected)),
                corrected.low,
                corrected.high,
                "black",
                linewidth=0.7,
                zorder=1,
            )
    legend_colours = {
        f"{name} is behind": WORSE_COLOUR,
        "no clear difference": INCONCLUSIVE_COLOUR,
        f"{name} is ahead": BETTER_COLOUR,
    }
    handles = [
        Line2D([], [], color=c, linewidth=5, label=text) for text, c in legend_colours.items()
    ]
    if widened:
        handles.append(Line2D([], [], color="black", linewidth=0.7, label="for new customers"))
    add_legend(handles)


def _plot_signed_intervals(ax: Axes, effects: pd.DataFrame) -> None:
    """Plot one interval per baseline, coloured by its sign, with a dot at the mean."""
    bounds = effects[["low", "high"]].round(statistics.TIE_DECIMALS)
    colours = np.select(
        [bounds.low > 0, bounds.high < 0], [BETTER_COLOUR, WORSE_COLOUR], INCONCLUSIVE_COLOUR
    ).tolist()
    rows = range(len(effects))
    ax.hlines(rows, effects.low, effects.high, colours, linewidth=5)
    ax.scatter(effects.difference, rows, 26, colours, edgecolors="white", linewidth=0.6, zorder=3)
    ax.axvline(0, **DASHED_STYLE)
    ax.set_yticks(rows, effects.index.map(_get_label))
    ax.tick_params(labelleft=ax.get_subplotspec().is_first_col())  # type: ignore[union-attr]
    ax.set_ylim(max(len(effects), 1) - 0.5, -0.5)
    ax.xaxis.set_major_locator(MaxNLocator(4))


def plot_rank_by_evaluations(results: pd.DataFrame) -> None:
    """Draw each search's mean rank in fitness against its mean number of evaluations."""
    searches = results.dropna(subset="fitness")
    ranks = aggregate_runs(searches, "fitness").round(statistics.TIE_DECIMALS).rank(axis=1).mean()
    evaluations = aggregate_runs(searches, "evaluations").mean()
    _, ax = plt.subplots()
    for method, rank in ranks.items():
        point = evaluations[method], rank
        ax.scatter(*point, 70, _get_colour(method))
        ax.annotate(_get_label(method), point, (8, 0), textcoords="offset points", va="center")
    ax.set(xlim=(0, 1.2 * max([1, *evaluations])), ylim=(len(ranks) + 0.5, 0.5))
    ax.set(xlabel="mean evaluations in a run", ylabel="mean rank in fitness (1 is best)")
    ax.set_title("Equal iterations are not equal work")


def plot_schedules(results: pd.DataFrame) -> None:
    """Figure 4: show which parent ran, in each iteration of each run of the hybrid."""
    hybrid = results[(results.method == "aco-rsa") & (results.algorithms.map(len) > 1)]
    for ax, runs in iterate_panels(hybrid, "iteration", "run", height=2):
        plot_schedule(ax, runs.algorithms.tolist())
    add_legend(make_schedule_legend())


def plot_mean_convergence(results: pd.DataFrame) -> None:
    """Figure 5: draw the best fitness so far, averaged over the runs."""
    # A method that is a function has no population, and so no iterations to draw.
    searches = results[results.diversity.map(len) > 1]
    for ax, runs in iterate_panels(searches, "iteration", "mean best fitness (lower is better)"):
        for method, curves in runs.groupby("method", sort=False).convergence:
            curve = pd.DataFrame(curves.tolist()).ffill(axis=1).mean()  # some runs stop early
            ax.plot(curve, color=_get_colour(method), linewidth=2.5 if method == "aco-rsa" else 1.2)
        ax.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    add_legend(
        [
            Line2D([], [], color=_get_colour(m), label=_get_label(m))
            for m in searches.method.unique()
        ]
    )


def plot_accuracy_boxes(results: pd.DataFrame) -> None:
    """Figure 6: draw the spread of test accuracy over the runs."""
    for ax, runs in iterate_panels(results, "method", "test accuracy", height=2.9):
        scores = pivot_by_run(runs, "accuracy")
        artists = ax.boxplot(scores, patch_artist=True, widths=0.65, flierprops={"markersize": 3})
        for box, median, method in zip(artists["boxes"], artists["medians"], scores, strict=True):
            box.set_facecolor(_get_colour(method))
            median.set_color("white" if method in DARK_METHODS else "black")
        ax.set_xticklabels(map(_get_label, scores), rotation=50, ha="right", rotation_mode="anchor")
        ax.xaxis.set_tick_params(pad=0)


def plot_exploration_bars(shares: pd.DataFrame) -> None:
    """Figure 7: draw exploration percentages, from a data set x method table."""
    long_table = shares.stack().dropna().rename("share").reset_index()
    for ax, rows in iterate_panels(
        long_table, "exploration (coloured) and exploitation (pale), %", "", 3, 2.2
    ):
        names = rows.method.map(_get_label)
        ax.barh(names, 100, color="#EEEEEE")
        ax.barh(names, rows.share, color=rows.method.map(_get_colour))
        ax.axvline(50, **DASHED_STYLE)
        ax.set(xlim=(0, 100), ylim=(len(rows) - 0.5, -0.5))
