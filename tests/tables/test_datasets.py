import hashlib
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from churnfs import load_dataset
from churnfs.tables import datasets

DUKE_HEADER = Path(os.environ.get("CHURNFS_DATA", "."), "duke100k_header.csv")
CSV_CONTENT = b"id,minutes,Churn\n" + b"".join(
    b"%d,%d,%s\n" % (i, i * i, b"No" if i % 3 else b"Yes") for i in range(9)
)


PARTS = {"/usage.csv": b"minutes,Churn,id\n5,Yes,1\n7,No,2\n", "/plan.csv": b"plan,id\nb,2\na,1\n"}


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(datasets.pooch, "os_cache", lambda name: tmp_path / "cache")
    monkeypatch.delenv("CHURNFS_DATA", raising=False)
    return tmp_path / "cache"


@pytest.fixture
def server(cache, monkeypatch):
    """A loopback mirror of a generated table called `toy`."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            mirror.requests += 1
            self.send_response(200)
            self.send_header("Content-Length", str(len(PARTS.get(self.path, CSV_CONTENT))))
            self.end_headers()
            self.wfile.write(PARTS.get(self.path, mirror.body))

    mirror = HTTPServer(("127.0.0.1", 0), Handler)
    mirror.body, mirror.requests = CSV_CONTENT, 0
    entry = {
        "mirror": f"http://127.0.0.1:{mirror.server_port}/toy.csv",
        "sha256": [hashlib.sha256(CSV_CONTENT).hexdigest()],
        "kaggle": "publisher/toy",
        "files": ["toy.csv"],
        "target": "Churn",
        "identifier": "id",
        "rows": 9,
    }
    monkeypatch.setitem(datasets.CATALOGUE, "toy", entry)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    threading.Thread(target=mirror.serve_forever, args=[0.01], daemon=True).start()
    yield mirror
    mirror.shutdown()
    mirror.server_close()


def read_duke_header():
    """Return the header from CHURNFS_DATA, or a synthetic one with the required names."""
    if DUKE_HEADER.is_file():
        return pd.read_csv(DUKE_HEADER).columns.tolist()
    return [*(f"column_{index}" for index in range(97)), "churn", "area", "Customer_ID"]


@pytest.mark.parametrize(
    ("name", "shape", "churn"),
    [
        ("bigml", (3333, 19), 0.1449),
        ("telco", (7043, 19), 0.2654),
        ("cell2cell", (51047, 56), 0.2882),
        ("duke100k", (100000, 98), 0.4956),
        ("bigml_compact", (3333, 10), 0.1449),
        ("iranian", (3150, 15), 0.1571),
        ("internet", (50375, 9), 0.4036),
    ],
)
def test_dataset_shape_and_churn_rate(name, shape, churn, dataset):
    X, y = dataset(name)
    assert X.shape == shape and y.mean() == pytest.approx(churn, abs=5e-5) and set(y) == {0, 1}
    assert X.index.equals(y.index) and X.nunique().max() < len(X)
    assert all(column.isascii() for column in X)


def test_download_shows_progress_and_is_cached(server, capsys):
    for _ in range(2):
        X, y = load_dataset("toy")
    assert X.columns.tolist() == ["minutes"] and y.tolist() == [1, 0, 0] * 3
    assert server.requests == 1 and "100%" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("body", "message"), [(CSV_CONTENT[:30], "failed"), (CSV_CONTENT[::-1], "checksum")]
)
def test_truncated_or_corrupt_download_is_not_cached(body, message, server, cache):
    server.body = body
    with pytest.raises(datasets.MissingData, match=message):
        load_dataset("toy")
    assert not list(cache.iterdir())
    server.body = CSV_CONTENT
    assert len(load_dataset("toy")[0]) == 9


def test_corrupt_cache_file_is_downloaded_again(server, cache):
    cache.mkdir()
    (cache / "toy.csv").write_bytes(CSV_CONTENT[:30])
    assert len(load_dataset("toy")[0]) == 9


def test_offline_error_names_file_source_and_directory(server, cache):
    server.shutdown()
    server.server_close()
    with pytest.raises(datasets.MissingData) as error:
        load_dataset("toy")
    for part in ("'toy.csv'", "kaggle.com/datasets/publisher/toy", str(cache), "CHURNFS_DATA"):
        assert part in str(error.value)


def test_data_directory_takes_precedence_and_is_not_modified(server, tmp_path, monkeypatch):
    monkeypatch.setenv("CHURNFS_DATA", str(tmp_path))
    (tmp_path / "toy.csv").write_bytes(CSV_CONTENT)
    assert len(load_dataset("toy")[0]) == 9
    (tmp_path / "toy.csv").write_bytes(CSV_CONTENT[:30])
    with pytest.raises(ValueError, match="checksum"):
        load_dataset("toy")
    assert server.requests == 0 and (tmp_path / "toy.csv").read_bytes() == CSV_CONTENT[:30]


def test_parts_are_downloaded_once_and_joined_on_the_identifier(server):
    entry = datasets.CATALOGUE["toy"]
    entry["rows"] = 2
    entry["parts"] = [
        {
            "files": [f"toy{path}"],
            "mirror": f"http://127.0.0.1:{server.server_port}{path}",
            "sha256": [hashlib.sha256(content).hexdigest()],
        }
        for path, content in PARTS.items()
    ]
    for _ in range(2):
        X, y = load_dataset("toy")
    assert X.to_dict("list") == {"minutes": [5, 7], "plan": ["a", "b"]} and y.tolist() == [1, 0]
    assert server.requests == 2


def test_duke100k_parts_have_the_columns_of_the_single_file(dataset):
    X, _ = dataset("duke100k")
    if not DUKE_HEADER.is_file():
        pytest.skip("duke100k_header.csv is not in CHURNFS_DATA")
    assert X.columns.tolist() == [
        n for n in read_duke_header() if n not in ("churn", "Customer_ID")
    ]


def test_duke100k_from_a_generated_file(cache, tmp_path, monkeypatch):
    monkeypatch.setenv("CHURNFS_DATA", str(tmp_path))
    with pytest.raises(datasets.MissingData, match="abhinav89/telecom-customer"):
        load_dataset("duke100k", download=False)
    header = read_duke_header()
    generated = pd.DataFrame(
        np.random.default_rng(0).integers(0, 2, (100_000, 100)), columns=header
    )
    generated["area"] = generated["area"].map({0: "OHIO AREA", 1: None})
    generated.to_csv(path := tmp_path / "Telecom_customer churn.csv", index=False)
    X, y = load_dataset("duke100k")
    assert X.columns.tolist() == [name for name in header if name not in ("churn", "Customer_ID")]
    assert y.equals(generated["churn"]) and X["area"].isna().any()
    generated.head(500).to_csv(path, index=False)
    with pytest.raises(ValueError, match="this has 500 rows"):
        load_dataset("duke100k")


def test_unknown_name_suggests_closest_match():
    with pytest.raises(ValueError, match="Did you mean 'telco'"):
        load_dataset("Telko")
