"""Chooses the syllables and phrases that a model will know, and counts how a corpus uses them."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from ..model.layout import LOWER, SYMBOL, UPPER, VIETNAMESE
from ..text.phrases import Phrases, places_in
from .corpus import Corpus

# Up to this many tokens, everything seen once is kept. Past it, thresholds rise with the corpus.
# Pairs that are never joined add little accuracy, but choosing and customising dictionaries lean on them.
_TOKENS_PER_THRESHOLD_STEP = 2_000_000


def _first_of_frequent(hashes: np.ndarray, where: np.ndarray, minimum: int) -> np.ndarray:
    """One position for each hash that occurs often enough at the marked positions."""
    positions = np.flatnonzero(where)
    table = pa.table({"hash": hashes[positions], "position": positions})
    groups = table.group_by("hash", use_threads=False).aggregate([("position", "min"), ("position", "count")])
    return groups["position_min"].to_numpy()[groups["position_count"].to_numpy() >= minimum]


@dataclass(frozen=True)
class Vocabulary:
    syllables: np.ndarray
    phrases: Phrases
    """Pairs first."""
    examples: np.ndarray
    """For each phrase, a token of the corpus where it starts: in lower case, if it is ever a word so."""

    @classmethod
    def of(cls, corpus: Corpus, across_symbols: bool = False) -> "Vocabulary":
        step = len(corpus) // _TOKENS_PER_THRESHOLD_STEP
        parts = []
        examples = []
        for length, hashes, is_whole in corpus.runs(across_symbols):
            if length == 1:
                syllables = corpus.keys[_first_of_frequent(hashes, is_whole, 1 + step // 3)]
                continue
            wanted = _wanted_phrases(corpus, length, is_whole, step)
            starts = np.concatenate([_first_of_frequent(hashes, where, minimum) for where, minimum in wanted])
            _, firsts = np.unique(hashes[starts], return_index=True)
            parts.append(corpus.phrases_at(starts[firsts], length))
            examples.append(starts[firsts])
        return cls(syllables, Phrases.concatenate(parts), np.concatenate(examples))

    def spellings(self, corpus: Corpus, chosen: np.ndarray) -> list[str]:
        """The phrases that a mask picks, as the corpus writes them."""
        return list(map(corpus.spelling, self.examples[chosen], self.phrases.lengths[chosen].tolist()))


def _wanted_phrases(corpus: Corpus, length: int, is_whole: np.ndarray, step: int) -> list[tuple[np.ndarray, int]]:
    """Kinds of place where a phrase starts, each with how often it must occur so. Better spellings come first."""
    ends_in_lower_case = np.roll(corpus.types, 1 - length) == LOWER
    is_word = corpus.word_lengths == length
    least_for_names = min(2, 1 + step)
    wanted = [
        (is_word & ends_in_lower_case & (corpus.types == LOWER), 1),
        (is_word & ends_in_lower_case, 1),
        (is_word, least_for_names),
    ]
    if length == 2:
        is_vietnamese = corpus.kinds & VIETNAMESE != 0
        wanted += [
            (corpus.joined & (ends_in_lower_case | (is_vietnamese & np.roll(is_vietnamese, -1))), 1),
            (corpus.joined, least_for_names),
            (is_whole, 1 + step),
        ]
    return wanted


class SyllableCounts(NamedTuple):
    total: np.ndarray
    alone: np.ndarray
    mid_sentence: np.ndarray
    capitalised: np.ndarray
    """In the middle of a sentence, as are the three below."""
    opening_long_names: np.ndarray
    inside_names: np.ndarray
    closing_names: np.ndarray


class PhraseCounts(NamedTuple):
    total: np.ndarray
    as_word: np.ndarray
    joined: np.ndarray
    """Throughout, whether as a word or inside one."""
    as_name: np.ndarray
    as_several_words: np.ndarray
    """Whole ones, so `sinh học` in `học_sinh học` does not count."""


@dataclass(frozen=True)
class Counts:
    """Each array has an entry for each syllable or phrase of a vocabulary."""

    syllables: SyllableCounts
    phrases: PhraseCounts

    @classmethod
    def of(cls, corpus: Corpus, syllables: np.ndarray, phrases: Phrases) -> "Counts":
        return cls(_count_syllables(corpus, syllables), _count_phrases(corpus, phrases))

    def __add__(self, other: "Counts") -> "Counts":
        return self._combine(np.add, other)

    def __sub__(self, other: "Counts") -> "Counts":
        return self._combine(np.subtract, other)

    def _combine(self, operation: np.ufunc, other: "Counts") -> "Counts":
        syllables = SyllableCounts(*operation(self.syllables, other.syllables))
        return Counts(syllables, PhraseCounts(*operation(self.phrases, other.phrases)))

    def without_phrases(self, hidden: np.ndarray) -> "Counts":
        return Counts(self.syllables, PhraseCounts(*(row * ~hidden for row in self.phrases)))


def _tally(places: np.ndarray, size: int, *conditions: np.ndarray) -> np.ndarray:
    is_known = places >= 0
    return np.array([np.bincount(places[is_known & condition], minlength=size) for condition in conditions])


def _count_syllables(corpus: Corpus, syllables: np.ndarray) -> SyllableCounts:
    mid_sentence = ~corpus.starts_line & (np.roll(corpus.types, 1) != SYMBOL)
    is_upper = corpus.types == UPPER
    capitalised = is_upper & mid_sentence
    name_goes_on = capitalised & corpus.joined & np.roll(is_upper, -1)
    name_has_begun = capitalised & np.roll(corpus.joined & is_upper, 1)
    conditions = SyllableCounts(
        total=np.ones(len(corpus), bool),
        alone=corpus.word_lengths == 1,
        mid_sentence=mid_sentence,
        capitalised=capitalised,
        opening_long_names=name_goes_on & (corpus.word_lengths >= 3),
        inside_names=name_goes_on & name_has_begun,
        closing_names=name_has_begun & ~corpus.joined,
    )
    return SyllableCounts(*_tally(places_in(syllables, corpus.keys), len(syllables), *conditions))


def _count_phrases(corpus: Corpus, phrases: Phrases) -> PhraseCounts:
    counts = np.zeros((len(PhraseCounts._fields), len(phrases)), np.int64)
    known = phrases.hashes()
    all_joined = np.ones(len(corpus), bool)
    for length, hashes, is_whole in corpus.runs(across_symbols=True):
        if length == 1:
            continue
        is_word = corpus.word_lengths == length
        all_joined = all_joined & np.roll(corpus.joined, 2 - length)
        conditions = PhraseCounts(
            total=is_whole,
            as_word=is_word,
            joined=all_joined,
            as_name=is_word & (np.roll(corpus.types, 1 - length) == UPPER),
            as_several_words=corpus.opens_word & ~np.roll(corpus.joined, 1 - length) & ~all_joined,
        )
        has_length = phrases.lengths == length
        places = np.where(is_whole, places_in(known[has_length], hashes), -1)
        counts[:, has_length] = _tally(places, has_length.sum(), *conditions)
    return PhraseCounts(*counts)
