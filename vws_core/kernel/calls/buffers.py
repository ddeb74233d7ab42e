"""The memory that the kernel reads, writes and works in."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ..emit import ANALYSIS, ANALYSIS_FIELDS, INLINE, LINES, SPANS, TOKENS, WORDS
from ..intrinsics import Buffer
from ..memory import table_memory
from ..state import CHUNK_BYTES, WORKSPACE

# The most bytes and integers that one byte of input can become, in each form.
_BYTES_PER_BYTE = {
    INLINE: 1,
    TOKENS: 2,
    LINES: 2,
    WORDS: 1,
    SPANS: 0,
    ANALYSIS: 0,
}
_MARKS_PER_BYTE = {WORDS: 1, SPANS: 2, ANALYSIS: ANALYSIS_FIELDS}
SHORT_TEXT_BYTES = 1 << 16
_PIECE_BYTES = 1 << 21
_LEAST_SHARE_BYTES = 1 << 15
RESPELT_PIECE_BYTES = 1 << 18
NO_MARKS = np.empty(1, np.int64)


def room_for(form: int, size: int) -> tuple[int, int]:
    """The most bytes and integers that the kernel may write for so many bytes of input."""
    overrun = 0 if form == INLINE else CHUNK_BYTES
    closing_span = 2  # A start and an end, which may be written for a word that never comes.
    return size * _BYTES_PER_BYTE[form] + overrun, size * _MARKS_PER_BYTE.get(form, 0) + closing_span


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self._workspace = table_memory(1, WORKSPACE)
        self.work = self._workspace.ctypes.data
        offsets = np.zeros(2, np.int64)
        most_bytes = room_for(TOKENS, SHORT_TEXT_BYTES)[0]
        out = np.empty(most_bytes, np.uint8)
        marks = np.empty(room_for(SPANS, SHORT_TEXT_BYTES)[1], np.int64)
        row_ends = np.empty(1, np.int64)
        # Each read of a thread's own attribute costs time, so a call takes all that it needs in one.
        self.for_short_text = (self.work, offsets, offsets.data, out, out.data, row_ends)
        self.for_short_spans = (self.work, offsets, offsets.data, out, marks, marks.data, row_ends)
        one_row = np.zeros(2, np.int64)
        segmented = np.empty(room_for(TOKENS, 2 * RESPELT_PIECE_BYTES)[0], np.uint8)  # A piece may run a row over.
        self.for_respelling = (self.work, segmented, one_row, one_row[1:])


this_thread = _ThreadState()


@dataclass(frozen=True)
class Rows:
    """Texts as Arrow holds them: UTF-8 bytes, and int64 offsets with one more entry than there are rows."""

    data: Buffer
    offsets: np.ndarray

    def __post_init__(self) -> None:
        if self.offsets[0] < 0 or self.offsets[-1] > len(self.data) or (self.offsets[1:] < self.offsets[:-1]).any():
            raise ValueError("the rows' offsets do not fit their bytes")

    @classmethod
    def of_one(cls, data: Buffer) -> "Rows":
        """One row, from any buffer. The kernel reads adjacent bytes, so a strided or reversed one is copied."""
        view = memoryview(data)
        flat = view.cast("B") if view.c_contiguous and view.nbytes else view.tobytes()
        return cls(flat, np.array([0, len(flat)], np.int64))

    @property
    def size(self) -> int:
        return int(self.offsets[-1] - self.offsets[0])

    def pieces(self, piece_bytes: int = _PIECE_BYTES, threads: int = 1) -> Iterator["Rows"]:
        """Runs of whole rows, of up to about so many bytes. There is always at least one.

        Pieces that threads will share get smaller, so that the threads finish together.
        """
        first = 0
        last = len(self.offsets) - 1
        end = int(self.offsets[-1])
        while True:
            start = int(self.offsets[first])
            share = end - start + 1
            if threads > 1:
                share = max((end - start) // (2 * threads), _LEAST_SHARE_BYTES)
            stop = min(int(self.offsets.searchsorted(start + min(piece_bytes, share))), last)
            yield Rows(self.data, self.offsets[first : stop + 1])
            if stop == last:
                return
            first = stop


@dataclass(frozen=True)
class Written:
    data: np.ndarray
    marks: np.ndarray
    """For SPANS, a row of starts and a row of ends."""
    row_offsets: np.ndarray
