import pandas as pd
import pytest

from churnfs import analyst, recommend
from churnfs_course import exports


@pytest.fixture(scope="module")
def past_customers():
    table = exports.generate_past_customers()
    return table.drop(columns="churn"), table.churn


def test_raw_export_round_trips(past_customers, tmp_path):
    X, y = past_customers
    export = analyst.read_export(exports.write_raw_export(X.join(y), tmp_path / "x.csv"), "churn")
    pd.testing.assert_frame_equal(export.X.astype(X.dtypes), X)
    assert export.y.tolist() == y.tolist()


def test_new_customers_are_disjoint_and_have_no_leak(past_customers):
    X_new, _ = exports.generate_new_customers()
    assert not X_new.customer.isin(past_customers[0].customer).any()
    assert set(past_customers[0].payment) - set(X_new.payment) == {"stopped"}


def test_weak_leak_is_selected_without_warning(past_customers):
    X, y = past_customers
    survey = exports.generate_exit_survey(X.customer, y, 0.7, 0.08)
    recommendation = recommend(X.assign(survey=survey), y, model="logistic", progress=False)
    assert (
        "survey" in recommendation.selected
        and not recommendation.dominant
        and not recommendation.audit.remarks
    )
