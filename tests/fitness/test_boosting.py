import subprocess
import sys

import numpy as np
import pandas as pd

from churnfs import TableModel


def test_boosting_learns_categories_with_several_classes():
    y = np.arange(600) % 3
    X = pd.DataFrame({"name": np.array(["a", "b", "c"])[y], "noise": np.sin(np.arange(600) ** 2)})
    assert TableModel().fit(X, y).score(X, y) == 1
    plans = np.random.default_rng(0).integers(0, 25, 600)
    X, y = pd.DataFrame({"plan": plans}, dtype="category"), plans % 2
    assert TableModel().fit(X[:400], y[:400]).score(X[400:], y[400:]) > 0.85


def test_without_lightgbm_only_boosting_fails_and_says_what_to_install():
    program = (
        "import sys; sys.modules['lightgbm'] = None\n"
        "import churnfs.study, churnfs_course\n"
        "churnfs.TableModel('logistic').fit([[0], [1]], [0, 1]); print('fitted')\n"
        "churnfs.TableModel().fit([[0], [1]], [0, 1])"
    )
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert result.stdout == "fitted\n" and "brew install libomp" in result.stderr
