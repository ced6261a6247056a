from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from churnfs import read_table
from churnfs.analyst.identifiers import is_unique_identifier


@pytest.mark.parametrize("n", [40, 150, 600])
@pytest.mark.parametrize("seed", range(5))
def test_an_identifier_in_two_ranges_is_found_in_any_sample(n, seed):
    X, _ = read_table(Path(__file__).parent.parent / "files" / "two_range_identifier.csv", "churn")
    assert is_unique_identifier(X.account.sample(n, random_state=seed))
    assert not is_unique_identifier(pd.Series(np.random.default_rng(seed).lognormal(15, 1, n) // 1))
