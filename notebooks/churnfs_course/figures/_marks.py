"""Plot elements that the figures of several notebooks share."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import ListedColormap
from matplotlib.patches import Patch

from ..style import COLOURS, NAMES

PARENTS = ("aco", "rsa")
SCHEDULE_ALPHA = 0.55


def plot_schedule(ax: Axes, algorithms: list[list[str]]) -> None:
    """Plot one row per run, coloured by active algorithm; `algorithms` start at iteration 0."""
    is_rsa = np.array(algorithms)[:, 1:] == "rsa"
    edges = (np.arange(count + 1) + 0.5 for count in is_rsa.shape[::-1])
    palette = ListedColormap([COLOURS[name] for name in PARENTS])
    ax.pcolormesh(*edges, is_rsa, cmap=palette, vmin=0, vmax=1, alpha=SCHEDULE_ALPHA)
    ax.locator_params(integer=True, min_n_ticks=1, nbins=5)


def make_schedule_legend() -> list[Patch]:
    return [Patch(color=COLOURS[name], label=NAMES[name], alpha=SCHEDULE_ALPHA) for name in PARENTS]


def plot_intervals(ax: Axes, effects: pd.DataFrame, width: float) -> None:
    """Plot each method's interval and mean from `effects`, a result of `paired_effects`."""
    names, colours = effects.index.map(NAMES), effects.index.map(COLOURS).tolist()
    ax.hlines(names, effects.low, effects.high, colours, linewidth=width)
    ax.scatter(effects.difference, names, 14, "white", edgecolors="black", zorder=3)
    ax.axvline(0, color="black", linestyle="--", linewidth=1)
    ax.set_ylim(max(len(effects), 1) - 0.5, -0.5)
