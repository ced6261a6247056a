import pickle
import subprocess
import sys

import pandas as pd
import pytest
from studies import SMALL, TINY, assert_same_rows, list_stored_runs, wait_for_first_run

from churnfs import load_dataset, load_study, run_study
from churnfs.study import batch, jobs


def start_batch_process(directory):
    program = f"import churnfs; churnfs.run_study(out={str(directory)!r}, n_jobs=1, **{SMALL!r})"
    return subprocess.Popen([sys.executable, "-c", program])


@pytest.fixture(scope="module")
def serial():
    return run_study(**SMALL, n_jobs=1)


def test_killed_and_resumed_equals_serial(serial, tmp_path):
    with start_batch_process(tmp_path) as process:
        wait_for_first_run(tmp_path)
        process.kill()
    before = list_stored_runs(tmp_path)
    assert 0 < len(before) < len(serial)
    assert_same_rows(run_study(**SMALL, out=tmp_path, n_jobs=1), serial)
    assert before.items() < list_stored_runs(tmp_path).items()


def test_two_batches_share_a_directory(serial, tmp_path):
    with start_batch_process(tmp_path) as process:
        wait_for_first_run(tmp_path)
        assert_same_rows(run_study(**SMALL, out=tmp_path, n_jobs=1), serial)
    assert (
        process.returncode == 0 and len(list(tmp_path.iterdir())) == len(load_study(tmp_path)) == 18
    )


def test_a_run_is_reused_only_with_the_same_settings_data_and_code(tmp_path, monkeypatch):
    X, y = (part[:300] for part in load_dataset("bigml"))
    same = TINY | {"datasets": {"mine": (X, y)}, "out": tmp_path}
    first, files = run_study(**same), list_stored_runs(tmp_path)
    pd.testing.assert_frame_equal(run_study(**same), first)
    assert list_stored_runs(tmp_path) == files
    edited = X.copy()
    edited.loc[7, "account_length"] += 1
    changes = [{"seed": 1}, {"iterations": 3}, {"scoring": "f1"}, {"max_rows": 99}]
    changes += [{"datasets": {"mine": table}} for table in [(edited, y), (X, y[::-1])]]
    for count, change in enumerate(changes, start=2):
        run_study(**same | change)
        assert len(list_stored_runs(tmp_path)) == count
    monkeypatch.setattr(jobs, "compute_code_hash", lambda: "after an upgrade")
    codes_before = set(load_study(tmp_path).code)
    run_study(**same)
    assert len(list_stored_runs(tmp_path)) == count  # the recomputed run replaces its file
    assert len(set(load_study(tmp_path).code) - codes_before) == 1


def test_a_failed_run_is_reported_and_loses_no_other(tmp_path):
    methods = {"broken": {"method": "pso", "max_features": 99}, "pso": {}}
    with pytest.raises(batch.RunsFailed, match=r"(?s)bigml/broken/0.*max_features\D+99") as error:
        run_study(**TINY | {"methods": methods}, out=tmp_path)
    assert error.value.results.method.tolist() == load_study(tmp_path).method.tolist() == ["pso"]
    assert str(pickle.loads(pickle.dumps(error.value))) == str(error.value)
