"""What the model can say of a dictionary, given that it cannot judge the entries that it has never met."""

from functools import cached_property

import numpy as np

from ..dictionary import Dictionary
from ..model import Model
from ..model.layout import CLASS_MASK, FIRST_WORD_CLASS, WORD
from .overlap import Sets

# Phrase classes, which `training.lexicon.phrase_payloads` gives and the model format fixes. Below FIRST_WORD_CLASS a
# pair is no word. One that is never joined has class 0 if rare, and the next two as it grows common; then come the
# pairs inside longer words. A longer phrase has class 0 only if it was never a word.
_FIRST_RECURRING_PAIR_CLASS, _FIRST_COMMON_PAIR_CLASS = 1, 2
_FIRST_LONG_WORD_CLASS = 1
# The rows of `KnownPhrases._sets`. A common non-word is also a non-word.
_MET, _WORDS, _NON_WORDS, _COMMON_NON_WORDS = range(4)
# Trust falls to a half when one entry in fifteen is known to be no word, as measured on general word lists.
_STRICTNESS = 10
# In a general list a few matches in a hundred are new to the model. In a list of terms many are.
_NEW_SHARE_OF_TERMS = 0.2
_BENEFIT_OF_THE_DOUBT = 5
_MANY_PARTNERS, _NEXT_TO_NEVER = 100, 0.05


class KnownPhrases:
    """The phrases that the model met in training."""

    def __init__(self, model: Model) -> None:
        phrases, payloads = model.classifiers[0].phrases, model.classifiers[0].phrase_payloads
        classes, hashes = payloads & CLASS_MASK, phrases.hashes()
        is_pair = phrases.lengths == 2
        is_word = (payloads & WORD != 0) | (classes >= np.where(is_pair, FIRST_WORD_CLASS, _FIRST_LONG_WORD_CLASS))
        recurs, is_common = classes >= _FIRST_RECURRING_PAIR_CLASS, classes >= _FIRST_COMMON_PAIR_CLASS
        self._sets = Sets([hashes, hashes[is_word], hashes[~is_word & recurs], hashes[~is_word & is_common]])
        self._pairs, self._is_word_pair = phrases.select(is_pair), is_word[is_pair]
        self._records: dict[Dictionary, list[int]] = {}

    def has_met(self, hashes: np.ndarray) -> np.ndarray:
        return np.asarray(self._sets.holds[_MET, self._sets.places(hashes)])

    def has_met_as_word(self, hashes: np.ndarray) -> np.ndarray:
        return np.asarray(self._sets.holds[_WORDS, self._sets.places(hashes)])

    def has_no_opinion(self, hashes: np.ndarray) -> np.ndarray:
        """Whether each phrase was met neither as a word, nor often enough as something else."""
        places = self._sets.places(hashes)
        return np.asarray(~(self._sets.holds[_WORDS, places] | self._sets.holds[_COMMON_NON_WORDS, places]))

    def holds_function_word(self, pairs: np.ndarray) -> np.ndarray:
        """From first and second syllables' keys: whether one, like `và`, next to never stands so in a word."""
        return np.asarray(np.logical_or(*map(np.isin, pairs, self._function_words)))

    @cached_property
    def _function_words(self) -> list[np.ndarray]:
        sides = []
        for keys in self._pairs.keys.reshape(-1, 2).T:
            syllables, which, partners = np.unique(keys, return_inverse=True, return_counts=True)
            share = np.bincount(which, self._is_word_pair, len(syllables)) / partners
            sides.append(syllables[(partners >= _MANY_PARTNERS) & (share < _NEXT_TO_NEVER)])
        return sides

    def trust(self, dictionary: Dictionary, new_uses: int, known_uses: int) -> float:
        """The chance that an entry is a word although the model never met it as one.

        `new_uses` counts a text's entries that the model never met at all, `known_uses` the model's words.
        A general list is judged by its record on the entries that the model did meet. A list of terms
        is there to say what the model does not know, so it is believed unless that record is bad.
        """
        if dictionary not in self._records:
            places = self._sets.places(dictionary.hashes[dictionary.can_match])
            self._records[dictionary] = self._sets.holds[:, places][[_WORDS, _NON_WORDS]].sum(axis=1).tolist()
        words, others = self._records[dictionary]
        soundness = 1 - others / (words + others + _BENEFIT_OF_THE_DOUBT)
        # A few lucky matches in a short text must not pass a big general list off as one of terms.
        is_terms = new_uses > _NEW_SHARE_OF_TERMS * (new_uses + known_uses + words / 20)
        return soundness if is_terms else soundness**_STRICTNESS
