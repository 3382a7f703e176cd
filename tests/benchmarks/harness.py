"""Time a job in chemlib and in its peers, once their results are known to agree."""

import cProfile
import importlib
import json
import os
import pstats
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from time import process_time

import numpy as np
from threadpoolctl import threadpool_limits

SECONDS_EACH = 0.2  # quick calls are repeated for this long, and the fastest counts
SLOW = 0.1  # seconds, beside which a peer's handling of the interface hardly counts
INTERFACES = ("arrays", "DataFrame", "Pipeline")


@dataclass
class Race:
    """Calls that do the same job. Each returns the numbers by which their agreement is judged."""

    ours: Callable
    peers: dict  # name: a callable or an InR
    rtol: float = 1e-6  # relative to the largest of the peer's numbers
    judged_by: Callable = np.asarray  # turns a result into those numbers, outside the timing
    peer_share: float = 1.0  # the part of a long job that the peers are given; their time is scaled


@dataclass
class Job:
    """A race that is set up only when it is run."""

    name: str
    data: str
    race: Callable[[], Race]
    quick: bool = False  # whether the test suite checks its agreement too


def split_interface(name):
    """A job's name without the interface that it may end in, and that interface."""
    rest, _, last = name.rpartition(", ")
    return (rest, last) if last in INTERFACES else (name, "")


class InR:
    """R code whose last value is the result. It sees each array under its keyword."""

    def __init__(self, package, code, **arrays):
        self.package, self.code, self.arrays = package, code, arrays

    def timed(self):
        with tempfile.TemporaryDirectory() as folder:
            lines = [f"suppressMessages(library({self.package}))"]
            for name, values in self.arrays.items():
                values = np.asarray(values, float)
                values.T.tofile(Path(folder, name))
                shape = ", ".join(map(str, values.shape))
                lines.append(
                    f'{name} <- drop(array(readBin("{name}", 0, {values.size}), c({shape})))'
                )
                if values.ndim == 1:
                    lines.append(f"{name} <- as.vector({name})")
            lines.append(R_TIMER % (self.code, SECONDS_EACH))
            Path(folder, "job.R").write_text("\n".join(lines))
            one_thread = os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
            subprocess.run(["Rscript", "job.R"], cwd=folder, env=one_thread, check=True)
            answer = json.loads(Path(folder, "answer.json").read_text())
        return answer["seconds"], answer["result"]


# R's clock counts whole milliseconds, so a quick job is timed as the mean of many runs.
R_TIMER = """
job <- function() { %s }
used <- function() sum(proc.time()[1:2])
start <- used(); result <- job(); seconds <- used() - start
runs <- floor(%g / max(seconds, 0.001))
if (runs > 0) { start <- used(); for (run in 1:runs) job(); seconds <- (used() - start) / runs }
jsonlite::write_json(list(seconds = seconds, result = as.vector(result)), "answer.json",
                     digits = NA, auto_unbox = TRUE)
"""


def all_jobs():
    """The JOBS of every module in the jobs folder, each with its module's name."""
    for path in sorted(Path(__file__).with_name("jobs").glob("[a-z]*.py")):
        for job in importlib.import_module(f"{__package__}.jobs.{path.stem}").JOBS:
            yield path.stem, job


def check_agreement(race, ours, theirs, peer):
    """Fail unless a peer's result is ours."""
    ours, theirs = (np.ravel(race.judged_by(result)).astype(float) for result in (ours, theirs))
    tolerance = race.rtol * np.abs(theirs).max()
    np.testing.assert_allclose(ours, theirs, rtol=0, atol=tolerance, err_msg=f"{peer} disagrees")


def timed(call):
    """The least processor time that a call took, and its result."""
    if isinstance(call, InR):
        return call.timed()
    times = []
    while sum(times) < SECONDS_EACH or (len(times) < 3 and sum(times) < 5 * SECONDS_EACH):
        start = process_time()
        result = call()
        times.append(process_time() - start)
    return min(times), result


def measure(job, slow_peers=None):
    """Seconds for chemlib and for each peer, on one thread each. R runs only if it is installed.

    A slow peer is kept in `slow_peers`, and so timed only through the job's first interface.
    """
    race, slow_peers = job.race(), {} if slow_peers is None else slow_peers
    with threadpool_limits(1):
        seconds, ours = timed(race.ours)
        times = {"chemlib": seconds}
        for name, peer in race.peers.items():
            if not isinstance(peer, InR) or shutil.which("Rscript"):
                seconds, theirs = slow_peers.get(name) or timed(peer)
                check_agreement(race, ours, theirs, name)
                times[name] = seconds / race.peer_share
                if seconds > SLOW:
                    slow_peers[name] = seconds, theirs
    return times


def profile(job, n_lines=12):
    """The functions in which chemlib spends its time, each with its own share."""
    call, profiler = job.race().ours, cProfile.Profile()
    with threadpool_limits(1):
        call()
        profiler.runcall(timed, call)
    stats = pstats.Stats(profiler)
    own = sorted(((row[2], key) for key, row in stats.stats.items()), reverse=True)[:n_lines]
    return "\n".join(
        f"{seconds / stats.total_tt:6.0%}  {Path(file).name}:{line} {name}"
        for seconds, (file, line, name) in own
    )
