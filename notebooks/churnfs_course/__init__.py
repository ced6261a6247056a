"""Figures, claim checks and exercise checks for the notebooks. This is not a stable API."""

from churnfs._utils.checks import check_integer
from churnfs._utils.resources import DATA

from . import stored_runs
from .exercises import check
from .formatting import format_numbers, format_text_table, show_collapsed_tables
from .landscape import Landscape
from .parameters import check_parameters
from .scorecard import make_scorecard
from .style import COLOURS, NAMES, use_style
from .teaching import show_animation, show_sliders, show_source
from .trials import Trials, get_landscape

__all__ = [
    "COLOURS",
    "DATA",
    "NAMES",
    "Landscape",
    "Trials",
    "check",
    "check_integer",
    "check_parameters",
    "format_numbers",
    "format_text_table",
    "get_landscape",
    "make_scorecard",
    "show_animation",
    "show_collapsed_tables",
    "show_sliders",
    "show_source",
    "stored_runs",
    "use_style",
]
