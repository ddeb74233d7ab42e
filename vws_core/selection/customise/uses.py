"""The text that customising reads, and the places where given phrases stand in it."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from ...segmenter import Segmenter
from ...text.phrases import Phrases
from ...text.tokens import LabelledTokens
from ...text.word_classes import WordClass, classes_of
from ..count.tables import group

_EXAMPLE_TOKENS_ON_EACH_SIDE = 6
_MOST_EXAMPLE_CHARACTERS = 160
_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_BITS_OF_HALF = 32


def paired(firsts: np.ndarray, seconds: np.ndarray) -> np.ndarray:
    """One number for each two, which must be from 0 to 2 ** 31."""
    return np.asarray(firsts << _BITS_OF_HALF | seconds)


@dataclass(frozen=True)
class SampleText:
    """A corpus's distinct lines, as the model alone segments them. The arrays have one entry a token."""

    tokens: LabelledTokens
    scores: np.ndarray
    """The model's score for joining each token to the next."""
    is_bare: np.ndarray
    """Whether the token stands in text that was typed without diacritics."""
    line_numbers: np.ndarray
    line_weights: np.ndarray
    """By line, how many of the corpus's lines it stands for."""
    is_whole_corpus: bool

    @classmethod
    def of(cls, lines: pa.Array, copies: np.ndarray, corpus_syllables: int, segmenter: Segmenter) -> "SampleText":
        analysis = segmenter.analyze(lines)
        line_numbers = np.repeat(np.arange(len(lines), dtype=np.int32), np.diff(analysis.row_offsets))
        tokens = LabelledTokens.from_segmenter(analysis)
        syllables = int(np.bincount(line_numbers[tokens.is_syllable], minlength=len(lines)) @ copies)
        line_weights = copies * (corpus_syllables / max(1, syllables))
        is_bare = analysis.records["is_bare"]
        return cls(tokens, analysis.score, is_bare, line_numbers, line_weights, syllables == corpus_syllables)

    @cached_property
    def syllable_ids(self) -> np.ndarray:
        """Small numbers, equal for tokens with equal keys."""
        return self._syllable_groups[0]

    @cached_property
    def syllable_keys(self) -> np.ndarray:
        """By syllable id."""
        return self.tokens.keys[self._syllable_groups[1]]

    @cached_property
    def syllable_classes(self) -> np.ndarray:
        """By syllable id."""
        return classes_of(self.syllable_keys).astype(np.int8)

    def classes_at(self, places: np.ndarray) -> np.ndarray:
        return np.asarray(self.syllable_classes[self.syllable_ids[places]])

    def is_lone(self, *classes: WordClass) -> np.ndarray:
        """Whether each token is a word by itself, of one of these classes."""
        return np.asarray(np.isin(self.syllable_classes, classes)[self.syllable_ids] & self.stands_alone)

    @cached_property
    def stands_alone(self) -> np.ndarray:
        return self.tokens.opens_word & ~self.tokens.joined

    @cached_property
    def opens_clause(self) -> np.ndarray:
        """Where a capital says nothing: after punctuation, or at the start of a line."""
        return ~np.roll(self.tokens.is_gap, 1)

    @cached_property
    def splits_before(self) -> np.ndarray:
        return np.append(0, np.cumsum(~self.tokens.joined, dtype=np.int32))

    @cached_property
    def _syllable_groups(self) -> tuple[np.ndarray, np.ndarray]:
        return group(self.tokens.keys)

    def distinct_runs(self, firsts: np.ndarray, lasts: np.ndarray) -> tuple[Phrases, np.ndarray]:
        """The different phrases among runs of tokens, and which of them each run is."""
        which, examples = group(self.tokens.hashes(firsts, lasts))
        lengths = lasts[examples] - firsts[examples] + 1
        return Phrases.of_runs(self.tokens.keys, firsts[examples], lengths), which

    def spellings(self, firsts: np.ndarray, lasts: np.ndarray) -> list[str]:
        """In NFC, with single spaces."""
        written = self.tokens.slices(firsts, lasts).to_pylist()
        return [" ".join(unicodedata.normalize("NFC", run.decode(errors="replace")).split()) for run in written]

    def excerpts(self, firsts: np.ndarray, lasts: np.ndarray) -> list[str]:
        """Runs of tokens, with some of their lines around them."""
        lines = self.tokens.lines
        next_line = np.searchsorted(lines, firsts, "right")
        starts = np.maximum(firsts - _EXAMPLE_TOKENS_ON_EACH_SIDE, lines[next_line - 1])
        ends = np.minimum(lasts + _EXAMPLE_TOKENS_ON_EACH_SIDE, lines[next_line] - 1)
        return [
            _CONTROL_CHARACTER.sub(" ", excerpt[:_MOST_EXAMPLE_CHARACTERS]) for excerpt in self.spellings(starts, ends)
        ]


@dataclass(frozen=True)
class Uses:
    """Every use of some distinct phrases, in any casing. The arrays have one entry a use, in each phrase's order."""

    text: SampleText
    phrases: Phrases
    phrase: np.ndarray
    first: np.ndarray

    @classmethod
    def find(cls, text: SampleText, phrases: Phrases) -> "Uses":
        if not len(phrases):
            return cls(text, phrases, np.empty(0, np.intp), np.empty(0, np.intp))
        return cls(text, phrases, *phrases.find_in(text.tokens.keys, text.tokens.is_gap))

    def of_phrases(self, chosen: np.ndarray) -> "Uses":
        """For the phrases at these distinct indexes, which it numbers afresh."""
        new_numbers = np.full(len(self.phrases), -1)
        new_numbers[chosen] = np.arange(len(chosen))
        kept = np.flatnonzero(new_numbers[self.phrase] >= 0)
        phrases = Phrases.of_runs(self.phrases.keys, self.phrases.starts[chosen], self.phrases.lengths[chosen])
        return Uses(self.text, phrases, new_numbers[self.phrase[kept]], self.first[kept])

    def where(self, is_kept: np.ndarray) -> "Uses":
        return Uses(self.text, self.phrases, self.phrase[is_kept], self.first[is_kept])

    @cached_property
    def aligned(self) -> "Uses":
        return self.where(self.is_aligned)

    @cached_property
    def last(self) -> np.ndarray:
        return np.asarray(self.first + self.phrases.lengths[self.phrase] - 1)

    @cached_property
    def is_aligned(self) -> np.ndarray:
        """Whether the use is whole words of the model's, and so cuts through none."""
        return np.asarray(self.text.tokens.opens_word[self.first] & ~self.text.tokens.joined[self.last])

    @cached_property
    def is_split(self) -> np.ndarray:
        return np.asarray(self.text.splits_before[self.last] > self.text.splits_before[self.first])

    @cached_property
    def is_word(self) -> np.ndarray:
        return self.is_aligned & ~self.is_split

    def count(self, is_counted: np.ndarray | None = None) -> np.ndarray:
        """By phrase, its uses in the distinct lines. Copies of a line prove nothing more."""
        return np.bincount(self.phrase if is_counted is None else self.phrase[is_counted], minlength=len(self.phrases))

    def count_in_corpus(self, is_counted: np.ndarray) -> np.ndarray:
        weights = self.text.line_weights[self.text.line_numbers[self.first[is_counted]]]
        return np.bincount(self.phrase[is_counted], weights, len(self.phrases)).round().astype(np.int64)

    def count_lines(self, is_counted: np.ndarray) -> np.ndarray:
        return self.count_distinct(self.text.line_numbers[self.first], is_counted)

    def count_distinct(self, labels: np.ndarray, is_counted: np.ndarray) -> np.ndarray:
        """By phrase, how many different labels its uses have."""
        return np.bincount(self._tally(labels, is_counted)[0], minlength=len(self.phrases))

    def count_commonest(self, labels: np.ndarray, is_counted: np.ndarray) -> np.ndarray:
        """By phrase, the most uses that share one label."""
        most = np.zeros(len(self.phrases), np.int64)
        np.maximum.at(most, *self._tally(labels, is_counted))
        return most

    def share(self, weights: np.ndarray) -> np.ndarray:
        """By phrase, the mean of a figure over its uses."""
        return np.asarray(np.bincount(self.phrase, weights, len(self.phrases)) / self.count().clip(1))

    def best(self, merits: np.ndarray) -> np.ndarray:
        """By phrase, the earliest use among those of the highest merit, which is a small number. -1 if it has none."""
        # One number holds both, so that a single pass finds the best.
        ranks = (merits.astype(np.int64) + 1) * len(merits) - np.arange(len(merits))
        highest = np.zeros(len(self.phrases), np.int64)
        np.maximum.at(highest, self.phrase, ranks)
        return np.where(highest > 0, -highest % max(1, len(merits)), -1)

    def _tally(self, labels: np.ndarray, is_counted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        pairs, sizes = np.unique(paired(self.phrase[is_counted], labels[is_counted]), return_counts=True)
        return pairs >> _BITS_OF_HALF, sizes
