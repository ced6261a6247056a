from functools import cache, partial

import pytest
import sklearn
from sklearn.feature_selection import RFE, SelectKBest, chi2
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score, make_scorer
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from studies import TINY, Jitter, climb_hill, list_stored_runs

from churnfs import ForwardSelector, run_study
from churnfs.search import ParticleSwarm
from churnfs.study.run import plan_methods
from churnfs.study.settings import Reuse


class UserClassifier(GaussianNB):
    pass


@cache
def compute_user_metric(y_true, y_predicted):
    return 1.0


def plan(method="pso", **arguments):
    return plan_methods({"label": method}, **arguments)["label"]


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        ({}, Reuse.ROWS),
        ({"method": ParticleSwarm}, Reuse.ROWS),
        ({"method": ForwardSelector()}, Reuse.ROWS),
        ({"method": SelectKBest(chi2)}, Reuse.ROWS),
        ({"estimator": GaussianNB(), "scoring": make_scorer(f1_score)}, Reuse.ROWS),
        ({"method": climb_hill}, Reuse.EVALUATIONS),
        ({"method": partial(climb_hill), "estimator": GaussianNB()}, Reuse.EVALUATIONS),
        ({"method": {"method": "aco-rsa", "settings": {"first": Jitter}}}, Reuse.EVALUATIONS),
        ({"method": climb_hill, "estimator": UserClassifier()}, Reuse.NOTHING),
        ({"method": "fcbf", "estimator": UserClassifier()}, Reuse.NOTHING),
        ({"method": SelectKBest(lambda X, y: chi2(X, y))}, Reuse.NOTHING),
        ({"method": RFE(UserClassifier())}, Reuse.NOTHING),
        ({"scoring": make_scorer(compute_user_metric)}, Reuse.NOTHING),
        ({"estimator": make_pipeline(FunctionTransformer(plan), GaussianNB())}, Reuse.NOTHING),
    ],
)
def test_user_code_limits_what_is_reused(arguments, expected):
    assert plan(**arguments).reuse == expected


def test_library_estimator_is_keyed_by_parameters_and_version():
    fitted = LogisticRegression().fit([[0], [1]], [0, 1])
    settings = plan(estimator=LogisticRegression())
    assert settings.versions == {"sklearn": sklearn.__version__}
    assert settings.description == plan(estimator=fitted).description
    assert settings.description != plan(estimator=LogisticRegression(C=2)).description
    before = plan(estimator=FrozenEstimator(fitted)).description
    assert before != plan(estimator=FrozenEstimator(fitted.fit([[0], [1]], [1, 0]))).description


def test_run_with_a_user_estimator_is_recomputed_in_its_own_file(tmp_path, monkeypatch):
    arguments = TINY | {"estimator": UserClassifier(), "out": tmp_path}
    assert run_study(**arguments).roc_auc[0] != 0.5
    monkeypatch.setattr(UserClassifier, "predict_proba", lambda _, X: [[0.5, 0.5]] * len(X))
    assert run_study(**arguments).roc_auc[0] == 0.5
    assert len(list_stored_runs(tmp_path)) == 1


def test_user_estimators_with_different_parameters_are_stored_separately():
    class UserClassifier(GaussianNB):
        pass

    first, second = (
        plan_methods("all", estimator=UserClassifier(var_smoothing=value))["all"].description
        for value in (0.1, 0.2)
    )
    assert first != second
