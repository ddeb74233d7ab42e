"""Runs of syllable keys: their hashes, and the kernel's table of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from ..kernel.calls import build_table, extend_all
from ..model.layout import PREFIX, bare_keys


def scrambled(numbers: np.ndarray) -> np.ndarray:
    """A hash of each number. For a syllable's key, that is the hash of the syllable as a phrase."""
    return extend_all(0, numbers)


def places_in(known: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The index in `known` of each wanted value, or -1."""
    import pyarrow as pa  # Arrow is slow to import, and single texts do not need it.
    import pyarrow.compute as pc

    return pc.index_in(pa.array(wanted), pa.array(known)).fill_null(-1).to_numpy()


def places_of_runs(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Every index that the runs cover, one run after another."""
    offsets = np.cumsum(lengths) - lengths
    return np.asarray(np.repeat(starts - offsets, lengths) + np.arange(lengths.sum()))


def growing_hashes(
    keys: np.ndarray, starts: np.ndarray, lengths: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For lengths 1, 2 and so on: which runs of `keys` are at least so long, and the hash of each one's opening."""
    runs = np.arange(len(starts))
    hashes = scrambled(keys[starts])
    length = 1
    while len(runs):
        yield runs, hashes
        goes_on = np.flatnonzero(lengths[runs] > length)
        runs = runs[goes_on]
        hashes = extend_all(hashes[goes_on], keys[starts[runs] + length])
        length += 1


def hash_runs(keys: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """One integer for each run of `keys`, equal for equal runs."""
    whole = np.empty(len(starts), np.int64)
    for runs, hashes in growing_hashes(keys, starts, lengths):
        whole[runs] = hashes
    return whole


def sliding_hashes(keys: np.ndarray, longest: int) -> Iterator[tuple[int, np.ndarray]]:
    """For each length, the hash of the run that starts at each key. The last runs wrap around."""
    hashes = scrambled(keys)
    yield 1, hashes
    for length in range(2, longest + 1):
        hashes = extend_all(hashes, np.roll(keys, 1 - length))
        yield length, hashes


@dataclass(frozen=True)
class Phrases:
    """Phrase i is the next lengths[i] of `keys`."""

    keys: np.ndarray
    lengths: np.ndarray

    @classmethod
    def concatenate(cls, parts: Sequence["Phrases"]) -> "Phrases":
        return cls(np.concatenate([part.keys for part in parts]), np.concatenate([part.lengths for part in parts]))

    @classmethod
    def of_runs(cls, keys: np.ndarray, starts: np.ndarray, lengths: np.ndarray) -> "Phrases":
        return cls(keys[places_of_runs(starts, lengths)], lengths)

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.lengths, dtype=np.int64) - self.lengths

    def select(self, chosen: np.ndarray) -> "Phrases":
        """The phrases that a mask picks."""
        return Phrases(self.keys[np.repeat(chosen, self.lengths)], self.lengths[chosen])

    def firsts(self) -> np.ndarray:
        """A mask that picks each phrase once, where it first stands."""
        is_first = np.zeros(len(self), bool)
        is_first[np.unique(self.hashes(), return_index=True)[1]] = True
        return is_first

    def without_diacritics(self) -> "Phrases":
        return Phrases(bare_keys(self.keys), self.lengths)

    def hashes(self) -> np.ndarray:
        """One integer a phrase, equal for equal phrases."""
        return hash_runs(self.keys, self.starts, self.lengths)

    def prefix_hashes(self) -> np.ndarray:
        """Of each run of two or more syllables that opens a longer phrase."""
        is_long = self.lengths > 2
        openings = growing_hashes(self.keys, self.starts[is_long], self.lengths[is_long] - 1)
        by_length = [hashes for _, hashes in openings]
        return np.concatenate([np.empty(0, np.int64), *by_length[1:]])

    def find_in(self, keys: np.ndarray, goes_on: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Every use of a phrase of two or more syllables in a text: which phrase it is, and its first token.

        `goes_on` says which tokens a phrase may continue past, and must be false for the last.
        """
        is_long = self.lengths > 1
        prefixes = np.unique(self.prefix_hashes())
        known = np.concatenate([prefixes, self.hashes()[is_long]])
        # One search must tell both whether a run is a phrase and whether it opens a longer one.
        phrase_at = np.full(len(known) + 1, -1)
        phrase_at[places_in(known, known[len(prefixes) :])] = np.flatnonzero(is_long)
        firsts = np.flatnonzero(goes_on)
        hashes = scrambled(keys[firsts])
        found = [np.empty((2, 0), np.intp)]
        for last in count(1):
            hashes = extend_all(hashes, keys[firsts + last])
            places = places_in(known, hashes)
            hits = np.flatnonzero(phrase_at[places] >= 0)
            found.append(np.stack([phrase_at[places[hits]], firsts[hits]]))
            growing = np.flatnonzero((places >= 0) & (places < len(prefixes)) & goes_on[firsts + last])
            if not len(growing):
                break
            firsts = firsts[growing]
            hashes = hashes[growing]
        phrases, firsts = np.concatenate(found, axis=1)
        return phrases, firsts

    def table(self, payloads: np.ndarray | int, has_values: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """A table of the phrases and of their prefixes, and each phrase's slot."""
        hashes = np.concatenate([self.hashes(), self.prefix_hashes()])
        all_payloads = np.full(len(hashes), PREFIX)
        all_payloads[: len(self)] = payloads
        table, slots = build_table(hashes, all_payloads, has_values)
        return table, slots[: len(self)]
