"""Stopwatches."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from vws_core import Dictionary

REPEATS = 5
# A child's peak counts its parent's memory at the fork, so a small process starts it and reports.
_REPORT_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def _once(work: Callable[[], object]) -> float:
    Dictionary()  # Makes the thread's workspace, which counts as loading.
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def seconds_in_turn(works: Mapping[str, Callable[[], object]], repeats: int = REPEATS) -> dict[str, float]:
    """Median times. The works take turns, so that a busy moment on the machine does not fall on one alone."""
    rounds = [{name: seconds(work, 1) for name, work in works.items()} for _ in range(repeats)]
    return {name: statistics.median(times[name] for times in rounds) for name in works}


def seconds(work: Callable[[], object], repeats: int = REPEATS) -> float:
    """The median time. Each run has a new thread, so the scanner remembers no token from the run before."""
    times = []
    for _ in range(repeats):
        with ThreadPoolExecutor(1) as fresh:
            times.append(fresh.submit(_once, work).result())
    return statistics.median(times)


def process_seconds(command: Sequence[str], stdin: str = "", repeats: int = REPEATS, **environment: str) -> float:
    def run() -> None:
        subprocess.run(command, input=stdin.encode(), capture_output=True, check=True, env=os.environ | environment)

    return seconds(run, repeats)


def seconds_and_megabytes(command: Sequence[str]) -> tuple[float, float]:
    start = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-c", _REPORT_PEAK, *command])
    return time.perf_counter() - start, int(peak) / 1000
