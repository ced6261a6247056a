"""Method resolution. A method is a built-in name, an `Optimiser` subclass, or a function."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

from .._utils.checks import check_choice
from .auto import GuidedSearch
from .forward import ForwardSelection
from .hybrid import PARENTS, Hybrid
from .optimiser import Optimiser
from .parallel import ParallelHybrid

OPTIMISERS: dict[str, type[Optimiser]] = {
    GuidedSearch.name: GuidedSearch,
    Hybrid.name: Hybrid,
    **PARENTS,
    ForwardSelection.name: ForwardSelection,
    ParallelHybrid.name: ParallelHybrid,
}
Method = str | type[Optimiser] | Callable[..., Any]


def resolve_method(method: Method, settings: dict[str, Any]) -> tuple[Any, dict[str, Any]]:
    """Validate a method and its settings; return its class or function, and the full settings."""
    if isinstance(method, partial) and isinstance(method.func, type):
        return resolve_method(method.func, method.keywords | settings)
    if isinstance(method, str):
        first, _, second = method.partition("-")
        if method not in OPTIMISERS and first in PARENTS and second in PARENTS:
            method, settings = Hybrid, {"first": first, "second": second} | settings
        else:
            check_choice("method", method, OPTIMISERS)
            method = OPTIMISERS[method]
    if isinstance(method, type) and issubclass(method, Optimiser):
        method.check_settings(settings)
        return method, settings
    try:
        inspect.signature(method).bind("fitness", "n_features", "rng", **settings)
    except TypeError as error:
        raise ValueError(
            "method must be a name, a subclass of Optimiser, or a function of (fitness, "
            f"n_features, rng) and its settings; got {method!r}: {error}."
        ) from None
    return method, settings


def get_method_name(method: Any) -> str:
    """Return the display name of a method. That of a `partial` has its scalar keywords."""
    if isinstance(method, partial):
        scalars = {k: v for k, v in method.keywords.items() if isinstance(v, str | int | float)}
        arguments = ", ".join(f"{name}={value!r}" for name, value in scalars.items())
        return get_method_name(method.func) + (f"({arguments})" if arguments else "")
    return method if isinstance(method, str) else getattr(method, "__name__", type(method).__name__)
