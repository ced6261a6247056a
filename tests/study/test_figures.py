import numpy as np
import pandas as pd
import scikit_posthocs
from study_rows import SPECIAL_LABELS, make_rows

from churnfs import compare
from churnfs.study import figures


def get_bar_ranks(figure):
    """Return the ranks that each bar of a critical-difference diagram joins."""
    return [list(line.get_xdata()) for line in figure.axes[0].lines if line.get_color() == "k"]


def test_bars_agree_with_nemenyi_test():
    rows = make_rows()
    comparison = compare(rows)
    ranks = comparison.ranks("accuracy").mean()
    bars = get_bar_ranks(comparison.figures["critical-difference"])
    joined = [[any({a, b} <= set(bar) for bar in bars) for a in ranks] for b in ranks]
    nemenyi = scikit_posthocs.posthoc_nemenyi_friedman(
        rows.pivot_table("accuracy", "dataset", "method")
    )
    assert (nemenyi > 0.05).to_numpy().tolist() == joined and not np.all(joined)


def test_bars_join_maximal_groups():
    ranks = pd.Series({"d": 3.0, "a": 1.0, "b": 1.5, "c": 2.2, "e": 5.0})
    figure = figures.plot_critical_difference(ranks, 22)
    assert get_bar_ranks(figure) == [[1, 1.5, 2.2], [2.2, 3]]
    assert (
        "less than 1.30,\nthe critical difference for 22 data sets" in figure.axes[0].get_xlabel()
    )


def test_diagram_renders_tied_ranks_and_long_labels():
    ranks = pd.Series(2.5, [*SPECIAL_LABELS, "long " * 30])
    figure = figures.plot_critical_difference(ranks, 3)
    assert get_bar_ranks(figure) == [[2.5] * 4] and figure.to_bytes("png")


def test_legend_includes_label_with_leading_underscore():
    comparison = compare(make_rows(SPECIAL_LABELS, 2, 3))
    assert len(comparison.figures["success"].legends[0].texts) == 3
