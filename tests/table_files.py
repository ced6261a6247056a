"""Sample tables, and helpers that read them from temporary files."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from churnfs import read_table

FILES_DIRECTORY = Path(__file__).parent / "files"  # all generated


CLEAN_CSV = """\
City,Plan,Joined,Calls,Total,Churn
Zürich,None,2024-01-31,3,1234.5,Yes
São Paulo,Plus,2023-12-01,1200,,No
Zürich,,2022-05-06,0,-0.25,No
"""


EXPECTED_X = pd.DataFrame(
    {
        "City": ["Zürich", "São Paulo", "Zürich"],
        "Plan": ["None", "Plus", None],
        "Joined": pd.to_datetime(["2024-01-31", "2023-12-01", "2022-05-06"]),
        "Calls": [3, 1200, 0],
        "Total": [1234.5, np.nan, -0.25],
    }
)


LABELLED_TABLE = EXPECTED_X.assign(Churn=["Yes", "No", "No"])


def assert_expected_table(X, y):
    pd.testing.assert_frame_equal(X, EXPECTED_X, check_dtype=False)
    assert y.tolist() == [1, 0, 0]


def read_content(content, target="Churn", name="table.csv", **options):
    with TemporaryDirectory() as directory:
        path = Path(directory, name)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, target, **options)


def read_column(cells, **options):
    rows = "".join(f"{cell};{index % 2}\n" for index, cell in enumerate(cells))
    X, _ = read_content(f"x;Churn\n{rows}", **options)
    return X.x
