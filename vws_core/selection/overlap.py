"""Liu & Wang's overlap ratios. As in their paper, a dictionary is its words of two or more syllables."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from ..dictionary import Dictionary
from .count.tables import Counted, group, sums, values

# In a table of overlaps a key is a candidate's number, or this, which stands for the whole corpus.
EVERYTHING = -1
_FILTER_BITS = 22
_ODD_MULTIPLIER = 0x2545F4914F6CDD1D


class Sets:
    """Several sets of integers, so that one search tells which of them hold a value."""

    def __init__(self, sets: Sequence[np.ndarray]) -> None:
        self._union = np.unique(np.concatenate([np.empty(0, np.int64), *sets]))
        self.holds = np.zeros((len(sets), len(self._union) + 1), bool)
        """By set, then by what `places` gives."""
        for holds, members in zip(self.holds, sets, strict=True):
            holds[np.searchsorted(self._union, np.sort(members))] = True
        self.sizes: list[int] = self.holds.sum(axis=1).tolist()
        self._may_hold = np.zeros(1 << _FILTER_BITS, bool)
        self._may_hold[_filter_slots(self._union)] = True

    def places(self, wanted: np.ndarray) -> np.ndarray:
        """A column of `holds` for each value: -1 if no set holds it."""
        places = np.full(len(wanted), -1)
        # Most values are in no set, and a filter tells so much sooner than a search.
        likely = np.flatnonzero(self._may_hold[_filter_slots(wanted)])
        found = np.searchsorted(self._union, wanted[likely]).clip(max=len(self._union) - 1)
        places[likely] = np.where(self._union[found] == wanted[likely], found, -1)
        return places


def _filter_slots(members: np.ndarray) -> np.ndarray:
    return np.asarray((members * _ODD_MULTIPLIER) >> (64 - _FILTER_BITS))


class Vocabularies:
    """The syllables and the words of every candidate."""

    def __init__(self, dictionaries: Sequence[Dictionary]) -> None:
        self.syllables = Sets([words.phrases.select(words.can_match).keys for words in dictionaries])
        self.words = Sets([words.hashes[words.can_match] for words in dictionaries])

    def sets_of(self, kind: int) -> Sets:
        return self.syllables if kind == Counted.SYLLABLE else self.words


def count_overlaps(counts: pa.Table, kind: int, vocabularies: Vocabularies) -> pa.Table:
    """From a row for each syllable or word of some corpora: how many each candidate holds, and their uses."""
    sets = vocabularies.sets_of(kind)
    corpora = values(counts, "corpus")
    uses = values(counts, "count")
    groups, examples = group(corpora)
    places = sets.places(values(counts, "key"))
    held = np.flatnonzero(places >= 0)
    subsets = [slice(None), *(held[holds[places[held]]] for holds in sets.holds)]
    keys = np.repeat(np.arange(EVERYTHING, len(sets.holds)), len(examples))
    return pa.table(
        {
            "corpus": np.tile(corpora[examples], len(subsets)),
            "kind": np.full(len(keys), kind, np.int8),
            "key": keys,
            "count": np.concatenate([sums(groups[rows], None, len(examples)) for rows in subsets]),
            "uses": np.concatenate([sums(groups[rows], uses[rows], len(examples)) for rows in subsets]),
        }
    )


def ratios(shared: int, in_dictionary: int, in_corpus: int) -> tuple[float, float, float]:
    """Over words DOR, COR and SOR (equations 5 to 7). Over syllables RDOR, RCOR and RSOR (8 to 10)."""
    of_dictionary = shared / max(1, in_dictionary)
    of_corpus = shared / max(1, in_corpus)
    return of_dictionary, of_corpus, of_dictionary * of_corpus


def fit(coverage: float, dor: float) -> float:
    """The share of the corpus's word uses that a dictionary holds, discounted for its unused entries.

    For a list of terms, which covers little, that is much like SOR. But SOR calls a complete dictionary a
    bad fit for any small corpus, so the discount fades as coverage grows.
    """
    return float(coverage * dor ** (1 - coverage))
