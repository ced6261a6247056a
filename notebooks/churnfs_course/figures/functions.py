"""The figures of the experiments on test functions."""

from collections.abc import Mapping
from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from churnfs.study import figures, statistics
from churnfs.study.functions import Function

from ..style import COLOURS, NAMES
from ._panels import DASHED_STYLE, LEGEND_STYLE, add_legend, iterate_panels, make_method_legend

GRID_POINTS = 121  # per axis of a contour plot
CONTOUR_LEVELS = 10
MIN_GAP = 1e-4  # a logarithmic axis cannot show a gap of exactly zero
MIN_LOG_RANGE = 30  # curves that span a smaller ratio read better on a linear axis
MAX_ORIGIN_RATIO = 100  # an origin that much worse than every curve would flatten them


def _plot_contour(ax: Axes, function: Function, title: str) -> None:
    """Shade a function of two coordinates, and mark its optimum and the origin."""
    ticks = np.linspace(-function.bound, function.bound, GRID_POINTS)
    grid = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
    values = function.formula(grid).reshape(GRID_POINTS, GRID_POINTS)
    # Quantile levels cover equal areas, so that large boundary values do not hide the minima.
    levels = np.quantile(values, np.linspace(0, 1, CONTOUR_LEVELS + 1))
    ax.contourf(
        ticks,
        ticks,
        values,
        levels,
        colors=plt.get_cmap("Blues", CONTOUR_LEVELS)(range(CONTOUR_LEVELS)),
    )
    optimum = np.full(2, function.optimum)
    ax.plot(*optimum, "*", color="gold", markersize=17, markeredgecolor="black", label="optimum")
    ax.plot(0, 0, "+", color="red", markersize=8, markeredgewidth=1.5, label="origin")
    ax.set(title=title, aspect="equal")


def plot_contours(functions: Mapping[str, Function]) -> None:
    """Draw each function in two dimensions, under its key. Lighter is lower."""
    width = min(3 * len(functions), 10)
    size = width, width / len(functions) + 0.4
    figure, axes = plt.subplots(1, len(functions), figsize=size, squeeze=False)
    for ax, (title, function) in zip(axes.flat, functions.items(), strict=True):
        _plot_contour(ax, replace(function, dimensions=2), title)
    figure.legend(*ax.get_legend_handles_labels(), **LEGEND_STYLE)


def plot_gap_curves(results: pd.DataFrame, suite: str) -> None:
    """Draw the median optimality gap by iteration on each of a suite's functions."""
    results = results[results.suite == suite]
    if results.empty:
        print(f"The {suite} suite is not among the chosen suites.")
        return
    by_function = results.assign(dataset=results.function)
    for ax, runs in iterate_panels(
        by_function, "iteration", "median optimality gap", column_count=5, height=2
    ):
        for method, curves in runs.groupby("method", sort=False).convergence:
            median = np.median(curves.tolist(), axis=0)
            ax.semilogy(median.clip(MIN_GAP), color=COLOURS[method])
        origin_gap = max(runs.origin_error.iloc[0], MIN_GAP)
        if origin_gap < MAX_ORIGIN_RATIO * ax.get_ylim()[1]:
            ax.axhline(origin_gap, **DASHED_STYLE)
        if ax.dataLim.y1 < MIN_LOG_RANGE * ax.dataLim.y0:
            ax.set_yscale("linear")
            ax.yaxis.set_major_locator(MaxNLocator(4))
            ax.yaxis.set_major_formatter("{x:.6g}")
        ax.tick_params(axis="y", which="both", labelsize="x-small", pad=1)
    add_legend([*make_method_legend(results), Line2D([], [], label="the origin", **DASHED_STYLE)])


def plot_rank_diagram(gaps: pd.DataFrame, title: str) -> None:
    """Show the module's critical-difference diagram for a table of functions x methods."""
    n_functions, n_methods = gaps.shape
    if n_methods < 2:
        print(f"{title}: there are not two methods to rank.")
        return
    # The diagram finds a method's colour by its label in lower case.
    labels = {method: NAMES[method] for method in gaps if NAMES[method].lower() in COLOURS}
    mean_ranks = statistics.rank_methods(gaps).mean().rename(labels)
    figure = figures.plot_critical_difference(mean_ranks, n_functions)
    difference = statistics.critical_difference(n_methods, n_functions)
    figure.axes[0].set_xlabel(f"A bar joins methods less than {difference:.2f} apart.")
    figure.suptitle(title, x=0.01, ha="left", fontsize="large")
    display(figure)
