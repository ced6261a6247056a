"""Synthetic customers with known causal features, and the raw CSV files of notebook 10."""

from pathlib import Path

import numpy as np
import pandas as pd

CAUSAL_FEATURES = ["tenure", "contract", "charge", "calls"]
MONTHS = ["2025-01-31", "2025-02-28", "2025-03-31"]
NEW_MONTH = "2025-10-31"
N_CUSTOMERS = 4_000  # enough churners for a single test set, which is the simpler case to teach
LEAK_FRACTION = 0.4  # of the churners, whose payment method was overwritten when they left
DIRTY_CELL_FRACTION = 0.1  # of the cells in `income` and `contract`
TITLE = "Customer export (generated data)"
EUROPEAN_SEPARATORS = str.maketrans(",.", ".,")


def _generate_customers(first_id: int, rng: np.random.Generator) -> tuple[pd.DataFrame, pd.Series]:
    """Sample one row per customer. Churn depends on `CAUSAL_FEATURES` and logistic noise."""
    n = N_CUSTOMERS
    X = pd.DataFrame(
        {
            "customer": [f"C{customer_id}" for customer_id in range(first_id, first_id + n)],
            "country": "IE",
            "age": rng.integers(18, 90, n),
            "income": rng.lognormal(10.5, 0.4, n).round(-1),
            "tenure": rng.integers(1, 60, n),
            "contract": rng.choice(["monthly", "yearly"], n),
            "charge": rng.gamma(9, 5, n).round(2),
            "calls": rng.poisson(2, n),
            "payment": rng.choice(["card", "transfer"], n),
        }
    )
    log_odds = (30 - X.tenure) / 25 + (X.charge - 45) / 30 + (X.calls - 2) / 3
    log_odds += 1.2 * (X.contract == "monthly") - 1.8
    churned = log_odds + rng.logistic(size=n) > 0
    return X, churned.astype(int).rename("churn")


def _make_snapshot(X: pd.DataFrame, month: str, rng: np.random.Generator) -> pd.DataFrame:
    """Return `X` with the time-varying columns `month` and `usage`."""
    snapshot = X.assign(usage=rng.gamma(3, 4, len(X)).round(1))
    snapshot.insert(1, "month", pd.Timestamp(month))
    return snapshot


def generate_past_customers(seed: int = 2) -> pd.DataFrame:
    """Generate a table with one row per customer and month, and a partial leak in `payment`."""
    rng = np.random.default_rng(seed)
    X, y = _generate_customers(10_001, rng)
    stopped = (y == 1) & (rng.random(len(y)) < LEAK_FRACTION)
    X.loc[stopped, "payment"] = "stopped"
    X["income"] = X.income.mask(rng.random(len(y)) < DIRTY_CELL_FRACTION)
    snapshots = [
        _make_snapshot(X, month, rng).assign(tenure=X.tenure + elapsed, churn=y)
        for elapsed, month in enumerate(MONTHS)
    ]
    return pd.concat(snapshots).sort_values(["customer", "month"], ignore_index=True)


def generate_new_customers(seed: int = 1) -> tuple[pd.DataFrame, pd.Series]:
    """Generate customers disjoint from the past ones, without the leak, and their labels."""
    rng = np.random.default_rng(seed)
    X, y = _generate_customers(20_001, rng)
    return _make_snapshot(X, NEW_MONTH, rng), y


def write_raw_export(table: pd.DataFrame, path: Path) -> Path:
    """Write `table` to `path` as a European-locale CSV with a title line and mixed case."""
    is_uppercase = np.random.default_rng(0).random(len(table)) < DIRTY_CELL_FRACTION
    cells = table.assign(
        month=table.month.dt.strftime("%d/%m/%Y"),
        income=table.income.map(_format_euros),
        charge=table.charge.map(_format_euros),
        contract=table.contract.mask(is_uppercase, table.contract.str.upper()),
        usage=table.usage.map(lambda amount: f"{amount} GB".translate(EUROPEAN_SEPARATORS)),
    )
    if "churn" in table:
        cells["churn"] = table.churn.map({0: "No", 1: "Yes"})
    text = cells.to_csv(sep=";", index=False, lineterminator="\n")
    path.write_text(f"{TITLE}\n{text}", "utf-8")
    return path


def _format_euros(amount: float) -> str:
    return "?" if np.isnan(amount) else f"{amount:,.2f} €".translate(EUROPEAN_SEPARATORS)


def generate_exit_survey(
    customers: pd.Series, y: pd.Series, churner_rate: float, stayer_rate: float
) -> pd.Series:
    """Generate a binary leak: 1 for `churner_rate` of churners and `stayer_rate` of stayers."""
    codes, unique_ids = pd.factorize(customers)
    draws = np.random.default_rng(3).random(len(unique_ids))[codes]  # one for each customer
    sent = draws < np.where(y == 1, churner_rate, stayer_rate)
    return pd.Series(sent.astype(int), y.index, name="survey")
