"""Run time benchmarks. Run these on an idle machine."""

import signal
import subprocess
import sys
import tempfile
from time import sleep

import numpy as np
import pandas as pd
from common import (
    BENCHMARK_DIRECTORY,
    compute_geometric_mean,
    encode_for_peers,
    generate_planted_table,
    run_json_command,
    run_peer,
    split_dataset,
    time_call,
)
from peer import NEIGHBOUR_QUERIES, time_fastest_call
from sklearn.feature_selection import mutual_info_classif

from churnfs import FilterSelector, SubsetFitness, WrapperSelector, load_dataset
from churnfs.selectors import FILTERS

SHAPES = [(2000, 4), (1667, 9), (3521, 9), (25000, 4), (25000, 28)]


def _time_uncached_evaluation(Z, y, masks, scoring="accuracy"):
    fitness = SubsetFitness(Z, y, scoring, n_jobs=1)

    return time_fastest_call(lambda: fitness.scores(masks), 1) / len(masks)


def measure_evaluation():
    """One uncached leave-one-out evaluation in ms, one thread each, on the same numbers."""
    rng, cases = np.random.default_rng(0), {}
    for n, m in SHAPES:
        cases[f"{n:,} x {m}"] = rng.random((n, m)), rng.integers(0, 2, n), np.ones((1, m), bool)
    for name in ("telco", "internet"):
        train, _, y, _ = split_dataset(name, 0)
        masks = rng.random((8, train.shape[1])) < 0.5
        cases[f"{name}, random masks"] = (
            encode_for_peers(train)[0],
            y.to_numpy(),
            masks[masks.any(axis=1)],
        )
    rows = {}
    for case, (Z, y, masks) in cases.items():
        peer_times = {
            peer: 1e3 * run_peer(peer, Z=Z, y=y, masks=masks)["seconds"]
            for peer in NEIGHBOUR_QUERIES
        }
        churnfs_time = 1e3 * _time_uncached_evaluation(Z, y, masks)
        rows[case] = {
            "churnfs": churnfs_time,
            **peer_times,
            "ratio": min(peer_times.values()) / churnfs_time,
        }
    table = pd.DataFrame(rows).T
    table.loc["geometric mean", "ratio"] = compute_geometric_mean(table.ratio)
    return table.round(2)


def measure_exhaustive():
    """Every subset of a training half, in seconds on all cores."""
    rows = {}
    for name in ("iranian", "bigml"):
        train, _, y, _ = split_dataset(name, 0)
        WrapperSelector("exhaustive").fit(train.iloc[:50, :12], y[:50])
        selector = WrapperSelector("exhaustive", progress=False)
        rows[name] = {
            "seconds": time_call(selector.fit, train, y),
            "subsets": selector.n_evaluations_,
        }
    return pd.DataFrame(rows).T.round(1)


def run_in_subprocess(statements, **environment):
    """Run statements that set the dict `out`; add the process's seconds and peak memory."""
    program = f"""
import json, time
started = time.perf_counter()
out = dict()
{statements}
out.setdefault("seconds", time.perf_counter() - started)
out["peak MB"] = int(open("/proc/self/status").read().split("VmHWM:")[1].split()[0]) / 1024
print(json.dumps(out))
"""
    return run_json_command(
        [sys.executable, "-c", program], PYTHONPATH=str(BENCHMARK_DIRECTORY), **environment
    )


def _fit_planted(selector, n_rows, n_columns):
    return run_in_subprocess(f"""
from churnfs import FilterSelector, WrapperSelector
from common import generate_planted_table
X, y, causal_indices = generate_planted_table({n_rows}, {n_columns})
started = time.perf_counter()
support = {selector}.fit(X, y).support_
out = dict(seconds=time.perf_counter() - started, kept=int(support.sum()))
out["of 5 planted"] = int(support[causal_indices].sum())
""")


def measure_large():
    """A default fit on generated tables, on all cores."""
    shapes = [(10_000, 100), (100_000, 100), (2_000, 1_000)]
    fits = {
        f"{n:,} x {m:,}": _fit_planted("WrapperSelector(progress=False)", n, m) for n, m in shapes
    }
    fits["FilterSelector, 200 x 5,000"] = _fit_planted("FilterSelector()", 200, 5_000)
    return pd.DataFrame(fits).T.round(1)


def measure_filters():
    """Each filter in seconds, beside scikit-learn's mutual information alone."""
    bigml, cell2cell, generated = (
        load_dataset("bigml"),
        load_dataset("cell2cell"),
        generate_planted_table(100_000, 100),
    )
    peer_times = {
        "cell2cell": time_call(
            mutual_info_classif, encode_for_peers(cell2cell[0])[0], cell2cell[1]
        ),
        "100,000 x 100": time_call(mutual_info_classif, *generated[:2]),
    }
    rows = {"mutual_info_classif": peer_times}
    for method in FILTERS:
        selector, large_fit = (
            FilterSelector(method),
            _fit_planted(f"FilterSelector({method!r})", 100_000, 100),
        )
        churnfs_times = {
            "cell2cell": time_call(selector.fit, *cell2cell),
            "100,000 x 100": large_fit["seconds"],
        }
        ratio = min(peer_times[table] / churnfs_times[table] for table in churnfs_times)
        bigml_seconds = time_fastest_call(lambda selector=selector: selector.fit(*bigml))
        rows[method] = {
            **churnfs_times,
            "lower ratio": ratio,
            "peak MB": large_fit["peak MB"],
            "bigml": bigml_seconds,
        }
    return pd.DataFrame(rows).T.round(3)


def measure_start_up():
    """Import and a default fit on bigml, and the wait after Ctrl-C, in seconds."""
    fit = "import churnfs as c; X, y = c.load_dataset('bigml'); c.WrapperSelector().fit"
    cases = {
        "first time, which compiles the kernel": "(X, y)",
        "later": "(X, y)",
    }
    with tempfile.TemporaryDirectory() as cache:
        rows = {
            state: run_in_subprocess(fit + table, NUMBA_CACHE_DIR=cache)["seconds"]
            for state, table in cases.items()
        }
    imports = "from churnfs import WrapperSelector; from common import generate_planted_table"
    # A background job inherits an ignored SIGINT.
    imports += "; import signal; signal.signal(signal.SIGINT, signal.default_int_handler)"
    for method, shape in [("exhaustive", (4000, 19)), ("random", (100_000, 100))]:
        fit = f"WrapperSelector({method!r}, max_rows=None, progress=False).fit(X, y)"
        program = f"{imports}; X, y, _ = generate_planted_table{shape}; print(flush=True); {fit}"
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(
            [sys.executable, "-c", program], cwd=BENCHMARK_DIRECTORY, **pipes
        ) as process:
            process.stdout.readline()
            sleep(8)
            process.send_signal(signal.SIGINT)
            rows[f"Ctrl-C in {method}, {shape[0]:,} x {shape[1]}, exact"] = time_call(process.wait)
    return pd.DataFrame({"seconds": rows}).round(2)


def measure_study():
    """Whole studies, imports included, on all cores."""
    methods = ["aco-rsa", "aco", "rsa", "pso", "gwo", "mvo", "ga", "random"]
    calls = {
        "run_study, 6 methods x 20 runs on bigml": "run_study(['bigml'], progress=False)",
        "run_benchmark, 8 x 20 x 600": f"run_benchmark({methods}, 20, progress=False)",
    }
    rows = {name: run_in_subprocess(f"import churnfs; churnfs.{c}") for name, c in calls.items()}
    return pd.DataFrame(rows).T[["seconds"]].round(1)
