"""The notebooks' figure style, method names and colours, and traceback suppression."""

import traceback
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import seaborn as sns
from IPython.core.getipython import get_ipython
from matplotlib.collections import Collection
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle

from churnfs.study import figures

NAMES = {
    "aco-rsa": "ACO-RSA",
    "aco": "ACO",
    "rsa": "RSA",
    "pso": "PSO",
    "gwo": "GWO",
    "mvo": "MVO",
    "ga": "genetic algorithm",
    "forward": "forward selection",
    "aco-mvo": "ACO-MVO",
    "aco-rsa-parallel": "parallel ACO-RSA",
    "auto": "auto",
    "exhaustive": "exhaustive",
    "random": "random search",
    "all": "all features",
    "hrlr-vs": "HRLR-VS",
    "hrlr-vs-lean": "HRLR-VS lean",
    "info-gain": "information gain",
    "gain-ratio": "gain ratio",
    "chi2": "chi-square",
    "mrmr": "mRMR",
    "fcbf": "FCBF",
}
COLOURS = figures.COLOURS | {"aco-mvo": "#AA4499", "aco-rsa-parallel": "#663300"}


def use_style() -> None:
    """Set the figure style, and suppress the tracebacks of churnfs validation errors."""
    rc_params = {
        "figure.figsize": (7.5, 3.6),
        "figure.dpi": 90,
        "figure.constrained_layout.use": True,
        "font.family": "DejaVu Sans",  # ships with matplotlib, so rendering is reproducible
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.titlelocation": "left",
        "legend.frameon": False,
    }
    sns.set_theme("notebook", "ticks", "colorblind", font_scale=0.9, rc=rc_params)
    suppress_validation_tracebacks()
    shell: Any = get_ipython()
    if shell:
        plt.close(plt.figure())  # the first figure resets IPython's formatters
        text_formatter = shell.display_formatter.formatters["text/plain"]
        text_formatter.for_type(
            Figure, lambda figure, printer, _: printer.text(describe_figure(figure))
        )


def describe_figure(figure: Figure) -> str:
    """Return a checksum of the data in `figure`. nbval compares this text, and not images."""
    plotted = [np.zeros(0)]
    for ax in figure.axes:
        for artist in [*ax.lines, *ax.collections, *ax.images, *ax.patches]:
            plotted += [
                np.ma.masked_invalid(part).compressed() for part in _get_artist_data(artist)
            ]
    values = np.concatenate(plotted)
    values = np.arcsinh(values)  # so that one huge value cannot hide a change in the others
    weighted = values @ np.linspace(1, 2, len(values))  # so that their order matters
    return f"<Figure of {len(values):,} numbers, with checksum {weighted:.5g}>"


def _get_artist_data(artist: Any) -> list[Any]:
    if isinstance(artist, Line2D):
        return [artist.get_xydata()]
    if isinstance(artist, Rectangle):
        return [np.array([*artist.get_xy(), artist.get_width(), artist.get_height()], float)]
    if isinstance(artist, AxesImage | Collection) and (colours := artist.get_array()) is not None:
        return [colours.astype(float)]
    if isinstance(artist, Collection):
        return [artist.get_offsets(), *(path.vertices for path in artist.get_paths())]
    return []


def suppress_validation_tracebacks() -> None:
    """Show ValueError, TypeError and OSError raised in churnfs as one line, with no traceback."""

    def show_exception(
        shell: Any, error_type: type, error: Any, trace: Any, tb_offset: Any = None
    ) -> None:
        *_, (innermost, _) = traceback.walk_tb(trace)
        if innermost.f_globals.get("__name__", "").startswith("churnfs"):
            error._render_traceback_ = lambda: [f"{error_type.__name__}: {error}"]
        shell.showtraceback((error_type, error, trace), tb_offset=tb_offset)

    if shell := get_ipython():
        shell.set_custom_exc((ValueError, TypeError, OSError), show_exception)
