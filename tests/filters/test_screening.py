import numpy as np
import pandas as pd
from pytest import approx
from sklearn.feature_selection import r_regression

from churnfs.filters.screening import compute_relevance
from churnfs.tables import TableEncoder


def score_features(frame, labels):
    encoder = TableEncoder(frame)
    scores = compute_relevance(encoder.encode(frame), encoder.mismatch, np.asarray(labels, int))
    return pd.Series(scores, frame.columns)


def test_linear_relevance_is_proportional_to_squared_correlation():
    rng = np.random.default_rng(0)
    labels = np.arange(200) % 2
    frame = pd.DataFrame(labels[:, None] ^ (rng.random((200, 4)) < [0.1, 0.2, 0.3, 0.4]))
    squares = r_regression(frame, labels) ** 2
    assert score_features(frame, labels).tolist() == approx(squares / squares.max())


def test_u_shape_and_category_outrank_noise_and_identifier():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(1000, 20))).add_prefix("noise")
    frame = frame.assign(u=rng.normal(size=1000), plan=rng.choice(list("abcde"), 1000))
    frame["identifier"] = [f"c{index}" for index in range(1000)]
    scores = score_features(frame, (frame.u.abs() > 1) | (frame.plan == "c"))
    assert set(scores.nlargest(2).index) == {"u", "plan"} and scores["identifier"] == 0


def test_easy_class_does_not_fill_the_top_of_the_ranking():
    rng = np.random.default_rng(0)
    labels = np.arange(900) % 3
    easy = 6 * (labels == 0)[:, None] + rng.normal(size=(900, 30))
    hard = (labels == 1) - 1.0 * (labels == 2) + rng.normal(size=900)
    assert score_features(pd.DataFrame(np.column_stack([easy, hard])), labels).idxmax() == 30
