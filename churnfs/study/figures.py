"""The figures of a comparison. They take rows as `compare` does, with any labels."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import cycle
from math import ceil
from typing import Any

import matplotlib.figure
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from . import statistics

# Okabe and Ito's palette for the searches and Paul Tol's muted one for the filters: both stay
# distinct for colour-blind readers. Controls are grey, and "auto" is black.
COLOURS = {
    "aco-rsa": "#D55E00",
    "aco": "#E69F00",
    "rsa": "#009E73",
    "pso": "#0072B2",
    "gwo": "#56B4E9",
    "mvo": "#CC79A7",
    "ga": "#332288",
    "forward": "#999933",
    "auto": "#000000",
    "exhaustive": "#444444",
    "random": "#888888",
    "all": "#BBBBBB",
    "hrlr-vs": "#882255",
    "hrlr-vs-lean": "#CC6677",
    "info-gain": "#332288",
    "gain-ratio": "#44AA99",
    "chi2": "#DDCC77",
    "mrmr": "#117733",
    "fcbf": "#999933",
}
SPARE_COLOURS = ["#CC0033", "#117733", "#AA4499", "#44AA99", "#663300", "#882255", "#DDCC77"]
MARKERS = "osD^vP*X<>"
MAX_PANEL_COLUMNS = 4
CHARACTERS_PER_INCH = 12


class Figure(matplotlib.figure.Figure):
    """A matplotlib figure that displays in a notebook without pyplot."""

    def to_bytes(self, file_format: str) -> bytes:
        """Render the figure in `file_format`: "png" or "pdf"."""
        file = BytesIO()
        with matplotlib.rc_context({"pdf.fonttype": 42}):  # journals reject the default, Type 3
            self.savefig(file, format=file_format, dpi=90, bbox_inches="tight")
        return file.getvalue()

    def _repr_png_(self) -> bytes:
        return self.to_bytes("png")


def _escape_math(label: str) -> str:
    return label.replace("$", r"\$")  # or matplotlib would read it as mathematics


def _assign_styles(methods: Iterable[str]) -> dict[str, dict[str, Any]]:
    """Give each method a colour and a marker. A built-in method has its colour from COLOURS."""
    spare_colours = cycle(SPARE_COLOURS)
    return {
        method: {"color": COLOURS.get(method.lower()) or next(spare_colours), "marker": marker}
        for method, marker in zip(methods, cycle(MARKERS))
    }


def _make_figure(rows: pd.DataFrame, width: float, height: float) -> Figure:
    """Make a figure with a legend of the methods above it."""
    styles = _assign_styles(rows.method.unique())
    entry_length = max(map(len, styles)) + 8
    n_columns = max(int(width * CHARACTERS_PER_INCH / entry_length), 1)
    figure = Figure((width, height + 0.25 * ceil(len(styles) / n_columns)), layout="constrained")
    handles = [Line2D([], [], markersize=5, **style) for style in styles.values()]
    labels = map(_escape_math, styles)
    figure.legend(handles, labels, loc="outside upper center", ncols=n_columns, frameon=False)
    return figure


def _make_panels(rows: pd.DataFrame, x: str, y: str) -> tuple[Figure, Iterator[tuple[Axes, Any]]]:
    """Make a figure with a panel for each data set, and pair each panel with its rows."""
    datasets = rows.groupby("dataset", sort=False)
    n_columns = min(datasets.ngroups, MAX_PANEL_COLUMNS if datasets.ngroups > 6 else 3)
    n_rows = ceil(datasets.ngroups / n_columns)
    figure = _make_figure(rows, min(4 + 2 * n_columns, 10), 1 + 2.1 * n_rows)
    figure.supxlabel(x, fontsize="medium")
    figure.supylabel(y, fontsize="medium")
    panels = []
    for index, (dataset, runs) in enumerate(datasets, 1):
        ax = figure.add_subplot(n_rows, n_columns, index)
        ax.set_title(_escape_math(dataset), loc="left", fontsize="medium")
        ax.spines[["top", "right"]].set_visible(False)
        panels.append((ax, runs))
    return figure, iter(panels)


def _pad_traces(traces: pd.Series, length: int) -> np.ndarray:
    """Stack traces. A run that ended early keeps its last value."""
    return np.array([np.pad(trace, (0, length - len(trace)), "edge") for trace in traces])


def plot_convergence(rows: pd.DataFrame) -> Figure:
    """Draw the fixed-budget view: the mean best fitness after each evaluation."""
    measure = "gap to the optimum" if "optimum" in rows else "best fitness"
    figure, panels = _make_panels(rows, "evaluations", f"mean {measure} (lower is better)")
    styles = _assign_styles(rows.method.unique())
    for ax, runs in panels:
        length = runs.trace.map(len).max()
        optimum = runs.optimum.iloc[0] if "optimum" in runs else 0
        curves = []
        for method, traces in runs.groupby("method", sort=False).trace:
            curves.append(_pad_traces(traces, length).mean(axis=0) - optimum)
            x = np.arange(1, length + 1)
            ax.plot(x, curves[-1], markevery=0.3, markersize=4, linewidth=1.3, **styles[method])
        # The first few evaluations are far worse than the rest, and would flatten them.
        low, high = np.min(curves), np.max(np.array(curves)[:, length // 20])
        if high > low:
            ax.set_ylim(low - 0.05 * (high - low), high)
    return figure


def plot_success_rate(rows: pd.DataFrame) -> Figure:
    """Draw the fixed-target view: the fraction of runs at the optimum after each evaluation."""
    if "optimum" in rows:
        target, name = rows.optimum, "the optimum"
    else:
        target = rows.trace.map(min).groupby([rows.dataset, rows.run]).transform("min")
        name = "the best fitness found"
    length = rows.trace.map(len).max()
    figure = _make_figure(rows, 7, 3.6)
    ax = figure.add_subplot(xlabel="evaluations", ylabel=f"share of runs at {name}")
    for method, style in _assign_styles(rows.method.unique()).items():
        is_method = rows.method == method
        gaps = _pad_traces(rows.trace[is_method], length) - target[is_method].to_numpy()[:, None]
        success_rate = (gaps.round(statistics.TIE_DECIMALS) <= 0).mean(axis=0)
        ax.plot(np.arange(1, length + 1), success_rate, markevery=0.2, markersize=5, **style)
    ax.set_ylim(-0.02, 1.02)
    ax.spines[["top", "right"]].set_visible(False)
    return figure


def plot_score_and_size(rows: pd.DataFrame, score: str = "accuracy") -> Figure:
    """Draw each method's mean score against its mean number of features."""
    figure, panels = _make_panels(rows, "mean number of features", f"mean {_escape_math(score)}")
    styles = _assign_styles(rows.method.unique())
    for ax, runs in panels:
        for method, method_runs in runs.groupby("method", sort=False):
            x, y = method_runs.n_selected, method_runs[score]
            ax.errorbar(x.mean(), y.mean(), y.sem(), x.sem(), elinewidth=0.8, **styles[method])
    return figure


def plot_critical_difference(mean_ranks: pd.Series, n_blocks: int, alpha: float = 0.05) -> Figure:
    """Draw Demšar's diagram: a bar joins methods that do not differ by Nemenyi's test."""
    from scikit_posthocs import critical_difference_diagram  # slow to import

    n_methods = len(mean_ranks)
    difference = statistics.critical_difference(n_methods, n_blocks, alpha)
    # The diagram takes a matrix of p-values, but only compares them with a threshold: 1 is a tie.
    is_tie = mean_ranks.apply(lambda rank: (mean_ranks - rank).abs() < difference)
    styles = _assign_styles(mean_ranks.index)

    label_width = (max(map(len, styles)) + 8) / CHARACTERS_PER_INCH
    figure = Figure((5 + 2 * label_width, 1.6 + 0.2 * n_methods), layout="constrained")
    ax = figure.add_subplot(xlim=(1, n_methods), xticks=range(1, n_methods + 1))
    artists = critical_difference_diagram(
        mean_ranks,
        is_tie.astype(float),
        ax=ax,
        label_fmt_left="{label} ({rank:.2f})",
        label_fmt_right="({rank:.2f}) {label}",
        label_props={"parse_math": False},
        marker_props={"clip_on": False},
        elbow_props={"clip_on": False},
        # The marker keeps a bar visible between equal ranks.
        crossbar_props={"linewidth": 3.5, "marker": "s", "markersize": 4, "clip_on": False},
        color_palette={method: style["color"] for method, style in styles.items()},
        text_h_margin=0.03 * (n_methods - 1),
    )
    for label in artists["labels"]:
        label.set_color("black")  # the light line colours are illegible as text
    ax.spines["top"].set_visible(True)  # a style may have hidden it
    ax.set_title("mean rank (1 is best)", fontsize="medium")
    ax.set_xlabel(
        f"A black bar joins methods whose ranks differ by less than {difference:.2f},\n"
        f"the critical difference for {n_blocks} data sets at the {alpha:g} level.",
        labelpad=12,
    )
    return figure
