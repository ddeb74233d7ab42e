"""The fingerprints of dictionaries and models. Jobs store them, so they must never change.

They depend on contents alone: not on the hash of the kernel's tables, nor on how NumPy writes a file.
"""

import hashlib
from collections.abc import Mapping

import numpy as np

_KEY_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_WORD_MULTIPLIER = np.uint64(0xD6E8FEB86659FD93)


def fingerprint_of_words(keys: np.ndarray, lengths: np.ndarray) -> str:
    """Word n is the next lengths[n] of the syllables' keys. The order of the words does not matter."""
    scrambled = keys.astype(np.uint64) * _KEY_MULTIPLIER
    scrambled ^= scrambled >> 32
    starts = np.cumsum(lengths, dtype=np.int64) - lengths
    digests = np.zeros(len(lengths), np.uint64)
    for place in range(lengths.max(initial=0)):
        words = np.flatnonzero(lengths > place)
        digests[words] = (digests[words] + scrambled[starts[words] + place]) * _WORD_MULTIPLIER >> 9
    return hashlib.sha256(np.sort(digests << 8).tobytes()).hexdigest()


def fingerprint_of_arrays(arrays: Mapping[str, np.ndarray]) -> str:
    """Covers each array's name, type, shape and values."""
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}\n".encode())
        digest.update(array.tobytes())
    return digest.hexdigest()
