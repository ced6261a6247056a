import numpy as np
import pandas as pd
import pytest

from churnfs.study import statistics
from churnfs.study.published import stored_results
from churnfs_course import stored_runs
from churnfs_course.aco_rsa import tables
from churnfs_course.aco_rsa.claims import (
    judge_count,
    judge_frequency,
    judge_function_claims,
    judge_main_claims,
    judge_selection_claims,
)


def test_judge_frequency_uses_only_reproduced_cases():
    published = pd.Series({"a": True, "b": True, "c": False})
    assert judge_frequency("", published, pd.Series({"a": False, "c": True})).holds is True
    assert judge_frequency("", published, pd.Series({"a": True, "b": False})).holds == "partly"
    assert judge_frequency("", published, pd.Series({"a": False, "b": False})).holds is False
    assert judge_frequency("", published, pd.Series({"c": True})).holds is None


@pytest.mark.parametrize(
    ("actual", "expected", "holds"),
    [(5, 4, True), (4, 4, True), (2, 4, "partly"), (2, 5, False), (0, 1, False), (3, 0, None)],
)
def test_judge_count_thresholds(actual, expected, holds):
    assert judge_count(actual, expected) == holds


def get_holds(claims, substring):
    [claim] = [claim for claim in claims if substring in claim.claim]
    return claim.holds


@pytest.fixture(scope="module")
def stored_runs_table():
    return stored_results("aco_rsa").query("dataset in ['bigml', 'telco']")


@pytest.mark.parametrize("advantage", [0.5, -0.5])
def test_verdicts_depend_on_results(stored_runs_table, advantage):
    is_hybrid = stored_runs_table.method == "aco-rsa"
    offset = advantage * is_hybrid
    spread = np.where(is_hybrid, 0.01 if advantage > 0 else 100, 1)
    curves = [
        np.subtract(*pair).tolist()
        for pair in zip(stored_runs_table.convergence, offset, strict=True)
    ]
    hybrid_history = {
        "algorithms": ["aco", "rsa" if advantage > 0 else "aco"],
        "diversity": [1, 0] if advantage > 0 else [1, 1],
    }
    runs = stored_runs_table.assign(
        accuracy=0.9 + spread * stored_runs_table.run / 1e5 + offset,
        fitness=0.1 + spread * stored_runs_table.run / 1e5 - offset,
        n_selected=stored_runs_table.n_selected - 40 * offset,
        convergence=curves,
        **{
            column: [
                value if is_replaced else old
                for is_replaced, old in zip(is_hybrid, stored_runs_table[column], strict=True)
            ]
            for column, value in hybrid_history.items()
        },
    )
    holds_by_claim = {c.claim: c.holds for c in judge_selection_claims(runs) if c.holds is not None}
    assert holds_by_claim.pop("Friedman's test separates the methods everywhere (Table 7)") is True
    assert len(holds_by_claim) == 14 and holds_by_claim == dict.fromkeys(
        holds_by_claim, advantage > 0
    )


def test_tie_does_not_reproduce_superlative(stored_runs_table):
    claims = judge_selection_claims(
        stored_runs_table.assign(accuracy=0.9, fitness=0.1, n_selected=5)
    )
    for substring in (
        "highest test",
        "fewest",
        "lowest best",
        "lowest worst",
        "lowest mean",
        "spread",
    ):
        assert get_holds(claims, substring) is False
    for substring in "beats both", "Holm", "Friedman", "ranks first", "narrowest":
        assert get_holds(claims, substring) is False
    assert "tied on 2" in claims[0].measurement


def test_holm_claim_subtracts_losses_from_wins(stored_runs_table):
    order = {"pso": 0, "mvo": 0, "aco-rsa": 1, "gwo": 2, "aco": 2, "rsa": 2}
    claims = judge_main_claims(
        stored_runs_table.assign(fitness=stored_runs_table.method.map(order))
    )
    [claim] = [claim for claim in claims if "Holm" in claim.claim]
    assert claim.measurement.startswith("6 wins and 4 losses") and claim.holds is False


@pytest.mark.parametrize(("advantage", "expected"), [(100, True), (0.1, "partly"), (-100, False)])
def test_insignificant_difference_is_partly_reproduced(advantage, expected):
    runs = pd.DataFrame(
        {"method": method, "run": run, "value": run - advantage * (method == "rsa")}
        for method in ("aco", "rsa", "aco-rsa")
        for run in range(20)
    )
    runs = runs.assign(suite="classical", function="F8")
    assert get_holds(judge_function_claims(runs), "on F8") == expected


@pytest.mark.parametrize(
    ("study", "verdicts", "significant_count", "p"),
    [
        ("aco_rsa", [True, "partly", "partly", False, False], 24, 0.053),
        ("equal_budget", ["partly", "partly", False, False, False], 9, 0.416),
    ],
)
def test_stored_results_match_notebook_06_text(study, verdicts, significant_count, p):
    runs = stored_results(study)
    assert [claim.holds for claim in judge_main_claims(runs)] == verdicts

    paper_runs = runs[runs.method.isin(tables.PAPER_METHODS)]
    scores = (-tables.pivot_by_run(rows, "fitness") for _, rows in paper_runs.groupby("dataset"))
    effects = pd.concat(statistics.paired_effects(table, "aco-rsa") for table in scores)
    assert (len(effects), (effects.low > 0).sum()) == (30, significant_count)
    means = tables.aggregate_runs(tables.drop_duplicate_datasets(paper_runs), "fitness").round(10)
    assert (len(means), round(statistics.friedman(means).p, 3)) == (5, p)


def test_stored_results_match_appendix_verdicts():
    claims = judge_selection_claims(stored_results("aco_rsa"))
    expected = {
        "partly": ["a point below", "lowest best", "lowest worst", "Friedman"],
        False: ["spread", "ranks first", "Figure 4", "Figure 5", "Figure 6", "Figure 7"],
        None: ["Table 6", "duke100k"],
    }
    for outcome, phrases in expected.items():
        assert [get_holds(claims, substring) for substring in phrases] == [outcome] * len(phrases)


def test_claims_are_untestable_with_missing_methods():
    runs = stored_results("aco_rsa").query("method != 'pso'")
    assert {claim.holds for claim in judge_selection_claims(runs)} == {None}
    curves = stored_runs.get_function_results(["shifted F1"], ["pso"], 2, 0)
    assert {claim.holds for claim in judge_function_claims(curves)[1:]} == {None}
