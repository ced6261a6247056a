import io

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from study_rows import SPECIAL_LABELS, make_rows

from churnfs import compare
from churnfs.study.typeset import Table


def test_special_characters_in_labels_are_escaped(tmp_path):
    comparison = compare(
        make_rows(SPECIAL_LABELS, 2, 3).replace({"dataset": {"table 0": "$a_b^$"}})
    )
    names = {path.name for path in comparison.save(tmp_path / "new" / "paper")}
    assert {"critical-difference.pdf", "convergence.pdf", "success.pdf", "size.pdf"} < names
    latex = (tmp_path / "new/paper/accuracy.tex").read_text()
    assert r"\_mine \$x\textasciicircum \$ \& 100\% & {[}b] \textless{}script" in latex
    saved = pd.read_csv(io.BytesIO(comparison.tables["accuracy"].to_csv()))
    assert saved.method[:3].tolist() == [*SPECIAL_LABELS[:2], "'=1+1"]
    page = BeautifulSoup(comparison._repr_html_(), "html.parser")
    assert [cell.text for cell in page.thead.find_all("th")][
        1:
    ] == SPECIAL_LABELS and not page.script


def make_table(labels):
    cells = pd.DataFrame("1 ± 2", pd.Index(labels, name="a_<b>"), labels)
    return Table(
        "A\ntitle", cells, cells, pd.DataFrame(np.eye(len(labels), dtype=bool), labels, labels)
    )


def test_latex_is_an_escaped_booktabs_tabular():
    assert make_table(["[<|>", "*$\n%s"]).to_latex().splitlines() == [
        "% A title",
        r"\begin{tabular}{lrr}",
        r"\toprule",
        r"a\_\textless{}b\textgreater{} & {[}\textless{}\textbar{}\textgreater{} & {*}\$ \%s \\",
        r"\midrule",
        r"{[}\textless{}\textbar{}\textgreater{} & \textbf{1 $\pm$ 2} & 1 $\pm$ 2 \\",
        r"{*}\$ \%s & 1 $\pm$ 2 & \textbf{1 $\pm$ 2} \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


def test_html_is_escaped_deterministic_and_marks_bold_cells():
    labels = ["<i>|[*", "$a$ &amp;"]
    html = make_table(labels)._repr_html_()
    assert html == make_table(labels)._repr_html_() and "colspan" not in html
    page = BeautifulSoup(html, "html.parser")
    assert [cell.text for cell in page.find_all("th")] == ["a_<b>", *labels, *labels]
    assert [bool(cell.b) for cell in page.find_all("td")] == [True, False, False, True]
    assert "mathjax_ignore" in page.div["class"]


@pytest.mark.parametrize("option", ["max_elements", "max_rows", "max_columns"])
def test_pandas_render_limits_do_not_truncate(option):
    table = make_table(list("abcdef"))
    with pd.option_context(f"styler.render.{option}", 2):
        assert table.to_latex().count(r"$\pm$") == table._repr_html_().count("±") == 36
