"""Tables, splits and peer-library subprocesses that the benchmarks share."""

import json
import os
import subprocess
import sys
import tempfile
import venv
from pathlib import Path
from time import perf_counter

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

from churnfs import load_dataset

BENCHMARK_DIRECTORY = Path(__file__).parent
SMALL_DATASETS = ["bigml", "telco", "bigml_compact", "iranian"]
PEER_PACKAGES = {
    "faiss": ["faiss-cpu"],
    "niapy": ["niapy", "scikit-learn"],
    "mafese": ["mafese", "plotly<6", "kaleido==0.2.1"],
}
SINGLE_THREAD_ENVIRONMENT = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"
)


def time_call(function, *arguments):
    started = perf_counter()
    function(*arguments)
    return perf_counter() - started


def compute_geometric_mean(values):
    return np.exp(np.log(values).mean())


def split_dataset(name, seed):
    """Return X_train, X_test, y_train and y_test. Seeds from 100 were used in development."""
    X, y = load_dataset(name)
    return train_test_split(X, y, test_size=0.5, stratify=y, random_state=seed)


def encode_for_peers(train, *others):
    """Return the tables ordinal-encoded, median-imputed and standardised, fitted on `train`."""
    text = train.select_dtypes(exclude="number")
    codes = {
        name: {v: i for i, v in enumerate(sorted(text[name].dropna().unique()))} for name in text
    }
    coded = [
        t.assign(**{name: t[name].map(codes[name]) for name in text}) for t in (train, *others)
    ]
    filled = [table.fillna(coded[0].median()).to_numpy(float) for table in coded]
    scaler = StandardScaler().fit(filled[0])
    return [scaler.transform(table) for table in filled]


def generate_planted_table(n_rows, n_columns, seed=0):
    """Return X, y and the indices of the five columns on which y depends."""
    rng = np.random.default_rng(seed)
    X, causal_indices = (
        rng.normal(size=(n_rows, n_columns)),
        rng.choice(n_columns, 5, replace=False),
    )
    return (
        X,
        (X[:, causal_indices].sum(axis=1) + rng.logistic(size=n_rows) > 2).astype(int),
        causal_indices,
    )


def generate_customers(n_rows, seed=0):
    """Generate a table with text, dates, missing values, heavy tails and outliers."""
    rng = np.random.default_rng(seed)

    def sample_mask(fraction):
        return rng.random(n_rows) < fraction

    table = pd.DataFrame(
        {
            "customer": [f"C{number:07}" for number in range(n_rows)],
            **{f"usage_{i}": rng.gamma(2 + i, 40, n_rows).round(1) for i in range(6)},
            **{f"spend_{i}": rng.lognormal(3, 1 + i / 2, n_rows).round(2) for i in range(4)},
            **{f"calls_{i}": rng.poisson(1 + i, n_rows) for i in range(4)},
            **{f"plan_{i}": rng.choice(list("ABCDEF")[: 2 + i], n_rows) for i in range(4)},
            "town": [f"town {number}" for number in rng.zipf(1.5, n_rows) % 300],
            "joined": np.datetime64("2015-01-01") + rng.integers(3000, size=n_rows),
            "age": np.where(sample_mask(0.1), np.nan, rng.integers(18, 90, n_rows)),
            "balance": np.where(sample_mask(0.002), 9_999_999, rng.normal(50, 20, n_rows).round(2)),
            "paperless": sample_mask(0.4),
        }
    )
    risk = table.usage_0 / 60 + np.log(table.spend_2 + 1) / 2 + table.calls_0 + 2 * table.paperless
    risk += table.balance.clip(upper=100) / 20 + rng.logistic(size=n_rows)
    return table.assign(churn=(risk > risk.quantile(0.8)).astype(int))


def get_peer_python(peer):
    """Return the interpreter of the virtual environment of `peer`, creating it on first use."""
    if peer not in PEER_PACKAGES:
        return sys.executable
    directory = BENCHMARK_DIRECTORY / ".peers" / peer
    python = directory / ("Scripts" if os.name == "nt" else "bin") / "python"
    if not (directory / "ready").exists():
        venv.create(directory, with_pip=True)
        subprocess.run([python, "-m", "pip", "install", "-q", *PEER_PACKAGES[peer]], check=True)
        (directory / "ready").touch()
    return python


def run_json_command(command, **environment):
    """Run `command` and parse the last line of its stdout as JSON."""
    output = subprocess.check_output(command, env=os.environ | environment, text=True)
    return json.loads(output.splitlines()[-1])


def run_peer(peer, **job):
    with tempfile.TemporaryDirectory() as directory:
        np.savez(path := Path(directory, "job.npz"), **job)
        return run_json_command(
            [get_peer_python(peer), BENCHMARK_DIRECTORY / "peer.py", peer, path],
            TQDM_DISABLE="1",
            **SINGLE_THREAD_ENVIRONMENT,
        )
