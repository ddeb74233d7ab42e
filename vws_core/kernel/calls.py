"""The only way into the kernel. It sizes every buffer for the worst case, since the kernel checks none."""

import copy
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from ..model.features import TRAITS
from ..model.layout import TYPE_MASK
from . import emit
from .emit import ANALYSIS, INLINE, LINES, SPANS, TOKENS, WORDS
from .intrinsics import Buffer
from .memory import result_memory, table_memory
from .pipeline import describe_gaps, segment_rows
from .respelling.calls import Respeller, drop_markers
from .scan import LOOKAHEAD
from .state import (
    BACKWARD,
    BY_TOKEN_RULES,
    BY_USER,
    CHUNK_BYTES,
    CLASSIFY,
    FORWARD,
    LONG_WORDS,
    MAX_LINE_TOKENS,
    PLAN,
    POST,
    STAGE_NAMES,
    WORKSPACE,
)
from .tables import BUCKET, build_table, extend_all
from .threads import map_in_threads
from .transcoding import SLACK, copy_underscores, to_utf8, to_utf32

# What callers need from the kernel's other files, to say what they want and to build its tables.
__all__ = [  # noqa: RUF022
    "INLINE", "TOKENS", "LINES", "WORDS", "SPANS", "ANALYSIS",
    "FORWARD", "BACKWARD", "LONG_WORDS", "CLASSIFY", "POST",
    "STAGE_NAMES", "BY_TOKEN_RULES", "BY_USER",
    "BUCKET", "build_table", "extend_all", "table_memory", "map_in_threads",
]  # fmt: skip

TOKEN = np.dtype(
    [
        *((name, "<i8") for name in ("key", "start", "end")),
        ("stage_and_kind", "u1"),
        *((name, "?") for name in ("joined", "is_bare", "starts_line")),
        ("score", "<i4"),
    ]
)
# The most bytes and integers that one byte of input can become, in each form.
_BYTES_PER_BYTE = {
    emit.INLINE: 1,
    emit.TOKENS: 2,
    emit.LINES: 2,
    emit.WORDS: 1,
    emit.SPANS: 0,
    emit.ANALYSIS: 0,
}
_MARKS_PER_BYTE = {emit.WORDS: 1, emit.SPANS: 2, emit.ANALYSIS: emit.ANALYSIS_FIELDS}
_SHORT_TEXT_BYTES = 1 << 16
_PIECE_BYTES, _LEAST_SHARE_BYTES = 1 << 21, 1 << 15
_RESPELT_PIECE_BYTES = 1 << 18
_PADDING = bytes(LOOKAHEAD)  # So that the scanner can take its fast path to the last byte.
_NO_MARKS = np.empty(1, np.int64)


class Plan:
    """What the kernel is to do, and with which tables. With no steps it only scans."""

    def __init__(self, **settings: int) -> None:
        self._record = np.zeros(1, PLAN)
        self._tables: list[np.ndarray] = []
        self.address = self._record.ctypes.data
        self.respeller: Respeller | None = None
        self.set(**settings)

    def with_respeller(self, respeller: Respeller) -> "Plan":
        """The same plan, for which the form TOKENS means the respeller's style."""
        plan = copy.copy(self)
        plan.respeller = respeller
        return plan

    def set(self, **settings: int) -> None:
        for name, value in settings.items():
            self._record[name] = value

    def use(self, spelling: int, **tables: np.ndarray) -> None:
        for name, table in tables.items():
            self._tables.append(table)  # The record holds only its address.
            self._record[name][0, spelling] = table.ctypes.data


class _ThreadState(threading.local):
    def __init__(self) -> None:
        self._workspace = table_memory(1, WORKSPACE)
        self.work = self._workspace.ctypes.data
        offsets, out = np.zeros(2, np.int64), np.empty(2 * _SHORT_TEXT_BYTES + CHUNK_BYTES, np.uint8)
        self.for_short_text = (self.work, offsets, offsets.data, out, out.data, np.empty(1, np.int64))
        one_row = np.zeros(2, np.int64)
        self.for_respelling = (self.work, np.empty(4 * _RESPELT_PIECE_BYTES, np.uint8), one_row, one_row[1:])


_thread = _ThreadState()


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
        first, last, end = 0, len(self.offsets) - 1, int(self.offsets[-1])
        while True:
            start = int(self.offsets[first])
            share = max((end - start) // (2 * threads), _LEAST_SHARE_BYTES) if threads > 1 else end - start + 1
            stop = min(int(self.offsets.searchsorted(start + min(piece_bytes, share))), last)
            yield Rows(self.data, self.offsets[first : stop + 1])
            if stop == last:
                return
            first = stop


@dataclass(frozen=True)
class Output:
    data: np.ndarray
    marks: np.ndarray
    """For SPANS, a row of starts and a row of ends."""
    row_offsets: np.ndarray


def room_for(form: int, size: int) -> tuple[int, int]:
    """The most bytes and integers that the kernel may write for so many bytes of input."""
    return size * _BYTES_PER_BYTE[form] + CHUNK_BYTES * (form != emit.INLINE), size * _MARKS_PER_BYTE.get(form, 0) + 2


def _fill(plan: Plan, form: int, rows: Rows, out: np.ndarray, marks: np.ndarray, row_ends: np.ndarray) -> int:
    offsets = np.ascontiguousarray(rows.offsets, np.int64)
    return segment_rows.run(_thread.work, plan.address, form, rows.data, offsets, out, marks, row_ends)


def _segment(plan: Plan, form: int, data: Buffer, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A buffer that begins with the rows in INLINE or TOKENS, and their offsets. The thread reuses both."""
    work, out, out_offsets, row_ends = _thread.for_respelling
    room = room_for(form, offsets.item(-1) - offsets.item(0))[0]
    if room > len(out):
        out = np.empty(room, np.uint8)
    if len(offsets) != len(out_offsets):
        out_offsets = np.zeros(len(offsets), np.int64)
        row_ends = out_offsets[1:]
    segment_rows.run(work, plan.address, form, data, offsets, out, _NO_MARKS, row_ends)
    return out, out_offsets


def _respelt(plan: Plan, respeller: Respeller, data: Buffer, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `Respeller.respell` gives. Terms are respelt first, so that their words cannot depend on the spelling."""
    if not respeller.makes_terms:
        return respeller.respell(*_segment(plan, emit.TOKENS, data, offsets))
    terms, term_offsets = respeller.respell(data, offsets)
    drop_markers(*_segment(plan, emit.INLINE, terms, term_offsets), terms, term_offsets)
    return terms, term_offsets


def _run_respelt(plan: Plan, respeller: Respeller, rows: Rows) -> Output:
    """A piece at a time, so that the text stays in the CPU's cache from one pass to the next."""
    out = result_memory(rows.size + rows.size // 2)
    row_ends = [np.zeros(1, np.int64)]
    size = 0
    for piece in rows.pieces(_RESPELT_PIECE_BYTES):
        data, offsets = _respelt(plan, respeller, piece.data, np.ascontiguousarray(piece.offsets, np.int64))
        new_size = size + offsets.item(-1)
        if new_size > len(out):
            out = np.resize(out, 2 * new_size)
        out[size:new_size] = data[: new_size - size]
        row_ends.append(offsets[1:] + size)
        size = new_size
    return Output(out[:size], _NO_MARKS[:0], np.concatenate(row_ends))


def run(plan: Plan, form: int, rows: Rows) -> Output:
    if plan.respeller:
        return _run_respelt(plan, plan.respeller, rows)
    size, count = room_for(form, rows.size)
    out, marks = result_memory(size), np.empty(count, np.int64)
    row_offsets = np.zeros(len(rows.offsets), np.int64)
    written = _fill(plan, form, rows, out, marks, row_offsets[1:])
    if form <= emit.LINES:
        return Output(out[:written], marks[:0], row_offsets)
    if form == emit.SPANS:
        return Output(out[:0], marks.reshape(2, -1)[:, :written], row_offsets)
    size = marks[written - 1] if form == emit.WORDS and written else 0
    return Output(out[:size], marks[:written], row_offsets)


def run_inline(plan: Plan, rows: Rows, threads: int) -> Output:
    """`run` for INLINE, in pieces that threads share.

    That form never outgrows its input, so each piece is written in its own place and seldom has to move.
    """
    out, row_offsets = result_memory(rows.size), np.zeros(len(rows.offsets), np.int64)
    pieces = list(rows.pieces(rows.size + 1, threads))
    first_rows = accumulate((len(piece.offsets) - 1 for piece in pieces), initial=1)
    row_ends = [row_offsets[first:stop] for first, stop in pairwise(first_rows)]

    def fill(number: int) -> tuple[int, int]:
        start = pieces[number].offsets[0] - rows.offsets[0]
        written = _fill(plan, emit.INLINE, pieces[number], out[start:], _NO_MARKS, row_ends[number])
        row_ends[number] += start
        return start, written

    size = 0
    for number, (start, written) in enumerate(map_in_threads(fill, range(len(pieces)), threads)):
        if size != start:
            out[size : size + written] = out[start : start + written]
            row_ends[number] -= start - size
        size += written
    return Output(out[:size], _NO_MARKS[:0], row_offsets)


def encode_strings(texts: Sequence[str], lengths: np.ndarray) -> tuple[Rows, np.ndarray]:
    """The texts as rows, and as code points. Lone surrogates pass, as they do in `run_text`."""
    codes = np.frombuffer(bytearray("".join(texts), "utf-32-le", "surrogatepass"), np.uint32)
    offsets = np.append(0, np.cumsum(lengths, dtype=np.int64))
    if offsets[-1] != len(codes):
        raise ValueError("these are not the texts' lengths")
    data = np.empty(4 * len(codes) + SLACK, np.uint8)
    return Rows(data[: to_utf8.run(codes, offsets, data)], offsets), codes


def run_strings(plan: Plan, form: int, texts: Sequence[str], lengths: np.ndarray) -> list[str]:
    """INLINE or TOKENS for many strings."""
    rows, codes = encode_strings(texts, lengths)
    if plan.respeller:
        out, offsets = _respelt(plan, plan.respeller, rows.data, rows.offsets)
        size = offsets.item(-1)
        offsets = offsets.copy()  # They are rewritten below.
    else:
        out, offsets = np.empty(room_for(form, rows.size)[0] + SLACK, np.uint8), np.zeros(len(texts) + 1, np.int64)
        size = _fill(plan, form, rows, out, _NO_MARKS, offsets[1:])
    if form == emit.INLINE and size == rows.size:  # So only single spaces changed.
        copy_underscores.run(out, size, codes)
        np.cumsum(lengths, out=offsets[1:])
    else:
        codes = np.empty(size + 1, np.uint32)
        codes = codes[1 : 1 + to_utf32.run(out, offsets, codes)]
    text = str(codes.data, "utf-32-le", "surrogatepass")
    return [text[start:end] for start, end in pairwise(offsets.tolist())]


def run_text(plan: Plan, form: int, text: str) -> str:
    """INLINE, TOKENS or LINES for one string. A short one reuses the thread's buffers."""
    data = text.encode("utf-8", "surrogatepass")
    if len(data) > _SHORT_TEXT_BYTES:
        return str(run(plan, form, Rows.of_one(data)).data.data, "utf-8", "surrogatepass")
    work, offsets, offsets_view, out, out_view, row_ends = _thread.for_short_text
    offsets_view[1] = len(data)
    if plan.respeller:
        respelt, ends = _respelt(plan, plan.respeller, data + _PADDING, offsets)
        return str(respelt.data[: ends.item(1)], "utf-8", "surrogatepass")
    size = segment_rows.run(work, plan.address, form, data + _PADDING, offsets, out, _NO_MARKS, row_ends)
    return str(out_view[:size], "utf-8", "surrogatepass")


@dataclass(frozen=True)
class Tokens:
    """Every token of some rows, as NumPy columns. The gap that a column describes is the one after the token."""

    records: np.ndarray
    row_offsets: np.ndarray
    """Row r holds the tokens from row_offsets[r] up to row_offsets[r + 1]."""
    data: Buffer
    """The UTF-8 that `start` and `end` index."""

    def __len__(self) -> int:
        return len(self.records)

    @property
    def key(self) -> np.ndarray:
        """Equal for tokens that fold to the same syllable."""
        return self.records["key"]

    @property
    def start(self) -> np.ndarray:
        return self.records["start"]

    @property
    def end(self) -> np.ndarray:
        return self.records["end"]

    @property
    def kind(self) -> np.ndarray:
        return self.records["stage_and_kind"] & 15

    @property
    def type(self) -> np.ndarray:
        """An index into `layout.TYPE_NAMES`."""
        return self.records["stage_and_kind"] & TYPE_MASK

    @property
    def stage(self) -> np.ndarray:
        """An index into `state.STAGE_NAMES`."""
        return self.records["stage_and_kind"] >> 4

    @property
    def joined(self) -> np.ndarray:
        return self.records["joined"]

    @property
    def score(self) -> np.ndarray:
        """The classifier's log-odds of joining, times `layout.SCALE`."""
        return self.records["score"]

    @property
    def line_offsets(self) -> np.ndarray:
        return np.append(np.flatnonzero(self.records["starts_line"]), len(self))

    def spelling(self, first: int, last: int | None = None) -> str:
        """The text from one token to another, as written."""
        end = self.end[first if last is None else last]
        return str(memoryview(self.data)[self.start[first] : end], "utf-8", "replace")


def analyze(plan: Plan, rows: Rows) -> Tokens:
    outputs = [run(plan, emit.ANALYSIS, piece) for piece in rows.pieces()]
    marks = outputs[0].marks if len(outputs) == 1 else np.concatenate([output.marks for output in outputs])
    counts = np.concatenate([[0], *(np.diff(output.row_offsets) for output in outputs)])
    return Tokens(marks.view(TOKEN), np.cumsum(counts) // emit.ANALYSIS_FIELDS, rows.data)


def scan(rows: Rows) -> Tokens:
    """Tokens alone, with no gap joined."""
    return analyze(Plan(), rows)


def describe(
    plan: Plan, spelling: int, keys: np.ndarray, kinds: np.ndarray, lines: np.ndarray, gaps: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The TRAITS and the score of some gaps among scanned tokens. `gaps` must rise, and end no line."""
    keys, lines, gaps = (np.ascontiguousarray(array, np.int64) for array in (keys, lines, gaps))
    if np.diff(lines).max(initial=0) > MAX_LINE_TOKENS or (np.diff(gaps) < 0).any() or lines[-1] > len(keys):
        raise ValueError("these are not the scanner's lines and gaps")
    out = np.empty((len(gaps), len(TRAITS) + 1), np.int32)
    describe_gaps.run(
        _thread.work, plan.address, spelling, keys, np.ascontiguousarray(kinds, np.uint8), lines, gaps, out
    )
    return out[:, :-1], out[:, -1]
