"""Chooses the syllables and phrases that a model will know, and counts how a corpus uses them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..model.layout import LOWER, SYMBOL, UPPER, VIETNAMESE
from ..text.phrases import Phrases
from .corpus import Corpus

# Up to this many tokens, everything seen once is kept. Past it, thresholds rise with the corpus.
# Pairs that are never joined add little accuracy, but choosing and customising dictionaries lean on them.
_TOKENS_PER_THRESHOLD_STEP = 2_000_000


def places_in(known: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The index in `known` of each wanted value, or -1."""
    return pc.index_in(pa.array(wanted), pa.array(known)).fill_null(-1).to_numpy()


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
        is_vietnamese = corpus.kinds & VIETNAMESE != 0
        parts, examples = [], []
        for length, hashes, is_whole in corpus.runs(across_symbols):
            if length == 1:
                syllables = corpus.keys[_first_of_frequent(hashes, is_whole, 1 + step // 3)]
                continue
            is_lower = np.roll(corpus.types, 1 - length) == LOWER
            is_word = corpus.word_lengths == length
            wanted = [
                (is_word & is_lower & (corpus.types == LOWER), 1),
                (is_word & is_lower, 1),
                (is_word, min(2, 1 + step)),
            ]
            if length == 2:
                wanted += [
                    (corpus.joined & (is_lower | (is_vietnamese & np.roll(is_vietnamese, -1))), 1),
                    (corpus.joined, min(2, 1 + step)),
                    (is_whole, 1 + step),
                ]
            starts = np.concatenate([_first_of_frequent(hashes, where, minimum) for where, minimum in wanted])
            starts = starts[np.unique(hashes[starts], return_index=True)[1]]
            parts.append(corpus.phrases_at(starts, length))
            examples.append(starts)
        return cls(syllables, Phrases.concatenate(parts), np.concatenate(examples))


@dataclass(frozen=True)
class Counts:
    """A column for each entry of a vocabulary."""

    syllables: np.ndarray
    """Rows: in all, alone, mid-sentence, with a capital there, opening a long name, inside a name, closing one."""
    phrases: np.ndarray
    """Rows: in all, as a word, joined throughout, as a name."""

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.syllables + other.syllables, self.phrases + other.phrases)

    def __sub__(self, other: "Counts") -> "Counts":
        return Counts(self.syllables - other.syllables, self.phrases - other.phrases)

    @classmethod
    def of(cls, corpus: Corpus, syllables: np.ndarray, phrases: Phrases) -> "Counts":
        return cls(_count_syllables(corpus, syllables), _count_phrases(corpus, phrases))


def _tally(places: np.ndarray, size: int, *conditions: np.ndarray) -> np.ndarray:
    is_known = places >= 0
    return np.array([np.bincount(places[is_known & condition], minlength=size) for condition in conditions])


def _count_syllables(corpus: Corpus, syllables: np.ndarray) -> np.ndarray:
    mid_sentence = ~corpus.starts_line & (np.roll(corpus.types, 1) != SYMBOL)
    is_upper = corpus.types == UPPER
    capitalised = is_upper & mid_sentence
    name_goes_on = capitalised & corpus.joined & np.roll(is_upper, -1)
    name_has_begun = capitalised & np.roll(corpus.joined & is_upper, 1)
    return _tally(
        places_in(syllables, corpus.keys),
        len(syllables),
        np.ones(len(corpus), bool),
        corpus.word_lengths == 1,
        mid_sentence,
        capitalised,
        name_goes_on & (corpus.word_lengths >= 3),
        name_goes_on & name_has_begun,
        name_has_begun & ~corpus.joined,
    )


def _count_phrases(corpus: Corpus, phrases: Phrases) -> np.ndarray:
    counts = np.zeros((4, len(phrases)), np.int64)
    known = phrases.hashes()
    all_joined = np.ones(len(corpus), bool)
    for length, hashes, is_whole in corpus.runs(across_symbols=True):
        if length > 1:
            is_word, all_joined = (
                corpus.word_lengths == length,
                all_joined & np.roll(corpus.joined, 2 - length),
            )
            is_name = is_word & (np.roll(corpus.types, 1 - length) == UPPER)
            mine = phrases.lengths == length
            places = np.where(is_whole, places_in(known[mine], hashes), -1)
            counts[:, mine] = _tally(places, mine.sum(), is_whole, is_word, all_joined, is_name)
    return counts
