import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.multitest import multipletests

from churnfs_course import check


def make_holm_correction(rising=True, cap=1, restore=True, descending=True):
    def adjust_p_values(p):
        factors = np.arange(1, len(p) + 1)
        adjusted = np.sort(p) * (factors[::-1] if descending else factors)
        adjusted = np.minimum(np.maximum.accumulate(adjusted) if rising else adjusted, cap)
        return adjusted[p.argsort().argsort()] if restore else adjusted

    return adjust_p_values


@pytest.mark.parametrize(
    ("exercise", "answer", "expected_text"),
    [
        ("best_within", lambda trace, budget: min(trace[:budget]), "Right."),
        ("best_within", lambda trace, budget: trace[min(budget, len(trace)) - 1], "Right."),
        ("best_within", lambda trace, budget: trace[budget], "one evaluation too many"),
        ("best_within", lambda trace, budget: min(trace[: budget - 1]), "too few"),
        ("best_within", lambda trace, budget: trace[budget - 1], "keeps its last fitness"),
        ("best_within", lambda trace, budget: min(trace), "beyond the budget"),
        ("best_within", lambda trace, budget: max(trace[:budget]), "Lower is better"),
        ("holm_correction", make_holm_correction(), "Right."),
        ("holm_correction", lambda p: list(multipletests(p, method="holm")[1]), "Right."),
        ("holm_correction", lambda p: np.minimum(p * len(p), 1), "Bonferroni"),
        ("holm_correction", lambda p: p * np.arange(len(p), 0, -1), "Sort first"),
        ("holm_correction", make_holm_correction(descending=False), "largest multiplier, not"),
        ("holm_correction", make_holm_correction(restore=False), "order given"),
        ("holm_correction", make_holm_correction(rising=False), "Raise it"),
        ("holm_correction", make_holm_correction(cap=np.inf), "more than 1"),
        ("counted_twice", lambda means: pd.concat([means, means]), "Right."),
        ("counted_twice", lambda means: means.loc[means.index.repeat(2)], "Right."),
        ("counted_twice", lambda means: 2 * means, "Doubling the numbers"),
        ("counted_twice", lambda means: pd.concat([means, means], axis=1), "are the columns"),
        ("counted_twice", lambda means: means, "only once"),
        ("counted_twice", lambda means: np.vstack([means, means]), "DataFrame"),
    ],
)
def test_check_prints_expected_verdict(exercise, answer, expected_text, capsys):
    check(f"wrapper_experiments.{exercise}", answer)
    assert expected_text in capsys.readouterr().out
