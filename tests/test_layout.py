import ast
import inspect
import pkgutil
import re
import subprocess
import sys
from importlib.util import resolve_name
from pathlib import Path

import churnfs

ROOT = Path(__file__).parent.parent
LAYERS = ["_utils", "search", "tables", "io", "filters", "fitness", "selectors", "analyst", "study"]


def test_imports_point_one_way():
    pairs = set()
    for layer in LAYERS:
        for file in (ROOT / "churnfs" / layer).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_text("utf-8"))):
                if isinstance(node, ast.ImportFrom):
                    module = resolve_name(
                        "." * node.level + (node.module or ""),
                        ".".join(file.parent.relative_to(ROOT).parts),
                    )
                    pairs |= {
                        (layer, used) for used in LAYERS if module.startswith(f"churnfs.{used}")
                    }
    assert ("selectors", "search") in pairs and ("search", "tables") not in pairs
    assert [pair for pair in pairs if LAYERS.index(pair[0]) < LAYERS.index(pair[1])] == []


def test_paper_index_names_exist():
    names = re.findall(r"`(\w+\.[\w.]+)`", (ROOT / "docs" / "paper-index.md").read_text("utf-8"))
    assert len(names) > 40 and all(
        pkgutil.resolve_name(name if name.startswith("churnfs_course") else f"churnfs.{name}")
        for name in names
    )


def test_top_level_api_documents_its_parameters():
    for name in churnfs.__all__:
        public = getattr(churnfs, name)
        parameters = inspect.signature(public).parameters
        assert [each for each in parameters if each not in public.__doc__] == [], name


def run_python(program):
    return subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)


def test_subpackages_are_attributes_and_a_filter_needs_no_compiler():
    run = run_python(
        "import sys, churnfs\n"
        "churnfs.FilterSelector().fit(*churnfs.load_dataset('bigml'))\n"
        "print('numba' in sys.modules, churnfs.study.metrics.__name__)"
    )
    assert run.stdout.split() == ["False", "churnfs.study.metrics"], run.stderr


def test_without_a_writable_cache_numba_still_compiles_and_says_so(monkeypatch, capsys):
    from numba.core import caching

    from churnfs.fitness._compiled import announce_compiling, compiled

    monkeypatch.setattr(caching.CacheImpl, "_locator_classes", [])  # no directory is writable
    with announce_compiling():
        assert compiled(lambda x: x + 1)(1) == 2
    assert capsys.readouterr().err.count("Compiling") == 1
