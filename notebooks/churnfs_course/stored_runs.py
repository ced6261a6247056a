"""Load the stored runs that match a study's parameters, and compute the others."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

import churnfs
from churnfs._utils.checks import check_choice, check_names
from churnfs._utils.resources import DATA
from churnfs.study import store
from churnfs.study.batch import run_jobs
from churnfs.study.datasets import hash_table, load_tables
from churnfs.study.functions import function_named, plan_functions
from churnfs.study.jobs import Job, plan_jobs
from churnfs.study.protocols import PROTOCOLS
from churnfs.study.run import plan_methods
from churnfs.tables.datasets import CATALOGUE

# The row limit of each stored study, for tables that are not keys of `max_rows`.
MAX_ROWS = {"aco_rsa": 10_000, "equal_budget": 3_000}
ComputeRecords = Callable[[list[Job]], list[store.Record]]


def _hash_identity(identity: dict[str, Any]) -> str:
    return store.hash_json([identity[k] for k in ("dataset", "method", "run", "seed", "settings")])


def load_or_compute_runs(
    study: str, jobs: list[Job], recompute: bool, compute_records: ComputeRecords
) -> pd.DataFrame:
    """Return the rows of `jobs` in order. The column `stored` flags those from data/results."""
    records = [] if recompute else store.read_records(DATA / "results" / f"{study}.jsonl.gz")
    stored = {_hash_identity(record["identity"]): record for record in records}
    keys = [_hash_identity(job.get_identity(with_code=False)) for job in jobs]
    missing = {key: job for key, job in zip(keys, jobs, strict=True) if key not in stored}
    computed = dict(zip(missing, compute_records(list(missing.values())), strict=True))
    records_by_key = {key: stored.get(key) or computed[key] for key in keys}
    is_stored = [key in stored for key, record in records_by_key.items() for _ in record["rows"]]
    return store.to_frame(records_by_key.values()).assign(stored=is_stored)


def describe_provenance(results: pd.DataFrame) -> str:
    """Return a sentence with the counts of stored and computed runs in `results`."""
    stored, total = int(results.stored.sum()), len(results)
    if stored == total:
        return f"All {total:,} runs are stored results, made with exactly these parameters."
    return (
        f"Of {total:,} runs, {stored:,} are stored results that match these parameters, and "
        f"{total - stored:,} were computed for them (or resumed from the `out` folder)."
    )


def _get_table_results(
    study: str, jobs: list[Job], recompute: bool, out: str | None, scheduler: Any
) -> pd.DataFrame:
    """Return the rows of `jobs`, loading a table only if one of its runs is not stored."""

    def compute_records(jobs: list[Job]) -> list[store.Record]:
        if not jobs:
            return []
        tables = load_tables([job.dataset for job in jobs])
        hashes = {name: hash_table(X, y) for name, (X, y) in tables.items()}
        jobs = [replace(job, data=hashes[job.dataset]) for job in jobs]
        return run_jobs(jobs, tables, out, scheduler)

    return load_or_compute_runs(study, jobs, recompute, compute_records)


def get_selection_results(
    datasets: list[str],
    methods: list[str],
    runs: int,
    seed: int,
    max_rows: dict[str, int],
    recompute: bool = False,
    out: str | None = None,
    scheduler: Any = None,
    path: str | None = None,
    target: str = "churn",
    **budget: Any,
) -> pd.DataFrame:
    """Run the ACO-RSA paper's protocol, on equal budgets if `max_evaluations` is given.

    A method may be the "module:name" of the user's own. The file `path`, whose label is in the
    column `target`, replaces `datasets`.
    """
    study = "aco_rsa" if budget.get("max_evaluations") is None else "equal_budget"
    user_labels = [_make_dataset_label(path)] if path else []
    for name in max_rows:
        check_choice("data set", name, [*CATALOGUE, *user_labels])
    if path:
        budget |= {"max_rows": max_rows.get(user_labels[0], MAX_ROWS[study])}
        table = {user_labels[0]: (Path(path), target)}
        rows = churnfs.run_study(table, methods, runs, seed, out, scheduler, **budget)
        return rows.assign(stored=False)
    jobs = []
    for name in check_names("data set", datasets, CATALOGUE):
        settings = plan_methods(methods, max_rows=max_rows.get(name, MAX_ROWS[study]), **budget)
        jobs += plan_jobs({name: ""}, settings, runs, seed, PROTOCOLS["holdout"])
    return _get_table_results(study, jobs, recompute, out, scheduler)


def _make_dataset_label(path: str) -> str:
    """Return a data set label for `path` that does not collide with a name in `CATALOGUE`."""
    name = Path(path).name
    return f"your {name}" if name in CATALOGUE else name


def get_fold_results(
    datasets: list[str],
    methods: list[str],
    runs: int = 0,
    seed: int = 0,
    recompute: bool = False,
    out: str | None = None,
    scheduler: Any = None,
    **design: Any,
) -> pd.DataFrame:
    """Return cross-validated runs. `runs=0` means 20 on bigml and 10 on any other table."""
    settings = plan_methods(methods, **design)
    jobs = []
    for name in check_names("data set", datasets, CATALOGUE):
        n_folds = runs or (20 if name == "bigml" else 10)
        jobs += plan_jobs({name: ""}, settings, n_folds, seed, PROTOCOLS["cross-validation"])
    return _get_table_results("hrlr_vs", jobs, recompute, out, scheduler)


def get_function_results(
    functions: list[str],
    methods: list[str],
    runs: int,
    seed: int,
    recompute: bool = False,
    out: str | None = None,
    scheduler: Any = None,
    **budget: int,
) -> pd.DataFrame:
    """Return runs on test functions, with each name split into `suite` and `function`."""
    jobs, data = plan_functions(functions, methods, runs, seed, **budget)

    def compute_records(jobs: list[Job]) -> list[store.Record]:
        for name in {job.dataset for job in jobs}:
            function_named(name)  # without minionpy, fail now and not in every run
        return run_jobs(jobs, data, out, scheduler)

    results = load_or_compute_runs("test_functions", jobs, recompute, compute_records)
    results[["suite", "function"]] = results.dataset.str.split(expand=True)
    return results
