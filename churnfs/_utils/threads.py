"""Running several pieces of compiled work at once, or keeping a library to one thread."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import Event
from typing import Any

from threadpoolctl import ThreadpoolController


def map_in_threads(
    function: Callable[[Any, Event], Any], items: Any, n_threads: int
) -> Iterator[Any]:
    """Yield `function(item, stop)` for each item, in order. An error or Ctrl-C sets `stop`.

    joblib does not fit: it polls for results every 10 ms, the time of a whole iteration.
    """
    stop = Event()
    if n_threads == 1 or len(items) == 1:
        yield from (function(item, stop) for item in items)
        return
    pool = ThreadPoolExecutor(n_threads)
    try:
        yield from pool.map(lambda item: function(item, stop), items)
    finally:
        stop.set()
        pool.shutdown(cancel_futures=True)


def limit_to_one_thread() -> Any:
    """Within this context, keep linear algebra and OpenMP on one thread."""
    return _get_thread_pools().limit(limits=1)


@cache
def _get_thread_pools() -> ThreadpoolController:
    return ThreadpoolController()  # finding the libraries takes longer than a benchmark's run
