"""Copy submitted notebooks into nbgrader's directory layout, and autograde them."""

import os
import shutil
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import pandas as pd

from churnfs._utils.resources import NOTEBOOKS, list_notebooks

CELL_TIMEOUT_SECONDS = 300  # far above any course cell's run time; stops infinite loops


def mark_submissions(directory: Path) -> pd.DataFrame:
    """Return one row per notebook under `directory`, with its lesson and score."""
    if find_spec("nbgrader") is None:
        raise ValueError("Marking requires nbgrader: pip install nbgrader")
    files = [f for f in sorted(directory.rglob("*.ipynb")) if ".ipynb_checkpoints" not in f.parts]
    lessons = [NOTEBOOKS / name for name in list_notebooks() if "/" not in name]
    lesson_by_grade_id = {name: lesson for lesson in lessons for name in _read_grade_ids(lesson)}
    submitted = {}
    for file in files:
        known_ids = [name for name in _read_grade_ids(file) if name in lesson_by_grade_id]
        if known_ids:
            submitted[file] = lesson_by_grade_id[known_ids[0]]
    if not submitted:
        raise ValueError(f"No notebook under {directory} contains a course exercise.")

    scores = _autograde_notebooks(submitted)
    rows = []
    for file in files:
        row = {"file": file.relative_to(directory).as_posix(), "lesson": "not recognised"}
        if file in submitted:
            row |= {"lesson": submitted[file].stem} | scores[file]
        rows.append(row)
    return pd.DataFrame(rows).fillna("")


def _read_grade_ids(file: Path) -> list[str]:
    try:
        cells = nbformat.read(file, as_version=4).cells
    except ValueError, nbformat.ValidationError:  # an invalid file must not abort the marking
        return []
    return [cell.metadata.nbgrader.get("grade_id") for cell in cells if "nbgrader" in cell.metadata]


def _autograde_notebooks(submitted: dict[Path, Path]) -> dict[Path, dict[str, str]]:
    """Treat each lesson as an assignment, and each file as a student."""
    with TemporaryDirectory() as course_directory:
        for student, (file, lesson) in enumerate(submitted.items()):
            for original, subdirectory in [(lesson, "source"), (file, f"submitted/{student}")]:
                assignment = Path(course_directory, subdirectory, lesson.stem)
                assignment.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(original, assignment / lesson.name)
        for lesson in dict.fromkeys(submitted.values()):
            _run_nbgrader(course_directory, "generate_assignment", lesson.stem)
            _run_nbgrader(
                course_directory,
                "autograde",
                lesson.stem,
                f"--Execute.timeout={CELL_TIMEOUT_SECONDS}",
            )
        _run_nbgrader(course_directory, "export", "--to", "grades.csv")
        grades = pd.read_csv(Path(course_directory, "grades.csv")).set_index(
            ["student_id", "assignment"]
        )

    scores = {}
    for student, (file, lesson) in enumerate(submitted.items()):
        grade = grades.loc[student, lesson.stem]
        scores[file] = {"score": f"{grade.score:g}", "out_of": f"{grade.max_score:g}"}
    return scores


def _run_nbgrader(course_directory: str, *arguments: str) -> None:
    """Run nbgrader with `arguments`, inheriting stderr. A crashed kernel scores zero."""
    command = [sys.executable, "-m", "nbgrader", *arguments, "--log-level=ERROR"]
    # nbgrader calls alembic by name, which fails if its environment has not been activated.
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    environment = os.environ | {"PATH": path}
    subprocess.run(
        command, cwd=course_directory, env=environment, stdout=subprocess.DEVNULL, check=False
    )
