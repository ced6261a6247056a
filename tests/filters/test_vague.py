import numpy as np
import pytest
from pytest import approx

from churnfs.filters import VagueSet


def test_vague_sets_worked_example():
    A = VagueSet({"x": [0.5, 0.7], "y": [0.9, 0.8, 0.6], "z": [0.2, 0.5, 0.4]})
    B = VagueSet({"z": [0.7, 0.6, 0.3], "x": [0.4, 0.2], "y": [0.8, 0.5, 0.4]})
    actual = A.energy(), B.energy(), A.correlation(B), A.correlation_coefficient(B)
    assert actual == approx((1.123333, 0.763333, 0.86, 0.928725), abs=1e-6)
    assert A.bounds("z") == (0.2, 0.5)
    short, long = VagueSet({"x": [0.8, 0.2]}), VagueSet({"x": [1, 0.5, 0.4]})
    assert short.correlation(long) == approx((0.8 + 0.1 + 0.08) / 3)
    for invalid in ([], [1.2], [np.nan]):
        with pytest.raises(ValueError, match="between 0 and 1"):
            VagueSet({"x": invalid})
    with pytest.raises(ValueError, match="same elements"):
        A.correlation(short)


@pytest.mark.parametrize("seed", range(40))
def test_correlation_coefficient_is_symmetric_bounded_and_reflexive(seed):
    rng = np.random.default_rng(seed)
    A, B = (
        VagueSet({e: rng.integers(0, 4, rng.integers(1, 5)) / 3 for e in range(1 + seed % 3)})
        for _ in "AB"
    )
    assert A.correlation_coefficient(B) == approx(B.correlation_coefficient(A))
    assert 0 <= A.correlation(B) <= (A.energy() * B.energy()) ** 0.5 + 1e-12
    assert 0 <= A.correlation_coefficient(B) <= 1
    assert A.correlation_coefficient(A) == approx(1)
