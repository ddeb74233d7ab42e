"""Reads one line of UTF-8 into the workspace's tokens."""

import numpy as np

from . import characters as ch
from .compiling import inlined, stage
from .folding import SYMBOL, fold
from .intrinsics import (
    Buffer,
    as_int,
    bit_count,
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
from .state import ACCENTED, CHUNK_BYTES, FIRST, REMEMBERED_TOKENS, STRETCH_BYTES, WINDOW
from .tables import PAYLOAD, bucket_count, extend, find, home_of, mix
from .tokens import read_token

# The fast path loads up to this many bytes past those that it uses.
LOOKAHEAD = 64 + CHUNK_BYTES
_READ_AHEAD = 1024  # A prefetch never faults, so it may point past the text.
_SPACE, _DOT, _COMMA, _A, _Z = b" .,AZ"
# Set in the byte that a remembered chunk never fills, so that no chunk matches an unused entry.
_IN_USE = 1 << 56
_LOW_MULTIPLIER, _HIGH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


@constant
def _masks() -> np.ndarray:
    """For each length, two integers that keep so many bytes."""
    return (255 * (np.arange(CHUNK_BYTES) < np.arange(CHUNK_BYTES)[:, None])).astype(np.uint8).view(np.int64).ravel()


@inlined
def _entry_for(text: Buffer, position: int, length: int, salt: int) -> tuple[int, int, int]:
    """Where a short chunk is remembered, and the two integers that stand for its bytes there."""
    masks = unchecked(_masks())
    low = eight_bytes(text, position) & masks[2 * length] ^ salt
    high = eight_bytes(text, position + 8) & masks[2 * length + 1] | _IN_USE
    hashed = np.uint64(low) * _LOW_MULTIPLIER + np.uint64(high) * _HIGH_MULTIPLIER
    return 4 * (as_int(hashed >> np.uint64(47)) & REMEMBERED_TOKENS - 1), low, high


@inlined
def _find_chunk_ends(work: Buffer, text: Buffer, position: int, end: int, readable: int) -> tuple[int, int]:
    """Lists where the chunks of the next stretch end: at a space, a comma before one, a control or `end`.

    Gives their number, and the last true end. One more may follow it, which only marks where to read up to.
    """
    chunk_ends = unchecked(work.chunk_end)
    limit = min(position + STRETCH_BYTES, end)
    count, block = 0, position
    while block < limit and block + LOOKAHEAD <= readable:
        prefetch(text, block + _READ_AHEAD)
        spaces = match_64_bytes(text, block, _SPACE, 0)
        stops = spaces | match_64_bytes(text, block, _COMMA, 0) & match_64_bytes(text, block + 1, _SPACE, 0)
        length = min(trailing_zeros(match_64_bytes(text, block, 0, _SPACE - 1)), end - block)
        stops = first_bits(stops, length)
        # Writing a few too many is cheaper than a loop whose length the CPU cannot guess.
        cursor, count = count, count + bit_count(stops)
        while cursor < count:
            for place in range(16):
                chunk_ends[cursor + place] = block + trailing_zeros(stops)
                stops = without_lowest_bit(stops)
            cursor += 16
        block += length
        if length < 64 or block == end:
            chunk_ends[count], chunk_ends[count + 1] = block, block + 1
            return count + 1 + (block < end), block
    chunk_ends[count] = limit
    return count + 1, chunk_ends[count - 1] if count else position


@inlined
def _note_fresh(work: Buffer, plan: Buffer, fresh: int, index: int, entry: int, low: int, high: int) -> int:
    """Queues a token that was read afresh. Its syllable is looked up later, once that memory has arrived."""
    queue = unchecked(work.fresh)
    queue[fresh], queue[fresh + 1], queue[fresh + 2], queue[fresh + 3] = index, entry, low, high
    if plan.syllables[ACCENTED]:
        syllables = int64_at(plan.syllables[ACCENTED])
        prefetch(syllables, home_of(extend(0, mix(unchecked(work.key)[index])), bucket_count(syllables)) + 1)
    return fresh + 4


@stage
def _remember_fresh(work: Buffer, plan: Buffer, fresh: int) -> None:
    queue, remembered = unchecked(work.fresh), unchecked(work.remembered)
    for place in range(0, fresh, 4):
        index, entry = queue[place], queue[place + 1]
        key, slot, payload = work.key[index], 0, 0
        if plan.syllables[ACCENTED]:
            slot = find(int64_at(plan.syllables[ACCENTED]), extend(0, mix(key)))
            payload = int64_at(plan.syllables[ACCENTED])[slot] & PAYLOAD
        work.syllable_slot[index], work.syllable[index] = slot, payload
        if entry >= 0:
            shape = slot << 32 | (work.end[index] - work.start[index]) << 16 | payload << 8 | work.kind[index]
            remembered[entry], remembered[entry + 1] = queue[place + 2], queue[place + 3]
            remembered[entry + 2], remembered[entry + 3] = key, shape


@stage
def _free_final_stop(work: Buffer, plan: Buffer, text: Buffer, stop: int) -> int:
    """At the end of a line `C.` is a letter and a full stop, not an initial."""
    start, end = work.start[stop - 1], work.end[stop - 1]
    if stop == FIRST or end - start != 2 or not _A <= text[start] <= _Z or text[end - 1] != _DOT:
        return stop
    work.end[stop - 1] = work.start[stop] = end - 1
    work.end[stop] = end
    work.key[stop - 1], work.kind[stop - 1] = fold(text, start, end - 1)
    work.key[stop], work.kind[stop] = fold(text, end - 1, end)[0], SYMBOL
    fresh = 0
    for index in range(stop - 1, stop + 1):
        fresh = _note_fresh(work, plan, fresh, index, -1, 0, 0)
    _remember_fresh(work, plan, fresh)
    return stop + 1


@inlined
def _prefetch_entries(work: Buffer, text: Buffer, position: int, chunks: int, salt: int) -> None:
    """A rare chunk's entry is far from the CPU. Asking for all of them first lets those waits overlap."""
    chunk_ends = unchecked(work.chunk_end)
    for chunk in range(chunks):
        length = (chunk_ends[chunk] - position) & CHUNK_BYTES - 1
        prefetch(work.remembered, _entry_for(text, position, length, salt)[0])
        position = chunk_ends[chunk] + 1


@stage
def scan_line(work: Buffer, plan: Buffer, text: Buffer, position: int, end: int, readable: int) -> tuple[int, int, int]:
    """Scans up to a break, `end` or a full window. Gives the index after the last token, and the break's span.

    Most tokens are recalled by the raw bytes of their chunk, with no decoding. Bytes up to `readable` may be
    loaded, though none past `end` is used.
    """
    remembered, slots, payloads = unchecked(work.remembered), unchecked(work.syllable_slot), unchecked(work.syllable)
    starts, ends, keys, kinds = unchecked(work.start), unchecked(work.end), unchecked(work.key), unchecked(work.kind)
    index, salt = FIRST, plan.salt
    while position < end and index < FIRST + WINDOW:
        chunks, last_true_end = _find_chunk_ends(work, text, position, end, readable)
        _prefetch_entries(work, text, position, chunks - (work.chunk_end[chunks - 1] > last_true_end), salt)
        chunk_end, fresh = position, 0
        for chunk in range(chunks):
            # Starting from the list, not from the last token, lets the CPU work on several chunks at once.
            position = chunk_end + (text[chunk_end] == _SPACE)
            chunk_end = unchecked(work.chunk_end)[chunk]
            while position < chunk_end:
                entry, low, high = -1, 0, 0
                if chunk_end - position < CHUNK_BYTES and chunk_end <= last_true_end:
                    entry, low, high = _entry_for(text, position, chunk_end - position, salt)
                starts[index] = position
                if entry >= 0 and remembered[entry] == low and remembered[entry + 1] == high:
                    keys[index], shape = remembered[entry + 2], remembered[entry + 3]
                    kinds[index], payloads[index], slots[index] = shape, shape >> 8, shape >> 32
                    position += shape >> 16 & 0xFF
                else:
                    character, following = ch.decode(text, position, end)
                    if ch.class_of(character) == ch.BREAK:
                        _remember_fresh(work, plan, fresh)
                        return _free_final_stop(work, plan, text, index), position, following
                    if ch.class_of(character) == ch.SPACE or ch.class_of(character) == ch.INVISIBLE:
                        position = following
                        continue
                    position, keys[index], kinds[index] = read_token(text, position, end)
                    fresh = _note_fresh(work, plan, fresh, index, entry, low, high)
                ends[index] = position
                index += 1
        _remember_fresh(work, plan, fresh)
    return _free_final_stop(work, plan, text, index) if position >= end else index, position, position
