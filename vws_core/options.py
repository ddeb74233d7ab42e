"""The names of the choices that users make. Importing this loads nothing heavy."""

import os
from numbers import Integral

from .errors import VwsError, WrongTypeError

ALGORITHMS = ("hybrid", "lm", "lr", "lm+lr", "lr+post", "mm", "rmm")
STYLES = ("inline", "tokens", "phobert", "search", "search-ascii")


def thread_count(threads: int) -> int:
    if not isinstance(threads, Integral):
        raise WrongTypeError(f"threads must be a whole number, not {threads!r}")
    if threads == -1:
        return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    if threads < 1:
        raise VwsError(f"threads must be 1 or more, or -1 for every core, not {threads}")
    return threads
