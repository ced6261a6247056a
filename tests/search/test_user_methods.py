import numpy as np
import pytest
from studies import Jitter, climb_hill

from churnfs import WrapperSelector
from churnfs.search import OPTIMISERS, Optimiser, Subsets, minimise
from churnfs.search.hybrid import PARENTS

PLANTED = np.isin(np.arange(14), [1, 4, 9])


def score_hamming_distance(masks):
    return (masks != PLANTED).mean(axis=1)


def run_recorded(method, **options):
    scored = []
    result = minimise(
        lambda m: scored.extend(m) or score_hamming_distance(m), Subsets(14), method, **options
    )
    return result, np.array(scored)


@pytest.mark.parametrize("method", [*OPTIMISERS, "aco-gwo", climb_hill, Jitter])
@pytest.mark.parametrize("budget", [1, 37, 500])
def test_every_method_scores_exactly_its_budget_of_distinct_subsets(method, budget):
    result, scored = run_recorded(method, max_evaluations=np.int64(budget))
    assert len(scored) == len(np.unique(scored, axis=0)) == result.evaluations == budget
    assert result.trace.tolist() == np.minimum.accumulate(score_hamming_distance(scored)).tolist()
    assert result.cost == score_hamming_distance(result.best[None])[0] == result.trace[-1]
    assert result.outcome == "budget spent"


@pytest.mark.parametrize("budget", [200, 2000])
def test_a_schedule_stretches_to_the_budget(budget):
    times = []

    class Clocked(Optimiser):
        def move(self):
            times.append(self.elapsed)
            return self.rng.uniform(0, 1, self.positions.shape)

    result = minimise(lambda m: m.mean(axis=1), Subsets(40), Clocked, max_evaluations=budget)
    assert result.restarts == 0
    assert times == pytest.approx(np.linspace(0, 1, len(times) + 1)[1:], abs=0.06)


def test_stall_limit_counts_iterations_and_not_calls():
    class Slow(Optimiser):
        n_calls = 0

        def ask(self):
            return np.ones_like(self.positions)

        def tell(self, positions, costs):
            self.n_calls += 1
            self.iteration = self.n_calls // 5

    result = minimise(lambda masks: masks.mean(axis=1), Subsets(14), Slow, max_evaluations=400)
    assert result.outcome == "stalled" and len(result.history) == 1 + 20 * (1 + result.restarts)


def test_a_budget_larger_than_the_space_scores_every_subset():
    result = minimise(lambda masks: masks.mean(axis=1), Subsets(3), "ga", max_evaluations=99)
    assert (result.evaluations, result.outcome) == (7, "scored every subset")


def test_a_function_that_returns_early_is_restarted():
    result, _ = run_recorded(lambda f, n, rng: f(rng.random(n) < 0.5), max_evaluations=9)
    assert (result.evaluations, result.restarts) == (9, 8)


@pytest.mark.parametrize("budget", [None, 50])
def test_a_method_that_repeats_itself_stalls(budget):
    def repeat_one_subset(fitness, n_features, rng):
        while True:
            try:
                fitness(PLANTED)
            except Exception:
                continue

    result, _ = run_recorded(repeat_one_subset, max_evaluations=budget)
    assert (result.evaluations, result.outcome) == (1, "stalled")


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        (lambda fitness, n_features, rng: PLANTED, "scored no subset"),
        (lambda fitness, n_features, rng: fitness(rng.random(n_features)), "14 booleans"),
        (lambda fitness: None, "function of"),
        (type("Lost", (Optimiser,), {"move": lambda self: self.positions * np.nan}), "NaN"),
    ],
)
def test_invalid_method_raises_an_error_with_the_cause(method, cause):
    with pytest.raises(ValueError, match=cause):
        run_recorded(method)


def test_a_function_honours_keep_and_max_features(customers):
    selector = WrapperSelector(climb_hill, keep=["age"], max_features=2, max_evaluations=6)
    assert list(selector.fit(*customers).get_feature_names_out()) == ["plan", "age"]


@pytest.mark.parametrize("first", PARENTS)
@pytest.mark.parametrize("second", PARENTS)
def test_any_two_optimisers_make_a_hybrid(first, second):
    result, _ = run_recorded(f"{first}-{second}", iterations=12, switch="alternate")
    assert result.history.algorithm[1:5].tolist() == [first, second] * 2
    assert np.isfinite(result.history.diversity).all()


@pytest.mark.parametrize("transfer", ["s-shaped", "v-shaped"])
def test_a_transfer_function_changes_the_search_and_still_finds_the_subset(transfer):
    result, scored = run_recorded("pso", transfer=transfer, max_evaluations=600)
    assert result.cost == 0
    assert not np.array_equal(scored, run_recorded("pso", max_evaluations=600)[1])


def test_random_search_is_uniform_over_the_allowed_subsets():
    space = Subsets(5, max_features=2)
    search = OPTIMISERS["random"](space, 30_000, 1, np.random.default_rng(0))
    _, counts = np.unique(space.masks(search.move()), axis=0, return_counts=True)
    assert counts / 30_000 == pytest.approx([1 / 15] * 15, abs=0.006)
