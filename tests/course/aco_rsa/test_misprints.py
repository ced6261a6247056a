import numpy as np
import pandas as pd
import pytest

from churnfs_course.aco_rsa import tables
from churnfs_course.aco_rsa.misprints import (
    compute_friedman_p,
    compute_std_bounds,
    find_inconsistencies,
)


def test_std_bounds_are_tight():
    assert compute_std_bounds(0, 2, 1, 4) == pytest.approx(
        (np.std([0, 1, 1, 2]), np.std([0, 0, 2, 2], ddof=1))
    )
    for runs in np.random.default_rng(0).lognormal(size=(200, 20)):
        lower, upper = compute_std_bounds(runs.min(), runs.max(), runs.mean())
        assert lower <= runs.std() < runs.std(ddof=1) <= upper


def test_find_inconsistencies_reports_known_conflicts():
    assert compute_friedman_p(pd.Series([1, 2.25, 2.75]), 4) == pytest.approx(np.exp(-3.25))
    conflicts = dict(find_inconsistencies().to_numpy())
    assert conflicts["Table 4: the best fitness is worse than the worst"] == "ACO on 7"
    assert conflicts["Table 8: the adjusted p is below the raw p"] == "ACO on 3, RSA on 3"
    for measure in tables.RANKED_MEASURES:  # checks the transcription: six ranks sum to 21
        assert tables.load_published_ranks(measure).sum(axis=1).tolist() == pytest.approx([21] * 7)
