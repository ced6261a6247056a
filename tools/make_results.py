"""Run the stored experiments and pack them into data/results.

Usage: python tools/make_results.py [STUDY ...], with the names in `published.STUDIES`; all of them
by default. Finished runs are kept in results/, so an interrupted command resumes.
"""

import sys
from functools import partial
from pathlib import Path

from churnfs._utils.resources import DATA
from churnfs.study import store
from churnfs.study.batch import run_jobs
from churnfs.study.datasets import hash_table, load_tables
from churnfs.study.functions import plan_functions
from churnfs.study.jobs import plan_jobs
from churnfs.study.protocols import PROTOCOLS
from churnfs.study.run import PAPER_METHODS, plan_methods

TABLES = ["bigml", "telco", "cell2cell", "bigml_compact", "iranian", "internet"]
FILTERS = ["info-gain", "gain-ratio", "chi2", "mrmr", "fcbf", "hrlr-vs", "hrlr-vs-lean"]
CONTROLS = ["random", "ga", "forward", "aco-mvo", "aco-rsa-parallel", "auto"]


def plan_dataset(name, methods, runs, protocol="holdout", **design):
    tables = load_tables([name])
    settings = plan_methods(methods, **design)
    return plan_jobs(
        {name: hash_table(*tables[name])}, settings, runs, 0, PROTOCOLS[protocol]
    ), tables


def plan_aco_rsa(tables=TABLES):
    for name in tables:
        max_rows = 3_000 if name in ("cell2cell", "duke100k") else 10_000
        yield plan_dataset(name, [*PAPER_METHODS, "random", "auto", "all"], 20, max_rows=max_rows)


def plan_all_rows():
    for name, runs in [("internet", 20), ("cell2cell", 10)]:
        yield plan_dataset(name, [*PAPER_METHODS, "auto", "all"], runs, max_rows=None)


def plan_equal_budget(tables=TABLES):
    for name in tables:
        yield plan_dataset(
            name, [*PAPER_METHODS, *CONTROLS], 20, max_evaluations=600, max_rows=3_000
        )


def plan_hrlr_vs():
    methods = ["all", *FILTERS, "aco-rsa", "auto"]
    for name in TABLES:
        runs = 20 if name == "bigml" else 10
        yield plan_dataset(name, methods, runs, "cross-validation", max_rows=3_333)


def plan_test_functions():
    yield plan_functions()


STUDIES = {
    "aco_rsa": plan_aco_rsa,
    "equal_budget": plan_equal_budget,
    "hrlr_vs": plan_hrlr_vs,
    "test_functions": plan_test_functions,
    "all_rows": plan_all_rows,
    "aco_rsa_duke100k": partial(plan_aco_rsa, ["duke100k"]),
    "equal_budget_duke100k": partial(plan_equal_budget, ["duke100k"]),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or STUDIES:
        records = []
        for jobs, data in STUDIES[name]():
            records += run_jobs(jobs, data, Path("results", name))
        store.pack_records(records, DATA / "results" / f"{name}.jsonl.gz")
