"""Weka's results, and the tables that they were computed on."""

import json
from pathlib import Path

from sklearn.datasets import load_breast_cancer, load_wine

from churnfs import load_dataset

WEKA = json.loads((Path(__file__).parent / "reference" / "weka.json").read_text())["datasets"]
TABLES = {
    "breast_cancer": load_breast_cancer(return_X_y=True, as_frame=True),
    "wine": load_wine(return_X_y=True, as_frame=True),
    "mlc_churn": load_dataset("bigml"),
}
BIGML = TABLES["mlc_churn"]
