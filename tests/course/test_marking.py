import shutil
from pathlib import Path

import nbformat

from churnfs.cli import main

ROOT = Path(__file__).parents[2]


def test_mark_command_grades_submission_directory(tmp_path, capsys):
    lesson = "02_ant_colony.ipynb"
    (tmp_path / "student one").mkdir()
    shutil.copy(ROOT / "notebooks" / "solutions" / lesson, tmp_path / "student one" / lesson)
    tampered = nbformat.read(ROOT / "notebooks" / lesson, as_version=4)
    checks = [cell for cell in tampered.cells if "nbgrader" in cell.metadata]
    for cell in checks:
        cell.source = "print('Right.')"
    nbformat.write(tampered, tmp_path / "=renamed.ipynb")
    (tmp_path / "damaged.ipynb").write_text("{")
    assert main(["mark", str(tmp_path)]) == 0
    assert capsys.readouterr().out.splitlines() == [
        "file,lesson,score,out_of",
        f"'=renamed.ipynb,02_ant_colony,0,{len(checks)}",
        "damaged.ipynb,not recognised,,",
        f"student one/{lesson},02_ant_colony,{len(checks)},{len(checks)}",
    ]
