"""Shares work among threads, which run side by side since the kernel releases the GIL."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Lock
from typing import Generic, TypeVar

Piece = TypeVar("Piece")
Result = TypeVar("Result")


def map_in_threads(function: Callable[[Piece], Result], pieces: Sequence[Piece], threads: int) -> list[Result]:
    results: list[Result] = []
    stream_in_threads(function, pieces, results.append, min(threads, len(pieces)))
    return results


def stream_in_threads(
    function: Callable[[Piece], Result], pieces: Iterable[Piece], deliver: Callable[[Result], object], threads: int
) -> None:
    """Delivers the results in order, each as soon as it is ready, even while the next piece is awaited.

    The caller is one of the threads, since its scanner already remembers the common tokens. It alone takes from
    `pieces`, and stays only a few ahead of the work.
    """
    if threads <= 1:
        for piece in pieces:
            deliver(function(piece))
        return
    work = _SharedWork(function, deliver)
    with ThreadPoolExecutor(threads - 1) as pool:
        try:
            others = [pool.submit(work.do_until_stopped) for _ in range(threads - 1)]
            for numbered in enumerate(pieces):
                work.waiting.put(numbered)
                if work.waiting.qsize() > threads:  # The other threads have enough to go on with.
                    work.do_one()
                has_failed = any(other.done() for other in others)
                if has_failed:
                    break
            while not work.waiting.empty():
                work.do_one()
        finally:
            work.stop(threads - 1)
        for other in others:
            other.result()


class _SharedWork(Generic[Piece, Result]):
    def __init__(self, function: Callable[[Piece], Result], deliver: Callable[[Result], object]) -> None:
        self.waiting: SimpleQueue[tuple[int, Piece] | None] = SimpleQueue()
        """Pieces with their numbers. None tells a thread to stop."""
        self._function = function
        self._deliver = deliver
        self._finished: dict[int, Result] = {}
        self._delivered = 0
        self._delivering = Lock()

    def do_until_stopped(self) -> None:
        while numbered := self.waiting.get():
            self._do(*numbered)

    def do_one(self) -> None:
        if numbered := self._take():
            self._do(*numbered)

    def stop(self, threads: int) -> None:
        """Drops the pieces that still wait, as some do after an error or an interrupt."""
        while self._take():
            pass
        for _ in range(threads):
            self.waiting.put(None)

    def _take(self) -> tuple[int, Piece] | None:
        with suppress(Empty):
            return self.waiting.get_nowait()
        return None

    def _do(self, number: int, piece: Piece) -> None:
        result = self._function(piece)
        with self._delivering:
            self._finished[number] = result
            while self._delivered in self._finished:
                self._deliver(self._finished.pop(self._delivered))
                self._delivered += 1
