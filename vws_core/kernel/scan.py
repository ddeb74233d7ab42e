"""Reads one line of UTF-8 into the workspace's tokens."""

import numpy as np

from ..model.layout import ACCENTED, EDGE, SYMBOL
from . import characters as ch
from .compiling import inlined, rule, stage
from .folding import BLANK_KEY, fold
from .intrinsics import (
    Buffer,
    as_int,
    bit_count,
    choose,
    constant,
    eight_bytes,
    first_bits,
    int64_at,
    match_64_bytes,
    prefetch,
    trailing_zeros,
    unchecked,
    without_lowest_bit,
)
from .state import BLANKS, BLOCK, CHUNK_BYTES, RECORD, REMEMBERED_TOKENS, STRETCH_BYTES, WINDOW
from .tables import buckets_of, extend, home_of, mix, payload_and_value
from .tokens import depends_on_context, read_token

# The fast path loads up to this many bytes past those that it uses.
LOOKAHEAD = BLOCK + CHUNK_BYTES
_READ_AHEAD = 1024  # A prefetch never faults, so it may point past the text.
_SPACE, _DOT, _COMMA, _A, _Z = b" .,AZ"
# Set in the byte that a remembered chunk never fills, so that no chunk matches an unused entry.
_IN_USE = 1 << 56
_NO_MATCH = -1
_NOT_REMEMBERED = -1
# The integers of a remembered entry. Its shape is the token's kind, with the fields below shifted above it.
_LOW, _HIGH, _KEY, _SHAPE = range(RECORD)
# A probe, and a token that waits to be remembered, hold the same two integers of bytes, and then these.
_ENTRY, _PLACE = range(_HIGH + 1, RECORD)
_PAYLOAD_SHIFT = 8
_LENGTH_SHIFT = 16
_LENGTH_MASK = 0xFF
_NUMBER_SHIFT = 32
_ENDS_AT_ONCE = 16
_LOW_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_HIGH_MULTIPLIER = np.uint64(0xC2B2AE3D27D4EB4F)
_HOMES = REMEMBERED_TOKENS // 2  # Each holds an entry and its spare.
_HOME_SHIFT = np.uint64(48)  # The upper bits of a product are the best mixed.


@constant
def _masks() -> np.ndarray:
    """For each length, two integers that keep so many bytes."""
    is_kept = np.arange(CHUNK_BYTES) < np.arange(CHUNK_BYTES)[:, None]
    return np.where(is_kept, 0xFF, 0).astype(np.uint8).view(np.int64).ravel()


@inlined
def _entry_for(text: Buffer, position: int, length: int, salt: int) -> tuple[int, int, int]:
    """Where a short chunk is remembered, and the two integers that stand for its bytes there."""
    masks = unchecked(_masks())
    low = (eight_bytes(text, position) & masks[2 * length]) ^ salt
    high = (eight_bytes(text, position + 8) & masks[2 * length + 1]) | _IN_USE
    hashed = np.uint64(low) * _LOW_MULTIPLIER + np.uint64(high) * _HIGH_MULTIPLIER
    home = as_int(hashed >> _HOME_SHIFT) & (_HOMES - 1)
    return 2 * RECORD * home, low, high


@inlined
def _recall(remembered: Buffer, entry: int, low: int, high: int) -> bool:
    """Whether a chunk is remembered. Each entry has a spare for newcomers, which swap in when they are seen again."""
    if remembered[entry + _LOW] == low and remembered[entry + _HIGH] == high:
        return True
    spare = entry + RECORD
    if remembered[spare + _LOW] != low or remembered[spare + _HIGH] != high:
        return False
    for field in range(RECORD):
        remembered[entry + field], remembered[spare + field] = remembered[spare + field], remembered[entry + field]
    return True


@inlined
def _find_chunk_ends(work: Buffer, text: Buffer, position: int, end: int, readable: int) -> int:
    """Lists where the chunks of the next stretch end: at a space, a comma before one, a control or `end`.

    Gives their number. One more end follows them, which only marks where to read up to.
    """
    chunk_ends = unchecked(work.chunk_end)
    limit = min(position + STRETCH_BYTES, end)
    count = 0
    block = position
    while block < limit and block + LOOKAHEAD <= readable:
        prefetch(text, block + _READ_AHEAD)
        spaces = match_64_bytes(text, block, _SPACE, 0)
        commas = match_64_bytes(text, block, _COMMA, 0) & match_64_bytes(text, block + 1, _SPACE, 0)
        controls = match_64_bytes(text, block, 0, _SPACE - 1)
        length = min(trailing_zeros(controls), end - block)
        stops = first_bits(spaces | commas, length)
        # Writing a few too many is cheaper than a loop whose length the CPU cannot guess.
        cursor = count
        count += bit_count(stops)
        while cursor < count:
            for place in range(_ENDS_AT_ONCE):
                chunk_ends[cursor + place] = block + trailing_zeros(stops)
                stops = without_lowest_bit(stops)
            cursor += _ENDS_AT_ONCE
        block += length
        if length < BLOCK or block == end:
            chunk_ends[count] = block
            chunk_ends[count + 1] = min(block + 1, end)
            return count + 1
    chunk_ends[count] = limit
    return count


@inlined
def _note_fresh(work: Buffer, plan: Buffer, fresh: int, index: int, entry: int, low: int, high: int) -> int:
    """Queues a token that was read afresh. Its syllable is looked up later, once that memory has arrived."""
    queue = unchecked(work.fresh)
    queue[fresh + _LOW] = low
    queue[fresh + _HIGH] = high
    queue[fresh + _ENTRY] = entry
    queue[fresh + _PLACE] = index
    if plan.syllables[ACCENTED]:
        syllables = int64_at(plan.syllables[ACCENTED])
        prefetch(syllables, home_of(extend(0, mix(unchecked(work.key)[index])), buckets_of(syllables)))
    return fresh + RECORD


@stage
def _remember_fresh(work: Buffer, plan: Buffer, fresh: int) -> None:
    queue = unchecked(work.fresh)
    remembered = unchecked(work.remembered)
    for waiting in range(0, fresh, RECORD):
        index = queue[waiting + _PLACE]
        key = work.key[index]
        number = payload = 0
        if plan.syllables[ACCENTED]:
            payload, number = payload_and_value(int64_at(plan.syllables[ACCENTED]), extend(0, mix(key)))
        work.syllable_number[index] = number
        work.syllable[index] = payload
        entry = queue[waiting + _ENTRY]
        if entry == _NOT_REMEMBERED:
            continue
        if remembered[entry + _HIGH] & _IN_USE:
            entry += RECORD  # Its spare.
        length = work.end[index] - work.start[index]
        shape = number << _NUMBER_SHIFT | length << _LENGTH_SHIFT | payload << _PAYLOAD_SHIFT | work.kind[index]
        remembered[entry + _LOW] = queue[waiting + _LOW]
        remembered[entry + _HIGH] = queue[waiting + _HIGH]
        remembered[entry + _KEY] = key
        remembered[entry + _SHAPE] = shape


@stage
def _free_final_stop(work: Buffer, plan: Buffer, text: Buffer, first: int, stop: int) -> int:
    """At the end of a line `C.` is a letter and a full stop, not an initial."""
    start = work.start[stop - 1]
    end = work.end[stop - 1]
    if stop == first or end - start != 2 or not _A <= text[start] <= _Z or text[end - 1] != _DOT:
        return stop
    work.end[stop - 1] = work.start[stop] = end - 1
    work.end[stop] = end
    work.key[stop - 1], work.kind[stop - 1] = fold(text, start, end - 1)
    work.key[stop] = fold(text, end - 1, end)[0]
    work.kind[stop] = SYMBOL
    fresh = 0
    for index in range(stop - 1, stop + 1):
        fresh = _note_fresh(work, plan, fresh, index, _NOT_REMEMBERED, 0, 0)
    _remember_fresh(work, plan, fresh)
    return stop + 1


@rule
def _prepare_probes(work: Buffer, text: Buffer, chunk_end: int, chunks: int, salt: int) -> None:
    """A rare chunk's entry is far from the CPU. Asking for all of them first lets those waits overlap."""
    probes = unchecked(work.probe)
    for chunk in range(chunks):
        start = chunk_end + (text[chunk_end] == _SPACE)
        chunk_end = unchecked(work.chunk_end)[chunk]
        length = chunk_end - start
        entry, low, high = _entry_for(text, start, length & (CHUNK_BYTES - 1), salt)
        prefetch(work.remembered, entry)
        probe = RECORD * chunk
        probes[probe + _LOW] = low
        probes[probe + _HIGH] = choose(np.uint64(length) < np.uint64(CHUNK_BYTES), high, _NO_MATCH)
        probes[probe + _ENTRY] = entry
        probes[probe + _PLACE] = start


@inlined
def _copy_token(work: Buffer, entry: int, index: int, start: int) -> int:
    """Makes a remembered token the line's next one, and gives its end."""
    shape = unchecked(work.remembered)[entry + _SHAPE]
    end = start + (shape >> _LENGTH_SHIFT & _LENGTH_MASK)
    unchecked(work.key)[index] = unchecked(work.remembered)[entry + _KEY]
    unchecked(work.start)[index] = start
    unchecked(work.end)[index] = end
    unchecked(work.kind)[index] = shape
    unchecked(work.syllable)[index] = shape >> _PAYLOAD_SHIFT
    unchecked(work.syllable_number)[index] = shape >> _NUMBER_SHIFT
    return end


@stage
def _copy_whole_chunks(work: Buffer, chunk: int, chunks: int, index: int) -> tuple[int, int, int]:
    """Runs while each chunk is one remembered token. Gives the chunk, index and position where that stopped."""
    remembered = unchecked(work.remembered)
    probes = unchecked(work.probe)
    position = 0
    while chunk < chunks:
        probe = RECORD * chunk
        position = probes[probe + _PLACE]
        entry = probes[probe + _ENTRY]
        if remembered[entry + _LOW] != probes[probe + _LOW] or remembered[entry + _HIGH] != probes[probe + _HIGH]:
            break
        position = _copy_token(work, entry, index, position)
        index += 1
        if position < unchecked(work.chunk_end)[chunk]:
            break
        chunk += 1
    return chunk, index, position


@inlined
def _read_afresh(work: Buffer, first: int, index: int, text: Buffer, position: int, end: int) -> int:
    """Makes the token at a position the line's next one, and gives its end."""
    is_glued = index > first and work.end[index - 1] == position
    before = work.key[index - 1], choose(is_glued, work.kind[index - 1], EDGE)
    work.start[index] = position
    work.end[index], work.key[index], work.kind[index] = read_token(text, position, end, before)
    return work.end[index]


@stage
def scan_line(
    work: Buffer, plan: Buffer, first: int, text: Buffer, position: int, end: int, readable: int
) -> tuple[int, int, int]:
    """Scans up to a break, `end` or a full window. Gives the index after the last token, and the break's span.

    Most tokens are recalled by the raw bytes of their chunk, with no decoding. Bytes up to `readable` may be
    loaded, though none past `end` is used.
    """
    index = first
    while position < end and index < first + WINDOW:
        chunks = _find_chunk_ends(work, text, position, end, readable)
        _prepare_probes(work, text, position, chunks, plan.salt)
        chunk = fresh = 0
        while chunk <= chunks:
            if chunk < chunks:
                chunk, index, position = _copy_whole_chunks(work, chunk, chunks, index)
            chunk_end = unchecked(work.chunk_end)[chunk]
            while position < chunk_end:
                entry = _NOT_REMEMBERED
                low = high = 0
                if chunk_end - position < CHUNK_BYTES and chunk < chunks:
                    entry, low, high = _entry_for(text, position, chunk_end - position, plan.salt)
                if entry >= 0 and _recall(unchecked(work.remembered), entry, low, high):
                    position = _copy_token(work, entry, index, position)
                else:
                    character, following = ch.decode(text, position, end)
                    if ch.class_of(character) == ch.BREAK:
                        _remember_fresh(work, plan, fresh)
                        return _free_final_stop(work, plan, text, first, index), position, following
                    if ch.class_of(character) == ch.SPACE or ch.class_of(character) == ch.INVISIBLE:
                        position = following
                        continue
                    if depends_on_context(character, text, following, end):
                        entry = _NOT_REMEMBERED
                    position = _read_afresh(work, first, index, text, position, end)
                    fresh = _note_fresh(work, plan, fresh, index, entry, low, high)
                index += 1
            chunk += 1
        _remember_fresh(work, plan, fresh)
    if position >= end:
        index = _free_final_stop(work, plan, text, first, index)
    return index, position, position


@inlined
def close_line(work: Buffer, stop: int) -> int:
    """Puts blanks after a line's last token, and gives where the next line may start."""
    for index in range(stop, stop + BLANKS):
        unchecked(work.key)[index] = BLANK_KEY
        unchecked(work.kind)[index] = EDGE
        unchecked(work.syllable)[index] = unchecked(work.syllable_number)[index] = 0
    return stop + BLANKS
