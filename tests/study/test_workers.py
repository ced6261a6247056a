import os
import signal
import subprocess
import sys
import textwrap
import threading
import time
from functools import partial

import pandas as pd
import pytest
from studies import (
    QUICK,
    SMALL,
    Jitter,
    assert_same_rows,
    climb_hill,
    list_stored_runs,
    wait_for_first_run,
)

from churnfs import run_benchmark, run_study
from churnfs.study import RunsFailed


@pytest.fixture(scope="module")
def serial():
    return run_study(**SMALL, n_jobs=1)


def test_parallel_equals_serial(serial):
    assert_same_rows(run_study(**SMALL, n_jobs=2), serial)


def test_a_cluster_that_loses_a_worker_equals_serial(serial, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, **options) as cluster:
        pids, done_at_kill = [worker.pid for worker in cluster.workers.values()], []

        def kill_one():
            wait_for_first_run(tmp_path / "out")
            os.kill(pids[0], getattr(signal, "SIGKILL", signal.SIGTERM))
            done_at_kill.append(len(list_stored_runs(tmp_path / "out")))

        threading.Thread(target=kill_one, daemon=True).start()
        monkeypatch.chdir(tmp_path)  # the workers stay behind, so "out" means nothing to them
        rows = run_study(**SMALL, out="out", scheduler=cluster.scheduler_address)
    assert_same_rows(rows, serial)
    assert 0 < done_at_kill[0] < len(list_stored_runs(tmp_path / "out")) == len(serial)


def test_a_method_that_raises_or_kills_its_worker_loses_no_other_run():
    methods = {
        "raises": lambda fitness, n_features, rng: 1 / 0,
        "dies": lambda fitness, n_features, rng: os._exit(9),
        "pso": "pso",
    }
    with pytest.raises(RunsFailed) as caught:
        run_benchmark(methods, landscapes="wine-accuracy", n_jobs=2, **QUICK | {"runs": 1})
    causes = {run.method: cause for run, cause in caught.value.failures}
    assert "ZeroDivisionError" in causes["raises"] and "died" in causes["dies"]
    assert caught.value.results.method.tolist() == ["pso"]


@pytest.mark.skipif(os.name != "posix", reason="needs SIGTERM")
def test_workers_end_with_a_terminated_study(tmp_path):
    program = """
        import os, pathlib, time, churnfs
        def block_forever(fitness, n_features, rng):
            pathlib.Path(f"{os.getpid()}.pid").touch()
            time.sleep(600)
        churnfs.run_benchmark(block_forever, n_jobs=2, progress=False)
    """
    command = [sys.executable, "-c", textwrap.dedent(program)]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE) as study:
        while len(list(tmp_path.glob("*.pid"))) < 2 and study.poll() is None:
            time.sleep(0.05)
        study.send_signal(signal.SIGTERM)
        study.communicate(timeout=60)  # the pipe stays open for as long as any worker lives
    assert study.returncode == -signal.SIGTERM


def test_a_cluster_runs_the_users_methods():
    distributed = pytest.importorskip("distributed")
    options = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    run = partial(run_benchmark, [climb_hill, Jitter], landscapes="wine-accuracy", **QUICK)
    with distributed.LocalCluster(n_workers=1, **options) as cluster:
        pd.testing.assert_frame_equal(run(scheduler=cluster.scheduler_address), run(n_jobs=1))
