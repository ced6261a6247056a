from functools import partial

import numpy as np
import pandas as pd
from sklearn.feature_selection import RFE, SelectKBest, chi2
from sklearn.linear_model import LogisticRegression
from studies import QUICK, Jitter, climb_hill

from churnfs import (
    ForwardSelector,
    run_benchmark,
    run_study,
)
from churnfs.search import OPTIMISERS


def test_a_study_takes_every_kind_of_method_in_worker_processes():
    methods = {
        "function": climb_hill,
        "class": Jitter,
        "lambda": lambda fitness, n_features, rng: fitness(rng.random(n_features) < 0.3),
        "k best": SelectKBest(chi2, k=np.int64(5)),
        "rfe": RFE(LogisticRegression(), n_features_to_select=3, step=5),
    }
    serial, parallel = (run_study("bigml", methods, **QUICK, n_jobs=n) for n in (1, 2))
    pd.testing.assert_frame_equal(serial.drop(columns="seconds"), parallel.drop(columns="seconds"))
    by_method = serial.groupby("method", sort=False)
    assert by_method.evaluations.max().tolist() == [30, 30, 30, 0, 0]
    assert by_method.n_selected.max()[["k best", "rfe"]].tolist() == [5, 3]


def test_partials_of_functions_and_optimisers_are_labelled_by_their_keywords():
    def select_first(fitness, n_features, rng, size):
        fitness(np.arange(n_features) < size)

    methods = [partial(select_first, size=size) for size in (2, 3)]
    methods.append(partial(OPTIMISERS["pso"], schedule="usual"))
    rows = run_benchmark(methods, 1, 1, landscapes="wine-accuracy", n_jobs=1, progress=False)
    assert rows.n_selected[:2].tolist() == [2, 3]
    assert rows.method.tolist()[1:] == ["select_first(size=3)", "ParticleSwarm(schedule='usual')"]


def test_forward_selector_gets_the_raw_table(customers):
    methods = [ForwardSelector("logistic", n_features=2)]
    rows = run_study({"generated": customers}, methods, runs=1, n_jobs=1, progress=False)
    assert rows.selected[0] == ["plan", "usage"]
