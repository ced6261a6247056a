import json

import pytest
from bs4 import BeautifulSoup
from exports import make_dirty_export, make_subscribers, write_select_input

from churnfs._utils.resources import list_notebooks
from churnfs.cli import main


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    directory = tmp_path_factory.mktemp("job")
    assert main(write_select_input(directory, *make_dirty_export()[:2])) == 0
    return directory / "out"


def parse_page(directory):
    return BeautifulSoup((directory / "report.html").read_text("utf-8"), "html.parser")


def test_shuffled_labels_give_no_signal(tmp_path, capsys):
    X, y = make_subscribers(900, signal=0)
    assert main(write_select_input(tmp_path, X, y)) == 0
    assert (
        "no signal" in capsys.readouterr().out and "no signal" in parse_page(tmp_path / "out").text
    )
    assert json.loads((tmp_path / "out" / "selection.json").read_text())["selected"] == []


@pytest.mark.parametrize(
    ("file", "options", "cause"),
    [
        ("out/selected.csv", [], "is the input"),
        ("nowhere.csv", [], "no file at"),
        ("export.csv", ["--target", "Chrun"], "Did you mean 'Churn'"),
        ("export.csv", ["--keep", "Usage"], "Did you mean 'usage'"),
        ("export.csv", ["--id", "Code"], "Did you mean 'code'"),
        ("export.csv", ["--size", "99"], "size must be from 1 to 5"),
    ],
)
def test_errors_are_one_line(file, options, cause, out, capsys):
    arguments = ["select", str(out.parent / file), "--target", "Churn", "--out", str(out)]
    assert main(arguments + options) == 1
    message = capsys.readouterr().err.split("\r")[-1]
    assert cause in message and message.count("\n") == 1


def test_notebooks_are_copied_but_edited_copies_are_not_overwritten(tmp_path, capsys):
    assert main(["notebooks", str(tmp_path), "--no-solutions"]) == 0
    students = [name for name in list_notebooks() if not name.startswith("solutions")]
    assert sorted(file.name for file in tmp_path.iterdir()) == sorted(students)
    (tmp_path / "00_start_here.ipynb").write_text("my work")
    assert main(["notebooks", str(tmp_path)]) == 1 and "differs" in capsys.readouterr().err
    assert (tmp_path / "00_start_here.ipynb").read_text() == "my work"
