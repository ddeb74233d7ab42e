"""What the model can say of a dictionary, given that it cannot judge the entries that it has never met."""

import numpy as np

from ..dictionary import Dictionary
from ..kernel.match import CLASS_MASK, WORD
from ..kernel.repair import FIRST_WORD_CLASS
from ..model import Model
from .overlap import Sets

# Trust falls to a half when one entry in fifteen is known to be no word, as measured on general word lists.
_STRICTNESS = 10
# In a general list a few matches in a hundred are new to the model. In a list of terms many are.
_NEW_SHARE_OF_TERMS = 0.2
_BENEFIT_OF_THE_DOUBT = 5


class Knowledge:
    """The phrases that the model met in training."""

    def __init__(self, model: Model) -> None:
        phrases, payloads = model.classifiers[0].phrases, model.classifiers[0].phrase_payloads
        classes, hashes = payloads & CLASS_MASK, phrases.hashes()
        is_word = (payloads & WORD != 0) | (classes >= np.where(phrases.lengths == 2, FIRST_WORD_CLASS, 1))
        self._sets = Sets([hashes, hashes[is_word], hashes[~is_word & (classes > 0)]])
        self._records: dict[Dictionary, list[int]] = {}

    def has_met(self, hashes: np.ndarray) -> np.ndarray:
        return np.asarray(self._sets.holds[0, self._sets.places(hashes)])

    def has_met_as_word(self, hashes: np.ndarray) -> np.ndarray:
        return np.asarray(self._sets.holds[1, self._sets.places(hashes)])

    def trust(self, dictionary: Dictionary, new_uses: int, known_uses: int) -> float:
        """The chance that an entry is a word although the model never met it as one.

        `new_uses` counts a text's entries that the model never met at all, `known_uses` the model's words.
        A general list is judged by its record on the entries that the model did meet. A list of terms
        is there to say what the model does not know, so it is believed unless that record is bad.
        """
        if dictionary not in self._records:
            places = self._sets.places(dictionary.hashes[dictionary.can_match])
            self._records[dictionary] = self._sets.holds[1:, places].sum(axis=1).tolist()
        words, others = self._records[dictionary]
        soundness = 1 - others / (words + others + _BENEFIT_OF_THE_DOUBT)
        # A few lucky matches in a short text must not pass a big general list off as one of terms.
        is_terms = new_uses > _NEW_SHARE_OF_TERMS * (new_uses + known_uses + words / 20)
        return soundness if is_terms else soundness**_STRICTNESS
