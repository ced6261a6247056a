"""Populations that move through a continuous space.

A `path` holds every member's position after each iteration: iteration x member x coordinate.
"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection

from churnfs.search import Box
from churnfs.search.rsa import PHASES

from ..style import COLOURS, NAMES

Fitness = Callable[[np.ndarray], np.ndarray]

GRID_POINTS = 81  # per axis of a contour plot
MARGIN = 0.06  # around the box, as a fraction of its width, so that boundary points are not clipped
DOT_AREA = 7  # of one proposal, in square points
SNAPSHOT_TIMES = (0, 0.2, 0.5, 1)  # as shares of the run
SYMLOG_THRESHOLD = 0.01  # a logarithmic axis cannot show a fitness of exactly zero
OPTIMUM_STYLE: dict[str, Any] = {"marker": "*", "s": 170, "color": "gold", "edgecolors": "black"}


def _set_box_limits(ax: Axes, box: Box) -> None:
    """Set the limits of `ax` to `box`, plus `MARGIN`."""
    low, high = box.lower - MARGIN * box.width, box.upper + MARGIN * box.width
    ax.set(xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect=1)
    ax.set(xlabel="$x_1$", ylabel="$x_2$")


def _plot_contour(ax: Axes, fitness: Fitness, box: Box) -> None:
    """Draw a two-dimensional fitness landscape, with a star at its lowest point."""
    grid = np.stack(np.meshgrid(*np.linspace(box.lower, box.upper, GRID_POINTS).T), axis=-1)
    values = np.sqrt(fitness(grid))  # spaces the contours of a quadratic evenly
    ax.contour(grid[..., 0], grid[..., 1], values, 8, colors="0.85", linewidths=0.8, zorder=0)
    optimum = grid.reshape(-1, 2)[values.argmin()]
    ax.scatter(*optimum, label="optimum", linewidths=0.7, zorder=2, **OPTIMUM_STYLE)
    _set_box_limits(ax, box)


def _shade_phases(ax: Axes, iterations: int, labels: Sequence[str]) -> None:
    """Mark the quarters of a run on an axis of iterations."""
    for quarter, label in enumerate(labels):
        start, end = quarter * iterations / 4, (quarter + 1) * iterations / 4
        if quarter % 2:
            ax.axvspan(start, end, color="0.94", linewidth=0, zorder=0)
        transform = ax.get_xaxis_transform()
        ax.text((start + end) / 2, 1.02, label, transform=transform, ha="center", size=9)
    ax.set(xlim=(0, iterations), xlabel="iteration")


def plot_population(path: np.ndarray, iteration: int, fitness: Fitness, box: Box) -> None:
    """Plot RSA's population at `iteration`, with its trajectories and fitness history."""
    colour, elapsed_path = COLOURS["rsa"], path[: iteration + 1]
    figure, (contour_ax, fitness_ax) = plt.subplots(1, 2, figsize=(7.6, 3.7), width_ratios=[1, 1.1])
    _plot_contour(contour_ax, fitness, box)
    trajectories = LineCollection(
        list(elapsed_path.swapaxes(0, 1)), colors=colour, linewidths=0.7, alpha=0.35
    )
    contour_ax.add_collection(trajectories)
    contour_ax.scatter(*path[0].T, s=16, color="white", edgecolors="0.5", label="start")
    contour_ax.scatter(
        *elapsed_path[-1].T, s=26, color=colour, edgecolors="white", label="member", zorder=3
    )
    contour_ax.set_title(f"Iteration {iteration}")

    costs = fitness(elapsed_path)
    fitness_ax.plot(costs.mean(axis=1), color=colour, label="mean fitness")
    fitness_ax.plot(costs.min(axis=1), color="black", label="best fitness")
    _shade_phases(fitness_ax, len(path) - 1, [f"phase {number}" for number in range(1, 5)])
    fitness_ax.set(ylim=(0, 1.05 * costs[0].mean()), ylabel="fitness (lower is better)")
    figure.legend(loc="outside lower center", ncols=5, columnspacing=1.2, handletextpad=0.4)
    plt.show()


def plot_snapshots(path: np.ndarray, method: str, fitness: Fitness, box: Box) -> None:
    """Plot the population at each of `SNAPSHOT_TIMES`."""
    _, axes = plt.subplots(1, len(SNAPSHOT_TIMES), figsize=(9, 2.7), sharey=True)
    for ax, share in zip(axes, SNAPSHOT_TIMES, strict=True):
        iteration = round(share * (len(path) - 1))
        _plot_contour(ax, fitness, box)
        ax.scatter(*path[iteration].T, s=24, color=COLOURS[method], edgecolors="white", zorder=3)
        ax.set_title(f"{NAMES[method]}, iteration {iteration}")
        ax.label_outer()


def plot_proposals(
    proposals_by_phase: Mapping[int, np.ndarray], best: np.ndarray, box: Box
) -> None:
    """Map each phase's proposals. Those that coincide become one disc with their total area."""
    figure, axes = plt.subplots(2, 2, figsize=(6.6, 6.8), sharex=True, sharey=True)
    for ax, (phase, proposals) in zip(axes.flat, proposals_by_phase.items(), strict=True):
        points, counts = np.unique(proposals, axis=0, return_counts=True)
        ax.axhline(0, color="0.75", linewidth=0.6, zorder=0)
        ax.axvline(0, color="0.75", linewidth=0.6, zorder=0)
        ax.scatter(*points.T, s=DOT_AREA * counts, color=COLOURS["rsa"], alpha=0.6, linewidths=0)
        ax.scatter(*best, s=70, color="black", marker="X", edgecolors="white", label="best so far")
        if at_origin := int((proposals == 0).all(axis=1).sum()):
            _annotate_origin(ax, at_origin, len(proposals))
        _set_box_limits(ax, box)
        ax.set_title(f"{phase}. {PHASES[phase - 1].capitalize()}")
        ax.label_outer()
    figure.legend(*ax.get_legend_handles_labels(), loc="outside upper right")


def _annotate_origin(ax: Axes, count: int, total: int) -> None:
    """Outline the marker at the origin, and label it with `count` of `total` proposals."""
    ax.scatter(0, 0, s=DOT_AREA * count, color=COLOURS["rsa"], edgecolors="black", zorder=0.9)
    ax.annotate(
        f"{count} of {total} proposals are\nexactly on the origin",
        (0, 0),
        (0.5, 0.8),
        textcoords="axes fraction",
        ha="center",
        weight="bold",
        bbox={"boxstyle": "round", "facecolor": "white", "edgecolor": "0.6"},
        arrowprops={"arrowstyle": "-|>", "color": "black"},
    )


def plot_fitness_by_shift(medians: pd.DataFrame) -> None:
    """Draw a line for each method in `medians`, and a dashed one for its column "origin"."""
    ax = plt.subplots()[1]
    for method in medians.columns.drop("origin"):
        ax.plot(medians[method], "o-", color=COLOURS[method], label=NAMES[method], clip_on=False)
    ax.plot(medians["origin"], "x--", color="black", linewidth=1, label="the origin", clip_on=False)
    ax.set_yscale("symlog", linthresh=SYMLOG_THRESHOLD)
    ax.yaxis.set_major_formatter("{x:g}")
    ax.set(xlabel="shift of the optimum", ylabel="median final fitness", ylim=(0, None))
    ax.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def plot_subset_sizes(sizes: np.ndarray, optimal_size: int) -> None:
    """Draw how many features RSA proposes; `sizes` is run x iteration x member."""
    _, (mean_ax, empty_ax) = plt.subplots(2, figsize=(7.5, 4.4), sharex=True, height_ratios=[3, 2])
    mean_ax.plot(sizes.mean(axis=(0, 2)), ".-", color=COLOURS["rsa"])
    mean_ax.axhline(optimal_size, color="black", linestyle=":", label="size of the optimal subset")
    mean_ax.set(ylabel="mean number\nof features", ylim=(0, None))
    mean_ax.legend(loc="upper left", bbox_to_anchor=(0.25, 0.9))
    empty_ax.plot((sizes == 0).mean(axis=(0, 2)), ".-", color=COLOURS["rsa"], clip_on=False)
    empty_ax.yaxis.set_major_formatter("{x:.0%}")
    empty_ax.set(ylabel="proposals that\nare empty", ylim=(0, 1))
    _shade_phases(mean_ax, sizes.shape[1] - 1, PHASES)
    _shade_phases(empty_ax, sizes.shape[1] - 1, [""] * len(PHASES))
    mean_ax.label_outer()
