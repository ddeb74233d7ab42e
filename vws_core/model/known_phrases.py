"""What the model met in its training text, which stands for general Vietnamese."""

from enum import IntEnum
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from ..dictionary import Dictionary
from ..text.word_classes import WordClass, classes_of
from .file import Model
from .layout import CLASS_MASK, FIRST_WORD_CLASS, WORD, LongClass, PairClass

# The public dictionaries hold 72 to 724 common loose phrases. A field's whole vocabulary holds up to 48.
_LEAST_LOOSE_PHRASES_OF_GENERAL_LIST = 60


class Met(IntEnum):
    """How the model met a phrase."""

    NEVER = 0
    SPLIT_RARELY = 1
    SPLIT_REPEATEDLY = 2
    SPLIT_OFTEN = 3
    INSIDE_WORDS = 4
    SOMETIMES_AS_WORD = 5
    AS_WORD = 6


class KnownPhrases:
    def __init__(self, model: Model) -> None:
        self._phrases = model.classifiers[0].phrases
        self._payloads = model.classifiers[0].phrase_payloads

    def how_met(self, hashes: np.ndarray) -> np.ndarray:
        """The `Met` of each phrase."""
        return self._look_up(hashes, self._met, Met.NEVER)

    def is_name(self, hashes: np.ndarray) -> np.ndarray:
        return self._look_up(hashes, self._is_name, False)

    def is_loose(self, hashes: np.ndarray) -> np.ndarray:
        """Whether each is a pair such as `không phải`: one with a grammatical word, often met split."""
        return _occurrences(self._loose_phrases, hashes) > 0

    def is_general(self, dictionary: Dictionary) -> bool:
        """Whether it is a general dictionary, which also lists many loose phrases. Any other is a list of terms."""
        if len(dictionary) < _LEAST_LOOSE_PHRASES_OF_GENERAL_LIST:
            return False
        loose = dictionary.hashes[self.is_loose(dictionary.hashes)]
        return int((self.how_met(loose) == Met.SPLIT_OFTEN).sum()) >= _LEAST_LOOSE_PHRASES_OF_GENERAL_LIST

    def share_of_words(self, hashes: np.ndarray) -> float:
        """Among those of the phrases that the model met more than rarely."""
        met = self.how_met(hashes)
        return int((met >= Met.SOMETIMES_AS_WORD).sum()) / max(1, int((met > Met.SPLIT_RARELY).sum()))

    def partners(self, keys: np.ndarray, side: int) -> tuple[np.ndarray, np.ndarray]:
        """In how many known pairs each syllable stands first (side 0) or second (1): words, then other pairs."""
        words, others = self._sides[side]
        return _occurrences(words, keys), _occurrences(others, keys)

    def _look_up(self, hashes: np.ndarray, column: np.ndarray, absent: int) -> np.ndarray:
        known, order = self._sorted_hashes
        places = np.searchsorted(known, hashes).clip(max=len(known) - 1)
        return np.where(known[places] == hashes, column[order[places]], absent)

    @cached_property
    def _met(self) -> np.ndarray:
        classes = self._payloads & CLASS_MASK
        conditions = {
            Met.AS_WORD: self._payloads & WORD != 0,
            Met.SOMETIMES_AS_WORD: classes >= np.where(self._is_pair, FIRST_WORD_CLASS, LongClass.AT_TIMES_A_NAME),
            Met.INSIDE_WORDS: classes >= PairClass.SELDOM_IN_A_WORD,
            Met.SPLIT_OFTEN: classes >= PairClass.OFTEN_SEEN_SPLIT,
            Met.SPLIT_REPEATEDLY: classes >= PairClass.SPLIT,
        }
        return np.select(list(conditions.values()), list(conditions), Met.SPLIT_RARELY)

    @cached_property
    def _is_name(self) -> np.ndarray:
        classes = self._payloads & CLASS_MASK
        is_name_pair = (classes >= PairClass.SELDOM_A_NAME) & (classes <= PairClass.A_NAME)
        is_long_name = (classes >= LongClass.AT_TIMES_A_NAME) & (classes <= LongClass.A_NAME)
        return np.where(self._is_pair, is_name_pair, is_long_name)

    @cached_property
    def _is_pair(self) -> np.ndarray:
        return np.asarray(self._phrases.lengths == 2)

    @cached_property
    def _sorted_hashes(self) -> tuple[np.ndarray, np.ndarray]:
        hashes = self._phrases.hashes()
        order = np.argsort(hashes)
        return hashes[order], order

    @cached_property
    def _loose_phrases(self) -> np.ndarray:
        is_split = np.isin(self._met, (Met.SPLIT_REPEATEDLY, Met.SPLIT_OFTEN))
        pairs = self._phrases.select(self._is_pair & is_split)
        is_grammar = classes_of(pairs.keys) == WordClass.GRAMMAR
        return np.sort(pairs.select(is_grammar[0::2] | is_grammar[1::2]).hashes())

    @cached_property
    def _sides(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """For each side of a pair, its syllable in every word and in every other pair, sorted."""
        is_word = self._met[self._is_pair] == Met.AS_WORD
        keys = self._phrases.select(self._is_pair).keys
        return [(np.sort(side[is_word]), np.sort(side[~is_word])) for side in (keys[0::2], keys[1::2])]


def _occurrences(in_order: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """How often a sorted array holds each wanted value."""
    return np.asarray(np.searchsorted(in_order, wanted, "right") - np.searchsorted(in_order, wanted))


_by_model: WeakKeyDictionary[Model, KnownPhrases] = WeakKeyDictionary()


def known_phrases(model: Model) -> KnownPhrases:
    """Made once for each model."""
    return _by_model.setdefault(model, KnownPhrases(model))
