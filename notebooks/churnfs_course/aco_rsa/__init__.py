"""The ACO-RSA paper's tables and claims, compared with the reproduced runs."""

from .claims import (
    aggregate_by_function,
    judge_function_claims,
    judge_main_claims,
    judge_selection_claims,
    load_table10,
)
from .misprints import find_inconsistencies
from .tables import (
    PAPER_METHODS,
    add_search_measures,
    aggregate_runs,
    compute_friedman_ranks,
    compute_measure,
    describe_datasets,
    describe_settings,
    drop_duplicate_datasets,
    format_effects,
    format_holm_tests,
    join_published_ranks,
    join_published_results,
    load_published_measure,
    load_published_ranks,
    pivot_by_run,
    run_holm_tests,
)

__all__ = [
    "PAPER_METHODS",
    "add_search_measures",
    "aggregate_by_function",
    "aggregate_runs",
    "compute_friedman_ranks",
    "compute_measure",
    "describe_datasets",
    "describe_settings",
    "drop_duplicate_datasets",
    "find_inconsistencies",
    "format_effects",
    "format_holm_tests",
    "join_published_ranks",
    "join_published_results",
    "judge_function_claims",
    "judge_main_claims",
    "judge_selection_claims",
    "load_published_measure",
    "load_published_ranks",
    "load_table10",
    "pivot_by_run",
    "run_holm_tests",
]
