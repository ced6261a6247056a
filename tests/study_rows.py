"""Generated study results for the tests of `compare`."""

import numpy as np
import pandas as pd

SPECIAL_LABELS = ["_mine $x^$ & 100%", "[b] <script>", "=1+1"]


def make_rows(methods=("a", "b", "c", "d"), n_tables=8, runs=12):
    """Each method is slightly less accurate than the previous one."""
    rng = np.random.default_rng(0)
    index = pd.MultiIndex.from_product([range(n_tables), methods, range(runs)])
    rows = index.to_frame(index=False, name=["dataset", "method", "run"])
    rows["dataset"] = "table " + rows.dataset.astype(str)
    rows["accuracy"] = rng.normal(0.9 - 0.004 * rows.method.map(list(methods).index), 0.01)
    rows["n_selected"] = rng.integers(1, 9, len(rows))
    rows["evaluations"] = 5
    rows["trace"] = list(-np.sort(-rng.random((len(rows), 5))))
    return rows
