"""Shares work among threads, which run side by side since the kernel releases the GIL."""

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any


def map_in_threads(function: Callable[[Any], Any], pieces: Sequence[Any], threads: int) -> list[Any]:
    """The caller is one of the threads: it starts at once, and its scanner already remembers the common tokens."""
    others = min(threads, len(pieces)) - 1
    if others < 1:
        return list(map(function, pieces))
    results, waiting = [None] * len(pieces), iter(range(len(pieces)))

    def work() -> None:
        try:
            for number in waiting:
                results[number] = function(pieces[number])
        finally:
            deque(waiting, 0)  # After an error or an interrupt, the other threads stop too.

    with ThreadPoolExecutor(others) as pool:
        futures = [pool.submit(work) for _ in range(others)]
        work()
        for future in futures:
            future.result()
    return results
