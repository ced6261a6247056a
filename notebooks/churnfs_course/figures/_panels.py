"""A figure with a panel for each data set or function."""

from collections.abc import Iterator
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from ..style import COLOURS, NAMES

DASHED_STYLE: dict[str, Any] = {"color": "black", "linestyle": "--", "linewidth": 1}
LEGEND_STYLE: dict[str, Any] = {"loc": "outside upper center", "ncols": 8, "columnspacing": 1.2}


def iterate_panels(
    results: pd.DataFrame, x_label: str, y_label: str, column_count: int = 3, height: float = 2.5
) -> Iterator[tuple[Axes, pd.DataFrame]]:
    groups = results.groupby("dataset", sort=False)
    if not groups.ngroups:
        print("None of the chosen methods belongs in this figure.")
        return
    column_count = min(column_count, groups.ngroups)
    row_count = -(-groups.ngroups // column_count)
    size = max(6, min(10, 3.4 * column_count)), height * row_count + 0.7
    figure, axes = plt.subplots(row_count, column_count, figsize=size, squeeze=False)
    figure.supxlabel(x_label, fontsize="medium")
    figure.supylabel(y_label, fontsize="medium")
    for ax in axes.flat[groups.ngroups :]:
        ax.remove()
    for ax, (name, runs) in zip(axes.flat, groups, strict=False):
        ax.set_title(name)
        yield ax, runs


def add_legend(handles: list[Any]) -> None:
    if plt.get_fignums():
        plt.gcf().legend(handles=handles, **LEGEND_STYLE)


def make_method_legend(results: pd.DataFrame) -> list[Line2D]:
    return [Line2D([], [], color=COLOURS[m], label=NAMES[m]) for m in results.method.unique()]
