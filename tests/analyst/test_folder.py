import shutil

import pytest
from exports import make_subscribers

from churnfs import predict, recommend, write_report
from churnfs._utils.files import COMMITTED


@pytest.fixture(scope="module")
def recommendation():
    return recommend(*make_subscribers(1500))


def test_only_unedited_report_files_are_replaced(recommendation, tmp_path):
    files = write_report(recommendation, tmp_path)
    assert write_report(recommendation, tmp_path) == files
    assert sorted(tmp_path.iterdir()) == sorted(files)
    for file in files:
        original = file.read_bytes()
        file.write_text("edited")
        with pytest.raises(FileExistsError):
            write_report(recommendation, tmp_path)
        assert file.read_text() == "edited"
        file.write_bytes(original)


def test_committed_report_is_completed_by_the_next_reader_or_writer(recommendation, tmp_path):
    write_report(recommend(*make_subscribers(1500), size=1), tmp_path / "out")
    write_report(recommendation, tmp_path / "new")
    committed = shutil.copytree(tmp_path / "new", tmp_path / "out" / f"{COMMITTED}-selection.json")
    (committed / "selected.csv").replace(tmp_path / "out" / "selected.csv")  # then it was killed
    shutil.copytree(tmp_path / "out", tmp_path / "copy")
    X = make_subscribers(50, seed=1)[0]
    assert predict(tmp_path / "out", X).equals(predict(tmp_path / "new", X))
    assert sorted(write_report(recommendation, tmp_path / "copy")) == sorted(
        (tmp_path / "copy").iterdir()
    )
