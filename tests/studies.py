import time

import numpy as np
import pandas as pd

from churnfs.search import Optimiser

SMALL = {
    "methods": ["aco-rsa", "pso", "fcbf"],
    "runs": 6,
    "population": 5,
    "iterations": 4,
    "progress": False,
}


TINY = SMALL | {"methods": ["pso"], "runs": 1, "n_jobs": 1}


def assert_same_rows(a, b):
    pd.testing.assert_frame_equal(
        a.drop(columns="seconds"), b.drop(columns="seconds"), check_exact=True
    )


def list_stored_runs(directory):
    return {file: file.stat().st_ino for file in directory.glob("run-*.json")}


def wait_for_first_run(directory):
    deadline = time.monotonic() + 300
    while not list_stored_runs(directory) and time.monotonic() < deadline:
        time.sleep(0.005)


QUICK = {"runs": 2, "max_evaluations": 30, "progress": False}


def climb_hill(fitness, n_features, rng):
    mask = rng.random(n_features) < 0.5
    while True:
        other = mask ^ (np.arange(n_features) == rng.integers(n_features))
        mask = other if fitness(other) <= fitness(mask) else mask


class Jitter(Optimiser):
    def move(self):
        return self.best + self.rng.normal(0, 0.5, self.positions.shape)
