"""Table formatting for notebook output."""

from html import escape

import pandas as pd
from IPython.display import Markdown, display

from .style import NAMES


def format_numbers(table: pd.DataFrame, digits: int = 3) -> pd.DataFrame:
    """Format values to `digits` decimals and NaN as "", and label columns with `NAMES`."""
    text = table.map(lambda value: "" if pd.isna(value) else f"{value:z.{digits}f}")
    return text.rename(columns=NAMES).rename_axis(index=None, columns=[None] * text.columns.nlevels)


def format_text_table(table: pd.DataFrame) -> Markdown:
    """Format `table` as Markdown without its index. pandas would truncate long cells."""
    rows = [list(table.columns), [":--"] * table.shape[1], *table.to_numpy().tolist()]
    lines = (" | ".join(" ".join(str(c).replace("|", r"\|").split()) for c in r) for r in rows)
    return Markdown("\n".join(f"| {line} |" for line in lines))


def show_collapsed_tables(title: str, *tables: pd.DataFrame) -> None:
    """Display `tables` in a collapsed <details> element with the summary `title`."""
    body = "".join(table.to_html(border=0) for table in tables)
    text = "\n\n".join([title, *(table.to_string() for table in tables)])  # for nbval to compare
    html = f"<details><summary>{escape(title)}</summary>{body}</details>"
    display({"text/html": html, "text/plain": text}, raw=True)
