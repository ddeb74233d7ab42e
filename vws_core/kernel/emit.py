"""Writes a line's decisions out. Nothing here respells the input: bytes are copied or left out."""

from . import characters as ch
from .compiling import inlined, stage
from .intrinsics import (
    Buffer,
    bit_count,
    choose,
    copy_bytes,
    first_bits,
    match_64_bytes,
    trailing_zeros,
    unchecked,
    without_lowest_bit,
)
from .state import BLOCK, CHUNK_BYTES

# What a call writes. LINES is the words, one a line; WORDS is their bytes with an offset after each.
INLINE, TOKENS, LINES, WORDS, SPANS, ANALYSIS = range(6)
ANALYSIS_FIELDS = 4
STAGE_SHIFT = 4  # A token's kind and its gap's stage share a byte.
_SPACE, _UNDERSCORE, _NEWLINE = b" _\n"


@inlined
def _copy_short(out: Buffer, size: int, text: Buffer, start: int, end: int, readable: int) -> int:
    """Appends bytes. One fixed-size move beats a call, and `out` has room for the excess."""
    if end - start <= CHUNK_BYTES and start + CHUNK_BYTES <= readable:
        copy_bytes(out, size, text, start, CHUNK_BYTES)
    else:
        copy_bytes(out, size, text, start, end - start)
    return size + end - start


@stage
def _emit_uneven_gaps(
    work: Buffer, first: int, stop: int, text: Buffer, start: int, end: int, out: Buffer, size: int
) -> int:
    """The whitespace of a joined gap becomes one underscore. Its zero-width characters stay."""
    for gap in range(first, stop - 1):
        position = work.end[gap]
        underscored = False
        while work.joined[gap] and position < work.start[gap + 1]:
            character, following = ch.decode(text, position, end)
            if ch.class_of(character) == ch.SPACE:
                copy_bytes(out, size, text, start, position - start)
                size += position - start
                start = following
                if not underscored:
                    out[size] = _UNDERSCORE
                    size += 1
                    underscored = True
            position = following
    copy_bytes(out, size, text, start, end - start)
    return size + end - start


@stage
def emit_inline(work: Buffer, first: int, stop: int, text: Buffer, start: int, end: int, out: Buffer, size: int) -> int:
    starts = unchecked(work.start)
    ends = unchecked(work.end)
    joined = unchecked(work.joined)
    copy_bytes(out, size, text, start, end - start)
    uneven = 0  # Whether any joined gap is other than one byte wide.
    for block in range(first, stop - 1, BLOCK):
        joins = first_bits(match_64_bytes(joined, block, 1, 0), stop - 1 - block)
        while joins:
            gap = block + trailing_zeros(joins)
            joins = without_lowest_bit(joins)
            out[size + ends[gap] - start] = _UNDERSCORE
            uneven |= starts[gap + 1] - ends[gap] - 1
    if uneven:
        return _emit_uneven_gaps(work, first, stop, text, start, end, out, size)
    return size + end - start


@stage
def emit_tokens(work: Buffer, first: int, stop: int, text: Buffer, readable: int, out: Buffer, size: int) -> int:
    """Leaves a space after the last token too."""
    starts = unchecked(work.start)
    ends = unchecked(work.end)
    joined = unchecked(work.joined)
    for index in range(first, stop):
        size = _copy_short(out, size, text, starts[index], ends[index], readable)
        out[size] = choose(joined[index] != 0, _UNDERSCORE, _SPACE)
        size += (joined[index] == 0) | (starts[index + 1] != ends[index])
    return size


@stage
def emit_words(
    work: Buffer,
    first: int,
    stop: int,
    text: Buffer,
    readable: int,
    out: Buffer,
    size: int,
    marks: Buffer,
    count: int,
    form: int,
) -> tuple[int, int]:
    starts = unchecked(work.start)
    ends = unchecked(work.end)
    joined = unchecked(work.joined)
    for index in range(first, stop):
        ends_word = joined[index] == 0
        size = _copy_short(out, size, text, starts[index], choose(ends_word, ends[index], starts[index + 1]), readable)
        if form == LINES:
            out[size] = _NEWLINE
            size += ends_word
        else:
            marks[count] = size
            count += ends_word
    return size, count


@inlined
def count_characters(text: Buffer, start: int, end: int, readable: int) -> int:
    """All bytes but those that go on from another."""
    if end - start < BLOCK and start + BLOCK <= readable:
        return end - start - bit_count(first_bits(match_64_bytes(text, start, ch.TAIL, ch.TAIL_MASK), end - start))
    count = 0
    for position in range(start, end):
        count += not ch.is_tail(text[position])
    return count


@stage
def emit_spans(
    work: Buffer,
    first: int,
    stop: int,
    text: Buffer,
    span: tuple[int, int, int],
    offset: int,
    marks: Buffer,
    count: int,
) -> tuple[int, int]:
    """Writes starts to the first half of `marks`, and ends to the second.

    `span` is the line's start, its end and the readable size. `offset` counts the row's characters so far.
    """
    starts = unchecked(work.start)
    ends = unchecked(work.end)
    joined = unchecked(work.joined)
    position, end, readable = span
    word_starts = unchecked(marks)
    word_ends = unchecked(marks[len(marks) // 2 :])
    for index in range(first, stop):
        offset += count_characters(text, position, starts[index], readable)
        # A later syllable writes where the next word's start is about to go.
        word_starts[count + joined[index - 1]] = offset
        offset += count_characters(text, starts[index], ends[index], readable)
        word_ends[count] = offset
        position = ends[index]
        count += joined[index] == 0
    return offset + count_characters(text, position, end, readable), count


@stage
def emit_analysis(work: Buffer, first: int, stop: int, marks: Buffer, count: int) -> int:
    """Writes the records of `calls.analysis.TOKEN`."""
    for index in range(first, stop):
        stage_and_kind = work.stage[index] << STAGE_SHIFT | work.kind[index]
        four_bytes = stage_and_kind | work.joined[index] << 8 | work.is_bare[index] << 16 | (index == first) << 24
        marks[count] = work.key[index]
        marks[count + 1] = work.start[index]
        marks[count + 2] = work.end[index]
        marks[count + 3] = work.score[index] << 32 | four_bytes
        count += ANALYSIS_FIELDS
    return count
