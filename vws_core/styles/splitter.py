"""The bundled tables that split unspaced text. `scripts/model/splitter.py` trains them."""

from dataclasses import dataclass
from functools import cache
from importlib import resources
from pathlib import Path

import numpy as np

_FILE_NAME = "splitter.npz"
BUNDLED = Path(__file__).with_name(_FILE_NAME)


@dataclass(frozen=True)
class Splitter:
    trie: np.ndarray
    """Syllables and foreign words, without diacritics."""
    costs: np.ndarray
    """Of each syllable after another, and of each letter of a foreign word."""

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez_compressed(file, trie=self.trie, costs=self.costs)


@cache
def bundled_splitter() -> Splitter:
    with resources.files(__package__).joinpath(_FILE_NAME).open("rb") as file, np.load(file) as arrays:
        return Splitter(arrays["trie"], arrays["costs"])
