"""Generated tables for the fitness and selector tests."""

import numpy as np
import pandas as pd


def make_tied_table(seed, n_columns=None):
    rng = np.random.default_rng(seed)
    n, m = rng.integers(20, 250), n_columns or rng.integers(1, 8)
    Z = rng.integers(0, rng.choice([2, 3, 6, 40], m), (n, m))
    y = rng.permutation(np.arange(n) % rng.integers(3, 7) % rng.integers(2, 4))
    return Z, y, int(rng.integers(1, 12)), rng.choice([0, 0, 3], m)


def make_signal_table(n, seed=0):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame(rng.normal(size=(n, 4)), columns=["signal", "a", "b", "c"])
    return X, (1.5 * X.signal + rng.logistic(size=n) > 1).to_numpy().astype(int)
