"""One table of results as text, HTML, LaTeX and CSV. Labels are escaped in each format."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from ..io.spreadsheet import to_csv

# pandas' escape="latex" omits these. They print as other glyphs, or start an argument of `\\`.
EXTRA_LATEX_ESCAPES = str.maketrans(
    {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
    | {"[": "{[}", "*": "{*}", "±": r"$\pm$"}
)
NO_TRUNCATION = {
    "styler.render.max_elements": sys.maxsize,
    "styler.render.max_rows": None,
    "styler.render.max_columns": None,
}
FIXED_POINT_RANGE = (1e-5, 1e6)  # numbers outside it use scientific notation


@dataclass(frozen=True, repr=False)
class Table:
    """A table of unrounded `numbers`, formatted `cells`, and a mask of the `bold` cells."""

    title: str
    numbers: pd.DataFrame
    cells: pd.DataFrame
    bold: pd.DataFrame | None = None

    def _make_styler(self, markup: str, format_text: Callable[[str], str], bold: str) -> Any:
        """Escape every cell and label for `markup`. `bold` is the template for bold cells."""
        # As the name of the columns, the index name shares the header row.
        cells = self.cells.rename_axis(index=None, columns=self.cells.index.name or "")
        styler = cells.style.set_uuid("churnfs").format(format_text, escape=markup)
        styler.format_index(format_text, axis="index", escape=markup)
        styler.format_index(format_text, axis="columns", escape=markup)
        styler.format_index_names(format_text, axis="columns", escape=markup)
        if self.bold is not None:
            for column, is_bold in self.bold.items():
                subset = (cells.index[is_bold], [column])
                styler.format(lambda text: bold % format_text(text), subset, escape=markup)
        return styler

    def to_latex(self) -> str:
        """Return a `tabular` for the booktabs package."""
        styler = self._make_styler("latex", _format_latex_text, r"\textbf{%s}")
        with pd.option_context(NO_TRUNCATION):
            tabular = styler.to_latex(hrules=True, column_format="l" + "r" * self.cells.shape[1])
        return f"% {' '.join(self.title.split())}\n{tabular}"

    def to_csv(self) -> bytes:
        """Return the unrounded numbers as CSV."""
        return to_csv(self.numbers.reset_index().map(lambda x: "" if pd.isna(x) else str(x)))

    def __repr__(self) -> str:
        return f"{self.title}\n{self.cells.to_string()}"

    def _repr_html_(self) -> str:
        styler = self._make_styler("html", str, "<b>%s</b>")
        styler.set_table_styles([{"selector": "th, td", "props": "white-space: nowrap"}])
        with pd.option_context(NO_TRUNCATION):
            # Notebook themes style this class.
            table = styler.to_html(sparse_columns=False, table_attributes='class="dataframe"')
        return disable_mathjax(f"<p>{escape(self.title)}</p>{table}")


def _format_latex_text(text: str) -> str:
    return " ".join(text.split()).translate(EXTRA_LATEX_ESCAPES)


def disable_mathjax(html: str) -> str:
    """Stop Jupyter from reading the text between two dollar signs as mathematics."""
    return f'<div class="tex2jax_ignore mathjax_ignore" style="overflow-x: auto">{html}</div>'


def format_mean_and_deviation(means: pd.Series, deviations: pd.Series) -> pd.Series:
    """Format "mean ± deviation", with the decimals that give a typical deviation two digits."""
    scale = deviations[deviations > 0].median() if deviations.max() > 0 else means.abs().max() / 100
    if not scale > 0:
        format_spec = ".0f"
    elif FIXED_POINT_RANGE[0] < scale < FIXED_POINT_RANGE[1]:
        format_spec = f".{max(1 - int(np.floor(np.log10(scale))), 0)}f"
    else:
        format_spec = ".2e"
    texts = means.map(lambda mean: "" if pd.isna(mean) else f"{mean:z{format_spec}}")
    return texts + deviations.map(
        lambda deviation: "" if pd.isna(deviation) else f" ± {deviation:{format_spec}}"
    )
