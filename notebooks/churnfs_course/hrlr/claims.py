"""The HRLR-VS paper's claims, and the rule that judges each against the reproduced runs.

A claim is reproduced only if its value matches and its ordering of methods is significant.
"""

from collections.abc import Callable
from functools import partial

import pandas as pd

from churnfs.study.published import printed_table
from churnfs.study.statistics import paired_effects

from ..scorecard import Claim, Holds
from ..style import NAMES
from .tables import (
    CLASSIFIERS,
    ERROR_METRICS,
    METRICS,
    find_violations,
    load_published_scores,
    select_paper_metrics,
)

HRLR = "hrlr-vs"
RANKERS, MULTIVARIATE_FILTERS = ["info-gain", "gain-ratio", "chi2"], ["mrmr", "fcbf"]
BASELINES, FILTERS = ["all", *RANKERS], [*RANKERS, *MULTIVARIATE_FILTERS]
PUBLISHED_SIZE = 11
TEST_TO_TRAIN = 1 / 4  # in five-fold cross-validation
ACCURACY_TOLERANCE = 0.01
TIMING_TOLERANCE = 2  # times within this factor of each other are inconclusive

Finding = tuple[str, Holds]


def _make_verdict(fully: bool, partly: bool) -> Holds:
    if fully:
        return True
    return "partly" if partly else False


def _is_significantly_better(scores: pd.DataFrame, baselines: list[str]) -> bool:
    """Return whether the interval of HRLR-VS minus each of `baselines` lies above zero."""
    return bool((paired_effects(scores[[HRLR, *baselines]], HRLR, TEST_TO_TRAIN).low > 0).all())


def _format_comparison(values: pd.Series, baseline: str, format_spec: str) -> str:
    return (
        f"{values[HRLR]:{format_spec}}, "
        f"against {values[baseline]:{format_spec}} for {NAMES[baseline]}"
    )


def _count_redundant_pairs(selected: list[str]) -> int:
    return sum(
        name.replace("charge", "minutes") in selected for name in selected if "charge" in name
    )


def _judge_night_minutes(gains: dict[str, pd.Series]) -> Finding:
    """Judge the claim; it holds partly if it holds only with "distinct" discretisation."""
    higher_counts, is_highest = {}, {}
    for discretisation in ["mdl", "distinct"]:
        gain = gains[discretisation].total_night_minutes
        higher_counts[discretisation] = (gains[discretisation] > gain).sum()
        is_highest[discretisation] = gain > 0 and higher_counts[discretisation] == 0
    text = (
        f"{higher_counts['mdl']} features rank above it with intervals, "
        f"and {higher_counts['distinct']} with distinct numbers"
    )
    return text, _make_verdict(is_highest["mdl"], is_highest["distinct"])


class _ClaimEvaluator:
    """Measurements of HRLR-VS against other methods, on one data set's runs."""

    def __init__(self, results: pd.DataFrame) -> None:
        self.results = results
        self.selections = results.drop_duplicates(["method", "run"])
        self.hrlr_selections = self.selections[self.selections.method == HRLR]

    def _pivot_accuracies(self, classifier: str) -> pd.DataFrame:
        """Return one row per run, and one column per method and for the majority class."""
        rows = self.results[self.results.classifier == classifier]
        accuracies = rows.pivot(index="run", columns="method", values="accuracy")
        return accuracies.assign(majority=rows.groupby("run").majority_rate.first())

    def _beats_baselines_and_majority(self, classifier: str, baselines: list[str]) -> bool:
        """Include the majority class, since a baseline's accuracy can fall below it."""
        return _is_significantly_better(
            self._pivot_accuracies(classifier), [*baselines, "majority"]
        )

    def judge_subset_size(self) -> Finding:
        sizes = self.hrlr_selections.n_selected
        typical, possible = sizes.median() == PUBLISHED_SIZE, (sizes == PUBLISHED_SIZE).any()
        return f"From {sizes.min()} to {sizes.max()}", _make_verdict(typical, possible)

    def judge_smallest_subset(self) -> Finding:
        sizes = self.selections.pivot(index="run", columns="method", values="n_selected")
        means = sizes.mean()
        baseline = means[FILTERS].idxmin()
        verdict = _make_verdict(
            _is_significantly_better(-sizes, FILTERS), means[HRLR] < means[baseline]
        )
        return _format_comparison(means, baseline, ".2f"), verdict

    def judge_redundancy(self) -> Finding:
        has_redundant_pair = self.hrlr_selections.selected.map(_count_redundant_pairs) > 0
        table4 = printed_table("hrlr_vs_rankings").query("method == @HRLR").column.tolist()
        text = (
            f"A charge is kept with its minutes in {has_redundant_pair.sum()} "
            f"of {len(has_redundant_pair)} runs; "
            f"Table 4 has {_count_redundant_pairs(table4)} such pairs"
        )
        return text, _make_verdict(not has_redundant_pair.any(), has_redundant_pair.mean() < 1 / 2)

    def judge_accuracy(self, classifier: str, target: float) -> Finding:
        """Judge `target`: a close accuracy that does not beat `BASELINES` is "partly"."""
        accuracy = self._pivot_accuracies(classifier)[HRLR].mean()
        is_close = abs(accuracy - target) <= ACCURACY_TOLERANCE
        wins = self._beats_baselines_and_majority(classifier, BASELINES)
        text = f"{accuracy:.1%}"
        if is_close and not wins:
            text += ", but without the lead over the baselines that the number stands for"
        elif not is_close and accuracy > target:
            text += ", which is higher, and not the same result"
        return text, _make_verdict(is_close and wins, is_close or (wins and accuracy > target))

    def judge_highest_accuracy(self, classifier: str) -> Finding:
        means = self._pivot_accuracies(classifier).mean()
        baseline = means[BASELINES].idxmax()
        comparison = _format_comparison(means, baseline, ".1%")
        text = f"{comparison} and {means.majority:.1%} for the majority class"
        wins = self._beats_baselines_and_majority(classifier, BASELINES)
        return text, _make_verdict(wins, means[HRLR] > means[baseline])

    def judge_all_metrics(self, baselines: list[str]) -> Finding:
        means = (
            select_paper_metrics(self.results)
            .xs("ann", level="classifier")
            .groupby("method")
            .mean()
        )
        scores = means * [-1 if metric in ERROR_METRICS else 1 for metric in METRICS]
        wins = (scores.loc[HRLR] > scores.loc[baselines]).to_numpy()
        verdict = _make_verdict(
            wins.all() and self._beats_baselines_and_majority("ann", baselines), wins.mean() > 1 / 2
        )
        return f"Better in {wins.sum()} of {wins.size} comparisons", verdict

    def judge_run_time(self) -> Finding:
        """Compare each method's minimum time, since system load can only increase a time."""
        seconds = self.selections.groupby("method").seconds.min()
        baseline = seconds[FILTERS].idxmin()
        text = f"At best {_format_comparison(seconds, baseline, '.3f')}"
        if 1 / TIMING_TOLERANCE < seconds[HRLR] / seconds[baseline] < TIMING_TOLERANCE:
            return f"{text}: within the noise of our timings", None
        return text, bool(seconds[HRLR] < seconds[baseline])


def judge_filter_claims(results: pd.DataFrame, gains: dict[str, pd.Series]) -> list[Claim]:
    """Judge the claims of Tables 4-17 by the runs on bigml.

    `gains` holds each feature's information gain with "mdl" intervals and with "distinct" numbers.
    """
    results, published = results[results.dataset == "bigml"], load_published_scores()
    evaluator = _ClaimEvaluator(results)

    def make_claim(text: str, baselines: list[str], measure: Callable[[], Finding]) -> Claim:
        if not {HRLR, *baselines} <= set(results.method):
            return Claim(text, "Needs bigml with " + ", ".join([HRLR, *baselines]), None)
        return Claim(text, *measure())

    night_minutes_claim = "The night minutes feature has the highest information gain (Table 4)"
    claims = [
        Claim(night_minutes_claim, *_judge_night_minutes(gains)),
        make_claim(
            f"HRLR-VS keeps {PUBLISHED_SIZE} features (Tables 4, 15)",
            [],
            evaluator.judge_subset_size,
        ),
        make_claim(
            "It keeps fewer than the other filters", FILTERS, evaluator.judge_smallest_subset
        ),
        make_claim("Its features are low in redundancy", [], evaluator.judge_redundancy),
    ]
    for classifier, label in CLASSIFIERS.items():
        target = published.accuracy[HRLR, classifier]
        judge_accuracy = partial(evaluator.judge_accuracy, classifier, target)
        judge_highest_accuracy = partial(evaluator.judge_highest_accuracy, classifier)
        claims += [
            make_claim(
                f"With {label} its accuracy is {target:.2%} (Table 5)", BASELINES, judge_accuracy
            ),
            make_claim(
                f"With {label} it is more accurate than the baselines",
                BASELINES,
                judge_highest_accuracy,
            ),
        ]
    for text, baselines in {
        "With ANN it beats the baselines on every metric": BASELINES,
        "It beats mRMR and FCBF on every metric (Table 16)": MULTIVARIATE_FILTERS,
    }.items():
        claims.append(make_claim(text, baselines, partial(evaluator.judge_all_metrics, baselines)))
    violation_count = int(find_violations(published).any(axis=1).sum())
    consistency_claim = f"Each of the {len(published)} results fits one set of predictions"
    return [
        *claims,
        make_claim("It takes the fewest seconds (Table 17)", FILTERS, evaluator.judge_run_time),
        Claim("PSO finds its subset (Section 4)", "No swarm is specified; see notebook 05", None),
        Claim(consistency_claim, f"{violation_count} break a rule", violation_count == 0),
    ]
