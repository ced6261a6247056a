"""Running jobs in local processes, or on a Dask cluster."""

import os
import pickle
import signal
import sys
import threading
import time
import traceback
import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack
from itertools import islice
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed, effective_n_jobs

from . import store
from .jobs import Task, run_job

POLL_SECONDS = 0.5
WORKER_DIED = "The run's process died, also when it ran alone. Did it crash, or run out of memory?"

Tasks = dict[int, Task]  # by the index of the job
Outcome = tuple[int, store.Record | str]


def run_locally(tasks: Tasks, data: dict[str, Any], n_jobs: int) -> Iterator[Outcome]:
    """Yield each job's outcome. A worker's death loses only the run that causes it."""
    n_workers = effective_n_jobs(n_jobs)
    if n_workers > 1:  # joblib would hide the cause of a failure
        pickle.dumps([task.job.settings for task in tasks.values()])
    pending = dict(tasks)
    # Workers are reused between studies, unless their initial arguments differ.
    context = str(Path.cwd()), list(sys.path)

    def run_in_pool(indices: list[int]) -> Iterator[Outcome]:
        pool = Parallel(
            n_workers,
            return_as="generator_unordered",
            initializer=_start_worker,
            initargs=(os.getpid(), context),
        )
        calls = [
            delayed(_run_indexed_job)(i, tasks[i], data[tasks[i].job.dataset]) for i in indices
        ]
        for index, outcome in pool(calls):
            del pending[index]
            yield index, outcome

    while pending:
        try:
            yield from run_in_pool(list(pending))
        except BrokenExecutor:
            # Jobs start in order, so one of the first few killed the worker. Each now runs alone.
            for index in list(islice(pending, 2 * n_workers)):
                try:
                    yield from run_in_pool([index])
                except BrokenExecutor:
                    del pending[index]
                    yield index, WORKER_DIED


def _start_worker(parent_pid: int, context: object) -> None:
    """Leave Ctrl-C to the caller, and exit when the caller has gone, however it ended."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def exit_with_parent() -> None:
        while os.getppid() == parent_pid:
            time.sleep(POLL_SECONDS)
        os._exit(1)

    if os.name == "posix":  # elsewhere a process keeps its parent's PID
        threading.Thread(target=exit_with_parent, daemon=True).start()


def _run_indexed_job(index: int, task: Task, data: Any) -> Outcome:
    return index, run_job(task, data)


def run_on_cluster(tasks: Tasks, data: dict[str, Any], scheduler: Any) -> Iterator[Outcome]:
    """Yield each job's outcome. Dask gives a dead worker's runs to another."""
    try:
        from distributed import Client, as_completed
    except ImportError as error:
        raise ImportError('A scheduler needs Dask: pip install "dask[distributed]"') from error
    with ExitStack() as stack:
        client = scheduler
        if not isinstance(scheduler, Client):
            client = stack.enter_context(Client(scheduler, set_as_default=False))
        # Tables go as tasks, which the scheduler can redo; scattered data dies with its worker.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            tables = {
                name: client.submit(_return_argument, data[name], pure=False) for name in data
            }
        indices = {
            client.submit(run_job, task, tables[task.job.dataset], pure=False): index
            for index, task in tasks.items()
        }
        stack.callback(client.cancel, list(indices))
        for future in as_completed(indices, loop=client.loop):
            try:
                yield indices[future], future.result()
            except Exception:  # such as a run that kills every worker that tries it
                yield indices[future], traceback.format_exc()


def _return_argument(value: Any) -> Any:
    return value
