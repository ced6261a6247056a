"""Reproduced runs and the ACO-RSA paper's Tables 3-7 as data set x method tables."""

import numpy as np
import pandas as pd

from churnfs.study import statistics
from churnfs.study.published import printed_table
from churnfs.study.run import PAPER_METHODS
from churnfs.tables.datasets import CATALOGUE

from ..formatting import format_numbers
from ..style import NAMES

DATASETS = {entry["number"]: name for name, entry in CATALOGUE.items()}
# Each measure's table in the paper, its column in the results, and its aggregation.
MEASURES = {
    "accuracy": (3, "accuracy", "mean"),  # Eq. 15
    "n_selected": (3, "n_selected", "mean"),  # Eq. 17, before dividing by the number of features
    "best": (4, "fitness", "min"),
    "worst": (4, "fitness", "max"),
    "mean": (5, "fitness", "mean"),  # Eq. 16
    "std": (5, "fitness", "std"),
    "seconds": (6, "seconds", "mean"),  # Eq. 18
}
RANKED_MEASURES = ("accuracy", "n_selected", "fitness")


def load_published_measure(measure: str, table: int | None = None) -> pd.DataFrame:
    """Return the published values of `measure` from `table`, by default one of Tables 3-6."""
    rows = printed_table(f"aco_rsa_table{table or MEASURES[measure][0]}")
    rows = rows[rows.measure == measure]
    return rows.set_index(rows.dataset.map(DATASETS))[list(PAPER_METHODS)]


def aggregate_runs(results: pd.DataFrame, column: str, aggregation: str = "mean") -> pd.DataFrame:
    """Aggregate `column` over runs. Methods with no value in it are dropped."""
    values = results[column].astype(float)
    table = values.groupby([results.dataset, results.method]).agg(aggregation).unstack()
    table = table.loc[results.dataset.unique(), results.method.unique()]
    return table.rename_axis(index="dataset", columns="method").dropna(axis=1, how="all")


def compute_measure(results: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Aggregate `results` by Eq. 15-18 for `measure`, a key of `MEASURES`."""
    return aggregate_runs(results, *MEASURES[measure][1:])


def drop_duplicate_datasets(results: pd.DataFrame) -> pd.DataFrame:
    """Drop each data set whose `same_rows_as` data set is also in `results`."""
    originals = results.dataset.map(lambda name: CATALOGUE.get(name, {}).get("same_rows_as"))
    return results[~originals.isin(results.dataset.unique())]


def pivot_by_run(runs: pd.DataFrame, column: str) -> pd.DataFrame:
    """Return `column` for one data set, with one row per run and one column per method."""
    table = runs.pivot(index="run", columns="method", values=column)[runs.method.unique()]
    return table.astype(float).dropna(axis=1, how="all")


def find_best_methods(table: pd.DataFrame, higher_is_better: bool = False) -> pd.DataFrame:
    """Return a mask that is True where a method is best in its row, including ties."""
    table = table.round(10)
    return table.eq(table.max(axis=1) if higher_is_better else table.min(axis=1), axis=0)


def join_published_results(
    published: pd.DataFrame,
    reproduced: pd.DataFrame,
    digits: int = 4,
    higher_is_better: bool = False,
) -> pd.DataFrame:
    """Interleave `published` and `reproduced` rows. A star flags the best of `PAPER_METHODS`."""
    parts = {}
    for source, table in ("paper", published), ("ours", reproduced):
        table = table.reindex(columns=reproduced.columns)
        best = find_best_methods(table.filter(PAPER_METHODS), higher_is_better).reindex(
            columns=table.columns
        )
        parts[source] = np.where(best.eq(True), "*", "") + format_numbers(table, digits)
    rows = [
        (name, source) for name in published.index if name in reproduced.index for source in parts
    ]
    has_published_rows = bool(rows)
    rows += [(name, "ours") for name in reproduced.index if name not in published.index]
    joined = pd.concat(parts).swaplevel().loc[rows].rename_axis([None, None])
    if has_published_rows and "duke100k" not in reproduced.index and joined.shape[1]:
        joined.loc[("duke100k", "paper"), :] = parts["paper"].loc["duke100k"]
        joined.loc[("duke100k", "ours"), :] = "not\N{NO-BREAK SPACE}run"
    return joined


def compute_friedman_ranks(results: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Compute Table 7: the mean ranks of `PAPER_METHODS`, 1 being best, and Friedman's `p`."""
    rows = {}
    for name, runs in results[results.method.isin(PAPER_METHODS)].groupby("dataset", sort=False):
        test = statistics.friedman(
            pivot_by_run(runs, measure), higher_is_better=measure == "accuracy"
        )
        rows[name] = {**test.ranks, "p": test.p}
    return pd.DataFrame.from_dict(rows, orient="index") if rows else pd.DataFrame(columns=["p"])


def load_published_ranks(measure: str) -> pd.DataFrame:
    """Return Table 7 with 1 as the best rank; for accuracy the paper uses 6."""
    ranks = load_published_measure(measure, 7)
    return len(PAPER_METHODS) + 1 - ranks if measure == "accuracy" else ranks


def join_published_ranks(results: pd.DataFrame, measure: str) -> pd.DataFrame:
    """Format Table 7: published and reproduced mean ranks, and the reproduced Friedman p."""
    ranks = compute_friedman_ranks(results, measure)
    p = ranks.pop("p").map("{:.1g}".format)
    table = join_published_results(load_published_ranks(measure), ranks, digits=2)
    return table.assign(
        p=[p.get(name, "") if source == "ours" else "" for name, source in table.index]
    )


def run_holm_tests(results: pd.DataFrame, measure: str, control: str) -> pd.DataFrame:
    """Run `statistics.holm` on each data set; return one row per data set and baseline."""
    rows = []
    for name, runs in results.groupby("dataset", sort=False):
        if control in (scores := pivot_by_run(runs, measure)):
            tests = statistics.holm(scores, control, higher_is_better=measure == "accuracy")
            rows += tests.reset_index().assign(dataset=name).to_dict("records")
    return pd.DataFrame(rows, columns=["dataset", "method", "z", "p", "adjusted_p", "outcome"])


def load_published_holm_tests() -> pd.DataFrame:
    """Return the published Table 8, with one row per data set and baseline."""
    table = printed_table("aco_rsa_table8")
    return table.assign(dataset=table.dataset.map(DATASETS))


def format_holm_tests(tests: pd.DataFrame, include_published: bool = False) -> pd.DataFrame:
    """Format adjusted p-values and outcomes, with those of Table 8 if `include_published`."""
    outcome_labels = {"better": "win", "worse": "loss", "no clear difference": "tie"}
    cells: dict[tuple[str, str], dict[str, str]] = {}
    table8 = load_published_holm_tests().set_index(["dataset", "method"])
    for test in tests.itertuples():
        baseline = NAMES.get(test.method, test.method)
        if include_published and (test.dataset, test.method) in table8.index:
            p, decision = table8.loc[(test.dataset, test.method), ["adjusted_p", "hypothesis"]]
            cells.setdefault((test.dataset, "paper"), {})[baseline] = f"{decision} ({p:.1g})"
        cell = f"{outcome_labels[test.outcome]} ({test.adjusted_p:.2g})"
        cells.setdefault((test.dataset, "ours"), {})[baseline] = cell
    grid = pd.DataFrame.from_dict(cells, orient="index")
    return grid.droplevel(1) if cells and not include_published else grid


def compute_exploration(diversity: list[float]) -> float:
    """Return the mean of `diversity` as a percentage of its maximum."""
    return 100 * float(np.mean(diversity)) / max(diversity) if any(diversity) else np.nan


def add_search_measures(results: pd.DataFrame) -> pd.DataFrame:
    """Add each run's `exploration`, the mean `height` of its curve, and its `rsa_turns`."""
    turns = results.algorithms.map(lambda names: names[1:].count("rsa"))
    return results.assign(
        exploration=results.diversity.map(compute_exploration),
        height=results.convergence.map(lambda curve: np.mean(curve) if curve[1:] else np.nan),
        rsa_turns=turns.where(results.method == "aco-rsa"),
        aco_turns=(results.algorithms.map(len) - 1 - turns).where(results.method == "aco-rsa"),
    )


def describe_datasets(results: pd.DataFrame) -> pd.DataFrame:
    """Join Table 1 to the data sets in `results`. Feature counts come from the method "all"."""
    published = printed_table("aco_rsa_table1")
    published = published.set_index(published.dataset.map(DATASETS).rename(None))
    runs = results.groupby("dataset")
    counts = {
        "paper's number": published.dataset,
        "paper's rows": published.rows,
        "paper's features": published["columns"],
        "rows in our file": pd.Series({name: entry["rows"] for name, entry in CATALOGUE.items()}),
        "our features": results[results.method == "all"].groupby("dataset").n_selected.max(),
        "rows a search sees": runs.rows_scored.max(),
    }
    names = list(dict.fromkeys([*published.index, *results.dataset]))
    table = pd.DataFrame(counts, names).map(lambda n: "" if pd.isna(n) else f"{n:,.0f}")
    table.loc[~table.index.isin(results.dataset), "rows in our file"] = "not run"
    rates = runs.majority_rate.mean().map("{:.3f}".format)
    table["majority-class rate"] = rates.reindex(names, fill_value="")
    return table


def format_effects(results: pd.DataFrame, control: str) -> pd.DataFrame:
    """Format the accuracy difference of `control` in points, its 95% margin and Cohen's d."""
    tables = {}
    for name, runs in results.groupby("dataset", sort=False):
        effects = statistics.paired_effects(100 * pivot_by_run(runs, "accuracy"), control)
        rows = {"lead": effects.difference, "±": effects.high - effects.difference, "d": effects.d}
        tables[name] = format_numbers(pd.DataFrame(rows).T, 2)
    return pd.concat(tables)


def describe_settings() -> pd.DataFrame:
    """Return the settings of Table 2, and the interpretation of the ambiguous ones."""
    rows = {
        "PSO": (
            "c1 rises and c2 falls between 0.5 and 2.5; inertia falls from 0.9 to 0.4",
            "no speed limit is given; ours is half the box",
        ),
        "MVO": ("wormhole probability 0.2 to 1; p = 6", "its 'alpha from 2 to 0' belongs to GWO"),
        "GWO": ("a falls from 2 to 0; C is random in (0, 2)", "A is random within ±a, as usual"),
        "ACO": ("tau0 = 1, p = 0.95, alpha = 1.2, beta = 0.5", "see notebook 02"),
        "RSA": ("gamma = 0.9, theta = 0.5", "see notebook 03"),
        "ACO-RSA": ("those of its parents", "see notebook 04"),
    }
    return pd.DataFrame(rows, ["settings", "our reading"]).T
