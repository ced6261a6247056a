import numpy as np
import pytest

from churnfs.search import Hybrid, Subsets


@pytest.mark.parametrize(
    ("switch", "expected_sequence"),
    [("prose", "AARRAR"), ("printed", "ARRAAA"), ("alternate", "ARARAR")],
)
def test_algorithm_1_switching(switch, expected_sequence):
    hybrid, sequence = Hybrid(Subsets(5), 3, 6, np.random.default_rng(0), switch=switch), ""
    for cost in [9, 8, 8, 7, 7, 7, 7]:
        hybrid.tell(hybrid.ask(), np.full(3, float(cost)))
        sequence += hybrid.report()["algorithm"][0].upper()
    assert sequence[1:] == expected_sequence
