"""Rough parts of speech for the syllables that often stand alone, and which syllables sound alike."""

import re
import unicodedata
from enum import IntEnum
from functools import cache
from importlib import resources

import numpy as np

from ..kernel.calls import Rows, scan


class WordClass(IntEnum):
    UNLISTED = 0
    GRAMMAR = 1
    NUMBER = 2
    CLASSIFIER = 3
    PLACE = 4
    ACT = 5
    """A verb of daily life, such as `mua` or `xem`, which takes any subject and any object."""
    VERB = 6
    OPINION = 7
    """A quality by which people judge things, such as `tốt` or `chậm`."""
    QUALITY = 8
    NOUN = 9
    HEAD = 10
    """A noun that opens many terms, as `ống` and `máy` do."""
    BODY = 11
    AILMENT = 12
    PREFIX = 13
    SUFFIX = 14
    MAKER = 15
    """Makes a noun of a verb or a quality, as `độ` does in `độ bền`."""
    PERSON = 16


NOUNS = (WordClass.NOUN, WordClass.HEAD, WordClass.BODY, WordClass.AILMENT, WordClass.MAKER, WordClass.PERSON)
VERBS = (WordClass.ACT, WordClass.VERB)
QUALITIES = (WordClass.OPINION, WordClass.QUALITY)

# Spellings that some region pronounces alike, as replacements that bring each group to one form.
_SAME_SOUNDS = (("^tr", "ch"), ("^x", "s"), ("^(gi|r)", "d"), ("(?<=.)(ng|nh)$", "n"), ("(?<=.)(ch|c)$", "t"))


def classes_of(keys: np.ndarray) -> np.ndarray:
    """The `WordClass` of each syllable."""
    listed, classes = _listed_syllables()
    places = np.searchsorted(listed, keys).clip(max=len(listed) - 1)
    return np.where(listed[places] == keys, classes[places], WordClass.UNLISTED)


def keys_of(syllables: str) -> np.ndarray:
    return scan(Rows.of_one(syllables.encode())).key


def loose_sound(syllable: str) -> str:
    """Equal for syllables that differ only in their marks or in a regional sound, as `sử` and `xử` do."""
    letters = unicodedata.normalize("NFD", syllable.lower().replace("đ", "d"))
    sound = "".join(letter for letter in letters if not unicodedata.combining(letter))
    for spelling, replacement in _SAME_SOUNDS:
        sound = re.sub(spelling, replacement, sound)
    return sound


@cache
def _listed_syllables() -> tuple[np.ndarray, np.ndarray]:
    """Their keys in rising order, and their classes."""
    text = (resources.files(__package__) / "word_classes.txt").read_text("utf-8")
    keys = []
    classes = []
    for name, syllables in re.findall(r"^\[(\w+)\]$([^\[]*)", text, re.MULTILINE):
        keys.append(keys_of(syllables))
        classes.append(np.full(len(keys[-1]), WordClass[name.upper()], np.int8))
    distinct, firsts = np.unique(np.concatenate(keys), return_index=True)
    return distinct, np.concatenate(classes)[firsts]
