import shutil

import numpy as np
import pandas as pd
import pytest
from exports import make_subscribers
from pytest import approx

from churnfs import TableModel, predict, read_table, recommend, write_report
from churnfs.analyst.folder import read_selection
from churnfs.cli import main

pytestmark = pytest.mark.filterwarnings("ignore::churnfs.io.ReadingNote")


def format_as_european(X):
    """A European export, whose cells pandas would misread."""
    table = X.assign(
        charge=(20 * X.charge).map("{:,.2f} €".format).str.translate(str.maketrans(",.", ".,")),
        calls=X.calls.map("{:03}".format),
        contract=X.contract.replace({"monthly": "None", "yearly": "NA", "two years": "=2y"}),
    )
    table.insert(0, "phone", [f"+44{number:010}" for number in X.index])
    return table


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    directory = tmp_path_factory.mktemp("job")
    X, y = make_subscribers(3000)
    format_as_european(X).assign(Churn=y).to_csv(directory / "export.csv", sep=";", index=False)
    arguments = ["select", str(directory / "export.csv"), "--target", "Churn", "--size", "4"]
    assert main([*arguments, "--out", str(directory / "out")]) == 0
    return directory / "out"


@pytest.fixture(scope="module")
def training(report):
    """The training rows as typed, and the risks that a model of them gives them."""
    X, y = read_table(report.parent / "export.csv", "Churn")
    selection = read_selection(report)
    features = X[selection["selected"]]
    model = TableModel(flexible=selection["settings"]["flexible"]).fit(features, y)
    return format_as_european(make_subscribers(3000)[0]), model.predict_proba(features)[:, 1]


def test_the_selected_cells_are_written_as_typed(report, training):
    table = pd.read_csv(report / "selected.csv", dtype=str, keep_default_na=False)
    assert table.columns[[0, -1]].tolist() == ["phone", "Churn"]
    expected = training[0][table.columns[:-1]].astype(str).replace("=2y", "'=2y")
    assert table.iloc[:, :-1].to_numpy().tolist() == expected.to_numpy().tolist()


def test_the_command_writes_a_row_for_each_row(report, training, tmp_path, capsys):
    cells, risks = training
    cells[::-1].to_csv(tmp_path / "new.csv", sep=";", index=False)
    arguments = [
        "predict",
        str(report),
        str(tmp_path / "new.csv"),
        "--out",
        str(tmp_path / "r.csv"),
    ]
    assert main(arguments) == main(arguments) == 0
    assert capsys.readouterr().out.startswith("Wrote the risks of 3,000 rows")
    written = pd.read_csv(tmp_path / "r.csv", dtype={"phone": str})
    assert written.columns.tolist() == ["phone", "risk", "rank"]
    assert written.phone.tolist() == cells.phone[::-1].tolist()
    assert written.risk.to_numpy() == approx(risks[::-1], abs=1e-6)
    by_rank = written.sort_values("rank")
    assert by_rank.risk.is_monotonic_decreasing and by_rank["rank"].tolist() == [*range(1, 3001)]


@pytest.mark.parametrize("form", ["one row", "workbook", "respelt", "frame"])
def test_new_rows_are_read_as_the_training_rows_were(form, report, training, tmp_path):
    cells, risks = training[0][:40], training[1][:40]
    new = tmp_path / "new.csv"
    if form == "one row":
        cells[:1].to_csv(new, index=False)
        risks = risks[:1]
    elif form == "workbook":
        charges = 20 * make_subscribers(3000)[0].charge[:40]
        cells = cells.assign(
            charge=charges.round(2), contract=cells.contract.replace("=2y", " =2y")
        )
        cells.to_excel(new := tmp_path / "new.xlsx", index=False, startrow=2)
    elif form == "respelt":
        cells = cells.assign(contract=cells.contract.str.upper()).rename(columns=str.title)
        cells.iloc[:, ::-1].to_csv(new, sep="\t", index=False)
    else:
        new = cells
    assert predict(report, new).risk.to_numpy() == approx(risks, abs=1e-6)


def test_ambiguous_decimal_mark_follows_the_training_file(report, training):
    rows = training[0][:2].assign(charge=["1.900", "900"])
    assert predict(report, rows).risk.equals(predict(report, rows.assign(charge=[1900, 900])).risk)


def test_without_an_identifier_an_empty_row_keeps_its_position(report, training, tmp_path):
    cells = training[0][:3].drop(columns="phone").astype(str)
    cells.iloc[1] = ""
    cells.to_csv(tmp_path / "new.csv", index=False)
    risks = predict(report, tmp_path / "new.csv")
    assert risks.row.tolist() == [1, 2, 3] and risks.risk[2] == approx(training[1][2], abs=1e-6)


def test_unseen_categories_and_shifts_are_reported(report, training):
    cells = training[0][:500].copy()
    assert predict(report, cells).attrs["notes"] == []
    cells.loc[:2, "contract"] = "weekly"
    cells["tenure"] *= 30
    notes = " ".join(predict(report, cells).attrs["notes"])
    assert (
        "in 3 rows: 'weekly'" in notes and notes.count("has shifted") == 1 and "'tenure'" in notes
    )


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda cells: cells.drop(columns=["calls"]), "lack features .* 'calls'"),
        (lambda cells: cells.assign(tenure="long"), "'tenure' should hold numbers"),
    ],
)
def test_invalid_new_rows_raise_an_error_with_the_cause(change, cause, report, training):
    with pytest.raises(ValueError, match=cause):
        predict(report, change(training[0]))


def test_no_other_file_is_replaced(report, training):
    for file in [report / "selected.csv", report.parent / "export.csv"]:
        with pytest.raises(FileExistsError):
            predict(report, report.parent / "export.csv", out=file)


def test_training_rows_that_were_edited_are_refused(report, training, tmp_path):
    copy = shutil.copytree(report, tmp_path / "copy")
    (copy / "selected.csv").write_bytes(
        (report / "selected.csv").read_bytes().replace(b"+44", b"44")
    )
    with pytest.raises(ValueError, match="has been changed"):
        predict(copy, training[0])


def test_all_column_types_round_trip_through_a_report(customers, tmp_path):
    X, y = customers
    X = X.assign(
        wait=pd.to_timedelta(np.arange(600) * 1000.5, "s"), ratio=np.arange(600) / 1000 + 1
    )
    features = X.columns.drop(["constant", "empty"]).tolist()
    recommendation = recommend(X, y, keep=features)
    write_report(recommendation, tmp_path)
    model = TableModel(flexible=recommendation.selection.flexible).fit(X[features], y == "left")
    assert predict(tmp_path, X).risk.to_numpy() == approx(
        model.predict_proba(X[features])[:, 1], abs=1e-6
    )
