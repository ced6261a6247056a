import numpy as np
import pytest
from exports import CAUSES, make_subscribers
from pytest import approx
from sklearn import metrics

from churnfs import TableModel
from churnfs.analyst import evaluate
from churnfs.analyst.selection import Selection
from churnfs.analyst.splitting import TrainTest
from churnfs.fitness.ranking import Ranking


@pytest.mark.parametrize("model", ["boosting", "logistic", "knn"])
def test_scores_match_scikit_learn_on_the_test_rows(model):
    X, y = make_subscribers(1500)
    split, selection = TrainTest(np.arange(1000), np.arange(1000, 1500)), Selection(CAUSES, None, 0)
    evaluation = evaluate(X, y, np.arange(1500), [split], [selection], model)
    expected = {}
    for name, features in {"selected": CAUSES, "all": list(X)}.items():
        fitted = TableModel(model).fit(X[features][:1000], y[:1000])
        risk, truth = fitted.predict_proba(X[features][1000:])[:, 1], y[1000:]
        expected[name] = np.array(
            [
                metrics.roc_auc_score(truth, risk),
                metrics.average_precision_score(truth, risk),
                Ranking(risk, truth.to_numpy() == 1).compute_lift(),
                fitted.score(X[features][1000:], truth),
            ]
        )
    expected["difference"] = expected["selected"] - expected["all"]
    assert evaluation.scores.value.to_numpy() == approx(np.concatenate(list(expected.values())))
    assert evaluation.gains[0.1] == approx(expected["selected"][2] / 10)
    assert evaluation.majority_rate == approx(1 - truth.mean())


def test_the_interval_of_an_accuracy_is_the_binomial_one_for_whole_customers():
    X, y = make_subscribers(3000)
    rows = np.repeat(np.arange(3000), 4)
    split = TrainTest(np.arange(4000), np.arange(4000, 12_000))
    evaluation = evaluate(X.iloc[rows], y[rows], rows, [split], [Selection(CAUSES, None, 0)])
    value, low, high = evaluation.scores.loc["selected", "accuracy"]
    half_width = 1.96 * np.sqrt(value * (1 - value) / 2000)
    assert (value - low, high - value) == approx((half_width, half_width), rel=0.13)
