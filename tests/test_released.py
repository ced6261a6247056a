"""What users stored with each release opens, and the names that its manual showed still exist."""

import json
import pkgutil
import shutil
from pathlib import Path

import pandas as pd
import pytest
from pytest import approx

from churnfs import TableModel, compare, load_study, predict, read_table, recommend, write_report
from churnfs.analyst.folder import read_selection

RELEASED = Path(__file__).parent / "released"  # one directory for each released commit
CUSTOMERS = RELEASED / "724d686" / "customers.csv"


@pytest.mark.parametrize(
    ("study", "n_rows"), [("724d686/study", 9), ("1f218a4/study", 4), ("1f218a4/benchmark", 4)]
)
def test_released_study_loads_with_every_stored_value(study, n_rows):
    rows = load_study(RELEASED / study)
    assert len(rows) == n_rows and compare(rows).tables
    for file in (RELEASED / study).iterdir():
        record = json.loads(file.read_text())
        identity = record["identity"]
        loaded = rows[(rows.method == identity["method"]) & (rows.run == identity["run"])]
        for stored in record["rows"]:
            values = {k: v for k, v in stored.items() if v is not None and k != "improvements"}
            assert any(values == {k: row[k] for k in values} for row in loaded.to_dict("records"))


def test_format_1_report_predicts():
    X, y = read_table(CUSTOMERS, "churn")
    features = X[["contract", "charge", "tenure", "calls", "income"]]
    expected = TableModel().fit(features, y).predict_proba(features)[:, 1]
    risks = predict(RELEASED / "724d686" / "report", CUSTOMERS)
    assert risks.risk.to_numpy() == approx(expected, abs=1e-6)


def test_format_2_report_predicts_the_released_risks(tmp_path):
    released = RELEASED / "1f218a4"
    out = shutil.copyfile(released / "risks.csv", tmp_path / "risks.csv")
    predict(released / "report", CUSTOMERS, out)
    pd.testing.assert_frame_equal(pd.read_csv(out), pd.read_csv(released / "risks.csv"))


def test_reasons_of_a_released_report_are_migrated(tmp_path):
    report = shutil.copytree(RELEASED / "1f218a4" / "report", tmp_path / "report")
    selection = json.loads((report / "selection.json").read_text())
    selection["set_aside"] = {"age": "identifier: it says who a customer is", "fax": "empty"}
    (report / "selection.json").write_text(json.dumps(selection))
    assert read_selection(report)["reasons"] == {"age": "identifier", "fax": "empty"}
    assert predict(report, CUSTOMERS).columns[0] == "age"


@pytest.mark.parametrize("release", ["724d686", "1f218a4"])
def test_released_report_can_be_replaced(release, tmp_path):
    report = shutil.copytree(RELEASED / release / "report", tmp_path / "report")
    write_report(recommend(*read_table(CUSTOMERS, "churn"), size=1), report)
    assert len(read_selection(report)["selected"]) == 1


@pytest.mark.parametrize("name", (RELEASED / "1f218a4" / "names.txt").read_text().split())
def test_released_name_exists(name):
    assert pkgutil.resolve_name(name) is not None
