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

_TABLE_SIZE = 0x20000
_CLASS_SHIFT, _TONE_SHIFT, _MODIFIER_SHIFT, _FOREIGN_MARK_SHIFT = 32, 36, 39, 41
_BASE_BITS = 17
_AMPERSAND = ord("&")
_NO_BREAK_SPACE = 0xA0


def _classify(character: str) -> int:
    code, category = ord(character), unicodedata.category(character)
    if character in "\t\n\v\f\r\x1c\x1d\x1e\x85\u2028\u2029":
        return BREAK
    if character.isspace():
        return SPACE
    if category == "Cc":
        return CONTROL
    if category == "Cf":
        return INVISIBLE
    if category[0] == "M" or 0x1F3FB <= code <= 0x1F3FF:  # Skin tones attach as marks do.
        return MARK
    if category == "Nd":
        return DIGIT
    if category[0] == "L":
        return {"Lu": UPPERCASE, "Lt": UPPERCASE, "Ll": LOWERCASE}.get(category, UNCASED)
    is_pictograph = category in ("So", "Cn") and code >= 0x2190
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
    base, tone, modifier, foreign = character, 0, 0, 0
    if character in "đĐðÐ":
        base, modifier = "d", STROKE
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
                foreign += 1 + ord(mark) % 13
    traits = character_class | tone << 4 | modifier << 7 | foreign << 9
    return ord(base) | traits << _BASE_BITS


@constant
def _descriptions() -> np.ndarray:
    return np.array([_describe(chr(code)) for code in range(_TABLE_SIZE)], np.uint32)


@inlined
def class_of(character: int) -> int:
    return character >> _CLASS_SHIFT & 15


@inlined
def base_of(character: int) -> int:
    """The code point, in lower case and without marks."""
    return character & 0x1FFFFF


@inlined
def has_marks(character: int) -> bool:
    return character >> _TONE_SHIFT != 0


@inlined
def tone_of(character: int) -> int:
    return character >> _TONE_SHIFT & 7


@inlined
def modifier_of(character: int) -> int:
    return character >> _MODIFIER_SHIFT & 3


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
    length = 2 + (lead >= 0xE0) + (lead >= 0xF0)
    valid = 0xC2 <= lead <= 0xF4 and position + length <= end
    code = lead & (0x7F >> length)
    following = position + 1
    while valid and following < position + length:
        valid = text[following] & 0xC0 == 0x80
        code = code << 6 | text[following] & 0x3F
        following += 1
    if not valid or code < (1 << 5 * length - 4) * (length > 2):
        return CONTROL << _CLASS_SHIFT | 0x110000 + lead, position + 1
    if code < _TABLE_SIZE:
        return _look_up(code), following
    # Past the table lie CJK ideographs, then the tags and selectors that end some emoji.
    character_class = UNCASED if code < 0x40000 else MARK if 0xE0000 <= code < 0xE1000 else SIGN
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
    if text[position] < 0x80 and text[position] != _AMPERSAND:
        return _look_up(as_int(text[position])), position + 1
    if position + 3 <= end:
        # Vietnamese letters take two or three bytes, and which is hard to guess, so neither costs a branch.
        lead, second, third = as_int(text[position]), text[position + 1] ^ 0x80, text[position + 2] ^ 0x80
        is_short = lead < 0xE0
        code = choose(is_short, (lead & 0x1F) << 6 | second, (lead & 0x0F) << 12 | second << 6 | third)
        is_valid = choose(is_short, second, second | third) < 0x40
        if is_valid & (lead >= 0xC2) & (lead < 0xF0) & (is_short | (code >= 0x800)):
            return _look_up(code), position + 3 - is_short
    return _decode_rare(text, position, end)


@rule
def visible(text: Buffer, position: int, end: int) -> tuple[int, int]:
    """Like `decode`, but steps over zero-width characters."""
    while True:
        character, position = decode(text, position, end)
        if class_of(character) != INVISIBLE:
            return character, position
