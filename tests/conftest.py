import numpy as np
import pandas as pd
import pytest

from churnfs import load_dataset
from churnfs.tables.datasets import MissingData


@pytest.fixture(scope="session")
def dataset():
    """Load a table without downloading it, or skip."""

    def load_or_skip(name):
        try:
            return load_dataset(name, download=False)
        except MissingData:
            pytest.skip(f"dataset {name!r} is missing; add it to the CHURNFS_DATA directory")

    return load_or_skip


@pytest.fixture
def customers():
    """A generated raw table in which churn depends only on `plan` and `usage`."""
    rng, n = np.random.default_rng(0), 600
    frame = pd.DataFrame(
        {
            "region": rng.choice(["north", "south", "east", "west"], n),
            "plan": rng.choice(["basic", "plus", "max", None], n),
            "age": pd.array(np.where(rng.random(n) < 0.1, None, rng.integers(18, 80, n)), "Int64"),
            "paperless": rng.random(n) < 0.5,
            "tier": pd.Categorical(rng.choice([3, 1, 2], n)),
            "usage": rng.normal(size=n),
            "joined": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, n), "D"),
            "constant": 7,
            "empty": np.nan,
        },
        index=rng.permutation(n) + 1000,
    )
    churned = ((frame.plan == "plus") | (frame.usage > 1.2)) ^ (rng.random(n) < 0.03)
    return frame, churned.map({True: "left", False: "stayed"})


@pytest.fixture
def noisy_bits():
    """Ten random bits; the label is the last one, with 5% of the rows flipped."""
    rng = np.random.default_rng(1)
    bits = rng.integers(0, 2, (500, 10))
    return bits, bits[:, -1] ^ (rng.random(500) < 0.05)
