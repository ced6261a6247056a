"""Figures of searches: ant paths, pheromone, algorithm schedules and final gaps."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import TwoSlopeNorm
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from scipy import stats

from churnfs.search import Result
from churnfs.search.aco import deposits, updated_pheromone
from churnfs.search.space import THRESHOLD

from ..style import COLOURS, NAMES
from ._marks import make_schedule_legend, plot_schedule

GAP_LABEL = "optimality gap, in mistakes (lower is better)"
NEST = "nest"
NODE_AREA = 520  # in square points, for a feature of average weight
MAX_PHEROMONE_SHOWN = 3  # as a multiple of the mean
GOOD_COLOUR, POOR_COLOUR = COLOURS["pso"], "0.55"

NodePositions = dict[str, np.ndarray]


def _plot_nodes(ax: Axes, weights: pd.Series) -> NodePositions:
    """Draw the nest and the features on a ring. A feature's area is in proportion to its weight."""
    angles = np.linspace(np.pi, -np.pi, len(weights) + 1, endpoint=False)
    points = np.column_stack([np.cos(angles), np.sin(angles)]).round(6)
    areas = NODE_AREA * weights / weights.mean()
    ax.scatter(points[1:, 0], points[1:, 1], areas, COLOURS["aco"], linewidths=0)
    positions = dict(zip([NEST, *weights.index], points, strict=True))
    for name, (x, y) in positions.items():
        ax.text(x, y, name, ha="center", va="center", size=10)
    ax.set(xlim=(-1.3, 1.4), ylim=(-1.5, 1.5), aspect="equal")
    ax.set_axis_off()
    return positions


def _plot_path(
    ax: Axes, positions: NodePositions, nodes: Sequence[str], colour: str, width: float = 2
) -> None:
    style = {"arrowstyle": "-|>", "color": colour, "lw": width, "shrinkA": 17, "shrinkB": 17}
    for tail, head in pairwise(nodes):
        ax.annotate("", tuple(positions[head]), tuple(positions[tail]), arrowprops=style)


def plot_colony_overview() -> None:
    """Sketch one iteration of a synthetic colony: two walks, their deposits, and a later walk."""
    before = pd.Series(1.0, list("ABCDEF"))
    good, poor, later = list("ACD"), list("FE"), list("CAB")
    paths = np.array([before.index.isin(good), before.index.isin(poor)])
    deposited = deposits(paths, quality=np.array([3, 0.3]))
    after = pd.Series(updated_pheromone(before.to_numpy(), deposited, 0.7), before.index)

    first, second, third = plt.subplots(1, 3, figsize=(9, 3.3))[1]
    positions = _plot_nodes(first, before)
    _plot_path(first, positions, [NEST, *good], GOOD_COLOUR)
    _plot_path(first, positions, [NEST, *poor], POOR_COLOUR)
    first.text(0, 0.3, "good", color=GOOD_COLOUR, weight="bold", ha="center")
    first.text(-0.2, -0.55, "poor", color=POOR_COLOUR, weight="bold", ha="center")
    first.set_title("1. Each ant's path is\na feature subset")
    _plot_nodes(second, after)
    second.set_title("2. Features of good subsets\ngain pheromone")
    _plot_path(third, _plot_nodes(third, after), [NEST, *later], "black")
    third.set_title("3. Later ants prefer them,\nbut try others too")


def plot_ant_walk(weights: pd.Series, steps: pd.DataFrame, path: Sequence[str]) -> None:
    """Draw a panel for each step of a walk. A row of `steps` has one step's probabilities."""
    axes = plt.subplots(1, len(path), figsize=(3 * len(path), 3.3), squeeze=False)[1]
    nodes = [NEST, *path]
    for number, ax in enumerate(axes.flat):
        positions = _plot_nodes(ax, weights)
        current, chosen = nodes[number], nodes[number + 1]
        _plot_path(ax, positions, nodes[: number + 1], "black")
        for name, probability in zip(weights.index, steps.iloc[number], strict=True):
            colour = GOOD_COLOUR if name == chosen else POOR_COLOUR
            if probability > 0:
                _plot_path(ax, positions, [current, name], colour, width=7 * probability)
            x, y = positions[name]
            label = f"{probability:.2f}" if probability > 0 else "visited"
            ax.text(x, y + 0.38 * np.sign(y), label, color=colour, ha="center", va="center")
        ax.set_title(f"Step {number + 1}: the ant goes to {chosen}")


def plot_pheromone(runs: Sequence[Result], features: Sequence[str], optimal: np.ndarray) -> None:
    """Show the first run's pheromone by iteration, and the mean of all runs and iterations.

    The features that the mask `optimal` marks come first, in bold.
    """
    order = np.argsort(~optimal, kind="stable")
    levels = np.array([run.history.pheromone.tolist() for run in runs])[..., order]
    levels /= levels.mean(axis=-1, keepdims=True)  # only the ratios matter in Eq. 1
    rows = np.arange(len(features))

    size = 9.5, 1.3 + 0.19 * len(features)
    figure, (run_ax, mean_ax) = plt.subplots(1, 2, figsize=size, sharey=True, width_ratios=[2, 1])
    scale = TwoSlopeNorm(1, 0, MAX_PHEROMONE_SHOWN)
    image = run_ax.imshow(levels[0].T, "PuOr_r", scale, aspect="auto")
    figure.colorbar(image, label="pheromone ÷ mean", ticks=[0, 0.5, 1, 2, 3], extend="max")
    run_ax.set_yticks(rows, np.array(features)[order], size=8.5)
    plt.setp(run_ax.get_yticklabels()[: optimal.sum()], weight="bold")
    run_ax.set(xlabel="iteration", title="One run")

    means = levels.mean(axis=(0, 1))
    colours = np.where(optimal[order], COLOURS["aco"], POOR_COLOUR).tolist()
    mean_ax.hlines(rows, 1, means, colours)
    mean_ax.scatter(means, rows, 30, colours)
    mean_ax.axvline(1, color="black", linewidth=0.8)
    mean_ax.set(xlabel="pheromone ÷ mean", title=f"Mean of {len(runs)} runs")
    mean_ax.set_xlim(min(0.4, means.min() - 0.1), max(1.8, means.max() + 0.1))
    for ax in (run_ax, mean_ax):
        ax.axhline(optimal.sum() - 0.5, color="black", linewidth=1.2)


def plot_final_gaps(
    gaps: pd.DataFrame, methods: str | Sequence[str], ax: Axes | None = None
) -> Axes:
    """Draw a dot for each run, and each mean with its 95% interval. `methods` gives the colours."""
    ax = ax or plt.subplots(figsize=(7.5, 0.9 + 0.42 * gaps.shape[1]))[1]
    methods = [methods] * gaps.shape[1] if isinstance(methods, str) else methods
    jitter = np.linspace(-0.25, 0.25, len(gaps))
    for row, (name, method) in enumerate(zip(gaps, methods, strict=True)):
        ax.scatter(gaps[name], row + jitter, 20, COLOURS[method], alpha=0.7, linewidths=0)
    half_width = stats.t.ppf(0.975, len(gaps) - 1) * gaps.sem()
    ax.errorbar(gaps.mean(), range(gaps.shape[1]), xerr=half_width, fmt="D", color="black", ms=4)
    ax.set_yticks(range(gaps.shape[1]), map(str, gaps))
    ax.set(xlabel=GAP_LABEL, ylim=(gaps.shape[1] - 0.5, -0.5))
    return ax


def plot_switching_rule() -> None:
    """Illustrate the switching rule on a synthetic run."""
    best = [0.20, 0.18, 0.16, 0.16, 0.145, 0.13, 0.13, 0.12]
    turns = ["aco", "aco", "aco", "aco", "rsa", "rsa", "rsa", "aco"]
    ax = plt.subplots(figsize=(7.5, 3.2))[1]
    plot_convergence(pd.DataFrame({"best_fitness": best, "algorithm": turns}), ax)
    for iteration, (old, new) in enumerate(pairwise(best), start=1):
        note = "better:\ngo on" if new < old else "no better:\nhand over"
        weight = "normal" if new < old else "bold"
        ax.text(iteration - 0.5, 0.228, note, ha="center", va="top", size=9, weight=weight)
    ax.set(title="A made-up run", xlim=(0, len(best) - 1), ylim=(0.11, 0.232))


def plot_position_update(before: np.ndarray, after: np.ndarray, features: Sequence[str]) -> None:
    """Plot a position `before` and `after` it is moved to encode an ant's path."""
    ax = plt.subplots(figsize=(7.5, 2.4))[1]
    rows = np.arange(len(features))
    ax.axvspan(THRESHOLD, 1, color="0.9", linewidth=0)
    ax.text((THRESHOLD + 1) / 2, -0.65, "selected", ha="center", va="center")
    ax.scatter(before, rows, 130, "white", edgecolors="black", label="before")
    ax.scatter(after, rows, 55, COLOURS["aco"], label="after")
    arrow = {"arrowstyle": "-|>", "color": "0.3", "shrinkA": 7, "shrinkB": 5}
    for row in rows[before != after]:
        ax.annotate("", (after[row], row), (before[row], row), arrowprops=arrow)
    ax.set_yticks(rows, features)
    ax.set_xticks(np.linspace(-1, 1, 5))
    ax.set(xlabel="coordinate", ylabel="feature", xlim=(-1, 1), ylim=(len(rows) - 0.5, -1))
    ax.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0)


def plot_gaps_by_protocol(gaps: dict[str, pd.DataFrame], methods: Sequence[str]) -> None:
    """Call `plot_final_gaps` for the same methods under each titled protocol, on one scale."""
    size = 9, 1.2 + 0.42 * len(methods)
    axes = plt.subplots(1, len(gaps), figsize=size, sharex=True, sharey=True)[1]
    for ax, (title, table) in zip(axes, gaps.items(), strict=True):
        plot_final_gaps(table, methods, ax).set_title(title)


def plot_switching(histories: dict[str, list[pd.DataFrame]]) -> None:
    """Plot the active algorithm by run and iteration, with a dot at each improvement."""
    figure, axes = plt.subplots(1, len(histories), figsize=(9, 3.6), sharey=True, squeeze=False)
    for ax, (name, runs) in zip(axes.flat, histories.items(), strict=True):
        plot_schedule(ax, [run.algorithm.tolist() for run in runs])
        improved = np.array([run.best_fitness.diff().iloc[1:] < 0 for run in runs])
        ax.scatter(*(np.argwhere(improved)[:, ::-1] + 1).T, 5, "black", linewidths=0)
        ax.set(title=name, xlabel="iteration", ylabel="run")
        ax.label_outer()
    figure.legend(handles=make_schedule_legend(), loc="outside upper right", ncols=2)


def plot_convergence(history: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Plot one search's best fitness by iteration, shaded by the algorithm that was running."""
    ax = ax or plt.subplots()[1]
    moves = history.algorithm.iloc[1:]
    fill_style: dict[str, Any] = {"alpha": 0.25, "linewidth": 0}
    for _, segment in moves.groupby((moves != moves.shift()).cumsum()):
        ax.axvspan(
            segment.index[0] - 1, segment.index[-1], color=COLOURS[segment.iloc[0]], **fill_style
        )
    ax.plot(history.best_fitness, ".-", color="black")
    if len(moves):
        handles = [
            Patch(color=COLOURS[name], label=NAMES[name], **fill_style) for name in moves.unique()
        ]
        ax.legend(
            handles=handles, loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderaxespad=0
        )
    ax.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
    ax.set(xlabel="iteration", ylabel="best fitness (lower is better)", title="Convergence")
    return ax
