"""One run of a study: what it needs, what identifies it, and how it is executed."""

import json
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from .._utils.checks import check_integer
from .._utils.threads import limit_to_one_thread
from . import store
from .replay import Replay
from .settings import Reuse, Settings
from .versions import compute_code_hash, get_versions

CODE_MISMATCH = (
    "This worker's churnfs source or numerical library versions differ from the caller's. "
    "Install the same on every machine, and restart Python after an upgrade."
)


class Protocol(NamedTuple):
    """A kind of run. Its name is stored as the `work` of a run's identity, so it cannot change."""

    name: str
    run: Callable[[Job, dict[str, Any], Any, Replay], store.Rows]  # takes settings and data


@dataclass(frozen=True)
class Job:
    """One run. `data` is the hash of what its protocol is given."""

    protocol: Protocol = field(repr=False)
    dataset: str
    method: str
    run: int
    seed: int
    settings: Settings = field(repr=False)
    data: str = ""

    def derive_seed(self, *purpose: object) -> int:
        """Make a seed that depends only on the study's seed, the data set and `purpose`."""
        return int(store.hash_json([self.seed, self.dataset, *purpose])[:8], 16)

    def get_identity(self, with_code: bool = True) -> dict[str, Any]:
        """Return everything that the run's rows depend on, except the user's code, as JSON."""
        code = [compute_code_hash(), self.settings.versions] if with_code else None
        return {
            "work": self.protocol.name,
            "dataset": self.dataset,
            "method": self.method,
            "run": self.run,
            "seed": self.seed,
            "settings": self.settings.description,
            "data": self.data,
            "code": code and store.hash_json(code)[:16],
        }


class Task(NamedTuple):
    """A job as a worker receives it, with the caller's identity for it and any stored record."""

    job: Job
    identity: dict[str, Any]
    stored: store.Record | None


def plan_jobs(
    hashes: dict[str, str], settings: dict[str, Settings], runs: int, seed: int, protocol: Protocol
) -> list[Job]:
    """List every run of a study, given each data set's hash and each method's settings."""
    runs, seed = check_integer("runs", runs, 1), check_integer("seed", seed, 0)
    return [
        Job(protocol, dataset, label, run, seed, settings[label], hashes[dataset])
        for dataset in hashes
        for label in settings
        for run in range(runs)
    ]


def run_job(task: Task, data: Any) -> store.Record | str:
    """Execute a run. Return its record, or the traceback of its failure."""
    job, identity, stored = task
    if job.get_identity(with_code=identity["code"] is not None) != identity:
        return CODE_MISMATCH
    is_replayed = job.settings.reuse == Reuse.EVALUATIONS
    replay = Replay(stored if is_replayed else None)
    try:
        # The runs are the parallel part, and on one thread sums keep their order.
        with limit_to_one_thread(), job.settings.load() as settings:
            rows = job.protocol.run(job, settings, data, replay)
        record = {
            "format": store.FORMAT,
            "identity": identity,
            "versions": get_versions(),
            "rows": rows,
        }
        if is_replayed:
            record["evaluations"] = replay.to_json()
        return json.loads(json.dumps(record, allow_nan=False))
    except Exception, SystemExit:
        return traceback.format_exc()
