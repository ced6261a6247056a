from pathlib import Path

import nbformat
import pytest
from notebook_runner import run_papermill

from churnfs._utils.resources import list_notebooks
from churnfs_course.parameters import validate_parameters

ROOT = Path(__file__).parents[2]
NOTEBOOKS = [ROOT / "notebooks" / name for name in list_notebooks() if name[0].isdigit()]


def test_papermill_injected_paths_are_accepted(tmp_path):
    run = run_papermill(NOTEBOOKS[0], tmp_path, "--inject-paths", "-p", "iterations", "1")
    assert run.returncode == 0, run.stderr[-3000:]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["sede", "7"], "Did you mean 'seed'"), (["seed", "seven"], "seed must be int")],
)
def test_papermill_fails_on_invalid_parameter(arguments, message, tmp_path):
    run = run_papermill(NOTEBOOKS[0], tmp_path, "-p", *arguments)
    assert run.returncode != 0 and message in run.stderr
    cells = nbformat.read(tmp_path / "out.ipynb", as_version=4).cells
    [error] = [o for cell in cells for o in cell.get("outputs", []) if o.output_type == "error"]
    assert len(error.traceback) == 1


@pytest.mark.parametrize(
    ("annotation", "value", "expected"),
    [
        ("bool", "false", False),
        ("list[str]", '["aco"]', ["aco"]),
        ("float", "1e-3", 0.001),
        ("float", 2, 2.0),
        ("str", "007", "007"),
        ("str | None", None, None),
        ("int", 1.5, TypeError),
        ("int", True, TypeError),
        ("bool", "maybe", TypeError),
        ("list[str]", "aco,pso", TypeError),
        ("str", 7, TypeError),
    ],
)
def test_validate_parameters_coerces_or_raises(annotation, value, expected):
    cells = f"x: {annotation} = ...", f"# Parameters\nx = {value!r}", {"x": value}
    if expected is TypeError:
        with pytest.raises(TypeError, match="Parameter x must be"):
            validate_parameters(*cells)
    else:
        assert repr(validate_parameters(*cells)) == repr({"x": expected})
