"""Run many independent jobs, and reuse what is stored."""

from contextlib import closing
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import pandas as pd

from .._utils.checks import abbreviate_list
from .._utils.progress import Progress, make_progress_bar
from . import store
from .jobs import Job, Task
from .settings import Reuse
from .workers import run_locally, run_on_cluster


class FailedRun(NamedTuple):
    """Which run failed."""

    dataset: str
    method: str
    run: int


class RunsFailed(RuntimeError):
    """Some runs of a study failed, and all the others have finished.

    Parameters
    ----------
    failures : list of (FailedRun, str)
        Each failed run, with its traceback.
    results : DataFrame
        The rows of the other runs.

    Examples
    --------
    >>> str(RunsFailed([(FailedRun("bigml", "Mine", 3), "")], pd.DataFrame()))[:30]
    '1 runs failed (bigml/Mine/3); '
    """

    def __init__(self, failures: list[tuple[FailedRun, str]], results: pd.DataFrame) -> None:
        super().__init__(failures, results)  # pickle makes a copy from these arguments
        self.failures = failures
        self.results = results

    def __str__(self) -> str:
        names = [f"{run.dataset}/{run.method}/{run.run}" for run, _ in self.failures]
        _, first_traceback = self.failures[0]
        return (
            f"{len(names)} runs failed ({abbreviate_list(names, 10)}); the others are in "
            f"`results`, and stored if `out` was given. The first:\n{first_traceback}"
        )


def run_jobs(
    jobs: list[Job],
    data: dict[str, Any],
    out: str | Path | None = None,
    scheduler: Any = None,
    n_jobs: int = -1,
    progress: Progress = True,
) -> list[store.Record]:
    """Return each job's record. `data` has what each data set's runs are given."""
    directory = None if out is None else Path(out).expanduser()
    records, tasks = {}, {}
    for index, job in enumerate(jobs):
        identity = job.get_identity(with_code=bool(directory or scheduler))
        stored = store.find_record(directory, identity) if directory else None
        if stored and job.settings.reuse == Reuse.ROWS:
            records[index] = stored
        else:
            tasks[index] = Task(job, identity, stored)

    failures = {}
    if tasks:
        if directory:
            directory.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=directory).close()  # fail now if nothing can be saved
        outcomes: Any = run_locally(tasks, data, n_jobs)
        if scheduler is not None:
            outcomes = run_on_cluster(tasks, data, scheduler)
        with make_progress_bar(progress, len(tasks), "study", "run") as bar, closing(outcomes):
            for index, outcome in outcomes:
                if isinstance(outcome, str):
                    job = jobs[index]
                    failures[index] = FailedRun(job.dataset, job.method, job.run), outcome
                else:
                    records[index] = outcome
                    if directory:
                        store.save_record(directory, outcome)
                bar.update()
    finished = [records[index] for index in sorted(records)]
    if failures:
        raise RunsFailed([failures[index] for index in sorted(failures)], store.to_frame(finished))
    return finished
