import subprocess
import sys
import threading
from functools import partial

import pytest

from churnfs import load_study, run_benchmark

OPTIONS = {"runs": 1, "max_evaluations": 1, "landscapes": "wine-accuracy", "progress": False}
SELECT = "    fitness([index < SIZE for index in range(n_features)])\n"
DEFINITION = "def search(fitness, n_features, rng):\n"
METHODS = {
    "constant": "SIZE = {size}\n" + DEFINITION + SELECT,
    "module import": "from sizes import SIZE\n" + DEFINITION + SELECT,
    "function import": DEFINITION + "    from sizes import SIZE\n" + SELECT,
    "namespace package": "from library import sizes\nSIZE = sizes.SIZE\n" + DEFINITION + SELECT,
    "circular modules": "import library.sizes\n"
    + DEFINITION
    + "    SIZE = library.sizes.SIZE\n"
    + SELECT,
}
if sys.version_info >= (3, 15):
    METHODS["lazy import"] = "lazy " + METHODS["module import"]


def write_method(directory, source, size):
    (directory / "library").mkdir(parents=True, exist_ok=True)
    (directory / "library/sizes.py").write_text(f"import library\nSIZE = {size}")
    (directory / "method.py").write_text(source.format(size=size))
    (directory / "sizes.py").write_text(f"SIZE = {size}")


@pytest.mark.parametrize("n_jobs", [1, 2])
@pytest.mark.parametrize("form", METHODS)
def test_files_of_the_same_name_are_different_methods(form, n_jobs, tmp_path):
    write_method(tmp_path / "v1", METHODS[form], 1)
    write_method(tmp_path / "v2", METHODS[form], 2)
    methods = {"old": f"{tmp_path}/v1/method.py:search", "new": f"{tmp_path}/v2/method.py:search"}
    search_path = list(sys.path)
    assert run_benchmark(methods, n_jobs=n_jobs, **OPTIONS).n_selected.tolist() == [1, 2]
    assert sys.path == search_path and "sizes" not in sys.modules


@pytest.mark.parametrize(
    ("form", "n_jobs"), [*((form, 1) for form in METHODS), ("function import", 2)]
)
def test_edited_module_is_loaded_again_in_the_same_process(form, n_jobs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    run = partial(run_benchmark, "method:search", out="runs", n_jobs=n_jobs, **OPTIONS)
    for size in (3, 4):
        write_method(tmp_path, METHODS[form], size)
        assert run().n_selected.tolist() == load_study("runs").n_selected.tolist() == [size]


def test_script_resumes_with_an_edited_helper(tmp_path):
    form = "lazy import" if "lazy import" in METHODS else "function import"
    program = (
        "import churnfs, method\n"
        f"churnfs.run_benchmark(method.search, out='runs', n_jobs=2, **{OPTIONS!r})"
    )
    for size in (3, 4):
        write_method(tmp_path, METHODS[form], size)
        subprocess.run([sys.executable, "-B", "-c", program], cwd=tmp_path, check=True)
        assert load_study(tmp_path / "runs").n_selected.tolist() == [size]


@pytest.mark.parametrize("reference", ["missing.py:search", "missing:search", "json:search"])
def test_missing_method_is_named(reference):
    with pytest.raises(ValueError, match=f"'{reference}' cannot be imported"):
        run_benchmark(reference, **OPTIONS)


def test_unpicklable_method_error_suggests_one_process():
    lock = threading.Lock()
    with pytest.raises(ValueError, match="Pass n_jobs=1"):
        run_benchmark({"locked": lambda *_: lock}, n_jobs=2, **OPTIONS)
