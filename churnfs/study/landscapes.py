"""Stored landscapes: the precomputed score of every subset of a table's features."""

import tomllib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from .._utils.checks import check_choice
from .._utils.progress import Progress
from .._utils.resources import DATA
from ..fitness import score_every_subset, weighted_cost
from ..search import Subsets
from ..selectors import WrapperSelector

LANDSCAPE_DIRECTORY = DATA / "landscapes"
LANDSCAPES: dict[str, dict[str, Any]] = tomllib.loads(
    (LANDSCAPE_DIRECTORY / "recipes.toml").read_text("utf-8")
)
STEPS = 10_000  # a score other than accuracy is stored to four decimals, in two bytes


@dataclass(frozen=True, eq=False)
class StoredLandscape:
    """Eq. 12 for every subset of a table's features. Instances are fitness functions of masks.

    The subset with index s contains feature j if bit j of s is set.
    """

    features: list[str]
    steps: int
    errors: np.ndarray
    relevance: np.ndarray | None = None

    @classmethod
    def compute(
        cls,
        X: pd.DataFrame,
        y: pd.Series,
        scoring: str = "accuracy",
        seed: int = 0,
        progress: Progress = False,
    ) -> Self:
        """Score every subset by leave-one-out 5-NN. `seed` samples rows beyond `max_rows`."""
        selector = WrapperSelector(scoring=scoring, random_state=seed, drop_copies=False)
        fitness, space = selector.problem(X, y)
        all_subsets = score_every_subset(fitness, Subsets(X.shape[1]), progress)
        steps = min(len(X), selector.max_rows or len(X)) if scoring == "accuracy" else STEPS
        errors = np.full(2 ** X.shape[1], steps, np.uint16)
        scores = fitness.score_from_cost(all_subsets.costs, all_subsets.masks)
        errors[cls.get_indices(all_subsets.masks)] = np.rint((1 - scores) * steps)
        relevance = np.zeros(X.shape[1])
        relevance[space.free] = space.relevance
        return cls([str(name) for name in X], steps, errors, relevance)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a file that `save` wrote."""
        with np.load(path) as file:
            errors = (256 * file["high"].astype(np.uint16) + file["low"]).astype(np.uint16)
            return cls(file["features"].tolist(), int(file["steps"]), errors, file["relevance"])

    def save(self, path: Path) -> None:
        """Write a compressed file to `path`. High and low bytes compress better separately."""
        high, low = (part.astype(np.uint8) for part in np.divmod(self.errors, 256))
        relevance = self.make_space().relevance
        np.savez_compressed(
            path, features=self.features, steps=self.steps, high=high, low=low, relevance=relevance
        )

    @staticmethod
    def get_indices(masks: np.ndarray) -> np.ndarray:
        """Return the subset index of each mask in `masks`."""
        return masks @ (1 << np.arange(masks.shape[-1]))

    def get_masks(self, indices: Any) -> np.ndarray:
        """Return the mask of each subset index in `indices`."""
        return (np.asarray(indices)[..., None] >> np.arange(len(self.features))) & 1 == 1

    @cached_property
    def sizes(self) -> np.ndarray:
        """The number of features in each subset."""
        return np.bitwise_count(np.arange(len(self.errors)))

    @cached_property
    def scores(self) -> np.ndarray:
        """The score of each subset."""
        return (self.steps - self.errors) / self.steps

    @cached_property
    def costs(self) -> np.ndarray:
        """The fitness of each subset."""
        costs = weighted_cost(self.scores, self.sizes, len(self.features))
        costs[0] = 1
        costs.flags.writeable = False  # every run shares it
        return costs

    @cached_property
    def optimum(self) -> float:
        """The minimum of `costs`."""
        return float(self.costs.min())

    def make_space(self) -> Subsets:
        """Return the `Subsets` search space, with each feature's relevance."""
        relevance = self.relevance
        if relevance is None:
            return Subsets(len(self.features))
        return Subsets(len(self.features), relevance=lambda: relevance)

    def __call__(self, masks: np.ndarray) -> np.ndarray:
        """Look up the fitness of a mask, or of each of several."""
        return self.costs[self.get_indices(masks)]


@cache
def load_landscape(name: str) -> StoredLandscape:
    """Load one of the bundled landscapes."""
    check_choice("landscape", name, LANDSCAPES)
    return StoredLandscape.load(LANDSCAPE_DIRECTORY / f"{name}.npz")
