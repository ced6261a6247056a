import json
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from churnfs.study import functions
from churnfs.study.functions import CLASSICAL, NUMBERS, function_named, run_functions
from churnfs.study.published import stored_results

CEC = json.loads((Path(__file__).parent.parent / "reference" / "cec2019.json").read_text())[
    "functions"
]
QUIET = {"n_jobs": 1, "progress": False}
BY_HAND = {  # at (1, -2, 3)
    "F1": 14,
    "F2": 6 + 6,
    "F3": 1 + 1 + 4,
    "F4": 3,
    "F5": 900 + 0 + 100 + 9,
    "F6": 2.25 + 2.25 + 12.25,
    "F7": 1 + 2 * 16 + 3 * 81,
    "F8": -0.841471 + 2 * 0.987766 - 3 * 0.987027,
    "F9": 14,
    "F10": 20 - 20 * np.exp(-0.2 * np.sqrt(14 / 3)),
}


@pytest.mark.parametrize("number", NUMBERS)
def test_classical_values_by_hand(number):
    value = CLASSICAL[number].formula(np.array([[1.0, -2, 3]]))
    assert value == pytest.approx([BY_HAND[number]], abs=1e-5)


@pytest.mark.parametrize("name", functions.FUNCTIONS[:20])
def test_the_optimum_is_inside_the_box_and_nothing_beats_it(name):
    function = function_named(name)
    optimum = np.full(50, function.optimum)
    assert (abs(optimum) < function.bound).all()
    assert function.at(optimum) == pytest.approx(function.minimum, abs=1e-6)
    for axis in range(50):  # along every line through the optimum, from wall to wall
        line = np.tile(optimum, (201, 1))
        line[:, axis] = np.linspace(-function.bound, function.bound, 201)
        assert function.formula(line).min() > function.minimum - 1e-6
    if name.startswith("shifted"):
        assert function.at(0) > function.minimum + 1


@pytest.mark.parametrize("number", NUMBERS)
def test_cec2019_matches_the_official_code(number):
    pytest.importorskip("minionpy")
    function, known = function_named(f"cec2019 {number}"), CEC[number]
    assert (function.dimensions, function.bound) == (known["dim"], known["upper"])
    points = [*known["random"], known["origin"]]
    values = function.formula(np.array([point["x"] for point in points]))
    assert values == pytest.approx([point["f"] for point in points], rel=1e-10)


@pytest.mark.parametrize(
    ("version", "message"), [((3, 14), "minionpy: pip install"), ((3, 15), "needs Python 3.14")]
)
def test_without_minionpy_the_error_says_what_to_install(version, message, monkeypatch):
    monkeypatch.setitem(sys.modules, "minionpy", None)
    monkeypatch.setattr(functions, "sys", SimpleNamespace(version_info=version))
    with pytest.raises(ImportError, match=message):
        function_named("cec2019 F4")


@pytest.mark.parametrize("name", ["classical F7", "classical F8", "shifted F1", "cec2019 F4"])
def test_stored_runs_recompute(name):
    if name.startswith("cec"):
        pytest.importorskip("minionpy")
    fresh = run_functions(name, runs=2, **QUIET)
    stored = stored_results("test_functions").query("dataset == @name and run < 2")
    assert fresh.method.tolist() == stored.method.tolist()
    assert fresh.value.tolist() == pytest.approx(stored.value.tolist(), rel=1e-6)


def test_a_restart_does_only_what_is_missing(tmp_path):
    first = run_functions("shifted F7", "rsa", 1, out=tmp_path, iterations=4, **QUIET)
    [file] = tmp_path.iterdir()
    written = file.stat().st_mtime_ns
    both = run_functions("shifted F7", "rsa", 2, out=tmp_path, iterations=4, **QUIET)
    assert file.stat().st_mtime_ns == written
    assert both.value[0] == first.value[0] and both.evaluations.tolist() == [100, 100]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"functions": ["F1"]}, "Unknown function"),
        ({"methods": ["auto"]}, "searches subsets only"),
        ({"methods": []}, "list of methods is empty"),
        ({"runs": 0}, "runs == 0, must be"),
    ],
)
def test_a_bad_plan_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        functions.plan_functions(**arguments)


def test_plotting_works_after_loading_cec2019():
    pytest.importorskip("minionpy")
    program = (
        "from churnfs.study.functions import cec2019; cec2019(4);"
        "import matplotlib.backends.backend_pdf"
    )
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
