"""The entry points. A chunk is the bytes between spaces or underscores, and most are recalled, never decoded."""

import numpy as np
from numba import from_dtype, types

from ..compiling import entry_point, inlined, rule, stage
from ..intrinsics import (
    Buffer,
    address_as,
    as_int,
    constant,
    copy_bytes,
    eight_bytes,
    match_64_bytes,
    prefetch,
    store_eight_bytes,
    trailing_zeros,
    unchecked,
    without_lowest_bit,
)
from .terms import COMMA, SPACE, TAB, is_plain_digit, most_term_codes, write_terms
from .tones import move_final_tones
from .unicode_forms import EXACT, FOLDED, MOST_CODES_A_BYTE, compose, decompose, encode, sort_marks
from .unspaced import SEARCH

PHOBERT, TERMS, ASCII_TERMS = range(3)
# In place of a size, which is never negative.
NO_ROOM_TO_WRITE = -1
NO_ROOM_TO_WORK = -2
BLOCK_BYTES = 64
_STRETCH_BYTES = 8 * BLOCK_BYTES

_UNDERSCORE, _LINE_FEED, _RETURN = b"_\n\r"
_MOST_BYTES_A_CODE = 4

# An entry is four integers: a chunk's bytes in two, and what it became in two. Each pair ends in its length.
_RAW_LOW, _RAW_HIGH, _RESPELT_LOW, _RESPELT_HIGH = range(4)
_ENTRY_FIELDS = 4
_INTEGER_BYTES = 8
_ENTRY_BYTES = 16
_LENGTH_SHIFT = 56
_ENTRY_BITS = 15  # Each entry has a spare, in the same cache line.
_LOW_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_HIGH_MULTIPLIER = np.uint64(0xC2B2AE3D27D4EB4F)

REMEMBERED_FIELDS = 2 * _ENTRY_FIELDS << _ENTRY_BITS
"""They are all zeros at first, which says truly that the empty chunk becomes nothing."""

# What is noted of each chunk in a stretch: where it ends, its entry, and its bytes.
_STOP, _ENTRY, _LOW, _HIGH = range(4)
_CHUNK_FIELDS = 4
_NEVER_REMEMBERED = -1
CHUNKS_FIELDS = _CHUNK_FIELDS * _STRETCH_BYTES

_TEXT = types.Bytes(types.uint8, 1, "C")
_BYTES = types.uint8[::1]
_INTEGERS = types.int64[::1]
_CODES = types.int32[::1]
_ADDRESS = types.int64
_search_at = address_as(from_dtype(SEARCH))
_int64_at = address_as(types.CPointer(types.int64))
_int32_at = address_as(types.CPointer(types.int32))
_bytes_at = address_as(types.CPointer(types.uint8))

# A respeller's state is one array: its style, and the addresses of its memory and its tables.
STYLE, REMEMBERED, CHUNKS, SEARCH_SPACE, TRIE, COSTS, KEPT = range(7)
STATE_FIELDS = 7


@constant
def _masks() -> np.ndarray:
    """For each length, two integers that keep so many bytes."""
    keeps = np.arange(_ENTRY_BYTES) < np.arange(_ENTRY_BYTES)[:, None]
    return (0xFF * keeps).astype(np.uint8).view(np.int64).ravel()


@inlined
def _packed(text: Buffer, start: int, length: int) -> tuple[int, int]:
    """Up to 15 bytes, and their number, as two integers."""
    low = eight_bytes(text, start) & unchecked(_masks())[2 * length]
    high = eight_bytes(text, start + _INTEGER_BYTES) & unchecked(_masks())[2 * length + 1]
    return low, high | length << _LENGTH_SHIFT


@inlined
def _entry_for(low: int, high: int) -> int:
    hashed = np.uint64(low) * _LOW_MULTIPLIER + np.uint64(high) * _HIGH_MULTIPLIER
    return 2 * _ENTRY_FIELDS * as_int(hashed >> np.uint64(64 - _ENTRY_BITS))


@inlined
def _find_bytes(text: Buffer, block: int, end: int, readable: int, least: int, most: int, other: int) -> int:
    """A bit for each byte of a block, up to `end`, that lies from `least` to `most` or is `other`."""
    count = min(end - block, BLOCK_BYTES)
    if block + BLOCK_BYTES <= readable:
        found = match_64_bytes(text, block, least, most - least) | match_64_bytes(text, block, other, 0)
        return found if count == BLOCK_BYTES else found & ~(-1 << count)
    found = 0
    for place in range(count):
        byte = text[block + place]
        found |= as_int(least <= byte <= most or byte == other) << place
    return found


@stage
def _respell_afresh(state: Buffer, text: Buffer, start: int, end: int, scratch: Buffer, out: Buffer, size: int) -> int:
    """Gives the new size, or which room was lacking."""
    most_codes = MOST_CODES_A_BYTE * (end - start)
    if most_codes + most_term_codes(most_codes) > len(scratch):
        return NO_ROOM_TO_WORK
    codes = scratch
    if state[STYLE] == PHOBERT:
        count = decompose(text, start, end, as_int(EXACT), unchecked(codes))
        move_final_tones(unchecked(codes), count)
    else:
        count = decompose(text, start, end, as_int(FOLDED), unchecked(codes))
        terms = scratch[count:]
        first, stop = write_terms(
            unchecked(codes),
            count,
            state[STYLE] == ASCII_TERMS,
            _search_at(state[SEARCH_SPACE]),
            _int32_at(state[TRIE]),
            _bytes_at(state[COSTS]),
            _int32_at(state[KEPT]),
            unchecked(terms),
        )
        codes = terms[first:]
        count = stop - first
    sort_marks(unchecked(codes), count)
    count = compose(unchecked(codes), count)
    if size + _MOST_BYTES_A_CODE * count + _ENTRY_BYTES > len(out):
        return NO_ROOM_TO_WRITE
    return encode(unchecked(codes), count, unchecked(out), size)


@rule
def _recall_slowly(
    state: Buffer, chunk: Buffer, text: Buffer, start: int, scratch: Buffer, out: Buffer, size: int
) -> int:
    """For a chunk that is not in its entry. Newcomers go to a spare one beside it, and swap in if they come again."""
    remembered = _int64_at(state[REMEMBERED])
    entry = chunk[_ENTRY]
    spare = entry + _ENTRY_FIELDS
    if _holds(remembered, spare, chunk) and size + _ENTRY_BYTES <= len(out):
        for field in range(_ENTRY_FIELDS):
            displaced = remembered[entry + field]
            remembered[entry + field] = remembered[spare + field]
            remembered[spare + field] = displaced
        return _copy_entry(remembered, entry, out, size)
    new_size = _respell_afresh(state, text, start, chunk[_STOP], scratch, out, size)
    if chunk[_HIGH] != _NEVER_REMEMBERED and 0 <= new_size < size + _ENTRY_BYTES:
        target = spare if remembered[entry + _RAW_HIGH] else entry
        remembered[target + _RAW_LOW] = chunk[_LOW]
        remembered[target + _RAW_HIGH] = chunk[_HIGH]
        low, high = _packed(unchecked(out), size, new_size - size)
        remembered[target + _RESPELT_LOW] = low
        remembered[target + _RESPELT_HIGH] = high
    return new_size


@inlined
def _holds(remembered: Buffer, entry: int, chunk: Buffer) -> bool:
    return bool((remembered[entry + _RAW_LOW] == chunk[_LOW]) & (remembered[entry + _RAW_HIGH] == chunk[_HIGH]))


@inlined
def _copy_entry(remembered: Buffer, entry: int, out: Buffer, size: int) -> int:
    store_eight_bytes(out, size, remembered[entry + _RESPELT_LOW])
    store_eight_bytes(out, size + _INTEGER_BYTES, remembered[entry + _RESPELT_HIGH])
    return size + (remembered[entry + _RESPELT_HIGH] >> _LENGTH_SHIFT)


@inlined
def _respell_chunk(
    state: Buffer, chunk: Buffer, text: Buffer, start: int, scratch: Buffer, out: Buffer, size: int
) -> int:
    """Gives the new size, which leaves room for a separator, or which room was lacking."""
    remembered = _int64_at(state[REMEMBERED])
    entry = chunk[_ENTRY]
    if _holds(remembered, entry, chunk) & (size + _ENTRY_BYTES <= len(out)):
        return _copy_entry(remembered, entry, out, size)
    return _recall_slowly(state, chunk, text, start, scratch, out, size)


@inlined
def _chunk_at(state: Buffer, number: int) -> Buffer:
    return _int64_at(state[CHUNKS] + _INTEGER_BYTES * _CHUNK_FIELDS * number)


@inlined
def _describe_chunk(state: Buffer, chunk: Buffer, text: Buffer, start: int, stop: int, readable: int) -> None:
    """A rare chunk's entry is far from the CPU. Asking for a stretch's entries early lets those waits overlap."""
    chunk[_STOP] = stop
    if stop - start >= _ENTRY_BYTES or start + _ENTRY_BYTES > readable:
        chunk[_ENTRY] = 0
        chunk[_HIGH] = _NEVER_REMEMBERED
        return
    low, high = _packed(text, start, stop - start)
    entry = _entry_for(low, high)
    prefetch(_int64_at(state[REMEMBERED]), entry)
    chunk[_ENTRY] = entry
    chunk[_LOW] = low
    chunk[_HIGH] = high


@inlined
def _find_chunks(state: Buffer, text: Buffer, start: int, stretch: int, end: int, readable: int) -> int:
    """Describes the chunks that end in a stretch, the first of which begins at `start`, and gives their number."""
    count = 0
    for block in range(stretch, min(stretch + _STRETCH_BYTES, end), BLOCK_BYTES):
        separators = _find_bytes(text, block, end, readable, 0, SPACE, _UNDERSCORE)
        while separators:
            stop = block + trailing_zeros(separators)
            separators = without_lowest_bit(separators)
            _describe_chunk(state, _chunk_at(state, count), text, start, stop, readable)
            count += 1
            start = stop + 1
    return count


@inlined
def _is_line_break(byte: int) -> bool:
    return (byte == _LINE_FEED) | (byte == _RETURN)


@entry_point(_ADDRESS, _TEXT, _INTEGERS, _CODES, _BYTES, _INTEGERS)
def respell_rows(
    state_at: int, data: Buffer, offsets: Buffer, scratch: Buffer, out: Buffer, out_offsets: Buffer
) -> int:
    """Gives the bytes written, or which room was lacking. `out_offsets` starts at 0."""
    state = _int64_at(state_at)
    text = unchecked(data)
    keeps_separators = state[STYLE] == PHOBERT  # Terms bring their own spaces.
    size = 0
    for row in range(1, len(offsets)):
        start = offsets[row - 1]
        end = offsets[row]
        for stretch in range(start, end, _STRETCH_BYTES):
            for number in range(_find_chunks(state, text, start, stretch, end, len(data))):
                chunk = _chunk_at(state, number)
                stop = chunk[_STOP]
                size = _respell_chunk(state, chunk, text, start, scratch, out, size)
                if size < 0:
                    return size
                separator = text[stop]
                unchecked(out)[size] = separator
                is_kept = keeps_separators | (separator == TAB) | _is_line_break(separator)
                size += is_kept  # A branch here would often be mispredicted.
                start = stop + 1
        last = _chunk_at(state, 0)
        _describe_chunk(state, last, text, start, end, len(data))
        size = _respell_chunk(state, last, text, start, scratch, out, size)
        if size < 0:
            return size
        out_offsets[row] = size
    return size


@inlined
def _append(out: Buffer, size: int, text: Buffer, start: int, end: int) -> int:
    copy_bytes(out, size, text, start, end - start)
    return size + end - start


@inlined
def _without_last_space(out: Buffer, size: int, row_start: int) -> int:
    if size > row_start and out[size - 1] == SPACE:
        return size - 1
    return size


@entry_point(_TEXT, _INTEGERS, _BYTES, _INTEGERS)
def copy_without_markers(data: Buffer, offsets: Buffer, out: Buffer, out_offsets: Buffer) -> int:
    """Also leaves out the space at the end of each line. `out_offsets` starts at 0."""
    text = unchecked(data)
    size = 0
    for row in range(1, len(offsets)):
        first = offsets[row - 1]
        end = offsets[row]
        start = first
        for block in range(first, end, BLOCK_BYTES):
            marks = _find_bytes(text, block, end, len(data), TAB, _RETURN, COMMA)
            while marks:
                place = block + trailing_zeros(marks)
                marks = without_lowest_bit(marks)
                is_between_digits = (
                    first < place < end - 1 and is_plain_digit(text[place - 1]) and is_plain_digit(text[place + 1])
                )
                if text[place] == COMMA and is_between_digits:
                    continue
                size = _append(out, size, text, start, place)
                start = place + 1
                if _is_line_break(text[place]):
                    size = _without_last_space(out, size, out_offsets[row - 1])
                    start = place
        size = _append(out, size, text, start, end)
        size = _without_last_space(out, size, out_offsets[row - 1])
        out_offsets[row] = size
    return size
