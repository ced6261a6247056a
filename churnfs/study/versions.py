"""The versions of the code that a run depends on: churnfs, and published libraries.

The user's own code has no version. No hash can cover all that it depends on, so it is always run.
"""

import ast
import pickle
import platform
import sys
from contextlib import suppress
from functools import cache
from importlib import metadata
from io import BytesIO
from pathlib import Path
from typing import Any

from .. import __version__
from . import store
from .user_code import is_installed

NUMERICAL_LIBRARIES = ["numpy", "scipy", "pandas", "scikit-learn", "numba", "lightgbm"]
# Read at import, so that the hash is that of the running code even if the files change later.
_SOURCES = [path.read_bytes() for path in sorted(Path(__file__).parent.parent.rglob("*.py"))]


@cache
def get_library_versions() -> dict[str, str]:
    """Return the version of each numerical library that is installed."""
    versions = {}
    for library in NUMERICAL_LIBRARIES:
        with suppress(metadata.PackageNotFoundError):
            versions[library] = metadata.version(library)
    return versions


def get_versions() -> dict[str, str]:
    """Return the versions that a stored run records."""
    return {"churnfs": __version__, "python": platform.python_version()} | get_library_versions()


@cache
def compute_code_hash() -> str:
    """Hash the source of churnfs, and the versions of the numerical libraries."""
    return store.hash_json([sorted(map(normalise_source, _SOURCES)), get_library_versions()])


def normalise_source(source: bytes) -> str:
    """Remove the comments, docstrings and formatting from Python source."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef) and ast.get_docstring(
            node
        ):
            del node.body[0]
    return ast.unparse(tree)


def find_package_versions(value: Any) -> dict[str, str] | None:
    """Return the version of each library that `value` refers to; None if it has the user's code."""
    collector = _ModuleCollector(BytesIO())
    collector.module_names = set()
    try:
        collector.dump(value)
    except Exception:  # a lambda, a closure, or anything else without an importable name
        return None
    versions = {}
    for package in {name.partition(".")[0] for name in collector.module_names} - {"churnfs"}:
        module = sys.modules.get(package)
        if package == "__main__" or module is None or not is_installed(module):
            return None
        if package not in sys.stdlib_module_names:
            if (version := _find_published_version(package)) is None:
                return None
            versions[package] = version
    return versions


class _ModuleCollector(pickle.Pickler):
    """A pickler that records the module of every object that it visits."""

    module_names: set[str]

    def reducer_override(self, value: Any) -> Any:
        self.module_names.add(getattr(value, "__module__", None) or type(value).__module__)
        return NotImplemented


_map_packages_to_distributions = cache(metadata.packages_distributions)


def _find_published_version(package: str) -> str | None:
    """Return None for an install from a directory or a URL, which can change under one version."""
    names = _map_packages_to_distributions().get(package, [])
    distributions = [metadata.distribution(name) for name in names]
    if not names or any(
        d.origin and "conda" not in (d.read_text("INSTALLER") or "") for d in distributions
    ):
        return None
    return " ".join(sorted({distribution.version for distribution in distributions}))
