"""Knowing a file by its rows, whatever its name, its compression and the order of its rows and columns."""

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

import numpy as np

WITNESSES = 3
CHECKSUM_RANGE = 1 << 64
_WITNESS_CANDIDATES = 64  # Enough that repeated rows seldom crowd the others out.


class Content(NamedTuple):
    """A summary of some rows, made from a 64-bit hash of each."""

    rows: int = 0
    checksum: int | None = 0
    """The sum of the hashes, so that the checksums of several files add up to that of their compaction.

    It is None for a file that release 0.2.0 or earlier took.
    """
    witnesses: tuple[int, ...] = ()
    """The smallest few hashes. Any file that holds all these rows holds the witnesses."""

    def plus(self, other: "Content") -> "Content":
        rows = self.rows + other.rows
        if self.checksum is None or other.checksum is None:
            return Content(rows, None)
        checksum = (self.checksum + other.checksum) % CHECKSUM_RANGE
        witnesses = sorted({*self.witnesses, *other.witnesses})
        return Content(rows, checksum, tuple(witnesses[:WITNESSES]))

    @property
    def key(self) -> tuple[int, int | None]:
        """Equal for the same rows."""
        return self.rows, self.checksum


def total(contents: Iterable[Content]) -> Content:
    return reduce(Content.plus, contents, Content())


def content_of(hashes: np.ndarray) -> Content:
    smallest = hashes
    if len(hashes) > _WITNESS_CANDIDATES:
        smallest = np.partition(hashes, _WITNESS_CANDIDATES)[:_WITNESS_CANDIDATES]
    checksum = int(hashes.view(np.uint64).sum())
    return Content(len(hashes), checksum, tuple(np.unique(smallest)[:WITNESSES].tolist()))


def runs_of(files: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
    """Each file number in a batch, with the places of its rows."""
    order = np.argsort(files, kind="stable")
    ordered = files[order]
    starts = np.flatnonzero(np.diff(ordered, prepend=-1))
    for start, end in pairwise([*starts, len(files)]):
        yield int(ordered[start]), order[start:end]
