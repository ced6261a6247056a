import numpy as np
from pytest import approx

from churnfs.search import RandomSearch, Subsets


def test_random_search_selects_half_of_the_features():
    search = RandomSearch(Subsets(1000), 20, 50, np.random.default_rng(0))
    assert search.space.masks(search.move()).mean() == approx(0.5, abs=0.05)
