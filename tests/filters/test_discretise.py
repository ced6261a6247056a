import numpy as np
import pandas as pd

from churnfs.filters.discretise import discretise_column


def test_missing_values_get_a_separate_code():
    column, labels = pd.Series([1, 2, 3, 7, 8, 9, None]), np.array([0, 0, 0, 1, 1, 1, 0])
    assert discretise_column(column, labels).tolist() == [0, 0, 0, 1, 1, 1, 2]
