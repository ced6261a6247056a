import numpy as np
import pandas as pd
import pytest
from exports import make_subscribers

from churnfs.analyst import audit, find_layout


def run_audit(X, y, **settings):
    return audit(X, y, find_layout(X, y), **settings)


LEAKS = {
    "a value": lambda hit, rng: np.where(hit, 0, rng.normal(size=len(hit))),
    "a flag": lambda hit, rng: hit.astype(int),
    "a gap": lambda hit, rng: np.where(hit, np.nan, rng.normal(size=len(hit))),
    "any amount": lambda hit, rng: hit * rng.gamma(2, 9, len(hit)),
    "a range": lambda hit, rng: rng.uniform(0, 30, len(hit)) + 30 * hit,
    "a few reasons": lambda hit, rng: np.where(
        hit, rng.choice(list("vwxyz"), len(hit)), rng.choice(list("abc"), len(hit))
    ),
}


@pytest.mark.parametrize("kind", LEAKS)
@pytest.mark.parametrize(("share", "is_leak"), [(0.2, True), (0.03, False)])
def test_partial_leak_is_distinguished_from_a_small_pure_group(kind, share, is_leak):
    (X, y), rng = make_subscribers(4000), np.random.default_rng(1)
    X["x"] = LEAKS[kind]((y == 1).to_numpy() & (rng.random(len(y)) < share), rng)
    assert list(run_audit(X, y).set_aside) == (["x"] if is_leak else [])


def test_small_categories_are_scored_out_of_sample():
    rng = np.random.default_rng(0)
    postcodes = pd.DataFrame({"postcode": rng.integers(0, 700, 10_000)}, dtype="category")
    result = run_audit(postcodes, pd.Series(rng.random(10_000) < 0.01, dtype=int))
    assert not result.remarks and not result.set_aside
