import numpy as np
import pandas as pd
import pytest
from exports import make_monthly_rows, make_subscribers

from churnfs import load_dataset
from churnfs.analyst import audit, find_layout, make_splits


def find_shared_customers(customers, splits):
    return [set(customers[train]) & set(customers[test]) for train, test in splits]


IDENTIFIERS = {
    "text": lambda customers: pd.Series(customers * 7919 % 10007).map("C{}".format),
    "serial": lambda customers: customers + 1,
    "long": lambda customers: np.random.default_rng(0).integers(10**9, 10**10, 600)[customers],
    "missing": None,
}


@pytest.mark.parametrize("kind", IDENTIFIERS)
@pytest.mark.parametrize("label", ["one for the customer", "only in the last month"])
def test_no_customer_is_in_both_training_and_test_rows(kind, label):
    X, y, customers = make_monthly_rows()
    if label == "only in the last month":
        y = y * (X.index % 5 == 4)
    if kind != "missing":
        X["who"] = IDENTIFIERS[kind](customers)
    order = np.random.default_rng(0).permutation(len(X))
    X, y = X.iloc[order].reset_index(names="line"), y.iloc[order].reset_index(drop=True)
    layout = find_layout(X, y)
    assert layout.n_customers == 600 and not any(
        find_shared_customers(customers[order], make_splits(y, layout))
    )
    assert set(layout.identifiers) == {"line", "who"} & set(X)
    assert layout.identifier == ("line" if kind == "missing" else "who")


def test_record_linkage_finds_customers_in_a_real_panel():
    X, y = (part[:1500] for part in load_dataset("telco"))
    customers, month = np.repeat(np.arange(1500), 4), np.tile(np.arange(4), 1500)
    X, y = X.iloc[customers].reset_index(drop=True), y.iloc[customers].reset_index(drop=True)
    X["tenure"] += month
    X["total_charges"] += month * X.monthly_charges
    assert not any(find_shared_customers(customers, make_splits(y, find_layout(X, y))))


def test_id_argument_sets_the_identifier():
    X, y = make_subscribers(900)
    X["household"] = np.arange(900) % 30
    layout = find_layout(X, y, id="household")
    assert layout.n_customers == 30 and "identifier" in audit(X, y, layout).set_aside["household"]


def test_copies_are_grouped_despite_identifiers_and_dropped_columns():
    X, y = make_subscribers(900)
    X = pd.concat([X.assign(batch=1), X.assign(batch=2)], ignore_index=True).reset_index()
    y = pd.concat([y, y], ignore_index=True)
    splits = make_splits(y, find_layout(X, y, drop=["batch"]))
    assert not any(find_shared_customers(np.tile(np.arange(900), 2), splits))
    assert [y[test].mean() for _, test in splits] == pytest.approx([y.mean()] * 15, abs=0.01)


def test_chance_matches_are_not_linked():
    X, y = load_dataset("telco")
    assert find_layout(X.loc[:, X.nunique() < 5].iloc[:, -6:], y).n_customers > 0.99 * len(y)
