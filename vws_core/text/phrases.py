"""Runs of syllable keys, and the kernel's table of them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..kernel.folding import bare_keys
from ..kernel.match import PREFIX
from ..kernel.tables import build_table, extend_all


@dataclass(frozen=True)
class Phrases:
    """Phrase i is the next lengths[i] of `keys`."""

    keys: np.ndarray
    lengths: np.ndarray

    @classmethod
    def concatenate(cls, parts: Sequence["Phrases"]) -> "Phrases":
        return cls(np.concatenate([part.keys for part in parts]), np.concatenate([part.lengths for part in parts]))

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
        return self._hash_with_prefixes()[0]

    def table(self, payloads: np.ndarray | int, has_values: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """A table of the phrases and of their prefixes from two syllables up, and each phrase's slot."""
        hashes, prefixes = self._hash_with_prefixes()
        all_payloads = np.full(len(hashes) + len(prefixes), PREFIX)
        all_payloads[: len(hashes)] = payloads
        table, slots = build_table(np.concatenate([hashes, prefixes]), all_payloads, has_values)
        return table, slots[: len(hashes)]

    def _hash_with_prefixes(self) -> tuple[np.ndarray, np.ndarray]:
        starts = self.starts
        hashes = extend_all(0, self.keys[starts])
        prefixes = [np.empty(0, np.int64)]
        growing = np.arange(len(self))
        for length in range(1, int(self.lengths.max(initial=0))):
            growing = growing[self.lengths[growing] > length]
            so_far = hashes[growing]
            if length > 1:
                prefixes.append(so_far)
            hashes[growing] = extend_all(so_far, self.keys[starts[growing] + length])
        return hashes, np.concatenate(prefixes)
