"""Short lists of words that rules test tokens against, and the tests of a key that several rules share."""

import unicodedata
from collections.abc import Callable

import numpy as np

from ..model import layout
from ..model.layout import LETTER_BITS, LETTER_MASK, VIETNAMESE
from . import characters as ch
from .compiling import inlined
from .folding import bare, pack, tone_in
from .intrinsics import Buffer, constant
from .tables import build_table, extend_all


def key_of(word: str) -> int:
    """The key of up to eight small letters. Write `kĩ` and `quí`, as which the scanner folds `kỹ` and `quý`."""
    letters = ""
    marks = 0
    for character in unicodedata.normalize("NFD", word):
        if character in ch.TONE_MARKS:
            tone = 1 + ch.TONE_MARKS.index(character)
            marks |= tone << layout.TONE_SHIFT
            continue
        if character in ch.MODIFIER_MARKS:
            modifier = 1 + ch.MODIFIER_MARKS.index(character)
        else:
            letters += character.replace("đ", "d")
            modifier = ch.STROKE if character == "đ" else 0
        marks |= modifier << layout.MODIFIERS_SHIFT + layout.MODIFIER_BITS * (len(letters) - 1)
    assert len(letters) <= layout.MAX_PACKED_LETTERS, word
    return pack(letters) | marks


def word_set(words: str) -> Callable[[], Buffer]:
    """A kernel function that gives a table for `is_among`."""
    return constant(lambda: build_table(extend_all(0, np.array([key_of(word) for word in words.split()])), 0)[0])


@inlined
def has_diacritics(key: int) -> bool:
    return bare(key) != key


@inlined
def is_shorter(key: int, letters: int) -> bool:
    return key > 0 and bare(key) >> LETTER_BITS * (letters - 1) == 0


@inlined
def is_letter(key: int) -> bool:
    return key > 0 and key >> LETTER_BITS & LETTER_MASK == 0 and tone_in(key) == 0


@inlined
def is_syllable(key: int, kind: int) -> bool:
    """A lone letter counts as an initial or a label instead."""
    return kind & VIETNAMESE != 0 and not is_letter(key)
