import numpy as np
import pandas as pd
import pytest

from churnfs.io import numbers
from churnfs.io.cells import CellReader

PLAIN = ["", "0", "-0", "7", "-12", "1.234", "0.125", "-2.5", "1234.567", "1.5e-05", "1.234e+20"]
OTHER = ["007", "1,5", "1,234", " 3", "NA", "1234567890123456", "1.", "1e5"]


def read_cells(cells, **settings):
    reader = CellReader(**settings)
    try:
        return reader.read_all(cells), (reader.types, reader.notes)
    except ValueError as error:
        return pd.DataFrame(), str(error)


@pytest.mark.parametrize("seed", range(60))
def test_plain_numbers_are_read_as_inference_reads_them(seed, monkeypatch):
    rng = np.random.default_rng(seed)
    columns = [rng.choice(PLAIN, 3), rng.choice(PLAIN[:6], 3), rng.choice(PLAIN + OTHER, 3)]
    cells = pd.DataFrame(dict(zip("abc", columns, strict=True)), dtype="str")
    settings = {"decimal": [None, ".", ","][seed % 3], "comma_separated": seed % 2 == 0}
    values, state = read_cells(cells, **settings)
    monkeypatch.setattr(numbers, "parse_plain_numbers", lambda _: None)
    expected_values, expected_state = read_cells(cells, **settings)
    pd.testing.assert_frame_equal(values, expected_values, check_exact=True)
    assert state == expected_state
