"""Importing the user's own modules afresh, and sending them to other processes."""

import sys
import sysconfig
import types
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module, invalidate_caches
from importlib.util import module_from_spec, spec_from_file_location
from io import BytesIO
from operator import itemgetter
from os import sep
from pathlib import Path
from types import ModuleType
from typing import Any

import cloudpickle

_SHARED_PACKAGES = {"__main__", "__mp_main__", "churnfs", "churnfs_course"}
_IMPORT_ATTRIBUTES = {"__builtins__", "__loader__", "__path__", "__spec__"}


def is_installed(module: ModuleType) -> bool:
    """Tell whether a module is in the standard library or a directory of installed packages."""
    # A directory without __init__.py has only a __path__.
    location = vars(module).get("__file__") or next(iter(vars(module).get("__path__", [])), None)
    return not location or location.startswith(_find_install_directories(tuple(map(str, sys.path))))


@cache
def _find_install_directories(search_path: tuple[str, ...]) -> tuple[str, ...]:
    directories = [path for path in map(Path, search_path) if any(path.glob("*.dist-info"))]
    return tuple(f"{path}{sep}" for path in [sysconfig.get_path("stdlib"), *directories])


def _is_user_module(module: object) -> bool:
    if type(module) is not ModuleType or module.__name__.partition(".")[0] in _SHARED_PACKAGES:
        return False
    file = vars(module).get("__file__")
    return (not file or file.endswith(".py")) and not is_installed(module)


def _list_user_modules() -> dict[str, ModuleType]:
    return {name: module for name, module in list(sys.modules.items()) if _is_user_module(module)}


@contextmanager
def isolate_imports(directory: Path | None) -> Iterator[None]:
    """Within this context the user's modules are read from disk again, from `directory` first."""
    hidden = {name: sys.modules.pop(name) for name in _list_user_modules()}
    saved = sys.path, sys.dont_write_bytecode
    sys.path = [str(directory), *sys.path] if directory else sys.path
    # Cached bytecode would hide an edit that keeps the file's size, within the same second.
    sys.dont_write_bytecode = True
    invalidate_caches()
    try:
        yield
    finally:
        sys.path, sys.dont_write_bytecode = saved
        for name in _list_user_modules():
            del sys.modules[name]
        sys.modules.update(hidden)


def import_method(reference: str) -> tuple[Any, Path]:
    """Load "module:name" or "directory/module.py:name". Return it, and its import directory."""
    location, _, name = reference.rpartition(":")
    path = Path(location).expanduser().resolve()
    is_file = location.endswith(".py")
    directory = path.parent if is_file else Path.cwd()
    try:
        with isolate_imports(directory):
            module = _execute_file(path) if is_file else import_module(location)
            return getattr(module, name), directory
    except (ImportError, AttributeError, OSError) as error:
        raise ValueError(f"The method {reference!r} cannot be imported: {error}.") from error


def _execute_file(path: Path) -> ModuleType:
    spec = spec_from_file_location(path.stem, path)
    assert spec is not None and spec.loader is not None
    module = module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)  # dataclasses look their module up
    spec.loader.exec_module(module)
    return module


class _ModulePickler(cloudpickle.Pickler):
    """Adds what cloudpickle lacks: modules that refer to each other, and lazy imports."""

    def reducer_override(self, value: Any) -> Any:
        if type(value) is getattr(types, "LazyImportType", None):  # new in Python 3.15
            return itemgetter(0), ([value.resolve()],)
        if _is_user_module(value):
            state = {
                name: item for name, item in vars(value).items() if name not in _IMPORT_ATTRIBUTES
            }
            return ModuleType, (value.__name__,), state
        return super().reducer_override(value)


def pickle_by_value(value: Any) -> bytes:
    """Pickle `value` with the code of the user's modules, which a worker may not have."""
    registered = cloudpickle.list_registry_pickle_by_value()
    modules = {
        module
        for name, module in _list_user_modules().items()
        if name == module.__name__ and name not in registered
    }
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        buffer = BytesIO()
        _ModulePickler(buffer).dump(value)
        return buffer.getvalue()
    except Exception as error:
        raise ValueError(
            f"A method cannot be sent to other processes ({error}). Pass n_jobs=1."
        ) from error
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
