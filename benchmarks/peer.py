"""Run one job with another library. Imports nothing of churnfs, so it works in any environment.

Usage: python peer.py NAME JOB.npz; the last line printed is the result, as JSON.
"""

import json
import sys
from time import perf_counter

import numpy as np

K = 5


def time_fastest_call(function, seconds=0.5):
    """Return the minimum time of `function` over `seconds` of calls, and at least two calls."""
    times, started = [], perf_counter()
    while len(times) < 2 or perf_counter() - started < seconds:
        before = perf_counter()
        function()
        times.append(perf_counter() - before)
    return min(times)


def query_sklearn(Z, algorithm):
    from sklearn.neighbors import NearestNeighbors

    return NearestNeighbors(n_neighbors=K + 1, algorithm=algorithm).fit(Z).kneighbors(Z)[1]


def query_ckdtree(Z):
    from scipy.spatial import cKDTree

    return cKDTree(Z).query(Z, K + 1)[1]


def query_faiss(Z):
    import faiss

    index, rows = faiss.IndexFlatL2(Z.shape[1]), np.ascontiguousarray(Z, dtype=np.float32)
    index.add(rows)
    return index.search(rows, K + 1)[1]


NEIGHBOUR_QUERIES = {
    "sklearn tree": lambda Z: query_sklearn(Z, "kd_tree"),
    "sklearn brute": lambda Z: query_sklearn(Z, "brute"),
    "cKDTree": query_ckdtree,
    "faiss": query_faiss,
}


def make_niapy_search(Z, y, seed):
    from niapy.algorithms.basic import ParticleSwarmOptimization
    from niapy.problems import Problem
    from niapy.task import Task
    from sklearn.model_selection import train_test_split
    from sklearn.neighbors import KNeighborsClassifier

    Z_train, Z_validation, y_train, y_validation = train_test_split(
        Z, y, test_size=0.2, stratify=y, random_state=seed
    )

    class Selection(Problem):
        def _evaluate(self, position):
            mask = position > 0.5
            if not mask.any():
                return 1.0
            score = (
                KNeighborsClassifier(K)
                .fit(Z_train[:, mask], y_train)
                .score(Z_validation[:, mask], y_validation)
            )
            return 0.99 * (1 - score) + 0.01 * mask.mean()

    task = Task(Selection(Z.shape[1], 0, 1), max_iters=50)
    return lambda: ParticleSwarmOptimization(population_size=20, seed=seed).run(task)[0] > 0.5


def make_mafese_search(Z, y, seed):
    from mafese import MhaSelector

    def run_search():
        swarm = {"epoch": 50, "pop_size": 20}
        selector = MhaSelector(
            estimator="knn",
            optimizer="OriginalPSO",
            optimizer_paras=swarm,
            seed=seed,
            verbose=False,
        )
        selector.fit(Z, y, fit_weights=(0.99, 0.01))
        return np.asarray(selector.selected_feature_masks, dtype=bool)

    return run_search


def make_forward_search(Z, y, seed):
    from sklearn.feature_selection import SequentialFeatureSelector
    from sklearn.neighbors import KNeighborsClassifier

    selector = SequentialFeatureSelector(KNeighborsClassifier(K), tol=1e-4)
    return lambda: selector.fit(Z, y).get_support()


SEARCHES = {
    "niapy": make_niapy_search,
    "mafese": make_mafese_search,
    "sklearn forward": make_forward_search,
}


def run_job(name, job):
    Z, y = job["Z"], job["y"]
    if name in SEARCHES:
        run_search = SEARCHES[name](Z, y, int(job["seed"]))
        started = perf_counter()
        return {"mask": run_search().tolist(), "seconds": perf_counter() - started}

    def evaluate_mask(mask):
        return ((y[NEIGHBOUR_QUERIES[name](Z[:, mask])[:, 1:]].mean(axis=1) > 0.5) == y).mean()

    masks = job["masks"]
    NEIGHBOUR_QUERIES[name](Z[:50])  # excludes imports from the timing
    started = perf_counter()
    for mask in masks:
        evaluate_mask(mask)
    first_seconds = perf_counter() - started
    best_seconds = (
        first_seconds
        if first_seconds > 3
        else time_fastest_call(lambda: [evaluate_mask(mask) for mask in masks])
    )
    return {"seconds": best_seconds / len(masks)}


if __name__ == "__main__":
    print(json.dumps(run_job(sys.argv[1], np.load(sys.argv[2]))))
