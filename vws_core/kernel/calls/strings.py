"""Runs a plan over Python's strings."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ..emit import INLINE, SPANS
from ..scan import LOOKAHEAD
from ..transcoding import MOST_BYTES_IN_A_CHARACTER, SLACK, copy_underscores, to_utf8, to_utf32
from .buffers import NO_MARKS, SHORT_TEXT_BYTES, Rows, room_for, this_thread
from .plans import Plan
from .running import fill_buffers, respell, run

_PADDING = bytes(LOOKAHEAD)  # So that the scanner can take its fast path to the last byte.


def encode_strings(texts: Sequence[str], lengths: np.ndarray) -> tuple[Rows, np.ndarray]:
    """The texts as rows, and as code points. Lone surrogates pass, as they do in `run_text`."""
    codes = np.frombuffer(bytearray("".join(texts), "utf-32-le", "surrogatepass"), np.uint32)
    offsets = np.append(0, np.cumsum(lengths, dtype=np.int64))
    if offsets[-1] != len(codes):
        raise ValueError("these are not the texts' lengths")
    data = np.empty(MOST_BYTES_IN_A_CHARACTER * len(codes) + SLACK, np.uint8)
    size = to_utf8.run(codes, offsets, data)
    return Rows(data[:size], offsets), codes


def run_strings(plan: Plan, form: int, texts: Sequence[str], lengths: np.ndarray) -> list[str]:
    """INLINE or TOKENS for many strings."""
    rows, codes = encode_strings(texts, lengths)
    if plan.respeller:
        out, offsets = respell(plan, plan.respeller, rows.data, rows.offsets)
        size = offsets.item(-1)
        offsets = offsets.copy()  # They are rewritten below.
    else:
        out = np.empty(room_for(form, rows.size)[0] + SLACK, np.uint8)
        offsets = np.zeros(len(texts) + 1, np.int64)
        size = fill_buffers(plan, form, rows, out, NO_MARKS, offsets[1:])
    if form == INLINE and size == rows.size:  # So only single spaces changed.
        copy_underscores.run(out, size, codes)
        np.cumsum(lengths, out=offsets[1:])
    else:
        codes = np.empty(size + 1, np.uint32)
        count = to_utf32.run(out, offsets, codes)
        codes = codes[1 : 1 + count]
    text = str(codes.data, "utf-32-le", "surrogatepass")
    return [text[start:end] for start, end in pairwise(offsets.tolist())]


def run_text(plan: Plan, form: int, text: str) -> str:
    """INLINE, TOKENS or LINES for one string. A short one reuses the thread's buffers."""
    data = text.encode("utf-8", "surrogatepass")
    if len(data) > SHORT_TEXT_BYTES:
        return str(run(plan, form, Rows.of_one(data)).data.data, "utf-8", "surrogatepass")
    work, offsets, offsets_view, out, out_view, row_ends = this_thread.for_short_text
    offsets_view[1] = len(data)
    if plan.respeller:
        respelt, ends = respell(plan, plan.respeller, data + _PADDING, offsets)
        return str(respelt.data[: ends.item(1)], "utf-8", "surrogatepass")
    size = plan.entry_point.run(work, plan.address, form, data + _PADDING, offsets, out, NO_MARKS, row_ends)
    return str(out_view[:size], "utf-8", "surrogatepass")


def run_spans(plan: Plan, text: str) -> list[tuple[int, int]]:
    """SPANS for one string."""
    data = text.encode("utf-8", "surrogatepass")
    if len(data) > SHORT_TEXT_BYTES:
        return list(zip(*run(plan, SPANS, Rows.of_one(data)).marks.tolist(), strict=True))
    work, offsets, offsets_view, out, marks, marks_view, row_ends = this_thread.for_short_spans
    offsets_view[1] = len(data)
    count = plan.entry_point.run(work, plan.address, SPANS, data + _PADDING, offsets, out, marks, row_ends)
    first_end = len(marks) // 2
    return list(zip(marks_view[:count].tolist(), marks_view[first_end : first_end + count].tolist(), strict=True))
