import ast
import inspect
import json
import os
import pkgutil
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import numpy as np
import papermill
import pytest
from exports import make_subscribers
from nbconvert import SlidesExporter
from notebook_runner import run_papermill

from churnfs import load_dataset, load_study
from churnfs._utils.resources import list_notebooks
from churnfs.cli import main

ROOT = Path(__file__).parents[2]
NOTEBOOKS = [ROOT / "notebooks" / name for name in list_notebooks() if name[0].isdigit()]
SOLUTIONS = sorted((ROOT / "notebooks" / "solutions").glob("*.ipynb"))
# For each notebook, parameters that differ from its defaults and keep the run short.
PARAMETER_DIRECTORY = Path(__file__).parent / "parameters"
OWN_DATA_NOTEBOOK = ROOT / "notebooks" / "10_your_own_data.ipynb"
# "Holm, 1979", "Holm (1979)", "Kohavi and John, 1997" or "Ke et al., 2017".
SURNAME = r"[A-Z][\w-]*[a-z]"
CITATION = rf"({SURNAME})(?:(?:, {SURNAME})* and {SURNAME}| et al\.)?(?:, | \()((?:19|20)\d\d)[);]"
USER_MODULE_SOURCE = """
def guess(fitness, n_features, rng):
    for _ in range(rng.integers(3, 9)):
        fitness(rng.random(n_features) < 0.5)
"""


def get_test_id(path):
    return str(path.relative_to(ROOT / "notebooks"))


def read_output_text(path):
    cells = nbformat.read(path, as_version=4).cells
    outputs = (output for cell in cells for output in cell.get("outputs", []))
    return "".join(o.get("text", "") + o.get("data", {}).get("text/plain", "") for o in outputs)


@pytest.mark.parametrize("path", NOTEBOOKS + SOLUTIONS, ids=get_test_id)
def test_outputs_are_from_one_sequential_run(path):
    """nbval compares nothing in a cell that was stored without being run."""
    cells = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in cells] == list(range(1, len(cells) + 1))
    outputs = [output for cell in cells for output in cell.outputs]
    assert outputs and not [output for output in outputs if output.get("name") == "stderr"]
    assert path.stat().st_size < 1_500_000
    assert "colspan" not in path.read_text("utf-8")  # JupyterLab misaligns grouped headings


@pytest.mark.parametrize("path", NOTEBOOKS + SOLUTIONS, ids=get_test_id)
def test_parameters_are_typed_and_checked(path):
    cells = nbformat.read(path, as_version=4).cells
    [index] = [i for i, cell in enumerate(cells) if "parameters" in cell.metadata.get("tags", [])]
    assert cells[index + 1].source.startswith("course.check_parameters()")
    declared = papermill.inspect_notebook(path).values()
    assert len(declared) == len(ast.parse(cells[index].source).body)
    assert declared and all(parameter["inferred_type_name"] != "None" for parameter in declared)


@pytest.mark.parametrize("path", [NOTEBOOKS[0], *SOLUTIONS], ids=get_test_id)
def test_runs_with_other_parameters_in_another_directory(path, tmp_path):
    run = run_papermill(path, tmp_path, "-f", PARAMETER_DIRECTORY / f"{path.stem}.json")
    assert run.returncode == 0, run.stderr[-3000:]
    assert read_output_text(tmp_path / "out.ipynb") != read_output_text(path)
    assert "Not yet" not in read_output_text(tmp_path / "out.ipynb")


def test_wheel_excludes_user_files_and_its_notebooks_run(tmp_path):
    checkout, site = tmp_path / "checkout", tmp_path / "site"
    shutil.copytree(ROOT, checkout, ignore=shutil.ignore_patterns(".*", "__pycache__", "results?*"))
    (checkout / "notebooks" / "10_your_own_data-Copy1.ipynb").write_text("my customers")
    (checkout / "data" / "customers.csv").write_text("my customers")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=checkout)
    [wheel] = (checkout / "dist").iterdir()
    shutil.unpack_archive(wheel, site, "zip")
    files = [path for path in site.rglob("*") if path.is_file()]
    assert not [path for path in files if path.read_bytes() == b"my customers"]

    run_options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}, "check": True}
    program = (
        "import churnfs.cli, churnfs_course; churnfs.cli.main(['notebooks', 'mine']);"
        "print(churnfs.__file__, churnfs_course.__file__)"
    )
    output = subprocess.run([sys.executable, "-c", program], capture_output=True, **run_options)
    assert output.stdout.decode().count(str(site)) == 2
    copies = (tmp_path / "mine").rglob("*.ipynb")
    assert sorted(path.relative_to(tmp_path / "mine").as_posix() for path in copies) == sorted(
        list_notebooks()
    )
    run = [sys.executable, "-m", "papermill", "mine/solutions/03_reptile_search.ipynb", "out.ipynb"]
    subprocess.run([*run, "-f", PARAMETER_DIRECTORY / "03_reptile_search.json"], **run_options)


@pytest.mark.parametrize("options", [[], ["--no-solutions"]])
def test_links_resolve_in_copied_notebooks(options, tmp_path):
    assert main(["notebooks", str(tmp_path), *options]) == 0
    links = [
        path.parent / target
        for path in tmp_path.rglob("*.ipynb")
        for cell in nbformat.read(path, as_version=4).cells
        if cell.cell_type == "markdown"
        for target in re.findall(r"\]\(([^)]+)\)", cell.source)
    ]
    assert links and [link for link in links if not link.is_file()] == []


@pytest.mark.parametrize("solution", SOLUTIONS, ids=get_test_id)
def test_student_copy_matches_solution(solution):
    make_student_copy = runpy.run_path(ROOT / "tools" / "refresh.py")["make_student_copy"]
    generated = make_student_copy(nbformat.read(solution, as_version=4))
    stored = nbformat.read(ROOT / "notebooks" / solution.name, as_version=4)
    assert [cell.source for cell in generated.cells] == [cell.source for cell in stored.cells]
    assert sum("# your turn" in cell.source for cell in stored.cells) >= 3
    answer_count = read_output_text(solution).count("Right.\n")
    assert (
        read_output_text(ROOT / "notebooks" / solution.name).count("Not answered yet.")
        == answer_count
        >= 3
    )


# nbconvert uses two deprecated Pygments APIs.
@pytest.mark.filterwarnings("ignore:get_lexer_by_name:DeprecationWarning")
@pytest.mark.filterwarnings("ignore:Python3Lexer is deprecated:DeprecationWarning")
def test_each_section_exports_as_slide():
    slides, _ = SlidesExporter().from_filename(NOTEBOOKS[2])
    cells = nbformat.read(NOTEBOOKS[2], as_version=4).cells
    assert slides.count("<section") > len(cells)


def test_own_data_notebook_writes_same_files_as_cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    X, y = make_subscribers(1200)
    X["gender"] = np.random.default_rng(1).choice(["f", "m"], len(X))
    X.join(y).to_csv("mine.csv", index=False)
    X.head(50).to_csv("new.csv", index=False)
    options = {"target": "Churn", "keep": "gender", "model": "logistic", "seed": 3}

    assert main(["select", "mine.csv", *(f"--{k}={v}" for k, v in options.items()), "--out=a"]) == 0
    assert main(["predict", "a", "new.csv", "--out=a/risks.csv"]) == 0
    parameters = options | {"path": "mine.csv", "new": "new.csv", "out": "b"}
    papermill.execute_notebook(OWN_DATA_NOTEBOOK, None, parameters, progress_bar=False)

    cli_files, notebook_files = ({f.name: f.read_bytes() for f in Path(d).iterdir()} for d in "ab")
    assert notebook_files == cli_files and b"gender" in notebook_files["selected.csv"]
    assert {file.name for file in tmp_path.iterdir()} == {"mine.csv", "new.csv", "a", "b"}


def read_markdown(name):
    cells = nbformat.read(ROOT / "notebooks" / name, as_version=4).cells
    return "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


def test_glossary_notation_names_exist_in_source():
    rows = re.findall(
        r"^\|.*\| (.*) \| `([\w.]+)` \|$", read_markdown("glossary.ipynb"), re.MULTILINE
    )
    missing = []
    for names, object_path in rows:
        source = inspect.getsource(pkgutil.resolve_name(f"churnfs.{object_path}"))
        for name in re.findall(r"`(.+?)`", names):
            if not re.search(rf"(?<!\w){re.escape(name)}(?!\w)", source):
                missing.append((name, object_path))
    assert len(rows) > 80 and missing == []


def test_glossary_bibliography_lists_every_citation():
    _, bibliography = read_markdown("glossary.ipynb").split("## 3. Bibliography")
    listed = set(re.findall(r"^- ([\w-]+).*? \((\d{4})\)\.", bibliography, re.MULTILINE))
    course = " ".join(" ".join(read_markdown(name).split()) for name in list_notebooks())
    cited = set(re.findall(CITATION, course.replace(" ".join(bibliography.split()), "")))
    assert len(cited) > 30 and cited - listed == set()


def run_with_user_method(notebook, working_directory, method):
    X, y = load_dataset("bigml")
    X.iloc[:400, 3:11].assign(Left=y).to_csv(working_directory / "customers.csv", index=False)
    (working_directory / "my_search.py").write_text(USER_MODULE_SOURCE)
    parameters = json.loads((PARAMETER_DIRECTORY / f"{notebook}.json").read_text())
    parameters |= {"method": method, "path": "customers.csv", "target": "Left", "out": "paper"}
    source = ROOT / "notebooks" / "solutions" / f"{notebook}.ipynb"
    command = [sys.executable, "-m", "papermill", source, "out.ipynb", "-y", json.dumps(parameters)]
    return subprocess.run(command, cwd=working_directory, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("notebook", "runs"),
    [("06_aco_rsa_experiments", "paper"), ("11_your_own_method", "paper/runs")],
)
def test_user_method_runs_on_user_file(notebook, runs, tmp_path):
    run = run_with_user_method(notebook, tmp_path, "my_search:guess")
    assert run.returncode == 0, run.stderr[-3000:]
    rows = load_study(tmp_path / runs)
    assert "my_search:guess" in set(rows[rows.dataset.str.startswith("customers")].method)
    assert "bigml" not in set(rows.dataset)
    if notebook.startswith("11"):
        assert r"my\_search:guess" in (tmp_path / "paper" / "study" / "accuracy.tex").read_text()
        assert (tmp_path / "paper" / "benchmark" / "success.pdf").read_bytes().startswith(b"%PDF")


def test_import_error_names_the_method(tmp_path):
    run = run_with_user_method("11_your_own_method", tmp_path, "my_search:gues")
    assert run.returncode != 0 and "'my_search:gues' cannot be imported" in run.stderr
