"""The ACO-RSA paper's claims, and the rule that judges each against the reproduced runs."""

import numpy as np
import pandas as pd

from churnfs.study.published import printed_table
from churnfs.study.run import PAPER_METHODS
from churnfs.study.statistics import TIE_DECIMALS, run_wilcoxon_test

from ..scorecard import Claim, Holds
from . import tables
from .tables import (
    DATASETS,
    RANKED_MEASURES,
    aggregate_runs,
    compute_measure,
    find_best_methods,
    load_published_measure,
)

HYBRID, PARENTS = "aco-rsa", ["aco", "rsa"]
ALPHA = 0.05
PARTIAL_THRESHOLD = 0.5  # the fraction of the published count at which a claim holds partly
ACCURACY_TOLERANCE = 0.01
SUPERLATIVES = {
    "accuracy": "the highest test accuracy (Table 3)",
    "n_selected": "the fewest features (Table 3)",
    "best": "the lowest best fitness (Table 4)",
    "worst": "the lowest worst fitness (Table 4)",
    "mean": "the lowest mean fitness (Table 5)",
    "std": "the least spread of fitness (Table 5)",
}


def judge_count(actual: int, expected: int) -> Holds:
    """Judge a claim that holds in `expected` published cases and `actual` reproduced cases."""
    if not expected:
        return None
    if actual >= expected:
        return True
    return "partly" if actual >= PARTIAL_THRESHOLD * expected else False


def judge_frequency(
    claim: str, published: pd.Series, reproduced: pd.Series, tied: int = 0
) -> Claim:
    """Judge `claim` by its counts in `published` and `reproduced`, over the reproduced cases.

    Ties for best are reported but do not count, since on a small data set all methods tie.
    """
    expected, actual = int(published[reproduced.index].sum()), int(reproduced.sum())
    detail = f" ({', '.join(reproduced.index[reproduced])})" if 0 < actual < len(reproduced) else ""
    ties = f", and tied on {tied}" if tied else ""
    measurement = f"on {actual} of {len(reproduced)}{detail}{ties}; the paper has {expected}"
    return Claim(claim, measurement, judge_count(actual, expected))


def _make_dataset_mask(*numbers: int) -> pd.Series:
    return pd.Series({name: number in numbers for number, name in DATASETS.items()})


def _is_hybrid_sole_best(table: pd.DataFrame, higher_is_better: bool = False) -> pd.Series:
    """Return a mask of the data sets on which ACO-RSA is strictly the best of `PAPER_METHODS`."""
    best = find_best_methods(table.reindex(columns=PAPER_METHODS), higher_is_better)
    return best[HYBRID] & (best.sum(axis=1) == 1)


def _judge_best_frequency(
    claim: str, published: pd.Series, reproduced: pd.DataFrame, higher_is_better: bool = False
) -> Claim:
    is_sole_best = _is_hybrid_sole_best(reproduced, higher_is_better)
    tied = (
        find_best_methods(reproduced.reindex(columns=PAPER_METHODS), higher_is_better)[HYBRID]
        & ~is_sole_best
    )
    return judge_frequency(claim, published, is_sole_best, int(tied.sum()))


def _judge_superlative(results: pd.DataFrame, measure: str) -> Claim:
    higher_is_better = measure == "accuracy"
    published, reproduced = (
        _is_hybrid_sole_best(load_published_measure(measure), higher_is_better),
        compute_measure(results, measure),
    )
    return _judge_best_frequency(
        f"ACO-RSA has {SUPERLATIVES[measure]}", published, reproduced, higher_is_better
    )


def _judge_against_parents(results: pd.DataFrame) -> Claim:
    means = load_published_measure("mean"), compute_measure(results, "mean").round(TIE_DECIMALS)
    published, reproduced = (table[HYBRID] < table[PARENTS].min(axis=1) for table in means)
    return judge_frequency(
        "Its mean fitness beats both ACO's and RSA's (Table 5)", published, reproduced
    )


def _judge_accuracy_level(results: pd.DataFrame) -> Claim:
    gaps = (compute_measure(results, "accuracy") - load_published_measure("accuracy"))[
        HYBRID
    ].dropna()
    claim = "Its accuracy is at most a point below the printed one (Table 3)"
    return judge_frequency(claim, _make_dataset_mask(*DATASETS), gaps > -ACCURACY_TOLERANCE)


def _judge_holm_tests(results: pd.DataFrame) -> Claim:
    tests = tables.run_holm_tests(results, "fitness", HYBRID)
    published_rejections = (
        tests.merge(tables.load_published_holm_tests(), on=["dataset", "method"]).hypothesis
        == "rejected"
    )
    wins, losses = (int((tests.outcome == outcome).sum()) for outcome in ("better", "worse"))
    return Claim(
        "By Holm's test its fitness beats nearly every rival (Table 8)",
        f"{wins} wins and {losses} losses in {len(tests)} tests; "
        f"the paper has {published_rejections.sum()} wins",
        judge_count(wins - losses, int(published_rejections.sum())),  # a loss cancels a win
    )


def _judge_rank_claims(results: pd.DataFrame) -> list[Claim]:
    ranks = {
        measure: tables.compute_friedman_ranks(results, measure) for measure in RANKED_MEASURES
    }
    is_significant = pd.DataFrame({measure: table.p < ALPHA for measure, table in ranks.items()})
    counts = ", ".join(f"{measure} on {count}" for measure, count in is_significant.sum().items())
    published, reproduced = (
        pd.concat([_is_hybrid_sole_best(source[m]) for m in RANKED_MEASURES], axis=1).all(axis=1)
        for source in ({m: tables.load_published_ranks(m) for m in RANKED_MEASURES}, ranks)
    )
    return [
        Claim(
            "Friedman's test separates the methods everywhere (Table 7)",
            f"of {len(is_significant)} data sets: {counts.replace('n_selected', 'size')}",
            judge_count(int(is_significant.to_numpy().sum()), is_significant.size),
        ),
        judge_frequency(
            "It ranks first in accuracy, size and fitness at once (Table 7)", published, reproduced
        ),
    ]


def _judge_figure_claims(results: pd.DataFrame) -> list[Claim]:
    runs = tables.add_search_measures(results)
    is_small = _make_dataset_mask(1, 2, 5, 6)
    turn_difference = (aggregate_runs(runs, "rsa_turns") - aggregate_runs(runs, "aco_turns"))[
        HYBRID
    ]
    narrowest = _is_hybrid_sole_best(
        aggregate_runs(runs, "accuracy", "max") - aggregate_runs(runs, "accuracy", "min")
    )
    return [
        judge_frequency(
            "RSA gets more turns than ACO on the small data sets (Figure 4)",
            is_small,
            turn_difference[is_small[turn_difference.index]] > 0,
        ),
        _judge_best_frequency(
            "ACO-RSA converges fastest: its mean curve is lowest on average (Figure 5)",
            _make_dataset_mask(1, 2, 3, 5, 6),
            aggregate_runs(runs, "height"),
        ),
        Claim(
            "Its accuracy has the narrowest range on most data sets (Figure 6)",
            f"on {narrowest.sum()} of {len(narrowest)}",
            judge_count(int(narrowest.sum()), len(narrowest) // 2 + 1),
        ),
        _judge_best_frequency(
            "It is nearest to an even share of exploration and exploitation (Figure 7)",
            _make_dataset_mask(*DATASETS),
            (aggregate_runs(runs, "exploration") - 50).abs(),
        ),
    ]


def _select_paper_runs(results: pd.DataFrame) -> pd.DataFrame:
    """Keep the runs of the paper's methods on the paper's data sets."""
    return results[results.method.isin(PAPER_METHODS) & results.dataset.isin(DATASETS.values())]


def _can_judge(results: pd.DataFrame) -> bool:
    return results.method.nunique() == len(PAPER_METHODS) and results.run.nunique() > 1


UNTESTED_CLAIM = Claim(
    "ACO-RSA does better than its five rivals (Tables 3-8)",
    "needs at least two runs of all six methods on one of the paper's data sets",
    None,
)


def judge_main_claims(results: pd.DataFrame) -> list[Claim]:
    """Judge the paper's five main claims among its six methods, under either protocol."""
    results = _select_paper_runs(results)
    if not _can_judge(results):
        return [UNTESTED_CLAIM]
    return [
        _judge_superlative(results, "mean"),
        _judge_against_parents(results),
        _judge_holm_tests(results),
        _judge_superlative(results, "accuracy"),
        _judge_superlative(results, "n_selected"),
    ]


def judge_selection_claims(results: pd.DataFrame) -> list[Claim]:
    """Judge every claim of Tables 3-8 and Figures 4-7 among the paper's six methods."""
    results = _select_paper_runs(results)
    if not _can_judge(results):
        return [UNTESTED_CLAIM]
    mean_ranks = aggregate_runs(results, "evaluations").rank(axis=1).mean()
    measurement = (
        f"by fewest evaluations, RSA's mean rank is {mean_ranks['rsa']:.1f} of 6 and ACO-RSA's "
    )
    measurement += f"{mean_ranks[HYBRID]:.1f}; seconds depend on a program that we do not have"
    claims = [
        *judge_main_claims(results),
        _judge_accuracy_level(results),
        *(_judge_superlative(results, measure) for measure in ("best", "worst", "std")),
        Claim("RSA is quickest and ACO-RSA second (Table 6)", measurement, None),
        *_judge_rank_claims(results),
        *_judge_figure_claims(results),
    ]
    if missing := [name for name in DATASETS.values() if name not in set(results.dataset)]:
        claims.append(Claim(f"The results on {', '.join(missing)}", "not run", None))
    return claims


def load_table10(measure: str) -> pd.DataFrame:
    """Return the published "mean" or "std", with one row per function and column per method."""
    table = printed_table("aco_rsa_table10")
    return table[table.measure == measure].set_index("function").drop(columns="measure")


def aggregate_by_function(
    results: pd.DataFrame, suite: str, column: str, aggregation: str = "mean"
) -> pd.DataFrame:
    """Aggregate `column` over the runs of `suite` into a function x method table."""
    runs = results[results.suite == suite]
    table = aggregate_runs(runs.assign(dataset=runs.function), column, aggregation)
    return table.rename_axis(index=None)


def judge_function_claims(results: pd.DataFrame) -> list[Claim]:
    """Judge the claims of Tables 9-10."""
    published = load_table10("mean")
    means = {
        suite: aggregate_by_function(results, suite, "value") for suite in ("classical", "cec2019")
    }
    below_count = (published < 1).sum(axis=None)
    below_minimum = f"{below_count} of its {published.size} means are below that suite's minimum"
    claims = [
        Claim("Table 10 holds results on CEC 2019", below_minimum, (published >= 1).all(axis=None))
    ]

    def select_means(
        claim: str, suite: str, methods: list[str], functions: list[str]
    ) -> pd.DataFrame:
        """Return the means that `claim` needs. If there are none, append it as untested."""
        table = means[suite].reindex(index=functions, columns=methods).dropna()
        if table.empty:
            claims.append(Claim(claim, f"needs {', '.join(methods)} on the {suite} suite", None))
        return table

    claim = "RSA's means are as printed, to within 5% or 0.01 (on the classical functions)"
    if len(reproduced := select_means(claim, "classical", ["rsa"], list(published.index))):
        is_close = np.isclose(reproduced.rsa, published.rsa[reproduced.index], rtol=0.05, atol=0.01)
        misses = "" if is_close.all() else f"; not on {', '.join(reproduced.index[~is_close])}"
        holds = judge_count(int(is_close.sum()), len(is_close))
        claims.append(Claim(claim, f"on {is_close.sum()} of {len(is_close)}{misses}", holds))

    claim = "RSA and ACO-RSA reach 0 on F1, F2, F4 and F9 (classical; judged by the median run)"
    if len(
        reproduced := select_means(claim, "classical", ["rsa", HYBRID], ["F1", "F2", "F4", "F9"])
    ):
        runs = results[(results.suite == "classical") & results.function.isin(reproduced.index)]
        runs = runs[runs.method.isin(reproduced.columns)]
        zeros = f"{(runs.value == 0).sum()} of {len(runs)} runs end at exactly 0"
        medians = runs.groupby(["function", "method"]).value.median()
        claims.append(Claim(claim, zeros, judge_count(int((medians == 0).sum()), len(medians))))

    for suite in means:
        claim = f"ACO-RSA's mean beats both parents' on three functions in ten ({suite})"
        if len(reproduced := select_means(claim, suite, [*PARENTS, HYBRID], list(published.index))):
            wins = reproduced.index[reproduced[HYBRID] < reproduced[PARENTS].min(axis=1)]
            detail = f"on {len(wins)} of {len(reproduced)}"
            if len(wins):
                detail += f" ({', '.join(wins)})"
            is_undecided = len(wins) < 3 <= len(wins) + len(published) - len(reproduced)
            claims.append(Claim(claim, detail, None if is_undecided else judge_count(len(wins), 3)))

    claim = "RSA has a better mean than ACO and ACO-RSA on F8 (classical)"
    if len(reproduced := select_means(claim, "classical", [*PARENTS, HYBRID], ["F8"])):
        aco, rsa, hybrid = reproduced.loc["F8"]
        measurement = f"RSA {rsa:,.0f}, ACO-RSA {hybrid:,.0f}, ACO {aco:,.0f}"
        runs = results[(results.suite == "classical") & (results.function == "F8")]
        values = tables.pivot_by_run(runs, "value")
        p = max(
            run_wilcoxon_test(values.rsa, values[baseline], paired=False)[1]
            for baseline in ("aco", HYBRID)
        )
        # A difference that is not significant at ALPHA reproduces the claim only partly.
        holds = False if rsa >= min(aco, hybrid) else True if p < ALPHA else "partly"
        claims.append(Claim(claim, f"{measurement}; for the closer rival, p = {p:.2g}", holds))

    why = "the paper does not say how ants search a continuous space; ours is an extension"
    return [*claims, Claim("ACO's figures, and its lead on F5", why, None)]
