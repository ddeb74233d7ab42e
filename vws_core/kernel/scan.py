"""Reads one line of UTF-8 into the workspace's tokens."""

import numpy as np

from . import characters as ch
from .compiling import inlined, stage
from .folding import SYMBOL, TYPE_MASK, UPPER, fold
from .intrinsics import CHUNK_BYTES, Buffer, load_chunk, unchecked
from .state import FIRST, REMEMBERED_TOKENS, WINDOW
from .tokens import read_token

_SPACE, _DOT = b" ."
# Set in the byte that a remembered chunk never fills, so that no chunk matches an unused entry.
_IN_USE = 1 << 56
_FILLS_CHUNK = 1 << 8
_LOW_MULTIPLIER, _HIGH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)


@inlined
def _entry_of(low: int, high: int) -> int:
    hashed = np.uint64(low) * _LOW_MULTIPLIER + np.uint64(high) * _HIGH_MULTIPLIER
    return 4 * (np.int64(hashed >> np.uint64(46)) & REMEMBERED_TOKENS - 1)  # type: ignore[return-value]


@stage
def _free_final_stop(work: Buffer, text: Buffer, stop: int) -> int:
    """At the end of a line `C.` is a letter and a full stop, not an initial."""
    start, end = work.start[stop - 1], work.end[stop - 1]
    if end - start != 2 or work.kind[stop - 1] & TYPE_MASK != UPPER or text[end - 1] != _DOT:
        return stop
    work.end[stop - 1] = work.start[stop] = end - 1
    work.end[stop] = end
    work.key[stop - 1], work.kind[stop - 1] = fold(text, start, end - 1)
    work.key[stop], work.kind[stop] = fold(text, end - 1, end)[0], SYMBOL
    return stop + 1


@stage
def scan_line(work: Buffer, text: Buffer, position: int, end: int, readable: int) -> tuple[int, int, int]:
    """Scans up to a break, `end` or a full window. Gives the index after the last token, and the break's span.

    Most tokens are recalled by their raw bytes up to the next space, with no decoding. Bytes up to `readable`
    may be loaded, though none past `end` is used.
    """
    remembered = unchecked(work.remembered)
    starts, ends, keys, kinds = (
        unchecked(work.start),
        unchecked(work.end),
        unchecked(work.key),
        unchecked(work.kind),
    )
    index, after_break = FIRST, -1
    while position < end and index < FIRST + WINDOW:
        length, low, high, entry = CHUNK_BYTES, 0, 0, 0
        if position + CHUNK_BYTES <= readable:
            length, low, high = load_chunk(text, position, end - position)
            entry = _entry_of(low, high)
            if (remembered[entry] ^ low) | (remembered[entry + 1] ^ high ^ _IN_USE) == 0:
                shape = remembered[entry + 3]
                starts[index], keys[index], kinds[index] = position, remembered[entry + 2], shape
                # A branch, so that the next chunk's load need not wait for this entry's.
                if shape & _FILLS_CHUNK and text[position + length] == _SPACE:
                    ends[index] = position + length
                    position += length + 1
                else:
                    position += shape >> 16
                    ends[index] = position
                index += 1
                continue

        character, following = ch.decode(text, position, end)
        if ch.class_of(character) == ch.BREAK:
            after_break = following
            break
        if ch.class_of(character) == ch.SPACE or ch.class_of(character) == ch.INVISIBLE:
            position = following
            continue
        token_end, key, kind = read_token(text, position, end)
        if token_end - position <= length < CHUNK_BYTES:
            remembered[entry], remembered[entry + 1], remembered[entry + 2] = low, high ^ _IN_USE, key
            remembered[entry + 3] = (
                (token_end - position) << 16 | _FILLS_CHUNK * (token_end - position == length) | kind
            )
        starts[index], ends[index], keys[index], kinds[index] = position, token_end, key, kind
        position = token_end
        index += 1

    if FIRST < index < FIRST + WINDOW:
        index = _free_final_stop(work, text, index)
    position = min(position, end)
    return index, position, max(position, after_break)
