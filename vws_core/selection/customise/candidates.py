"""Runs of the model's words that recur in a corpus, and so might be its terms."""

from dataclasses import dataclass

import numpy as np

from ...model.layout import VIETNAMESE
from ...text.phrases import Phrases
from ...text.word_classes import WordClass
from ..count.tables import group
from .uses import SampleText

LEAST_LINES_OF_TERM = 3
_LONGEST_TERM = 5
# By the name of each clue, a number for each candidate.
Clues = dict[str, np.ndarray]


@dataclass(frozen=True)
class Candidates:
    """Each is described by one of its uses, as positions of tokens."""

    first: np.ndarray
    last: np.ndarray
    second_word: np.ndarray
    last_word: np.ndarray

    @classmethod
    def of(cls, text: SampleText) -> "Candidates":
        tokens = text.tokens
        firsts = np.flatnonzero(tokens.opens_word)
        lasts = np.append(firsts[1:], len(tokens)) - 1
        may_be_part = _may_be_part_of_term(text)
        is_part = may_be_part[firsts] & may_be_part[lasts]
        goes_on = is_part & np.roll(is_part, -1) & tokens.is_gap[lasts]

        found = [np.empty((4, 0), np.intp)]
        openers = np.flatnonzero(goes_on)
        for more_words in range(1, _LONGEST_TERM):
            openers = openers[lasts[openers + more_words] - firsts[openers] < _LONGEST_TERM]
            closers = openers + more_words
            which, examples = group(tokens.hashes(firsts[openers], lasts[closers]))
            recurs = np.bincount(which, minlength=len(examples)) >= LEAST_LINES_OF_TERM
            opener = openers[examples[recurs]]
            closer = opener + more_words
            found.append(np.stack([firsts[opener], lasts[closer], firsts[opener + 1], firsts[closer]]))
            openers = openers[recurs[which] & goes_on[closers]]
        columns = np.concatenate(found, axis=1)
        # The model may have cut one phrase in two ways.
        _, distinct = np.unique(tokens.hashes(columns[0], columns[1]), return_index=True)
        return cls(*columns[:, distinct])

    def __len__(self) -> int:
        return len(self.first)

    def phrases(self, text: SampleText) -> Phrases:
        return Phrases.of_runs(text.tokens.keys, self.first, self.last - self.first + 1)

    def parts(self) -> dict[str, tuple[np.ndarray, np.ndarray]]:
        """The first and last tokens of the pieces that each might fall into."""
        return {
            "first word": (self.first, self.second_word - 1),
            "last word": (self.last_word, self.last),
            "opening": (self.first, self.last_word - 1),
            "ending": (self.second_word, self.last),
        }


def _may_be_part_of_term(text: SampleText) -> np.ndarray:
    """English must not be glued. Without its diacritics, a syllable's word class is unknown."""
    is_function_word = text.is_lone(WordClass.GRAMMAR, WordClass.NUMBER)
    return np.asarray((text.tokens.kinds & VIETNAMESE != 0) & ~text.is_bare & ~is_function_word)
