"""From UTF-8 to decomposed code points, and back to UTF-8 in NFC. The tables come from `unicodedata`.

Python's and Arrow's own normalisers take several times as long as segmenting does.
"""

import unicodedata
from functools import cache

import numpy as np

from ..compiling import inlined, stage
from ..entities import read_entity
from ..intrinsics import Buffer, as_int, constant, unchecked

# EXACT is NFD without invisible characters. FOLDED also drops case, and the styles of letters and digits,
# and reads HTML's entities.
EXACT, FOLDED = range(2)
SIGN, MARK, DIGIT, LETTER = range(4)

ASCII_LIMIT = 0x80
_CODE_LIMIT = 0x110000
_INVALID_BYTE = _CODE_LIMIT  # Plus the byte, which is written back as it came.
STROKE = _CODE_LIMIT + 0x100
"""The bar of a folded `đ`, which Unicode does not decompose."""
MOST_CODES_A_BYTE = 2

_AMPERSAND = ord("&")
_TABLE_SIZE = 0x30000
_IDEOGRAPHS_END = 0x40000
_TAGS_START = 0xE0000  # Tags are invisible, and past the table.
_TAGS_END = 0xE0080
_LONGEST_EXPANSION = 4
_MOST_MARKS_TO_SORT = 32  # Unicode's stream-safe format allows 30 in a row. A bound keeps the time linear.
_HANGUL_SYLLABLES = range(0xAC00, 0xD7A4)  # These stay whole, since no mark can come between their parts.
_CODE_BITS = 21
_PAIR_SLOTS = 1 << 15  # For some 12,000 pairs, most of them Korean.
_PAIR_MULTIPLIER = 1_296_121  # Odd, and small enough that a product fits 63 bits.

# A character's traits: its combining class, then its kind, then whether it can join the character before it.
_CLASS_MASK = 0xFF
_KIND_SHIFT = 8
_KIND_MASK = 3
_COMPOSES = 1 << 10


def _is_invisible(character: str) -> bool:
    return unicodedata.category(character) == "Cf"


def _kind(character: str) -> int:
    return {"M": MARK, "N": DIGIT, "L": LETTER}.get(unicodedata.category(character)[0], SIGN)


def _exact(character: str) -> list[int]:
    if _is_invisible(character):
        return []
    return list(map(ord, unicodedata.normalize("NFD", character)))


def _folded(character: str) -> list[int]:
    if "VARIATION SELECTOR" in unicodedata.name(character, ""):
        return []
    if character in "đĐðÐ":  # People type the Icelandic letter for the Vietnamese one.
        return [ord("d"), STROKE]
    for signs, plain in (("’", "'"), ("\u2010\u2011", "-")):
        if character in signs:
            return [ord(plain)]
    if unicodedata.category(character) == "Zs":
        return [ord(" ")]
    if _kind(character) in (LETTER, DIGIT):
        plain = unicodedata.normalize("NFKD", unicodedata.normalize("NFKD", character).casefold())
        if len(plain) <= min(_LONGEST_EXPANSION, MOST_CODES_A_BYTE * len(character.encode())):
            return list(map(ord, plain))
    return _exact(character)


@cache
def _expansions() -> tuple[np.ndarray, np.ndarray]:
    """For each form and code point, where its expansion starts, or 0 if it stays; and those, each ended by a 0."""
    starts = np.zeros((2, _TABLE_SIZE), np.uint16)
    codes = [0]
    for form, expand in ((EXACT, _exact), (FOLDED, _folded)):
        for code in range(_TABLE_SIZE):
            is_assigned = unicodedata.category(chr(code)) not in ("Cn", "Cs")
            if is_assigned and code not in _HANGUL_SYLLABLES and (expansion := expand(chr(code))) != [code]:
                starts[form, code] = len(codes)
                codes += [*expansion, 0]
    return starts.ravel(), np.array(codes, np.int32)


@cache
def _compositions() -> dict[tuple[int, int], int]:
    """The character that each pair composes to."""
    composed = {(ord("d"), STROKE): ord("đ")}
    for code in range(_TABLE_SIZE):
        parts = unicodedata.normalize("NFD", chr(code))
        if len(parts) > 1 and unicodedata.normalize("NFC", parts) == chr(code):
            first = unicodedata.normalize("NFC", parts[:-1])
            if len(first) == 1:
                composed[ord(first), ord(parts[-1])] = code
    return composed


@constant
def _expansion_starts() -> np.ndarray:
    return _expansions()[0]


@constant
def _expansion_codes() -> np.ndarray:
    return _expansions()[1]


@inlined
def _home_of(pair: int) -> int:
    return (pair * _PAIR_MULTIPLIER >> _CODE_BITS) % _PAIR_SLOTS


@constant
def _composition_entries() -> np.ndarray:
    """A hash table, of the first, the second and their composite in one integer. An entry is at or after its home."""
    entries = np.zeros(_PAIR_SLOTS, np.int64)
    for (first, second), code in _compositions().items():
        pair = first << _CODE_BITS | second
        slot = _home_of.py_func(pair)  # type: ignore[attr-defined]
        while entries[slot]:
            slot = (slot + 1) % _PAIR_SLOTS
        entries[slot] = pair << _CODE_BITS | code
    return entries


@constant
def _traits() -> np.ndarray:
    characters = map(chr, range(_TABLE_SIZE))
    traits = np.array([unicodedata.combining(each) | _kind(each) << _KIND_SHIFT for each in characters], np.uint16)
    traits[[second for _, second in _compositions() if second != STROKE]] |= _COMPOSES
    return traits


@inlined
def _traits_of(code: int) -> int:
    if code < _TABLE_SIZE:
        return as_int(unchecked(_traits())[code])
    if code == STROKE:
        return 1 | MARK << _KIND_SHIFT | _COMPOSES
    return (LETTER if code < _IDEOGRAPHS_END else SIGN) << _KIND_SHIFT


@inlined
def kind_of(code: int) -> int:
    return _traits_of(code) >> _KIND_SHIFT & _KIND_MASK


@inlined
def _combining_class(code: int) -> int:
    return _traits_of(code) & _CLASS_MASK


@inlined
def _decode(text: Buffer, position: int, end: int) -> tuple[int, int]:
    """The code point at a position, and where the next one starts."""
    lead = as_int(text[position])
    if lead < ASCII_LIMIT:
        return lead, position + 1
    length = 2 + (lead >= 0xE0) + (lead >= 0xF0)
    code = lead & (0x7F >> length)
    is_valid = 0xC2 <= lead <= 0xF4 and position + length <= end
    following = position + 1
    while is_valid and following < position + length:
        is_valid = text[following] & 0xC0 == 0x80
        code = code << 6 | text[following] & 0x3F
        following += 1
    if not is_valid or code >= _CODE_LIMIT or _encoded_length(code) != length:
        return _INVALID_BYTE + lead, position + 1
    return code, following


@inlined
def _encoded_length(code: int) -> int:
    return 1 + (code >= ASCII_LIMIT) + (code >= 0x800) + (code >= 0x10000)


@stage
def decompose(text: Buffer, position: int, end: int, form: int, codes: Buffer) -> int:
    """Fills `codes`, which needs room for `MOST_CODES_A_BYTE`, and gives how many there are."""
    expansions = unchecked(_expansion_codes())
    count = 0
    while position < end:
        code, position = _decode(text, position, end)
        if code == _AMPERSAND and form == FOLDED:
            named, after_entity = read_entity(text, position - 1, end)
            if 0 < named < _CODE_LIMIT:
                code = named
                position = after_entity
        place = as_int(unchecked(_expansion_starts())[form * _TABLE_SIZE + code]) if code < _TABLE_SIZE else 0
        if place:
            while expansions[place]:
                codes[count] = expansions[place]
                count += 1
                place += 1
        elif not _TAGS_START <= code < _TAGS_END:
            codes[count] = code
            count += 1
    return count


@stage
def sort_marks(codes: Buffer, count: int) -> None:
    """Puts each run of marks in Unicode's canonical order."""
    for index in range(1, count):
        code = codes[index]
        rank = _combining_class(code)
        place = index
        while rank and place > max(0, index - _MOST_MARKS_TO_SORT) and _combining_class(codes[place - 1]) > rank:
            codes[place] = codes[place - 1]
            place -= 1
        codes[place] = code


@inlined
def _composite(first: int, second: int) -> int:
    """The character that the two make, or 0."""
    entries = unchecked(_composition_entries())
    pair = first << _CODE_BITS | second
    slot = _home_of(pair)
    while entries[slot] and entries[slot] >> _CODE_BITS != pair:
        slot = (slot + 1) % _PAIR_SLOTS
    return entries[slot] & ((1 << _CODE_BITS) - 1)


@stage
def compose(codes: Buffer, count: int) -> int:
    """Composes sorted codes in place, as NFC does, and gives how many are left."""
    size = 0
    starter = -1  # The place of the last character of combining class 0.
    last_rank = 0
    for index in range(count):
        code = codes[index]
        rank = _combining_class(code)
        is_blocked = starter < 0 or (starter < size - 1 and last_rank >= rank)
        if _traits_of(code) & _COMPOSES and not is_blocked:
            composite = _composite(codes[starter], code)
            if composite:
                codes[starter] = composite
                continue
        if rank == 0:
            starter = size
        last_rank = rank
        codes[size] = code
        size += 1
    return size


@stage
def encode(codes: Buffer, count: int, out: Buffer, size: int) -> int:
    """Appends at most four bytes a code, and gives the new size."""
    for index in range(count):
        code = as_int(codes[index])
        if code < ASCII_LIMIT or code >= _INVALID_BYTE:
            out[size] = code & 0xFF
            size += 1
            continue
        length = _encoded_length(code)
        for place in range(length - 1, 0, -1):
            out[size + place] = 0x80 | code & 0x3F
            code >>= 6
        lead_bits = 0xF00 >> length & 0xFF  # As many ones as there are bytes.
        out[size] = lead_bits | code
        size += length
    return size
