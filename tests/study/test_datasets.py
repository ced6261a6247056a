import pytest
from sklearn.metrics import f1_score, make_scorer
from sklearn.naive_bayes import GaussianNB
from studies import QUICK

from churnfs import run_study


def test_a_study_takes_an_estimator_a_scorer_a_test_size_and_a_file(customers, tmp_path):
    X, y = customers
    X.assign(id=range(len(X)), left=y == "left").to_csv(tmp_path / "mine.csv", index=False)
    design = {"estimator": GaussianNB(), "scoring": make_scorer(f1_score), "test_size": 0.25}
    with pytest.warns(UserWarning, match="'id' is left out"):
        rows = run_study(tmp_path / "mine.csv", "ga", target="left", n_jobs=1, **design, **QUICK)
    assert rows.dataset.tolist() == ["mine"] * 2 and rows.rows_scored.tolist() == [450] * 2
    assert all("plan" in names and "id" not in names for names in rows.selected)
