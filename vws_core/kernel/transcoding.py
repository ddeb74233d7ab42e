"""UTF-32 to UTF-8 and back, for lists of Python strings.

Python's UTF-8 codec branches on each character's length, which in Vietnamese no CPU can guess: it takes longer
than segmenting does. Its UTF-32 codec is nearly a copy, and these loops have no such branch.
"""

import numpy as np
from numba import types

from .compiling import entry_point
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

_INTEGERS, _BYTES, _CODES = types.int64[::1], types.uint8[::1], types.uint32[::1]
_COMMON = 0x2100  # Latin letters and punctuation.
_UNDERSCORE = ord("_")
# These loops touch up to this many bytes past the UTF-8.
SLACK = 64


@constant
def _encodings() -> np.ndarray:
    """Each common character's bytes, with their number above them."""
    encoded = (chr(code).encode() for code in range(_COMMON))
    return np.array([int.from_bytes(data, "little") | len(data) << 24 for data in encoded], np.int32)


@entry_point(_CODES, _INTEGERS, _BYTES)
def to_utf8(codes: Buffer, offsets: Buffer, out: Buffer) -> int:
    """Rewrites the rows' offsets, from characters to bytes."""
    size = start = 0
    for row in range(1, len(offsets)):
        for index in range(start, offsets[row]):
            code = as_int(unchecked(codes)[index])
            if code < _COMMON:
                data = as_int(unchecked(_encodings())[code])
                length = data >> 24
            else:
                tail, length = code >> 12 & 63 | (code >> 6 & 63) << 8 | (code & 63) << 16, 3 + (code > 0xFFFF)
                data = tail | 0x8080E0 if length == 3 else tail << 8 | code >> 18 | 0x808080F0
            store_eight_bytes(out, size, data)
            size += length
        start, offsets[row] = offsets[row], size
    return size


@entry_point(_BYTES, _INTEGERS, _CODES)
def to_utf32(data: Buffer, offsets: Buffer, out: Buffer) -> int:
    """The reverse, for UTF-8 that is known to be well formed. It fills `out` from place 1."""
    count = start = code = 0
    for row in range(1, len(offsets)):
        for index in range(start, offsets[row]):
            byte = as_int(unchecked(data)[index])
            goes_on = byte & 0xC0 == 0x80
            code = choose(goes_on, code << 6 | byte & 63, byte & unchecked(_lead_masks())[byte >> 4])
            count += not goes_on
            unchecked(out)[count] = code
        start, offsets[row] = offsets[row], count
    return count


@entry_point(_BYTES, types.int64, _CODES)
def copy_underscores(data: Buffer, size: int, codes: Buffer) -> int:
    """A shortcut for `to_utf32`, where `codes` already holds all of the UTF-8's characters but its underscores."""
    count = 0
    for block in range(0, size, 64):
        leads = first_bits(~match_64_bytes(data, block, 0x80, 0x3F), size - block)
        underscores = match_64_bytes(data, block, _UNDERSCORE, 0) & leads
        while underscores:
            codes[count + bit_count(first_bits(leads, trailing_zeros(underscores)))] = _UNDERSCORE
            underscores = without_lowest_bit(underscores)
        count += bit_count(leads)
    return count


@constant
def _lead_masks() -> np.ndarray:
    return np.array([0x7F] * 12 + [0x1F, 0x1F, 0x0F, 0x07], np.uint8)
