"""Turns a token into its lookup key and its syllable type.

A key ignores case, Unicode form, tone placement, zero-width characters and the i/y choice in `kĩ`/`kỹ`.
Up to eight Latin letters are packed exactly: 5 bits a letter, then 2 bits a modifier, then the tone. So a mask
strips the diacritics. Any other token is hashed, and its key is negative.
"""

from itertools import product

import numpy as np

from ..model.layout import (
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
    return sum((ord(letter) - 96) << LETTER_BITS * place for place, letter in enumerate(letters))


def key_set(words: list[str]) -> np.ndarray:
    return build_table(extend_all(0, np.array([pack(word) for word in words])), 0)[0]


@inlined
def is_among(table: Buffer, key: int) -> bool:
    return find(table, extend(0, mix(key))) != 0


@constant
def _syllable_shapes() -> np.ndarray:
    shapes = [(onset + rime).lstrip("-") for onset, rime in product(_ONSETS.split(), _RIMES.split())]
    return key_set([shape for shape in shapes if len(shape) <= MAX_PACKED_LETTERS])


_Y, _I, _QUY = pack("y"), pack("i"), pack("quy")
_BEFORE_EITHER_I_OR_Y = sum(1 << pack(letter) for letter in "hklmstv")


@inlined
def bare(key: int) -> int:
    """The key of the same token without diacritics."""
    return choose(key < 0, key, key & ALL_LETTERS)


@inlined
def tone_in(key: int) -> int:
    return key >> TONE_SHIFT


@inlined
def _prefer_i(letters: int) -> int:
    if letters == _QUY:
        return letters + ((_I - _Y) << 2 * LETTER_BITS)
    if letters >> LETTER_BITS == _Y and _BEFORE_EITHER_I_OR_Y >> (letters & LETTER_MASK) & 1:
        return letters + ((_I - _Y) << LETTER_BITS)
    return letters


@stage
def fold_from(text: Buffer, position: int, end: int, least_class: int) -> tuple[int, int, int]:
    """Folds characters of at least some class. Gives the key, the kind and where they end."""
    letters = modifiers = tone = hashed = count = 0
    classes = repeated_classes = first_case = unpackable = 0  # A class is a bit of these.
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
            base, bit = ch.base_of(character), 1 << character_class
            unpackable |= not 97 <= base <= 122
            letters |= (base & LETTER_MASK) << LETTER_BITS * (count & 7)
            hashed = mix(hashed) ^ base
            first_case = choose(first_case != 0, first_case, bit & _CASED)
            classes, repeated_classes = classes | bit, repeated_classes | classes & bit
            count += 1
        if ch.has_marks(character) | (count == 0):
            foreign = ch.foreign_marks_of(character)
            unpackable |= foreign | tone * ch.tone_of(character) | (count == 0)
            modifiers |= ch.modifier_of(character) << MODIFIER_BITS * (count - 1 & 7)
            tone = (tone + ch.tone_of(character)) & 0xFF
            hashed = as_int(np.uint64(hashed) + np.uint64((ch.modifier_of(character) + 4 * foreign) << 24))

    if not classes & _CASED:
        kind = NUMBER if classes & (1 << ch.DIGIT | 1 << ch.UNCASED) == 1 << ch.DIGIT else OTHER
    elif classes & 1 << ch.DIGIT:
        kind = OTHER
    elif repeated_classes & 1 << ch.UPPERCASE and not classes & 1 << ch.LOWERCASE:
        kind = ALLUPPER
    else:
        kind = UPPER if first_case == 1 << ch.UPPERCASE else LOWER
    if unpackable or count > MAX_PACKED_LETTERS:
        return mix(mix(hashed) ^ tone) | HASHED, kind, position
    if is_among(_syllable_shapes(), letters):
        kind |= VIETNAMESE
    return _prefer_i(letters) | modifiers << MODIFIERS_SHIFT | tone << TONE_SHIFT, kind, position


@inlined
def fold(text: Buffer, start: int, end: int) -> tuple[int, int]:
    """The key and kind of the token between two positions."""
    return fold_from(text, start, end, as_int(ch.END + 1))[:2]
