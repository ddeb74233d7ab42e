"""Labelled text as the scanner's tokens, and its other spellings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..formats.gold import unlabelled
from ..kernel.calls import Rows, scan
from ..kernel.folding import LOWER, NUMBER, SYMBOL, TYPE_MASK, VIETNAMESE, bare_keys
from ..kernel.tables import extend_all
from ..text.phrases import Phrases

LONGEST_WORD = 6


@dataclass(frozen=True)
class Corpus:
    """One entry a token. `joined` and `is_gap` describe the gap after it."""

    keys: np.ndarray
    kinds: np.ndarray
    joined: np.ndarray
    starts_line: np.ndarray
    spans: np.ndarray
    text: bytes

    @classmethod
    def of(cls, sentences: Sequence[str]) -> "Corpus":
        labelled = "\n".join(sentences) + "\n"
        tokens = scan(Rows.of_one(unlabelled(labelled).encode()))
        joined = np.frombuffer(labelled.encode(), np.uint8)[tokens.end] == ord("_")
        spans = np.stack([tokens.start, tokens.end], axis=1)
        corpus = cls(tokens.key.copy(), tokens.kind, joined, tokens.records["starts_line"].copy(), spans, tokens.data)
        return replace(corpus, joined=joined & corpus.is_gap)

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def types(self) -> np.ndarray:
        return self.kinds & TYPE_MASK

    @cached_property
    def has_next(self) -> np.ndarray:
        return ~np.roll(self.starts_line, -1)

    @cached_property
    def is_gap(self) -> np.ndarray:
        """Where the classifier decides: inside a line, and beside no symbol."""
        is_syllable = self.types != SYMBOL
        return self.has_next & is_syllable & np.roll(is_syllable, -1)

    @cached_property
    def lines(self) -> np.ndarray:
        return np.append(np.flatnonzero(self.starts_line), len(self))

    @cached_property
    def word_lengths(self) -> np.ndarray:
        """At the first token of each word its length, elsewhere 0."""
        starts = np.flatnonzero(~np.roll(self.joined, 1))
        lengths = np.zeros(len(self), np.int32)
        lengths[starts] = np.diff(starts, append=len(self))
        return lengths

    def select(self, chosen_lines: np.ndarray) -> "Corpus":
        kept = np.repeat(chosen_lines, np.diff(self.lines))
        columns = (self.keys, self.kinds, self.joined, self.starts_line, self.spans)
        return Corpus(*(column[kept] for column in columns), self.text)  # type: ignore[call-arg]

    def without_diacritics(self) -> "Corpus":
        return replace(self, keys=bare_keys(self.keys))

    def lower_cased(self) -> "Corpus":
        return replace(self, kinds=np.where(self.types < NUMBER, self.kinds & VIETNAMESE | LOWER, self.kinds))

    def runs(self, across_symbols: bool = False) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
        """For each length, the hash of the run of tokens that starts at each token, and whether it is unbroken."""
        hashes, is_whole = extend_all(0, self.keys), np.ones(len(self), bool)
        yield 1, hashes, is_whole
        for length in range(2, LONGEST_WORD + 1):
            hashes = extend_all(hashes, np.roll(self.keys, 1 - length))
            is_whole = is_whole & np.roll(self.has_next if across_symbols else self.is_gap, 2 - length)
            yield length, hashes, is_whole

    def phrases_at(self, starts: np.ndarray, length: int) -> Phrases:
        return Phrases(self.keys[starts[:, None] + np.arange(length)].ravel(), np.full(len(starts), length, np.uint8))

    def spelling(self, start: int, length: int) -> str:
        return self.text[self.spans[start, 0] : self.spans[start + length - 1, 1]].decode()
