"""Decodes UTF-8 and describes each character in one integer: its class, base letter, case and marks."""

import string
import unicodedata

import numpy as np

from .compiling import inlined, rule
from .entities import read_entity
from .intrinsics import Buffer, as_int, choose, constant

# END stands for the end of the text. A BREAK ends a line; a tab is one, so that no word spans two columns.
END, BREAK, SPACE, CONTROL, INVISIBLE, SIGN, EMOJI, MARK, DIGIT, UNCASED, LOWERCASE, UPPERCASE = range(12)
CIRCUMFLEX, BREVE, HORN = 1, 2, 3
STROKE = 1
TONE_MARKS = "\u0301\u0300\u0309\u0303\u0323"
MODIFIER_MARKS = "\u0302\u0306\u031b"

# In UTF-8, each byte of a character after its first is TAIL plus so many bits of the code point.
TAIL = 0x80
TAIL_BITS = 6
TAIL_MASK = (1 << TAIL_BITS) - 1
# The least first byte of a character of two, three and four bytes, and the greatest of any.
_LEADS_TWO, _LEADS_THREE, _LEADS_FOUR, _LAST_LEAD = 0xC2, 0xE0, 0xF0, 0xF4
_LEAST_OF_THREE_BYTES = 0x800
_LEAST_OF_FOUR_BYTES = 0x10000
_CODE_BITS = 21

# The fields of a character, above its base letter. The table packs them closer, to fit in 32 bits.
_CLASS_SHIFT = 32
_TONE_SHIFT = _CLASS_SHIFT + 4
_MODIFIER_SHIFT = _TONE_SHIFT + 3
_FOREIGN_MARK_SHIFT = _MODIFIER_SHIFT + 2
_BASE_BITS = 17
_TABLE_SIZE = 1 << _BASE_BITS
_FOREIGN_MARK_VALUES = 13

_FIRST_PICTOGRAPH = 0x2190
_FIRST_SKIN_TONE, _LAST_SKIN_TONE = 0x1F3FB, 0x1F3FF
_LAST_IDEOGRAPH = 0x3FFFF
_FIRST_TAG, _LAST_TAG = 0xE0000, 0xE0FFF
_PAST_UNICODE = 0x110000
_AMPERSAND = ord("&")
_NO_BREAK_SPACE = 0xA0


def _classify(character: str) -> int:
    code = ord(character)
    category = unicodedata.category(character)
    if character in "\t\n\v\f\r\x1c\x1d\x1e\x85\u2028\u2029":
        return BREAK
    if character.isspace():
        return SPACE
    if category == "Cc":
        return CONTROL
    if category == "Cf":
        return INVISIBLE
    if category[0] == "M" or _FIRST_SKIN_TONE <= code <= _LAST_SKIN_TONE:  # Skin tones attach as marks do.
        return MARK
    if category == "Nd":
        return DIGIT
    if category[0] == "L":
        return {"Lu": UPPERCASE, "Lt": UPPERCASE, "Ll": LOWERCASE}.get(category, UNCASED)
    is_pictograph = category in ("So", "Cn") and code >= _FIRST_PICTOGRAPH
    return EMOJI if is_pictograph else SIGN


def _without_style(character: str) -> str:
    """The plain letter behind a bold, italic, wide, circled or small capital one. Any other character stays."""
    if unicodedata.decomposition(character).startswith(("<font>", "<wide>", "<circle>")):
        plain = unicodedata.normalize("NFKC", character)
        return plain if len(plain) == 1 and plain in string.ascii_letters else character
    style, _, letter = unicodedata.name(character, "").rpartition(" ")
    return letter.lower() if style == "LATIN LETTER SMALL CAPITAL" and len(letter) == 1 else character


def _describe(character: str) -> int:
    character = _without_style(character)
    character_class = _classify(character)
    base = character
    tone = modifier = foreign = 0
    if character in "đĐðÐ":
        base = "d"
        modifier = STROKE
    elif character == "’":
        base = "'"
    elif character in "\u2010\u2011":
        base = "-"
    elif character_class in (LOWERCASE, UPPERCASE, MARK):
        parts = unicodedata.normalize("NFD", character)
        base = parts[0].lower()[0]
        for mark in parts if character_class == MARK else parts[1:]:
            if mark in TONE_MARKS and not tone:
                tone = 1 + TONE_MARKS.index(mark)
            elif mark in MODIFIER_MARKS and not modifier:
                modifier = 1 + MODIFIER_MARKS.index(mark)
            else:
                foreign += 1 + ord(mark) % _FOREIGN_MARK_VALUES
    marks = tone << _TONE_SHIFT | modifier << _MODIFIER_SHIFT | foreign << _FOREIGN_MARK_SHIFT
    fields = character_class | marks >> _CLASS_SHIFT
    return ord(base) | fields << _BASE_BITS


@constant
def _descriptions() -> np.ndarray:
    return np.array([_describe(chr(code)) for code in range(_TABLE_SIZE)], np.uint32)


@inlined
def is_tail(byte: int) -> bool:
    return byte & ~TAIL_MASK == TAIL


@inlined
def _field(character: int, first_bit: int, stop_bit: int) -> int:
    return character >> first_bit & (1 << stop_bit - first_bit) - 1


@inlined
def class_of(character: int) -> int:
    return _field(character, _CLASS_SHIFT, _TONE_SHIFT)


@inlined
def base_of(character: int) -> int:
    """The code point, in lower case and without marks."""
    return _field(character, 0, _CODE_BITS)


@inlined
def has_marks(character: int) -> bool:
    return character >> _TONE_SHIFT != 0


@inlined
def tone_of(character: int) -> int:
    return _field(character, _TONE_SHIFT, _MODIFIER_SHIFT)


@inlined
def modifier_of(character: int) -> int:
    return _field(character, _MODIFIER_SHIFT, _FOREIGN_MARK_SHIFT)


@inlined
def foreign_marks_of(character: int) -> int:
    """A sum over the marks that Vietnamese does not use, so that NFC and NFD add up alike."""
    return character >> _FOREIGN_MARK_SHIFT


@inlined
def _look_up(code: int) -> int:
    entry = as_int(_descriptions()[np.uint64(code)])
    return entry & ((1 << _BASE_BITS) - 1) | entry >> _BASE_BITS << _CLASS_SHIFT


@rule
def _decode_rare(text: Buffer, position: int, end: int) -> tuple[int, int]:
    lead = as_int(text[position])
    if lead == _AMPERSAND:
        return _decode_entity(text, position, end)
    length = 2 + (lead >= _LEADS_THREE) + (lead >= _LEADS_FOUR)
    is_valid = _LEADS_TWO <= lead <= _LAST_LEAD and position + length <= end
    code = lead & (0x7F >> length)
    following = position + 1
    while is_valid and following < position + length:
        is_valid = is_tail(text[following])
        code = code << TAIL_BITS | text[following] & TAIL_MASK
        following += 1
    is_overlong = (length == 3 and code < _LEAST_OF_THREE_BYTES) or (length == 4 and code < _LEAST_OF_FOUR_BYTES)
    if not is_valid or is_overlong:
        return CONTROL << _CLASS_SHIFT | _PAST_UNICODE + lead, position + 1
    if code < _TABLE_SIZE:
        return _look_up(code), following
    character_class = SIGN
    if code <= _LAST_IDEOGRAPH:
        character_class = UNCASED
    elif _FIRST_TAG <= code <= _LAST_TAG:  # These end some emoji.
        character_class = MARK
    return character_class << _CLASS_SHIFT | code, following


@rule
def _decode_entity(text: Buffer, position: int, end: int) -> tuple[int, int]:
    """One that stands for whitespace is a SIGN, since only real whitespace may be rewritten."""
    code, following = read_entity(text, position, end)
    if not 0 < code < _TABLE_SIZE:
        return _look_up(_AMPERSAND), position + 1
    character = _look_up(code)
    if class_of(character) <= INVISIBLE:
        return SIGN << _CLASS_SHIFT | _NO_BREAK_SPACE, following
    return character, following


@inlined
def decode(text: Buffer, position: int, end: int) -> tuple[int, int]:
    """The character at `position` and where the next one starts.

    An HTML entity is the character that it stands for. An invalid byte is a CONTROL of its own.
    """
    if position >= end:
        return END, position
    if text[position] < TAIL and text[position] != _AMPERSAND:
        return _look_up(as_int(text[position])), position + 1
    if position + 3 <= end:
        # Vietnamese letters take two or three bytes, and which is hard to guess, so neither costs a branch.
        lead = as_int(text[position])
        second = text[position + 1] ^ TAIL
        third = text[position + 2] ^ TAIL
        is_short = lead < _LEADS_THREE
        as_two_bytes = (lead & 0x1F) << TAIL_BITS | second
        as_three_bytes = ((lead & 0x0F) << TAIL_BITS | second) << TAIL_BITS | third
        code = choose(is_short, as_two_bytes, as_three_bytes)
        has_tails = choose(is_short, second, second | third) <= TAIL_MASK
        has_lead = (lead >= _LEADS_TWO) & (lead < _LEADS_FOUR)
        if has_lead & has_tails & (is_short | (code >= _LEAST_OF_THREE_BYTES)):
            return _look_up(code), position + 3 - is_short
    return _decode_rare(text, position, end)


@rule
def visible(text: Buffer, position: int, end: int) -> tuple[int, int]:
    """Like `decode`, but steps over zero-width characters."""
    while True:
        character, position = decode(text, position, end)
        if class_of(character) != INVISIBLE:
            return character, position
