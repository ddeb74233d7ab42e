"""The only way into the kernel. It sizes every buffer for the worst case, since the kernel checks none."""

import copy
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from ..model.features import TRAITS
from ..model.layout import TYPE_MASK
from .emit import ANALYSIS, ANALYSIS_FIELDS, INLINE, LINES, SPANS, STAGE_SHIFT, TOKENS, WORDS
from .intrinsics import Buffer
from .memory import result_memory, table_memory
from .pipeline import describe_gaps, segment_rows
from .respelling.calls import Respeller, drop_markers
from .scan import LOOKAHEAD
from .sentences import split_rows
from .state import (
    BACKWARD,
    BY_MISSPELLING,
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
from .threads import map_in_threads, stream_in_threads
from .transcoding import SLACK, copy_underscores, to_utf8, to_utf32

# What callers need from the kernel's other files, to say what they want and to build its tables.
__all__ = [  # noqa: RUF022
    "INLINE", "TOKENS", "LINES", "WORDS", "SPANS", "ANALYSIS",
    "FORWARD", "BACKWARD", "LONG_WORDS", "CLASSIFY", "POST",
    "STAGE_NAMES", "BY_MISSPELLING", "BY_TOKEN_RULES", "BY_USER",
    "BUCKET", "build_table", "extend_all", "table_memory", "map_in_threads", "stream_in_threads",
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
    INLINE: 1,
    TOKENS: 2,
    LINES: 2,
    WORDS: 1,
    SPANS: 0,
    ANALYSIS: 0,
}
_MARKS_PER_BYTE = {WORDS: 1, SPANS: 2, ANALYSIS: ANALYSIS_FIELDS}
_SHORT_TEXT_BYTES = 1 << 16
_PIECE_BYTES = 1 << 21
_LEAST_SHARE_BYTES = 1 << 15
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
        self.entry_point = segment_rows
        self.set(**settings)

    def for_sentences(self) -> "Plan":
        """A plan whose forms hold sentences in place of words. It shares what the scanner remembers for this one."""
        plan = copy.copy(self)
        plan.entry_point = split_rows
        return plan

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
        most_bytes = room_for(TOKENS, _SHORT_TEXT_BYTES)[0]
        out = np.empty(most_bytes, np.uint8)
        marks = np.empty(room_for(SPANS, _SHORT_TEXT_BYTES)[1], np.int64)
        row_ends = np.empty(1, np.int64)
        # Each read of a thread's own attribute costs time, so a call takes all that it needs in one.
        self.for_short_text = (self.work, offsets, offsets.data, out, out.data, row_ends)
        self.for_short_spans = (self.work, offsets, offsets.data, out, marks, marks.data, row_ends)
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


def _fill(plan: Plan, form: int, rows: Rows, out: np.ndarray, marks: np.ndarray, row_ends: np.ndarray) -> int:
    offsets = np.ascontiguousarray(rows.offsets, np.int64)
    return plan.entry_point.run(_thread.work, plan.address, form, rows.data, offsets, out, marks, row_ends)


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
        return respeller.respell(*_segment(plan, TOKENS, data, offsets))
    terms, term_offsets = respeller.respell(data, offsets)
    drop_markers(*_segment(plan, INLINE, terms, term_offsets), terms, term_offsets)
    return terms, term_offsets


def _run_respelt(plan: Plan, respeller: Respeller, rows: Rows) -> Written:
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
    return Written(out[:size], _NO_MARKS[:0], np.concatenate(row_ends))


def run(plan: Plan, form: int, rows: Rows) -> Written:
    if plan.respeller:
        return _run_respelt(plan, plan.respeller, rows)
    size, count = room_for(form, rows.size)
    out = result_memory(size)
    marks = np.empty(count, np.int64)
    row_offsets = np.zeros(len(rows.offsets), np.int64)
    written = _fill(plan, form, rows, out, marks, row_offsets[1:])
    if form <= LINES:
        return Written(out[:written], marks[:0], row_offsets)
    if form == SPANS:
        return Written(out[:0], marks.reshape(2, -1)[:, :written], row_offsets)
    size = marks[written - 1] if form == WORDS and written else 0
    return Written(out[:size], marks[:written], row_offsets)


def run_inline(plan: Plan, rows: Rows, threads: int) -> Written:
    """`run` for INLINE, in pieces that threads share.

    That form never outgrows its input, so each piece is written in its own place and seldom has to move.
    """
    out = result_memory(rows.size)
    row_offsets = np.zeros(len(rows.offsets), np.int64)
    pieces = list(rows.pieces(rows.size + 1, threads))
    first_rows = accumulate((len(piece.offsets) - 1 for piece in pieces), initial=1)
    row_ends = [row_offsets[first:stop] for first, stop in pairwise(first_rows)]

    def fill(number: int) -> tuple[int, int]:
        start = pieces[number].offsets[0] - rows.offsets[0]
        written = _fill(plan, INLINE, pieces[number], out[start:], _NO_MARKS, row_ends[number])
        row_ends[number] += start
        return start, written

    size = 0
    for number, (start, written) in enumerate(map_in_threads(fill, range(len(pieces)), threads)):
        if size != start:
            out[size : size + written] = out[start : start + written]
            row_ends[number] -= start - size
        size += written
    return Written(out[:size], _NO_MARKS[:0], row_offsets)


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
        out = np.empty(room_for(form, rows.size)[0] + SLACK, np.uint8)
        offsets = np.zeros(len(texts) + 1, np.int64)
        size = _fill(plan, form, rows, out, _NO_MARKS, offsets[1:])
    if form == INLINE and size == rows.size:  # So only single spaces changed.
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
    size = plan.entry_point.run(work, plan.address, form, data + _PADDING, offsets, out, _NO_MARKS, row_ends)
    return str(out_view[:size], "utf-8", "surrogatepass")


def run_spans(plan: Plan, text: str) -> list[tuple[int, int]]:
    """SPANS for one string."""
    data = text.encode("utf-8", "surrogatepass")
    if len(data) > _SHORT_TEXT_BYTES:
        return list(zip(*run(plan, SPANS, Rows.of_one(data)).marks.tolist(), strict=True))
    work, offsets, offsets_view, out, marks, marks_view, row_ends = _thread.for_short_spans
    offsets_view[1] = len(data)
    count = plan.entry_point.run(work, plan.address, SPANS, data + _PADDING, offsets, out, marks, row_ends)
    first_end = len(marks) // 2
    return list(zip(marks_view[:count].tolist(), marks_view[first_end : first_end + count].tolist(), strict=True))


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
        return self.records["stage_and_kind"] & (1 << STAGE_SHIFT) - 1

    @property
    def type(self) -> np.ndarray:
        """An index into `layout.TYPE_NAMES`."""
        return self.records["stage_and_kind"] & TYPE_MASK

    @property
    def stage(self) -> np.ndarray:
        """An index into `state.STAGE_NAMES`."""
        return self.records["stage_and_kind"] >> STAGE_SHIFT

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
    outputs = [run(plan, ANALYSIS, piece) for piece in rows.pieces()]
    marks = outputs[0].marks if len(outputs) == 1 else np.concatenate([output.marks for output in outputs])
    counts = np.concatenate([[0], *(np.diff(output.row_offsets) for output in outputs)])
    return Tokens(marks.view(TOKEN), np.cumsum(counts) // ANALYSIS_FIELDS, rows.data)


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
