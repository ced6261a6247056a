"""A method's arguments, and what they allow a resumed study to reuse."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from enum import IntEnum
from functools import cached_property
from pathlib import Path
from typing import Any

import cloudpickle
import joblib
import numpy as np
from sklearn.base import clone

from ..search.methods import get_method_name
from .user_code import isolate_imports, pickle_by_value
from .versions import find_package_versions


class Reuse(IntEnum):
    """How much of a stored run is still valid."""

    NOTHING = 0  # the user wrote an estimator, a selector or a scorer
    EVALUATIONS = 1  # the user wrote the search
    ROWS = 2


class Settings:
    """The arguments of one method's runs.

    `description` is their JSON form, and `versions` has those of the libraries that they refer to.
    `import_directory` is where a method that was given as "module:name" finds its own imports.
    """

    def __init__(self, values: Mapping[str, Any], import_directory: Path | None = None) -> None:
        self._values: dict[str, Any] | None = dict(values)
        self.import_directory = import_directory
        self.reuse = Reuse.ROWS
        self.versions: dict[str, str] = {}
        self.description = self._describe(self._values, is_search=False)

    def _describe(self, value: Any, is_search: bool) -> Any:
        if isinstance(value, np.generic | np.ndarray):
            value = value.tolist()
        if value is None or isinstance(value, bool | int | str):
            return value
        if isinstance(value, float):
            return value if np.isfinite(value) else str(value)
        if isinstance(value, list | tuple):
            return [self._describe(item, is_search) for item in value]
        if isinstance(value, dict) and all(isinstance(key, str) for key in value):
            return {
                key: self._describe(item, is_search or key in ("method", "settings"))
                for key, item in value.items()
            }

        name = get_method_name(value)
        is_estimator = hasattr(type(value), "get_params")
        value = clone(value) if is_estimator else value  # as each run does
        if (versions := find_package_versions(value)) is not None:
            self.versions |= versions
            return {"name": name, "parameters": joblib.hash(value)}
        is_search = is_search and not hasattr(value, "get_support")
        self.reuse = min(self.reuse, Reuse.EVALUATIONS if is_search else Reuse.NOTHING)
        if is_estimator:
            return {"name": name, "parameters": self._describe(value.get_params(False), is_search)}
        return {"name": name}

    @contextmanager
    def load(self) -> Iterator[dict[str, Any]]:
        """Yield the arguments, in a context in which their code imports no stale module."""
        # A worker outlives a study, and may have imported an earlier edit of a module.
        in_worker = self._values is None
        must_isolate = self.import_directory or (in_worker and self.reuse < Reuse.ROWS)
        with isolate_imports(self.import_directory) if must_isolate else nullcontext():
            # Unpickling here makes a failure that of one run, and not of the worker.
            yield cloudpickle.loads(self._pickled) if in_worker else dict(self._values or {})

    @cached_property
    def _pickled(self) -> bytes:
        directory = self.import_directory  # pickling resolves lazy imports
        with isolate_imports(directory) if directory else nullcontext():
            return pickle_by_value(self._values)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_values": None, "_pickled": self._pickled}
