"""Feature selection for churn prediction: ACO-RSA, HRLR-VS, and their baselines.

docs/development.md has the map of the subpackages.
"""

from importlib import import_module
from typing import Any

__version__ = "0.3.0"

# Each name is imported on first use, so that `churnfs --help` need not wait for scikit-learn.
_SUBPACKAGES = ["search", "tables", "io", "filters", "fitness", "selectors", "analyst", "study"]
_MODULE_OF = {
    "FilterSelector": "selectors",
    "ForwardSelector": "selectors",
    "NeighbourClassifier": "fitness",
    "SubsetFitness": "fitness",
    "TableModel": "fitness",
    "WrapperSelector": "selectors",
    "compare": "study",
    "load_dataset": "tables",
    "load_study": "study",
    "predict": "analyst",
    "read_table": "io",
    "recommend": "analyst",
    "run_benchmark": "study",
    "run_study": "study",
    "write_report": "analyst",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name in _SUBPACKAGES:
        return import_module(f"churnfs.{name}")
    if name in _MODULE_OF:
        return getattr(import_module(f"churnfs.{_MODULE_OF[name]}"), name)
    raise AttributeError(f"module 'churnfs' has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *_SUBPACKAGES, *_MODULE_OF})
