"""UTF-32 to UTF-8 and back, for lists of Python strings.

Python's UTF-8 codec branches on each character's length, which in Vietnamese no CPU can guess: it takes longer
than segmenting does. Its UTF-32 codec is nearly a copy, and these loops have no such branch.
"""

import numpy as np
from numba import types

from .characters import TAIL, TAIL_BITS, TAIL_MASK, is_tail
from .compiling import entry_point, inlined
from .intrinsics import (
    Buffer,
    as_int,
    bit_count,
    choose,
    constant,
    first_bits,
    match_64_bytes,
    store_eight_bytes,
    trailing_zeros,
    unchecked,
    without_lowest_bit,
)
from .state import BLOCK

_INTEGERS = types.int64[::1]
_BYTES = types.uint8[::1]
_CODES = types.uint32[::1]
_COMMON = 0x2100  # Latin letters and punctuation.
_UNDERSCORE = ord("_")
# These loops touch up to this many bytes past the UTF-8.
SLACK = BLOCK
MOST_BYTES_IN_A_CHARACTER = 4
_LENGTH_SHIFT = 24
_LAST_OF_THREE_BYTES = 0xFFFF
# The fixed bits of a character of three bytes and of four, with the first byte lowest.
_THREE_BYTES = 0x8080E0
_FOUR_BYTES = 0x808080F0


@constant
def _encodings() -> np.ndarray:
    """Each common character's bytes, with their number above them."""
    encoded = (chr(code).encode() for code in range(_COMMON))
    return np.array([int.from_bytes(data, "little") | len(data) << _LENGTH_SHIFT for data in encoded], np.int32)


@inlined
def _encode_rare(code: int) -> tuple[int, int]:
    """The bytes of a character that takes three or four, and their number."""
    last_three = 0
    for place in range(3):
        last_three = last_three << 8 | code >> TAIL_BITS * place & TAIL_MASK
    if code <= _LAST_OF_THREE_BYTES:
        return last_three | _THREE_BYTES, 3
    return last_three << 8 | code >> TAIL_BITS * 3 | _FOUR_BYTES, 4


@entry_point(_CODES, _INTEGERS, _BYTES)
def to_utf8(codes: Buffer, offsets: Buffer, out: Buffer) -> int:
    """Rewrites the rows' offsets, from characters to bytes."""
    size = start = 0
    for row in range(1, len(offsets)):
        for index in range(start, offsets[row]):
            code = as_int(unchecked(codes)[index])
            if code < _COMMON:
                data = as_int(unchecked(_encodings())[code])
                length = data >> _LENGTH_SHIFT
            else:
                data, length = _encode_rare(code)
            store_eight_bytes(out, size, data)
            size += length
        start = offsets[row]
        offsets[row] = size
    return size


@entry_point(_BYTES, _INTEGERS, _CODES)
def to_utf32(data: Buffer, offsets: Buffer, out: Buffer) -> int:
    """The reverse, for UTF-8 that is known to be well formed. It fills `out` from place 1."""
    count = start = code = 0
    for row in range(1, len(offsets)):
        for index in range(start, offsets[row]):
            byte = as_int(unchecked(data)[index])
            goes_on = is_tail(byte)
            code = choose(goes_on, code << TAIL_BITS | byte & TAIL_MASK, byte & unchecked(_lead_masks())[byte >> 4])
            count += not goes_on
            unchecked(out)[count] = code
        start = offsets[row]
        offsets[row] = count
    return count


@entry_point(_BYTES, types.int64, _CODES)
def copy_underscores(data: Buffer, size: int, codes: Buffer) -> int:
    """A shortcut for `to_utf32`, where `codes` already holds all of the UTF-8's characters but its underscores."""
    count = 0
    for block in range(0, size, BLOCK):
        leads = first_bits(~match_64_bytes(data, block, TAIL, TAIL_MASK), size - block)
        underscores = match_64_bytes(data, block, _UNDERSCORE, 0) & leads
        while underscores:
            codes[count + bit_count(first_bits(leads, trailing_zeros(underscores)))] = _UNDERSCORE
            underscores = without_lowest_bit(underscores)
        count += bit_count(leads)
    return count


@constant
def _lead_masks() -> np.ndarray:
    """By the upper half of a character's first byte, the bits of that byte that belong to the code point."""
    return np.array([0x7F] * 12 + [0x1F, 0x1F, 0x0F, 0x07], np.uint8)
