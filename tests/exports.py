"""Generated exports with a known truth, for the tests of the analyst's job."""

import numpy as np
import pandas as pd

CAUSES = ["tenure", "charge", "contract", "calls"]
MARKUP_NAME = "=<script>alert('$a^$')</script>"


def make_subscribers(n, seed=0, signal=1.0, base=-1.3):
    """Four causes of churn, and two features that are noise."""
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(
        {
            "tenure": rng.integers(1, 60, n),
            "charge": rng.gamma(9, 8, n).round(2),
            "contract": rng.choice(["monthly", "yearly", "two years"], n),
            "calls": rng.poisson(2, n),
            "age": rng.integers(18, 90, n),
            "income": rng.lognormal(10, 0.6, n).round(-1),
        }
    )
    drive = (30 - X.tenure) / 25 + (X.charge - 72) / 40 + (X.calls - 2) / 2.5
    drive += 1.2 * (X.contract == "monthly") - 0.4
    return X, (base + signal * drive + rng.logistic(size=n) > 0).astype(int).rename("Churn")


def make_monthly_rows(n=600, seed=0, months=5, **settings):
    """Several rows for each customer, with one label. Also returns each row's customer."""
    X, y = make_subscribers(n, seed, **settings)
    customers = np.repeat(np.arange(n), months)
    X = X.iloc[customers].reset_index(drop=True)
    X["tenure"] += np.tile(np.arange(months), n)
    X["usage"] = np.random.default_rng(seed).gamma(3, 10, len(X)).round(1)
    return X, y.iloc[customers].reset_index(drop=True), customers


def make_dirty_export(n=1500, seed=0):
    """Two causes, a near-copy, noise, and columns that must be set aside, with their reasons."""
    rng = np.random.default_rng(seed)
    usage, plan = rng.normal(size=n), rng.choice(["=1+1", "@plus", "max"], n)
    left = 1.5 * usage + 3 * (plan == "=1+1") + rng.logistic(size=n) > 2
    serial = np.argsort(np.argsort(left + rng.normal(size=n)))
    usable = {
        "usage": usage,
        MARKUP_NAME: plan,
        "usage, roughly": usage + rng.normal(size=n) / 3,
        "income": rng.lognormal(14, 1, n).round(),
        "balance": rng.normal(size=n),
    }
    unusable = {
        "identifier": {
            "n": 5000 + 7 * serial,
            "code": [f"K{i:x}" for i in serial],
            "card": rng.integers(10**11, 10**12, n),
        },
        "constant": {"country": "NZ"},
        "empty": {"fax": np.nan},
        "free text": {"comment": [f"rang about bill number {i}" for i in serial]},
        "date": {
            "signed up": 1_600_000_000 + rng.integers(0, 10**8, n),
            "ended": pd.Series(pd.Timestamp("2024-01-20"), range(n)).where(left),
        },
        "leak": {
            "status": np.where(left ^ (rng.random(n) < 0.02), "closed", "open"),
            "days idle": left * 30 + rng.normal(size=n) * 4,
            "reason": pd.Series(rng.choice(["price", "moved"], n)).where(
                left & (rng.random(n) < 0.5)
            ),
            "refund": left * (rng.random(n) < 0.7) * rng.random(n),
        },
    }
    reasons = {name: reason for reason, columns in unusable.items() for name in columns}
    X = pd.DataFrame(usable | {n: c for columns in unusable.values() for n, c in columns.items()})
    return X, pd.Series(left.astype(int), name="Churn"), reasons


def write_select_input(directory, X, y):
    """Save a table, and return the arguments with which the command reads it."""
    X.assign(Churn=y.to_numpy()).to_csv(directory / "export.csv", index=False)
    return [
        "select",
        str(directory / "export.csv"),
        "--target",
        "Churn",
        "--out",
        str(directory / "out"),
    ]
