"""`churnfs select` from end to end."""

import json
import os
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from common import SMALL_DATASETS, compute_geometric_mean, generate_planted_table
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import train_test_split
from speed import run_in_subprocess

from churnfs import load_dataset, read_table

RAW_FILES = [
    "bigml_59c28831336c6604c800002a.csv",
    "Telco-Customer-Churn.csv",
    "telecom_churn.csv",
    "iranian_churn.csv",
    "internet_service_churn.csv",
    "cell2celltrain.csv.zip",
]


def _run_select(table):
    """Run the command on a table; return its selection.json, and its time and memory."""
    with tempfile.TemporaryDirectory() as directory:
        table.to_csv(path := Path(directory, "table.csv"), index=False)
        arguments = ["select", str(path), "--target", "churn", "--out", directory]
        usage = run_in_subprocess(f"from churnfs.cli import main; assert main({arguments}) == 0")
        return json.loads(Path(directory, "selection.json").read_text()), usage


def _score_boosting(train, test, columns, target):
    """Return the ROC-AUC of scikit-learn's default boosting, averaged over three seeds."""
    combined = pd.concat([train, test])[columns]
    for name in combined.select_dtypes("str"):
        frequent_categories = train[name].value_counts().index[:250]
        combined[name] = (
            combined[name].where(combined[name].isin(frequent_categories)).astype("category")
        )
    models = (HistGradientBoostingClassifier(random_state=seed) for seed in range(3))
    risks = (
        m.fit(combined[: len(train)], train[target]).predict_proba(combined[len(train) :])
        for m in models
    )
    return np.mean([roc_auc_score(test[target], risk[:, 1]) for risk in risks])


def measure_recommendation():
    """The job sees 70% of each published file; default boosting is scored on the other 30%."""
    rows = []
    for file in RAW_FILES:
        with warnings.catch_warnings(action="ignore"):
            X, y = read_table(Path(os.environ["CHURNFS_DATA"], file), "churn")
        for seed in range(30, 33 if len(y) < 10_000 else 31):  # small test sets are noisy
            train, test = train_test_split(X.join(y), test_size=0.3, stratify=y, random_state=seed)
            result, _ = _run_select(train)
            usable = X.columns.difference(result["set_aside"], sort=False)
            selected_auc, usable_auc = (
                _score_boosting(train, test, c, y.name) for c in (result["selected"], usable)
            )
            sizes = {"file": file, "chosen": len(result["selected"]), "usable": len(usable)}
            rows.append(
                sizes
                | {"roc_auc": selected_auc, "on all": usable_auc, "gap": selected_auc - usable_auc}
            )
    by_file = pd.DataFrame(rows).groupby("file", sort=False)
    return by_file.mean().assign(worst=by_file.gap.min(), splits=by_file.size()).round(4)


RFECV_PROGRAM = """
import lightgbm, pandas as pd
from sklearn.feature_selection import RFECV
table = pd.read_csv({path!r})
y = pd.factorize(table.pop("churn"))[0]
for name in table.select_dtypes(exclude="number"):
    table[name] = pd.factorize(table[name])[0]
RFECV(lightgbm.LGBMClassifier(verbose=-1), cv=3, scoring="roc_auc").fit(table.to_numpy(float), y)
"""


def measure_against_rfecv():
    """Seconds for the whole command, and for a script with RFECV over LightGBM, on all cores."""
    rows = {}
    for name in [*SMALL_DATASETS, "internet", "cell2cell"]:
        X, y = load_dataset(name)
        with tempfile.TemporaryDirectory() as directory:
            X.assign(churn=y).to_csv(path := Path(directory, "table.csv"), index=False)
            rfecv_seconds = run_in_subprocess(RFECV_PROGRAM.format(path=str(path)))["seconds"]
        churnfs_seconds = _run_select(X.assign(churn=y))[1]["seconds"]
        rows[name] = {
            "churnfs": churnfs_seconds,
            "RFECV": rfecv_seconds,
            "ratio": rfecv_seconds / churnfs_seconds,
        }
    table = pd.DataFrame(rows).T
    table.loc["geometric mean", "ratio"] = compute_geometric_mean(table.ratio)
    return table.round(1)


def measure_command():
    """The whole command on generated files, imports included, on all cores."""
    rows = {}
    for shape in [(10_000, 20), (100_000, 100)]:
        X, y, causal_indices = generate_planted_table(*shape)
        result, usage = _run_select(pd.DataFrame(X.round(4)).add_prefix("c").assign(churn=y))
        recovered_count = sum(f"c{index}" in result["selected"] for index in causal_indices)
        rows["{:,} x {}".format(*shape)] = usage | {
            "kept": len(result["selected"]),
            "of 5 planted": recovered_count,
        }
    return pd.DataFrame(rows).T.round(1)
