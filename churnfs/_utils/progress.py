"""The one progress bar."""

import builtins
import sys
from typing import Any, Literal

from tqdm.auto import tqdm

Progress = bool | Literal["auto"]
AUTO_DELAY_SECONDS = 2  # shorter work is over before anyone wonders about it
REDRAW_SECONDS = 0.1
LOG_SECONDS = 600


def make_progress_bar(show: Progress, total: int, title: str, unit: str, items: Any = None) -> Any:
    """Make a bar that shows always, never, or ("auto") once the work has taken a while.

    A log or a pipe cannot redraw a line, so there "auto" shows nothing and a bar seldom updates.
    """
    in_notebook = hasattr(builtins, "get_ipython")
    interactive = in_notebook or (sys.stderr is not None and sys.stderr.isatty())
    hidden = not show or (show == "auto" and not interactive)
    interval = REDRAW_SECONDS if interactive else LOG_SECONDS
    delay = AUTO_DELAY_SECONDS if show == "auto" else 0
    return tqdm(
        items,
        title,
        total,
        unit=unit,
        disable=hidden,
        delay=delay,
        mininterval=interval,
        maxinterval=LOG_SECONDS,
        leave=False,
    )
