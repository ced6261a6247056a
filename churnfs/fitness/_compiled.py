"""Decorators that set the numba compilation options."""

import sys
import zlib
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, cast

from numba import njit
from numba.core import event

_SOURCES = sorted(Path(__file__).parent.rglob("*.py"))
_SOURCE_CHECKSUM = zlib.crc32(b"".join(path.read_bytes() for path in _SOURCES))
_COMMON_OPTIONS: dict[str, Any] = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def compiled[Function: Callable[..., object]](function: Function) -> Function:
    """Compile on first use, cache the result on disk, and release the GIL during a call."""
    # Numba's cache checks only the function's own file, and would miss an edit to a callee.
    function.__qualname__ += f"_{_SOURCE_CHECKSUM:x}"
    try:
        return cast(Function, njit(cache=True, **_COMMON_OPTIONS)(function))
    except RuntimeError:  # no cache directory is writable, so each process compiles
        return cast(Function, njit(**_COMMON_OPTIONS)(function))


def compiled_internal[Function: Callable[..., object]](function: Function) -> Function:
    """Compile a function that only compiled code calls."""
    options: dict[str, Any] = {"no_cpython_wrapper": True}
    return cast(Function, njit(**options, **_COMMON_OPTIONS)(function))


def inlined[Function: Callable[..., object]](function: Function) -> Function:
    """Inline a function that allocates no arrays into each of its callers."""
    options: dict[str, Any] = {"_nrt": False, "no_cpython_wrapper": True, "forceinline": True}
    return cast(Function, njit(**options, **_COMMON_OPTIONS)(function))


class _CompileListener(event.Listener):
    has_printed = False

    def on_start(self, _: event.Event) -> None:
        if not self.has_printed:
            self.has_printed = True
            message = "Compiling the neighbour search. This takes about ten seconds, once."
            print(message, file=sys.stderr, flush=True)

    def on_end(self, _: event.Event) -> None:
        pass


def announce_compiling() -> AbstractContextManager[Any]:
    """Return a context in which the first numba compilation prints a message to stderr."""
    return event.install_listener("numba:compile", _CompileListener())
