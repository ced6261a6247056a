"""Gradient boosting, with a capacity that depends on the number of churners."""

from dataclasses import dataclass
from typing import Self

import numpy as np

# Few rounds at a high rate lose little on customer tables, and a selection makes hundreds of fits.
ROUNDS = 40
LEARNING_RATE = 0.2
BINS = 63  # finer bins are slower, and fit noise
CHURNERS_PER_LEAF = 30  # a tree with more leaves than this allows would fit noise
MIN_LEAVES, MAX_LEAVES = 2, 16
MIN_CUSTOMERS_IN_LEAF = 20
L2_PENALTY = 2.0  # shrinks a leaf that has few churners
MIN_SPLIT_GAIN = 1.0  # a chi-square statistic; noise gives this much, and skipping it saves time


@dataclass
class Booster:
    """LightGBM on a matrix in which NaN is a missing value, and categories are numbered."""

    is_categorical: np.ndarray
    rows_per_customer: float
    flexible: bool
    seed: int

    def fit(self, matrix: np.ndarray, labels: np.ndarray) -> Self:
        """Train on rows whose classes are numbered from 0."""
        try:
            import lightgbm
        except (ImportError, OSError) as error:
            raise ImportError(
                f"Boosting needs LightGBM, which cannot be loaded ({error}). Run `pip install "
                "lightgbm`, and install its OpenMP library: `brew install libomp` on macOS, or "
                "`apt install libgomp1` on Linux. The models 'logistic' and 'knn' do not need it."
            ) from error

        class_sizes = np.bincount(labels)
        n_churners = (len(labels) - class_sizes.max()) / self.rows_per_customer
        n_leaves = int(np.clip(1 + n_churners // CHURNERS_PER_LEAF, MIN_LEAVES, MAX_LEAVES))
        # Small tables must still be able to split.
        min_rows = min(MIN_CUSTOMERS_IN_LEAF * self.rows_per_customer, len(labels) / 10)
        min_rows = max(int(min_rows), 1)
        settings = {
            "objective": "binary" if len(class_sizes) == 2 else "multiclass",
            "num_class": 1 if len(class_sizes) == 2 else len(class_sizes),
            "learning_rate": LEARNING_RATE,
            "num_leaves": n_leaves if self.flexible else MIN_LEAVES,
            "min_data_in_leaf": min_rows,
            "min_data_per_group": min_rows,
            # Smaller categories are not split on. Hundreds of them would fit any noise.
            "cat_smooth": np.sqrt(len(labels) * self.rows_per_customer) / 2,
            "lambda_l2": L2_PENALTY * self.rows_per_customer,
            "min_gain_to_split": MIN_SPLIT_GAIN * self.rows_per_customer,
            "max_bin": BINS,
            "seed": self.seed,
            # One thread gives the same trees on any machine. Callers run several fits at once.
            "num_threads": 1,
            "deterministic": True,
            "force_col_wise": True,
            "verbosity": -1,
        }
        categorical = np.flatnonzero(self.is_categorical).tolist()
        rows = lightgbm.Dataset(matrix, labels, categorical_feature=categorical, params=settings)
        self.model = lightgbm.train(settings, rows, ROUNDS, keep_training_booster=True)
        self.model.free_dataset()
        return self

    def predict_proba(self, matrix: np.ndarray) -> np.ndarray:
        """Return each class's probability (row x class)."""
        predicted = np.asarray(self.model.predict(matrix, num_threads=1))
        return np.column_stack([1 - predicted, predicted]) if predicted.ndim == 1 else predicted
