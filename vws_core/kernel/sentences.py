"""Splits rows of text into sentences. It is called like `segment_rows`, and writes sentences as that writes words."""

from ..model.layout import EDGE, SYMBOL
from . import characters as ch
from . import emit, stops
from .compiling import entry_point, stage
from .intrinsics import (
    Buffer,
    as_int,
    copy_bytes,
    first_bits,
    match_64_bytes,
    trailing_zeros,
    unchecked,
    without_lowest_bit,
)
from .pipeline import ROWS_SIGNATURE
from .scan import close_line, scan_line
from .signs import COMMA, DOT, QUOTE
from .state import BLOCK, FIRST, as_plan, as_workspace

_TAB, _NEWLINE = b"\t\n"
_NONE = -1


@stage
def _find_endings(
    work: Buffer, text: Buffer, first: int, stop: int, start: int, in_quotes: bool
) -> tuple[int, int, bool]:
    """Lists in `work.candidate` the last token of each sentence whose mark lies between two tokens.

    `start` is the byte at which the first sentence starts. Gives how many there are, the first token not yet judged,
    and whether a straight quote is open there.
    """
    count = next_item = 0
    judged = first
    for block in range(first, stop, BLOCK):
        symbols = first_bits(match_64_bytes(work.kind, block, SYMBOL, 0), stop - block)
        while symbols:
            token = block + trailing_zeros(symbols)
            symbols = without_lowest_bit(symbols)
            if token < judged or text[work.start[token]] == COMMA:
                continue
            in_quotes ^= ch.base_of(stops.opening(work, text, token)) == QUOTE
            is_stop = stops.is_stop(work, text, token)
            if not is_stop and text[work.end[token] - 1] != DOT:
                continue
            item = stops.item_number(work, text, token, next_item)
            if item:
                next_item = item + 1
                continue
            last, closes_speech, in_quotes = stops.last_of_ending(work, text, token, in_quotes)
            judged = last + 1
            if is_stop:
                ends = stops.stop_ends_sentence(work, text, token, last, closes_speech, start)
            elif last > token and stops.is_stop(work, text, token + 1):
                ends = stops.stop_ends_sentence(work, text, token + 1, last, closes_speech, start)
            else:
                ends = stops.abbreviation_ends_sentence(work, text, token, last, start)
            if ends:
                work.candidate[count] = last
                count += 1
                start = work.end[last]
                next_item = 0
    return count, max(judged, stop), in_quotes


@stage
def _write(
    form: int, text: Buffer, span: tuple[int, int], out: Buffer, marks: Buffer, state: tuple[int, int, int, int]
) -> tuple[int, int, int, int]:
    """Appends a sentence. The state is the bytes and sentences written, a byte of the row, and its character."""
    start, end = span
    size, count, counted, characters = state
    if form == emit.SPANS:
        characters += emit.count_characters(text, counted, start, end)
        marks[count] = characters
        characters += emit.count_characters(text, start, end, end)
        marks[len(marks) // 2 + count] = characters
        return size, count + 1, end, characters
    copy_bytes(out, size, text, start, end - start)
    size += end - start
    if form == emit.WORDS:
        marks[count] = size
    else:
        out[size] = _NEWLINE
        size += 1
    return size, count + 1, end, characters


@entry_point(*ROWS_SIGNATURE)
def split_rows(
    work_at: int,
    plan_at: int,
    form: int,
    data: Buffer,
    offsets: Buffer,
    out: Buffer,
    marks: Buffer,
    row_ends: Buffer,
) -> int:
    """LINES puts a line break after each sentence, and TOKENS only between those of a row."""
    work = as_workspace(work_at)
    plan = as_plan(plan_at)
    text = unchecked(data)
    size = count = written = as_int(0)
    for row in range(len(offsets) - 1):
        position = offsets[row]
        end = min(offsets[row + 1], len(data))
        state = (size, count, position, as_int(0))
        start = sentence_end = as_int(_NONE)  # Of the sentence that is open.
        judged_bytes = position
        in_quotes = False
        while position < end:
            stop, break_start, position = scan_line(work, plan, as_int(FIRST), text, position, end, len(data))
            close_line(work, stop)
            first = as_int(FIRST)
            while first < stop and work.start[first] < judged_bytes:
                first += 1
            # A very long line comes in windows, which overlap so that every mark is judged in its context.
            is_cut_short = break_start == position < end
            if is_cut_short:
                stop -= stops.CONTEXT
                position = work.start[stop - stops.CONTEXT]
            if start == _NONE and first < stop:
                start = work.start[first]
            endings, judged, in_quotes = _find_endings(work, text, first, stop, start, in_quotes)
            for number in range(endings):
                last = work.candidate[number]
                state = _write(form, text, (start, work.end[last]), out, marks, state)
                start = _NONE if work.kind[last + 1] == EDGE or last + 1 == judged else work.start[last + 1]
            if judged > FIRST:
                sentence_end = judged_bytes = max(judged_bytes, work.end[judged - 1])
            ends_line = position >= end or not (is_cut_short or text[break_start] == _TAB)
            if ends_line and start != _NONE:
                state = _write(form, text, (start, sentence_end), out, marks, state)
                start = _NONE
            in_quotes &= not ends_line
        count_before = count
        size, count, _, _ = state
        if form == emit.TOKENS and count > count_before:
            size -= 1
        written = row_ends[row] = size if form <= emit.LINES else count
    return written
