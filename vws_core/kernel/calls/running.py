"""Runs a plan over rows of UTF-8."""

from itertools import accumulate, pairwise

import numpy as np

from ..emit import INLINE, LINES, SPANS, TOKENS, WORDS
from ..intrinsics import Buffer
from ..memory import result_memory
from ..pipeline import segment_rows
from ..respelling.calls import Respeller, drop_markers
from ..threads import map_in_threads
from .buffers import NO_MARKS, RESPELT_PIECE_BYTES, Rows, Written, room_for, this_thread
from .plans import Plan


def fill_buffers(plan: Plan, form: int, rows: Rows, out: np.ndarray, marks: np.ndarray, row_ends: np.ndarray) -> int:
    offsets = np.ascontiguousarray(rows.offsets, np.int64)
    return plan.entry_point.run(this_thread.work, plan.address, form, rows.data, offsets, out, marks, row_ends)


def _segment(plan: Plan, form: int, data: Buffer, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A buffer that begins with the rows in INLINE or TOKENS, and their offsets. The thread reuses both."""
    work, out, out_offsets, row_ends = this_thread.for_respelling
    room = room_for(form, offsets.item(-1) - offsets.item(0))[0]
    if room > len(out):
        out = np.empty(room, np.uint8)
    if len(offsets) != len(out_offsets):
        out_offsets = np.zeros(len(offsets), np.int64)
        row_ends = out_offsets[1:]
    segment_rows.run(work, plan.address, form, data, offsets, out, NO_MARKS, row_ends)
    return out, out_offsets


def respell(plan: Plan, respeller: Respeller, data: Buffer, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """As `Respeller.respell` gives. Terms are respelt first, so that their words cannot depend on the spelling."""
    if not respeller.makes_terms:
        return respeller.respell(*_segment(plan, TOKENS, data, offsets))
    terms, term_offsets = respeller.respell(data, offsets)
    segmented, segmented_offsets = _segment(plan, INLINE, terms, term_offsets)
    drop_markers(segmented, segmented_offsets, terms, term_offsets)
    return terms, term_offsets


def _run_respelt(plan: Plan, respeller: Respeller, rows: Rows) -> Written:
    """A piece at a time, so that the text stays in the CPU's cache from one pass to the next."""
    out = result_memory(rows.size + rows.size // 2)
    row_ends = [np.zeros(1, np.int64)]
    size = 0
    for piece in rows.pieces(RESPELT_PIECE_BYTES):
        data, offsets = respell(plan, respeller, piece.data, np.ascontiguousarray(piece.offsets, np.int64))
        new_size = size + offsets.item(-1)
        if new_size > len(out):
            out = np.resize(out, 2 * new_size)
        out[size:new_size] = data[: new_size - size]
        row_ends.append(offsets[1:] + size)
        size = new_size
    return Written(out[:size], NO_MARKS[:0], np.concatenate(row_ends))


def run(plan: Plan, form: int, rows: Rows) -> Written:
    if plan.respeller:
        return _run_respelt(plan, plan.respeller, rows)
    size, count = room_for(form, rows.size)
    out = result_memory(size)
    marks = np.empty(count, np.int64)
    row_offsets = np.zeros(len(rows.offsets), np.int64)
    written = fill_buffers(plan, form, rows, out, marks, row_offsets[1:])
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
        written = fill_buffers(plan, INLINE, pieces[number], out[start:], NO_MARKS, row_ends[number])
        row_ends[number] += start
        return start, written

    size = 0
    for number, (start, written) in enumerate(map_in_threads(fill, range(len(pieces)), threads)):
        if size != start:
            out[size : size + written] = out[start : start + written]
            row_ends[number] -= start - size
        size += written
    return Written(out[:size], NO_MARKS[:0], row_offsets)
