"""Methods x stored landscapes x runs, where the optimum is known and an evaluation is free."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from .._utils.checks import check_names
from .._utils.files import compute_sha256
from .._utils.progress import Progress
from ..search import minimise
from . import store
from .batch import run_jobs
from .jobs import Job, Protocol, plan_jobs
from .landscapes import LANDSCAPE_DIRECTORY, LANDSCAPES, load_landscape
from .methods import Methods, check_budget, plan_searches
from .replay import Replay
from .run import PAPER_METHODS
from .statistics import TIE_DECIMALS


def run_benchmark(
    methods: Methods = (*PAPER_METHODS, "ga", "random"),
    runs: int = 20,
    max_evaluations: int | None = 600,
    seed: int = 0,
    out: str | Path | None = None,
    scheduler: Any = None,
    *,
    landscapes: Iterable[str] = tuple(LANDSCAPES),
    population: int = 20,
    iterations: int = 50,
    n_jobs: int = -1,
    progress: Progress = True,
) -> pd.DataFrame:
    """Run every search on landscapes whose optimum is certified, with the same budget for each.

    Parameters
    ----------
    methods : list or dict, default=the ACO-RSA paper's six, "ga" and "random"
        Searches, in any form that `run_study` takes. Filters and other selectors need the table
        itself, so they cannot run here.
    runs : int, default=20
        The number of runs of each method on each landscape.
    max_evaluations : int, default=600
        The number of distinct subsets that each run scores. None gives each `iterations` instead.
    seed, out, scheduler, population, iterations, n_jobs, progress
        As for `run_study`.
    landscapes : list of str, default=all
        Keys of `churnfs.study.LANDSCAPES`.

    Returns
    -------
    DataFrame
        A row for each run: `dataset` (the landscape), the `table` behind it, `method`, `run`,
        `seed`, `evaluations`, `outcome`, `fitness`, the `optimum`, the `gap` between those two,
        `evaluations_to_optimum` (missing if it was not reached), the `trace` of the best fitness
        after each evaluation, `score`, `n_selected` and `selected`.

    Raises
    ------
    RunsFailed
        If any run failed, once all the others have finished.

    Examples
    --------
    >>> rows = run_benchmark("ga", runs=2, landscapes="iranian-accuracy", n_jobs=1, progress=False)
    >>> rows.evaluations.tolist(), bool((rows.gap >= 0).all())
    ([600, 600], True)
    """
    settings = plan_searches(methods, check_budget(population, iterations, max_evaluations))
    names = check_names("landscape", landscapes, LANDSCAPES)
    files = {name: (LANDSCAPE_DIRECTORY / f"{name}.npz").read_bytes() for name in names}
    hashes = {name: compute_sha256(content)[:16] for name, content in files.items()}
    jobs = plan_jobs(hashes, settings, runs, seed, _PROTOCOL)
    records = run_jobs(jobs, {name: name for name in names}, out, scheduler, n_jobs, progress)
    return store.to_frame(records).astype({"evaluations_to_optimum": float})


def _search_landscape(job: Job, arguments: dict[str, Any], name: str, replay: Replay) -> store.Rows:
    landscape = load_landscape(name)
    settings = arguments.pop("settings", None) or {}
    seed = job.derive_seed(job.method, job.run)
    result = minimise(landscape, landscape.make_space(), seed=seed, **arguments, **settings)
    gaps = np.round(result.trace - landscape.optimum, TIE_DECIMALS)
    row = {
        "table": LANDSCAPES[name]["table"],
        "evaluations": result.evaluations,
        "outcome": result.outcome,
        "fitness": result.cost,
        "optimum": landscape.optimum,
        "gap": float(gaps[-1]),
        "evaluations_to_optimum": 1 + int(gaps.argmin()) if gaps[-1] == 0 else None,
        "improvements": store.compress_trace(result.trace),
        "score": float(landscape.scores[landscape.get_indices(result.best)]),
        "n_selected": int(result.best.sum()),
        "selected": np.array(landscape.features)[result.best].tolist(),
    }
    return [row]


_PROTOCOL = Protocol("_benchmark_run", _search_landscape)
