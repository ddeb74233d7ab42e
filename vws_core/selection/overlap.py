"""Liu & Wang's overlap ratios. As in their paper, a dictionary is its words of two or more syllables."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pyarrow as pa

from ..dictionary import Dictionary
from ..phrases import Phrases
from .counts import SYLLABLE, values

# In a table of overlaps a key is a candidate's number, or one of these, which count the corpus itself.
DISTINCT, OCCURRENCES = -1, -2


def places_in(known: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The index in the sorted `known` of each wanted value, or -1."""
    if not len(known):
        return np.full(len(wanted), -1)
    places = np.searchsorted(known, wanted).clip(max=len(known) - 1)
    return np.where(known[places] == wanted, places, -1)


class Sets:
    """Several sets of integers, so that one search tells which of them hold a value."""

    def __init__(self, sets: Sequence[np.ndarray]) -> None:
        self.union = np.unique(np.concatenate([np.empty(0, np.int64), *sets]))
        self.holds = np.zeros((len(sets), len(self.union)), bool)
        for holds, members in zip(self.holds, sets, strict=True):
            holds[np.searchsorted(self.union, np.sort(members))] = True
        self.sizes = self.holds.sum(axis=1).tolist()


class Vocabularies:
    """The syllables and the words of every candidate."""

    def __init__(self, dictionaries: Sequence[Dictionary]) -> None:
        self._entries = [words.phrases.select(words.can_match) for words in dictionaries]
        self.syllables = Sets([entries.keys for entries in self._entries])
        self.words = Sets([words.hashes[words.can_match] for words in dictionaries])

    def sets_of(self, kind: int) -> Sets:
        return self.syllables if kind == SYLLABLE else self.words

    @cached_property
    def prefixes(self) -> np.ndarray:
        """The sorted hashes of each run of two or more syllables that starts a longer word."""
        found = [np.empty(0, np.int64)]
        for entries in self._entries:
            for length in range(2, entries.lengths.max(initial=0)):
                starts = entries.starts[entries.lengths > length]
                keys = entries.keys[starts[:, None] + np.arange(length)]
                found.append(Phrases(keys.ravel(), np.full(len(starts), length)).hashes())
        return np.unique(np.concatenate(found))


def count_overlaps(counts: pa.Table, kind: int, vocabularies: Vocabularies) -> pa.Table:
    """From one row for each of some corpora's syllables or words, how many each candidate holds."""
    sets = vocabularies.sets_of(kind)
    encoded = counts["corpus"].combine_chunks().dictionary_encode()
    corpora, corpus_of = encoded.dictionary.to_numpy(), encoded.indices.to_numpy()
    places = places_in(sets.union, values(counts, "key"))
    held_corpus, places = corpus_of[places >= 0], places[places >= 0]
    tallies = [
        np.bincount(corpus_of, values(counts, "count")).astype(np.int64),
        np.bincount(corpus_of),
        *(np.bincount(held_corpus[holds[places]], minlength=len(corpora)) for holds in sets.holds),
    ]
    keys = np.repeat(np.arange(OCCURRENCES, len(sets.holds)), len(corpora))
    return pa.table(
        {
            "corpus": np.tile(corpora, len(tallies)),
            "kind": np.full(len(keys), kind, np.int8),
            "key": keys,
            "count": np.concatenate(tallies),
        }
    )


def ratios(shared: int, in_dictionary: int, in_corpus: int) -> tuple[float, float, float]:
    """Over words DOR, COR and SOR (equations 5 to 7). Over syllables RDOR, RCOR and RSOR (8 to 10)."""
    of_dictionary, of_corpus = shared / max(1, in_dictionary), shared / max(1, in_corpus)
    return of_dictionary, of_corpus, of_dictionary * of_corpus
