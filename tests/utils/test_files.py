import os
import signal
import subprocess
import sys
from itertools import count

import pytest

from churnfs._utils.files import finish_file_set, read_hashes, write_file, write_file_set

OLD = {"shared.csv": b"old", "obsolete.csv": b"old", "page.html": b"old"}
NEW = {"shared.csv": b"new", "added.csv": b"new", "page.html": b"new"}
# Sends itself a signal before the nth call that changes the file system.
INTERRUPTED_WRITER = f"""
import itertools, os, pathlib, sys
from churnfs._utils.files import write_file_set
directory, signal_number, call_number = sys.argv[1], *map(int, sys.argv[2:])
calls = itertools.count()
def interrupt(event, arguments):
    is_write = event in ("os.rename", "os.remove", "os.rmdir")
    is_write |= event == "open" and arguments[1] == "x"
    if is_write and next(calls) == call_number:
        os.kill(os.getpid(), signal_number)
sys.addaudithook(interrupt)
write_file_set(pathlib.Path(directory), {NEW!r}, "manifest.json", {{}})
"""


def read_files(directory):
    return {path.name: path.is_file() and path.read_bytes() for path in directory.iterdir()}


def write_result(directory, contents):
    write_file_set(directory, contents, "manifest.json", {})
    (directory / "user.txt").write_text("user")
    return read_files(directory)


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals")
@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_interruption_at_any_step_leaves_the_old_result_or_the_new(signal_name, tmp_path):
    signal_number, new = getattr(signal, signal_name), write_result(tmp_path / "new", NEW)
    for call_number in count():
        old = write_result(directory := tmp_path / str(call_number), OLD)
        arguments = [directory, str(signal_number.value), str(call_number)]
        writer = subprocess.run(
            [sys.executable, "-c", INTERRUPTED_WRITER, *arguments], capture_output=True
        )
        if writer.returncode == 0:
            break
        assert writer.returncode == -signal_number
        if signal_name == "SIGKILL":  # the next reader completes a committed write
            finish_file_set(directory, "manifest.json")
            files = {name: data for name, data in read_files(directory).items() if data}
            assert files in (old, new)
            write_result(directory, NEW)
        assert read_files(directory) == new
    assert call_number == 11  # four files written and moved, a commit, and two removals


def test_obsolete_file_is_kept_if_the_user_edited_it(tmp_path):
    write_result(tmp_path, OLD)
    (tmp_path / "obsolete.csv").write_bytes(b"edited")
    assert write_result(tmp_path, NEW)["obsolete.csv"] == b"edited"
    assert read_hashes(tmp_path / "manifest.json").keys() == NEW.keys()


def test_failure_before_the_commit_changes_nothing(tmp_path, monkeypatch):
    def raise_disk_full(descriptor):
        raise OSError("No space left on device")

    old = write_result(tmp_path, OLD)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", raise_disk_full)
        with pytest.raises(OSError, match="No space"):
            write_result(tmp_path, NEW)
    assert read_files(tmp_path) == old
    (tmp_path / "added.csv").mkdir()
    with pytest.raises(OSError, match=r"added\.csv"):
        write_result(tmp_path, NEW)
    assert read_files(tmp_path) == old | {"added.csv": False}


def test_files_get_the_default_permissions(tmp_path):
    write_result(tmp_path, NEW)
    write_file(tmp_path / "single.csv", b"")
    assert len({path.stat().st_mode for path in tmp_path.iterdir()}) == 1
