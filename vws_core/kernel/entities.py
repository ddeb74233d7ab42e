"""Reads HTML's character references, such as `&ocirc;` and `&#7879;`, which scraped text is full of."""

from html.entities import html5

import numpy as np

from .compiling import inlined, rule
from .intrinsics import Buffer, as_int, constant
from .tables import BUCKET, build_table, extend, extend_all, find, mix

_MAX_LENGTH = 8  # Between `&` and `;`. So many bytes fit in an integer.
_MOST_ESCAPES = 4
_AMPERSAND, _SEMICOLON, _HASH, _ZERO, _NINE, _A, _X, _Z = b"&;#09axz"
_SMALL = 0x20  # The bit that makes an ASCII letter small.


@constant
def _named() -> np.ndarray:
    """From a name's bytes to its code point."""
    codes = {
        int.from_bytes(name[:-1].encode()): ord(text)
        for name, text in html5.items()
        if name.endswith(";") and len(name[:-1]) <= _MAX_LENGTH and len(text) == 1
    }
    table, slots = build_table(extend_all(0, np.array(list(codes))), 0, has_values=True)
    table[slots + BUCKET] = list(codes.values())
    return table


@inlined
def _numbered(text: Buffer, start: int, stop: int) -> int:
    is_hexadecimal = text[start] | _SMALL == _X
    radix = 16 if is_hexadecimal else 10
    code = 0
    for position in range(start + is_hexadecimal, stop):
        byte = as_int(text[position])
        digit = byte - _ZERO if byte <= _NINE else (byte | _SMALL) - _A + 10
        if not 0 <= digit < radix:
            return 0
        code = code * radix + digit
    return code


@rule
def _read_name(text: Buffer, start: int, end: int) -> tuple[int, int]:
    """The code point that the name after an ampersand stands for, or 0, and where its semicolon ends."""
    name = 0
    for position in range(start, min(end, start + _MAX_LENGTH + 1)):
        byte = as_int(text[position])
        if byte == _SEMICOLON:
            if text[start] == _HASH:
                return _numbered(text, start + 1, position), position + 1
            return _named()[find(_named(), extend(0, mix(name))) + BUCKET], position + 1
        if not (_A <= byte | _SMALL <= _Z or _ZERO <= byte <= _NINE or byte == _HASH):
            break
        name = name << 8 | byte
    return 0, start


@rule
def read_entity(text: Buffer, ampersand: int, end: int) -> tuple[int, int]:
    """The code point that an entity stands for, and where it ends. A lone ampersand stands for itself.

    Scraped text is often escaped more than once, as in `&amp;nbsp;`.
    """
    code = as_int(_AMPERSAND)
    position = ampersand + 1
    for _ in range(_MOST_ESCAPES):
        inner_code, inner_end = _read_name(text, position, end)
        if inner_code == 0:
            break
        code = inner_code
        position = inner_end
        if code != _AMPERSAND:
            break
    return code, position
