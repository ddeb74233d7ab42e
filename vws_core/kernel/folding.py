"""Turns a token into its lookup key and its syllable type.

A key ignores case, Unicode form, tone placement, zero-width characters, styled letters, a stretched last letter
and the i/y choice in `kĩ`/`kỹ`.
Up to eight Latin letters are packed exactly: 5 bits a letter, then 2 bits a modifier, then the tone. So a mask
strips the diacritics. Any other token is hashed, and its key is negative.
"""

from itertools import product

import numpy as np

from ..model.layout import (
    ALL_BUT_TONE,
    ALL_LETTERS,
    ALLUPPER,
    HASHED,
    LETTER_BITS,
    LETTER_MASK,
    LOWER,
    MAX_PACKED_LETTERS,
    MODIFIER_BITS,
    MODIFIERS_SHIFT,
    NUMBER,
    OTHER,
    TONE_SHIFT,
    UPPER,
    VIETNAMESE,
)
from . import characters as ch
from .compiling import inlined, stage
from .intrinsics import Buffer, as_int, choose, constant
from .tables import build_table, extend, extend_all, find, mix

_A, _Z = b"az"
_LAST_PLACE = MAX_PACKED_LETTERS - 1
_MARKS_SHIFT = 24  # In a hash, marks are added above any base letter.
_TONES_MASK = 0xFF  # Several tones add up, in a token that is hashed.
_CASED = 1 << ch.LOWERCASE | 1 << ch.UPPERCASE
BLANK_KEY = 1 << LETTER_BITS  # No token has a second letter and no first.

_ONSETS = "- b c ch d g gh gi h k kh l m n ng ngh nh p ph qu r s t th tr v x"
_RIMES = (
    "a ac ach ai am an ang anh ao ap at au ay e ec ech em en eng enh eo ep et eu i ia ich iec iem ien ieng iep "
    "iet ieu im in inh ip it iu o oa oac oach oai oam oan oang oanh oao oap oat oay oc oe oen oeo oet oi om on "
    "ong ooc oong op ot u ua uan uang uat uay uc ue uech uenh ui um un ung uo uoc uoi uom uon uong uop uot uou "
    "up ut uu uy uya uych uyen uyet uyn uynh uyp uyt uyu y yem yen yeng yet yeu ych ynh yt"
)


def pack(letters: str) -> int:
    """The key of up to eight ASCII letters."""
    return sum((ord(letter) & LETTER_MASK) << LETTER_BITS * place for place, letter in enumerate(letters))


def key_set(words: list[str]) -> np.ndarray:
    return build_table(extend_all(0, np.array([pack(word) for word in words])), 0)[0]


@inlined
def is_among(table: Buffer, key: int) -> bool:
    return find(table, extend(0, mix(key))) != 0


@constant
def _syllable_shapes() -> np.ndarray:
    shapes = [(onset + rime).lstrip("-") for onset, rime in product(_ONSETS.split(), _RIMES.split())]
    return key_set([shape for shape in shapes if len(shape) <= MAX_PACKED_LETTERS])


_I, _U, _Y, _QUY = map(pack, ("i", "u", "y", "quy"))
_NUMERALS = pack("viii"), pack("xiii")
_BEFORE_EITHER_I_OR_Y = sum(1 << pack(letter) for letter in "hklmstv")


@inlined
def bare(key: int) -> int:
    """The key of the same token without diacritics."""
    return choose(key < 0, key, key & ALL_LETTERS)


@inlined
def tone_in(key: int) -> int:
    return key >> TONE_SHIFT


@inlined
def toneless(key: int) -> int:
    return choose(key < 0, key, key & ALL_BUT_TONE)


@inlined
def _prefer_i(letters: int) -> int:
    if letters == _QUY:
        return letters + ((_I - _Y) << 2 * LETTER_BITS)
    if letters >> LETTER_BITS == _Y and _BEFORE_EITHER_I_OR_Y >> (letters & LETTER_MASK) & 1:
        return letters + ((_I - _Y) << LETTER_BITS)
    return letters


@stage
def _length_unstretched(letters: int, modifiers: int, tone: int, count: int, repeats: int) -> int:
    """How many letters are left of a syllable whose last one is repeated for effect, as in `đẹppp`. Else all.

    Without diacritics one repeat may be English, as in `see`, and a lone letter may be a numeral, as in `iii`.
    """
    length = count - repeats
    if length >= MAX_PACKED_LETTERS or letters in _NUMERALS:
        return count
    if not (modifiers or tone or (repeats > 1 and length > 1)):
        return count
    last = length - 1
    if letters >> LETTER_BITS * last & LETTER_MASK == _U and modifiers >> MODIFIER_BITS * last == ch.HORN:
        length += 1  # The two letters of `ưu` differ.
    is_syllable = is_among(_syllable_shapes(), letters & (1 << LETTER_BITS * length) - 1)
    return length if is_syllable else count


@inlined
def _type_of(classes: int, repeated_classes: int, first_case: int) -> int:
    """From a bit for each class of character in a token, for each that comes twice, and for its first case."""
    has_digit = classes & 1 << ch.DIGIT != 0
    if not classes & _CASED:
        return NUMBER if has_digit and not classes & 1 << ch.UNCASED else OTHER
    if has_digit:
        return OTHER
    if repeated_classes & 1 << ch.UPPERCASE and not classes & 1 << ch.LOWERCASE:
        return ALLUPPER
    return UPPER if first_case == 1 << ch.UPPERCASE else LOWER


@stage
def fold_from(text: Buffer, position: int, end: int, least_class: int) -> tuple[int, int, int]:
    """Folds characters of at least some class. Gives the key, the kind and where they end."""
    letters = modifiers = tone = hashed = count = 0
    classes = repeated_classes = first_case = unpackable = 0  # A class is a bit of these.
    last_base = repeats = 0
    cursor = position
    while True:
        character, cursor = ch.decode(text, cursor, end)
        character_class = ch.class_of(character)
        if character_class == ch.INVISIBLE:
            continue
        if character_class < least_class:
            break
        position = cursor
        if character_class != ch.MARK:
            base = ch.base_of(character)
            bit = 1 << character_class
            unpackable |= not _A <= base <= _Z
            letters |= choose(count < MAX_PACKED_LETTERS, base & LETTER_MASK, 0) << LETTER_BITS * (count & _LAST_PLACE)
            repeats = choose(base == last_base, repeats + 1, 0)
            last_base = base
            hashed = mix(hashed) ^ base
            first_case = choose(first_case != 0, first_case, bit & _CASED)
            repeated_classes |= classes & bit
            classes |= bit
            count += 1
        if ch.has_marks(character) | (count == 0):
            foreign = ch.foreign_marks_of(character)
            unpackable |= foreign | tone * ch.tone_of(character) | (count == 0)
            modifiers |= ch.modifier_of(character) << MODIFIER_BITS * (count - 1 & _LAST_PLACE)
            tone = (tone + ch.tone_of(character)) & _TONES_MASK
            marks = foreign << MODIFIER_BITS | ch.modifier_of(character)
            hashed = as_int(np.uint64(hashed) + np.uint64(marks << _MARKS_SHIFT))

    kind = _type_of(classes, repeated_classes, first_case)
    if repeats and not unpackable:
        count = _length_unstretched(letters, modifiers, tone, count, repeats)
        letters &= (1 << LETTER_BITS * min(count, MAX_PACKED_LETTERS)) - 1
        modifiers &= (1 << MODIFIER_BITS * min(count, MAX_PACKED_LETTERS)) - 1
    if unpackable or count > MAX_PACKED_LETTERS:
        return mix(mix(hashed) ^ tone) | HASHED, kind, position
    if is_among(_syllable_shapes(), letters):
        kind |= VIETNAMESE
    return _prefer_i(letters) | modifiers << MODIFIERS_SHIFT | tone << TONE_SHIFT, kind, position


@inlined
def fold(text: Buffer, start: int, end: int) -> tuple[int, int]:
    """The key and kind of the token between two positions."""
    return fold_from(text, start, end, as_int(ch.END + 1))[:2]
