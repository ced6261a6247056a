"""Repeated searches of a landscape with a known optimum, and their paired comparison."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from churnfs._utils.checks import check_integer
from churnfs._utils.resources import DATA
from churnfs.search import Result, Subsets, minimise
from churnfs.selectors import WrapperSelector
from churnfs.study.holdout import stratified_split
from churnfs.study.statistics import paired_effects
from churnfs.tables.datasets import load_dataset

from .landscape import Landscape

SPLIT_SEED = 0  # the seed of the split whose landscape is stored


def get_landscape(dataset: str, max_features: int = 12) -> tuple[Landscape, Subsets]:
    """Return the landscape of the training half of `dataset`, and its search space.

    Only bigml's is stored. Other tables keep their `max_features` most relevant features.
    """
    if dataset == "bigml":
        landscape = Landscape.load(DATA / "landscapes" / "bigml-accuracy.npz")
    else:
        X, _, y, _ = stratified_split(*load_dataset(dataset), SPLIT_SEED)
        space = WrapperSelector(scoring="accuracy").problem(X, y)[1]
        relevance = pd.Series(space.relevance, X.columns[space.free]).round(9)
        most_relevant = X.columns.isin(relevance.nlargest(max_features).index)
        landscape = Landscape.compute(X.loc[:, most_relevant], y)
    return landscape, landscape.make_space()


@dataclass(frozen=True)
class Trials:
    """A fixed budget and seed range, so that all methods share their initial populations."""

    landscape: Landscape
    space: Subsets
    population: int
    iterations: int
    seed: int
    runs: int

    def __post_init__(self) -> None:
        check_integer("runs", self.runs, 2)

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.runs)

    def run_search(self, method: Any, seed: int | None = None, **settings: Any) -> Result:
        return minimise(
            self.landscape,
            self.space,
            method,
            population=self.population,
            iterations=self.iterations,
            seed=self.seed if seed is None else seed,
            **settings,
        )

    def repeat_search(self, method: Any, **settings: Any) -> list[Result]:
        return [self.run_search(method, seed, **settings) for seed in self.seeds]

    def compute_gaps(self, results: dict[str, list[Result]]) -> pd.DataFrame:
        """Return the optimality gaps, with one row per seed and one column per key of `results`."""
        costs = {name: [run.cost for run in runs] for name, runs in results.items()}
        return self.landscape.compute_gap(pd.DataFrame(costs))

    def summarise_results(self, results: dict[str, list[Result]], control: str) -> pd.DataFrame:
        """Return each key's mean gap, success count, evaluations and difference from `control`."""
        gaps = self.compute_gaps(results)
        mean_evaluations = [np.mean([run.evaluations for run in runs]) for runs in results.values()]
        summary = {
            "mean gap": gaps.mean().round(1),
            "found the optimum": (gaps == 0).sum().map(lambda n: f"{n} of {len(gaps)}"),
            "subsets scored": np.rint(mean_evaluations).astype(int),
        }
        return pd.DataFrame(summary).join(compare_to_control(gaps, control)).fillna("")


def compare_to_control(gaps: pd.DataFrame, control: str) -> pd.DataFrame:
    """Return each column's mean gap minus that of `control`, with a paired 95% interval."""
    rows = {}
    # paired_effects returns control minus method; negate it to get method minus control.
    for name, (mean, high, low, _) in (-paired_effects(gaps, control)).iterrows():
        verdict = "better" if high < 0 else "worse" if low > 0 else "within noise"
        rows[name] = f"{mean + 0:+.1f} ± {(high - low) / 2:.1f}", verdict
    return pd.DataFrame(rows, index=[f"against {control}", "verdict"]).T
