"""Internal consistency checks of the ACO-RSA paper's tables. None uses a reproduced run."""

import numpy as np
import pandas as pd
from scipy import stats

from ..style import NAMES
from .tables import (
    DATASETS,
    RANKED_MEASURES,
    find_best_methods,
    load_published_holm_tests,
    load_published_measure,
)

RUN_COUNT = 20
ROUNDING_TOLERANCE = 1e-4  # one unit in the last published decimal, in the paper's favour
DATASET_NUMBERS = {name: number for number, name in DATASETS.items()}


def compute_std_bounds(
    best: float, worst: float, mean: float, runs: int = RUN_COUNT
) -> tuple[float, float]:
    """Return the bounds on the standard deviation of `runs` values with this range and mean.

    Lower: one run at each end and the rest equal. Upper: every run at one end or the other.
    The first divides by n and the second by n - 1, so the limits hold for either convention.
    """
    interior_value = (runs * mean - best - worst) / (runs - 2)
    lower = np.std([best, worst, *[interior_value] * (runs - 2)])
    return float(lower), float(np.sqrt((worst - mean) * (mean - best) * runs / (runs - 1)))


def compute_friedman_p(mean_ranks: pd.Series, blocks: int = RUN_COUNT) -> float:
    """Return Friedman's p from `mean_ranks` alone, without the correction for ties."""
    k = len(mean_ranks)
    statistic = 12 * blocks / (k * (k + 1)) * ((mean_ranks - (k + 1) / 2) ** 2).sum()
    return float(stats.chi2.sf(statistic, k - 1))


def _format_entries(rows: pd.DataFrame) -> str:
    if len(rows) > 6:
        return f"{len(rows)} entries"
    return ", ".join(f"{NAMES[method]} on {DATASET_NUMBERS[name]}" for name, method in rows.index)


def _check_fitness_tables() -> dict[str, str]:
    fitness = pd.DataFrame(
        {m: load_published_measure(m).stack() for m in ("best", "worst", "mean", "std")}
    )
    ordered = fitness[fitness.best <= fitness.worst]
    is_in_range = ordered["mean"].between(
        ordered.best - ROUNDING_TOLERANCE, ordered.worst + ROUNDING_TOLERANCE
    )
    consistent = ordered[is_in_range]
    lower, upper = np.array([compute_std_bounds(*row[:3]) for row in consistent.to_numpy()]).T
    possible = consistent["std"].between(
        lower - 2 * ROUNDING_TOLERANCE, upper + 2 * ROUNDING_TOLERANCE
    )
    conflicts = {
        "Table 4: the best fitness is worse than the worst": _format_entries(
            fitness.drop(ordered.index)
        ),
        "Tables 4-5: the mean lies outside best to worst": _format_entries(ordered[~is_in_range]),
        "Tables 4-5: no 20 runs have that range, mean and spread": _format_entries(
            consistent[~possible]
        ),
    }
    for measure, claimed_count in {"best": 5, "worst": 6, "mean": 6, "std": 5}.items():
        if (
            count := find_best_methods(load_published_measure(measure))["aco-rsa"].sum()
        ) != claimed_count:
            claim = (
                f"The text gives ACO-RSA the lowest {measure} fitness on {claimed_count} data sets"
            )
            conflicts[claim] = f"the tables give {count}"
    return conflicts


def _check_rank_table() -> dict[str, str]:
    ranks = pd.concat({measure: load_published_measure(measure, 7) for measure in RANKED_MEASURES})
    step = 0.5 / RUN_COUNT  # tied ranks end in a half
    is_impossible = ((ranks / step).round() * step - ranks).abs().max(axis=1) > 0.0051
    p = ranks.apply(compute_friedman_p, axis=1)
    rows = ", ".join(
        f"{measure} on {DATASET_NUMBERS[name]}" for measure, name in ranks.index[is_impossible]
    )
    measure, name = p.idxmax()
    return {
        "Table 7: mean ranks that 20 runs cannot give (not multiples of 0.025)": rows,
        "The text's largest Friedman p is 0.0026, but Table 7's ranks give more": (
            f"{p.max():.2f} for {measure} on {DATASET_NUMBERS[name]} (with no correction for ties)"
        ),
    }


def _check_holm_table() -> dict[str, str]:
    holm = load_published_holm_tests().set_index(["dataset", "method"])
    factor = holm.adjusted_p / holm.p
    is_contradictory = (holm.adjusted_p < 0.05) != (holm.hypothesis == "rejected")
    return {
        "Table 8: the adjusted p is below the raw p": _format_entries(holm[factor < 0.99]),
        "Table 8: p is multiplied by more than the 5 rivals (most fit a test of all 15 pairs)": (
            _format_entries(holm[factor > 5.01])
        ),
        "Table 8: the decision contradicts the adjusted p at 0.05": _format_entries(
            holm[is_contradictory]
        ),
    }


def find_inconsistencies() -> pd.DataFrame:
    """Return each kind of conflict and its entries, by the paper's data set numbers."""
    conflicts = _check_fitness_tables() | _check_rank_table() | _check_holm_table()
    rows = [(conflict, entries) for conflict, entries in conflicts.items() if entries]
    return pd.DataFrame(rows, columns=["Conflict", "Where (method on data set number)"])
