"""Labelled text to train on, and its other spellings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ..kernel.calls import Rows
from ..model.layout import LOWER, NUMBER, VIETNAMESE, bare_keys
from ..text.phrases import sliding_hashes
from ..text.tokens import LabelledTokens

LONGEST_WORD = 6


class Corpus(LabelledTokens):
    @classmethod
    def of(cls, sentences: Sequence[str]) -> "Corpus":
        labelled = "\n".join(sentences) + "\n"
        corpus, _ = cls.from_underscores(Rows.of_one(labelled.encode()))
        return corpus

    @cached_property
    def is_labelled(self) -> np.ndarray:
        """The gaps to learn from: all but those marked `~`, which may go either way."""
        return np.asarray(self.is_gap & (self.text[self.ends] != ord("~")))

    def without_diacritics(self) -> "Corpus":
        return replace(self, keys=bare_keys(self.keys))

    def lower_cased(self) -> "Corpus":
        return replace(self, kinds=np.where(self.types < NUMBER, self.kinds & VIETNAMESE | LOWER, self.kinds))

    def runs(
        self, across_symbols: bool = False, longest: int = LONGEST_WORD
    ) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """For each length, the hash of the run of tokens that starts at each token, and whether it is unbroken."""
        goes_on = self.has_next if across_symbols else self.is_gap
        is_whole = np.ones(len(self), bool)
        for length, hashes in sliding_hashes(self.keys, longest):
            if length > 1:
                is_whole = is_whole & np.roll(goes_on, 2 - length)
            yield length, hashes, is_whole
