"""Runs the stages over rows of text, a group of lines at a time."""

from numba import types

from ..model.features import TRAITS
from ..model.layout import ACCENTED, SYMBOL
from . import emit
from .compiling import entry_point, stage
from .decide import decide_gaps
from .digit_groups import join_digit_groups
from .intrinsics import Buffer, as_int, copy_bytes, int64_at, unchecked
from .match import match_phrases, mix_keys
from .scan import close_line, scan_line
from .score import look_up_syllables, score_gaps
from .spelling import assign_types
from .state import FIRST, GROUP_TOKENS, WINDOW, as_plan, as_workspace
from .vectors import write_traits

_TAB = ord("\t")
_TRAIT_COUNT = len(TRAITS)
# Decisions this near the end of a full window lack their right context, so the next window makes them again.
_WINDOW_OVERLAP = 128

_ADDRESS = types.int64  # A record takes two microseconds to unbox, its address none.
_TEXT = types.Bytes(types.uint8, 1, "C")  # Any buffer unboxes as this type.
_INTEGERS = types.int64[::1]
ROWS_SIGNATURE = (_ADDRESS, _ADDRESS, types.int64, _TEXT, _INTEGERS, types.uint8[::1], _INTEGERS, _INTEGERS)


@stage
def _window_cut(work: Buffer, first: int) -> int:
    """The token that opens the next window: the one after the last symbol, or failing that the last word."""
    latest = first + WINDOW - _WINDOW_OVERLAP
    cut = latest
    for index in range(first + WINDOW // 2, latest):
        is_better = work.kind[index - 1] == SYMBOL or cut == latest or work.kind[cut - 1] != SYMBOL
        if is_better and not work.joined[index - 1]:
            cut = index
    work.joined[cut - 1] = False
    return cut


@stage
def _decide_group(
    work: Buffer, plan: Buffer, text: Buffer, readable: int, offsets: Buffer, row: int, position: int
) -> int:
    """Scans and decides the next few lines, from a position in a row. Gives how many."""
    lines = 0
    first = as_int(FIRST)
    is_cut_short = False
    while row < len(offsets) - 1 and first < GROUP_TOKENS and not is_cut_short:
        row_end = min(offsets[row + 1], readable)
        line = work.lines[lines]
        line.first = first
        line.start = position
        line.spelling = ACCENTED
        line.stop, line.break_start, line.end = scan_line(work, plan, first, text, position, row_end, readable)
        line.ends_row = line.end >= row_end
        has_break = line.break_start < line.end
        is_cut_short = not (has_break or line.ends_row)
        position = line.end
        first = close_line(work, line.stop)
        row += line.ends_row
        lines += 1
    decide_gaps(work, plan, lines)
    if plan.steps:
        join_digit_groups(work, text, work.lines[lines - 1].stop)
    if is_cut_short:
        line = work.lines[lines - 1]
        line.stop = _window_cut(work, line.first)
        line.break_start = line.end = work.start[line.stop]
    return lines


@entry_point(*ROWS_SIGNATURE)
def segment_rows(
    work_at: int,
    plan_at: int,
    form: int,
    data: Buffer,
    offsets: Buffer,
    out: Buffer,
    marks: Buffer,
    row_ends: Buffer,
) -> int:
    """Writes bytes to `out` and integers to `marks`. Each row's end, and the result, count what `form` is made of."""
    work = as_workspace(work_at)
    plan = as_plan(plan_at)
    text = unchecked(data)
    readable = len(data)
    size = count = written = characters = 0
    row = as_int(0)
    position = offsets[0]
    trailing_space = False
    while row < len(offsets) - 1:
        for number in range(_decide_group(work, plan, text, readable, offsets, row, position)):
            line = work.lines[number]
            first = line.first
            stop = line.stop
            position = line.end
            if form == emit.INLINE:
                size = emit.emit_inline(work, first, stop, text, line.start, line.end, unchecked(out), size)
            elif form == emit.TOKENS:
                size = emit.emit_tokens(work, first, stop, text, readable, unchecked(out), size)
                trailing_space |= stop > first
                break_length = line.end - line.break_start
                if break_length and text[line.break_start] != _TAB:
                    size -= trailing_space
                    copy_bytes(out, size, text, line.break_start, break_length)
                    size += break_length
                    trailing_space = False
            elif form == emit.SPANS:
                span = line.start, line.end, readable
                characters, count = emit.emit_spans(work, first, stop, text, span, characters, marks, count)
            elif form == emit.ANALYSIS:
                count = emit.emit_analysis(work, first, stop, marks, count)
            else:
                size, count = emit.emit_words(
                    work, first, stop, text, readable, unchecked(out), size, unchecked(marks), count, form
                )
            if line.ends_row:
                size -= trailing_space
                written = row_ends[row] = size if form <= emit.LINES else count
                row += 1
                characters = 0
                trailing_space = False
    return written


@entry_point(
    _ADDRESS, _ADDRESS, types.int64, _INTEGERS, _TEXT, _INTEGERS, _INTEGERS, types.int32[:, ::1]
)  # fmt: skip
def describe_gaps(
    work_at: int,
    plan_at: int,
    spelling: int,
    keys: Buffer,
    kinds: Buffer,
    lines: Buffer,
    gaps: Buffer,
    out: Buffer,
) -> int:
    """Writes the traits of the given gaps, which rise, exactly as the classifier sees them, then the score."""
    work = as_workspace(work_at)
    plan = as_plan(plan_at)
    done = 0
    for line in range(len(lines) - 1):
        shift = FIRST - lines[line]
        stop = lines[line + 1] + shift
        if done == len(gaps) or gaps[done] >= lines[line + 1]:
            continue
        for index in range(FIRST, stop):
            work.key[index] = keys[index - shift]
            work.kind[index] = kinds[index - shift]
        work.lines[0].first = FIRST
        work.lines[0].stop = stop
        first = as_int(FIRST)
        stop = close_line(work, stop)
        mix_keys(work, first, stop, spelling)
        assign_types(work, as_int(1), stop, plan.adapts_to_spelling != 0)
        look_up_syllables(work, int64_at(plan.syllables[spelling]), first, stop)
        match_phrases(work, int64_at(plan.phrases[spelling]), first, stop)
        score_gaps(work, plan, spelling, first, stop)
        while done < len(gaps) and gaps[done] < lines[line + 1]:
            write_traits(work, gaps[done] + shift, out[done])
            out[done, _TRAIT_COUNT] = work.score[gaps[done] + shift]
            done += 1
    return done
