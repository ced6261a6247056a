"""Writing files so that an interruption leaves either the old content or the new."""

import hashlib
import json
import os
import shutil
import signal
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

# Subdirectories that exist only during `write_file_set`, or after SIGKILL or a power failure.
STAGING_PREFIX = "churnfs-staging-"
COMMITTED = "churnfs-committed"


def compute_sha256(content: bytes) -> str:
    """Return the hexadecimal SHA-256 of `content`."""
    return hashlib.sha256(content).hexdigest()


def write_file(path: Path, content: bytes) -> None:
    """Write one file under a temporary name, and then rename it.

    The tempfile module would give the file owner-only permissions, which a rename preserves.
    """
    temporary = path.with_name(f"{path.name}.{uuid4().hex}.partial")
    with _defer_signals():
        try:
            _write_and_sync(temporary, content)
            temporary.replace(path)
        finally:
            temporary.unlink(missing_ok=True)


def write_file_set(
    directory: Path, contents: Mapping[str, bytes], manifest_name: str, manifest: dict[str, Any]
) -> list[Path]:
    """Replace one result's files by another's, with a JSON manifest of their "sha256" hashes.

    The files are staged in a subdirectory. Renaming it is the commit; after that,
    `finish_file_set` moves them into `directory`, even if it has to be called by a later process.
    """
    hashes = {name: compute_sha256(content) for name, content in contents.items()}
    manifest_json = json.dumps(manifest | {"sha256": hashes}, indent=2, allow_nan=False)
    contents = {**contents, manifest_name: manifest_json.encode()}
    paths = [directory / name for name in contents]
    directory.mkdir(parents=True, exist_ok=True)
    finish_file_set(directory, manifest_name)
    for path in filter(Path.exists, paths):
        path.open("r+b").close()  # a locked or read-only file must fail before the commit

    staging = directory / f"{STAGING_PREFIX}{uuid4().hex}"
    with _defer_signals():
        try:
            staging.mkdir()
            for name, content in contents.items():
                _write_and_sync(staging / name, content)
            staging.replace(directory / f"{COMMITTED}-{manifest_name}")
        finally:
            for uncommitted in directory.glob(f"{STAGING_PREFIX}*"):
                shutil.rmtree(uncommitted)
        finish_file_set(directory, manifest_name)
    return paths


def finish_file_set(directory: Path, manifest_name: str) -> None:
    """Move any committed files into `directory`. It is idempotent; readers call it first."""
    committed = directory / f"{COMMITTED}-{manifest_name}"
    if not committed.is_dir():
        return
    with _defer_signals():
        if (committed / manifest_name).exists():
            old_hashes = read_hashes(directory / manifest_name)
            obsolete = old_hashes.keys() - read_hashes(committed / manifest_name).keys()
            for path in filter(lambda path: path.name in obsolete, directory.iterdir()):
                if compute_sha256(path.read_bytes()) == old_hashes[path.name]:  # else it was edited
                    path.unlink()
        for path in sorted(committed.iterdir(), key=lambda path: path.name == manifest_name):
            path.replace(directory / path.name)
        committed.rmdir()


def read_hashes(manifest_path: Path) -> dict[str, str]:
    """Return the SHA-256 of each file in a manifest; nothing if it is missing or invalid."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        return dict(json.loads(manifest_path.read_bytes())["sha256"])
    return {}


def _write_and_sync(path: Path, content: bytes) -> None:
    with path.open("xb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _defer_signals() -> Iterator[None]:
    """Deliver SIGINT and SIGTERM after the block. Only the main thread may set handlers."""
    received: list[int] = []
    handlers = {}
    if threading.current_thread() is threading.main_thread():
        for number in (signal.SIGINT, signal.SIGTERM):
            handlers[number] = signal.signal(number, lambda number, _: received.append(number))
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for received_number in received:
            signal.raise_signal(received_number)
