import numpy as np
import pandas as pd
import pytest
from scipy import stats

from churnfs import WrapperSelector, load_dataset
from churnfs.search import Subsets
from churnfs.study.holdout import stratified_split
from churnfs_course.landscape import Landscape
from churnfs_course.trials import SPLIT_SEED, Trials, compare_to_control, get_landscape


def test_run_search_matches_selector():
    X, _, y, _ = stratified_split(*load_dataset("bigml"), SPLIT_SEED)
    settings = {"heuristic": "relevance"}
    result = Trials(*get_landscape("bigml"), 5, 4, seed=3, runs=2).run_search("aco", **settings)
    selector = WrapperSelector(
        "aco", scoring="accuracy", population=5, iterations=4, random_state=3, settings=settings
    ).fit(X, y)
    assert result.cost == pytest.approx(selector.fitness_)
    assert result.best.tolist() == selector.support_.tolist()


def test_computed_landscape_keeps_most_relevant_features():
    landscape, space = get_landscape("telco", max_features=3)
    assert "contract" in landscape.features and len(landscape.costs) == 8
    assert landscape.features[space.relevance.argmax()] == "contract"


def test_summary_counts_runs_that_reach_optimum():
    landscape = Landscape(["a", "b"], steps=100, errors=np.array([100, 20, 10, 10]))
    large_budget, small_budget = (
        Trials(landscape, Subsets(2), *size, 0, 12) for size in [(20, 5), (1, 0)]
    )
    results = {
        "thorough": large_budget.repeat_search("random"),
        "hasty": small_budget.repeat_search("random"),
    }
    table = large_budget.summarise_results(results, "thorough")
    success_count = sum(run.best.tolist() == [False, True] for run in results["hasty"])
    assert table["found the optimum"].tolist() == ["12 of 12", f"{success_count} of 12"]
    assert table["subsets scored"].tolist() == [3, 1]
    assert table.verdict.tolist() == ["", "worse"]


def test_compare_to_control_uses_paired_t_interval():
    control, noise = np.array([5.0, 50, 20, 90]), np.array([1.0, -1, 2, -2])
    gaps = pd.DataFrame({"control": control, "low": control - 4 + noise, "near": control + noise})
    low, high = stats.ttest_rel(gaps.low, control).confidence_interval()
    table = compare_to_control(gaps, "control")
    assert table.loc["low"].tolist() == [f"-4.0 ± {(high - low) / 2:.1f}", "better"]
    assert table.verdict["near"] == "within noise"


def test_trials_rejects_single_run():
    with pytest.raises(ValueError, match="runs"):
        Trials(Landscape(["a"], 10, np.array([10, 1])), Subsets(1), 5, 5, seed=0, runs=1)
