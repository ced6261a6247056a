import numpy as np
import pytest

from churnfs_course import check, exports


@pytest.fixture(scope="module")
def past_customers():
    table = exports.generate_past_customers()
    return table.drop(columns="churn"), table.churn


def is_churn_only_category(feature, y):
    return y.groupby(feature).transform("min") == 1


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        (lambda f, y: is_churn_only_category(f, y).sum() / y.sum(), "Right."),
        (lambda f, y: (~f[y == 1].isin(f[y == 0])).mean(), "Right."),
        (lambda f, y: is_churn_only_category(f, y).sum(), "number of marked"),
        (lambda f, y: 100 * is_churn_only_category(f, y).sum() / y.sum(), "percentage"),
        (lambda f, y: is_churn_only_category(f, y).mean(), "number of rows"),
        (
            lambda f, y: f[is_churn_only_category(f, y)].value_counts().max() / y.sum(),
            "Several categories",
        ),
        (lambda f, y: y.groupby(f).min().mean(), "share of the categories"),
        (lambda f, y: y[y.groupby(f).transform("mean") > 0.5].sum() / y.sum(), "even one"),
        (lambda f, y: y.groupby(f).mean().max(), "Count only"),
        (lambda f, y: 5 / 8, "should be 0"),
        (lambda f, y: None, "Not answered"),
    ],
)
def test_marked_share(answer, verdict, capsys):
    check("own_data.marked_share", answer)
    assert verdict in capsys.readouterr().out


def select_highest_risk(y, risk, share):
    return y[np.argsort(-risk)[: int(share * len(y))]]


@pytest.mark.parametrize(
    ("answer", "verdict"),
    [
        (lambda y, r, s: select_highest_risk(y, r, s).sum() / y.sum(), "Right."),
        (lambda y, r, s: (r[y == 1] >= np.quantile(r, 1 - s)).mean(), "Right."),
        (lambda y, r, s: select_highest_risk(y, r, s).sum(), "number of churners reached"),
        (lambda y, r, s: select_highest_risk(y, r, s).mean(), "precision"),
        (lambda y, r, s: select_highest_risk(y, r, s).sum() / len(y), "number of customers"),
        (lambda y, r, s: select_highest_risk(y, r, s).mean() / y.mean(), "lift"),
        (lambda y, r, s: select_highest_risk(y, -r, s).sum() / y.sum(), "safest"),
        (lambda y, r, s: y[: int(s * len(y))].sum() / y.sum(), "not in order"),
        (lambda y, r, s: y[r > s].sum() / y.sum(), "threshold"),
        (lambda y, r, s: select_highest_risk(y, r, 0.2).sum() / y.sum(), "not for a half"),
    ],
)
def test_reached(answer, verdict, capsys):
    check("own_data.reached", answer)
    assert verdict in capsys.readouterr().out


@pytest.mark.parametrize(
    ("shares", "verdict"),
    [
        ((0.85, 0.02), "Right."),
        ((1, 0.3), "Right."),
        ((0.7, 0.1), "Right."),  # exactly 0.8 by the formula that the exercise gives
        ((0.7, 0), "more stayers"),
        ((0.99, 0.02), "too strong"),
        ((0.5, 0.2), "apart"),
        ((0.1, 0.8), "larger share"),
        ((80, 5), "between 0 and 1"),
        ((0.8, ...), "Not answered"),
    ],
)
def test_hidden_leak(shares, verdict, past_customers, capsys):
    check(
        "own_data.hidden_leak", *shares, customers=past_customers[0].customer, y=past_customers[1]
    )
    assert verdict in capsys.readouterr().out
