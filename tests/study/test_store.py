import json
import os

import pandas as pd
import pytest
from studies import TINY, assert_same_rows

from churnfs import load_study, run_study
from churnfs._utils.resources import DATA


def test_a_failed_save_is_an_error_and_leaves_nothing_half_written(tmp_path, monkeypatch):
    def raise_disk_full(descriptor):
        raise OSError("No space left on device")

    monkeypatch.setattr(os, "fsync", raise_disk_full)
    with pytest.raises(OSError, match="No space"):
        run_study(**TINY, out=tmp_path)
    assert not list(tmp_path.iterdir())


def test_record_is_plain_json_with_its_versions(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("USERPROFILE", str(tmp_path))
    run_study(**TINY, out="~/runs")
    assert load_study("~/runs").method.tolist() == ["pso"]
    [file] = (tmp_path / "runs").iterdir()
    record = json.loads(file.read_text())
    assert record["format"] == 2 and record["versions"]["pandas"] == pd.__version__
    assert record["identity"]["work"] == "holdout_run"
    assert record["identity"]["settings"]["selector"]["iterations"] == 4


@pytest.mark.parametrize(
    "corrupt",
    [
        lambda text: text[: len(text) // 2],
        lambda text: "",
        lambda text: json.dumps(json.loads(text) | {"rows": []}),
        lambda text: json.dumps(json.loads(text) | {"identity": {}}),
        lambda text: json.dumps(json.loads(text) | {"format": 3}),
    ],
)
def test_invalid_record_is_named_by_load_study_and_recomputed_by_run_study(corrupt, tmp_path):
    expected = run_study(**TINY, out=tmp_path)
    [file] = tmp_path.iterdir()
    file.write_text(corrupt(file.read_text()))
    with pytest.raises(ValueError, match=file.name):
        load_study(tmp_path)
    assert_same_rows(run_study(**TINY, out=tmp_path), expected)
    assert len(load_study(tmp_path)) == 1


@pytest.mark.parametrize("length", [0, 1000])
def test_truncated_packed_file_is_named(length, tmp_path):
    content = (DATA / "results" / "hrlr_vs.jsonl.gz").read_bytes()
    (tmp_path / "runs.jsonl.gz").write_bytes(content[:length])
    with pytest.raises(ValueError, match=r"runs\.jsonl\.gz is damaged"):
        load_study(tmp_path / "runs.jsonl.gz")
