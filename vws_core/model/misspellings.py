"""What a model knows of misspelt words, as it is stored and as the kernel reads it."""

from dataclasses import dataclass

import numpy as np

from ..kernel.calls import BUCKET, build_table
from ..text.phrases import scrambled
from .classifier import Classifier
from .layout import PART_BITS, PARTS, SOUND_BITS, SYLLABLE_BITS, TONE_SHIFT, toneless_keys

_SOUNDS = 1 << SOUND_BITS
_ANY_SOUND = _SOUNDS - 1
_SUMMARY = np.dtype([("sound", np.int16), ("lone_weight", np.int16), ("parts", np.uint32)])
ELEMENTS = {
    "spelling_keys": np.int64,
    "spelling_parts": np.uint8,
    "spelling_sounds": np.uint8,
    "costs": np.uint8,
    "word_keys": np.int64,
    "word_weights": np.int16,
    "lone_keys": np.int64,
    "lone_weights": np.uint8,
}


@dataclass(frozen=True)
class Misspellings:
    """Weights and costs are log-odds times MISSPELLING_SCALE."""

    spelling_keys: np.ndarray
    """Of every syllable that can be typed, without its tone. These and `lone_keys` rise."""
    spelling_parts: np.ndarray
    """For each, the numbers of its onset, vowel and coda. A tone's number is the one in a key."""
    spelling_sounds: np.ndarray
    """For each, a number from 1 that it shares with all that it can be mistaken for."""
    costs: np.ndarray
    """By the part that was meant, then the part that was typed."""
    word_keys: np.ndarray
    """The two syllables of each word."""
    word_weights: np.ndarray
    lone_keys: np.ndarray
    lone_weights: np.ndarray
    """How often each of those syllables is a word by itself."""

    def tables(self, classifier: Classifier) -> dict[str, np.ndarray]:
        """The kernel's tables, by their names in a plan. Some are indexed as the classifier's syllables are."""
        spellings, slots = build_table(scrambled(self.spelling_keys), self.spelling_sounds, has_values=True)
        packed_parts = self.spelling_parts.astype(np.int64) @ (1 << PART_BITS * np.arange(1, 4))
        spellings[slots + BUCKET] = packed_parts

        places = _places(self.spelling_keys, toneless_keys(self.word_keys))
        parts = packed_parts[places] | self.word_keys >> TONE_SHIFT
        sounds = self.spelling_sounds[places].astype(np.int64) @ [_SOUNDS, 1]
        heaviest_first = np.lexsort([-self.word_weights, sounds])
        words = np.column_stack([self.word_weights, parts[:, 0] | parts[:, 1] << SYLLABLE_BITS])[heaviest_first]
        word_starts = np.append(0, np.cumsum(np.bincount(sounds, minlength=_SOUNDS**2)))
        return {
            "spellings": spellings,
            "slip_costs": self.costs.reshape(PARTS, PARTS).astype(np.int16),
            "words_by_sound": np.ascontiguousarray(words),
            "sound_starts": word_starts.astype(np.int32),
            "lone_weights": build_table(scrambled(self.lone_keys), self.lone_weights)[0],
            "syllable_summaries": self._summaries(classifier, packed_parts),
            "most_by_sound": self._most_by_sound(sounds),
        }

    def _summaries(self, classifier: Classifier, packed_parts: np.ndarray) -> np.ndarray:
        """A summary at the number of each of the classifier's syllables."""
        keys = classifier.syllable_keys
        places = _places(self.spelling_keys, toneless_keys(keys))
        sounds = np.append(self.spelling_sounds, 0)[places]
        lone_weights = np.append(self.lone_weights, 0)[_places(self.lone_keys, keys)]
        parts = np.append(packed_parts, 0)[places] | keys >> TONE_SHIFT & PARTS - 1
        summaries = np.zeros(len(keys) + 1, _SUMMARY)
        numbers = classifier.compiled.syllable_numbers[1:]
        summaries["sound"][numbers] = sounds
        summaries["lone_weight"][numbers] = lone_weights
        summaries["parts"][numbers] = parts
        summaries["sound"][0] = _ANY_SOUND  # The number of every syllable that the classifier lacks.
        return summaries

    def _most_by_sound(self, word_sounds: np.ndarray) -> np.ndarray:
        """For each two sounds, the most that a word can weigh after one slip."""
        most = np.zeros((_SOUNDS, _SOUNDS), np.int16)
        np.maximum.at(most.ravel(), word_sounds, self.word_weights - self.costs[self.costs > 0].min())
        most[_ANY_SOUND, :] = most.max(axis=0)
        most[:, _ANY_SOUND] = most.max(axis=1)
        return most


def _places(known: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """The index of each wanted key among those, which rise, or -1. Unlike `places_in`, this does not load Arrow."""
    places = np.searchsorted(known, wanted)
    return np.where(np.append(known, 0)[places] == wanted, places, -1)
