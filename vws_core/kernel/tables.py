"""The hash table behind every lookup: one sorted int64 array that NumPy builds and the kernel searches.

An entry is a 55-bit hash above an 8-bit payload. Entries rise, so a search counts smaller neighbours instead
of branching. Slot 0 holds the number of buckets and doubles as "not found", with payload 0.
"""

import numpy as np

from .compiling import inlined
from .intrinsics import Buffer, choose

PAYLOAD = 0xFF
_EMPTY = np.iinfo(np.int64).max
_BUCKETS_PER_ENTRY = 2
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SECOND_MULTIPLIER = np.uint64(0xD6E8FEB86659FD93)


@inlined
def mix(value: int) -> int:
    """Spreads the bits of a value. Like `extend`, it also runs on NumPy arrays, through `py_func`."""
    product = np.uint64(value) * _MULTIPLIER
    return np.int64(product ^ (product >> np.uint64(32)))  # type: ignore[return-value]


@inlined
def extend(prefix: int, mixed_key: int) -> int:
    """The hash of a word, from the hash of all but its last syllable (0 for none) and `mix` of the last's key."""
    product = (np.uint64(prefix >> 8) + np.uint64(mixed_key)) * _SECOND_MULTIPLIER
    return np.int64(product >> np.uint64(9)) << 8  # type: ignore[return-value]


@inlined
def _home(hashed: int, buckets: int) -> int:
    return 1 + ((hashed >> 32) * buckets >> 31)


@inlined
def find(table: Buffer, hashed: int) -> int:
    """The slot that holds a hash, or 0."""
    slot = _home(hashed, table[0] >> 8)
    slot += (table[slot] < hashed) + (table[slot + 1] < hashed) + (table[slot + 2] < hashed)
    while table[slot] < hashed:
        slot += 1
    return choose(table[slot] - hashed <= PAYLOAD, slot, 0)  # type: ignore[no-any-return]


def extend_all(prefixes: np.ndarray | int, keys: np.ndarray) -> np.ndarray:
    return extend.py_func(prefixes, mix.py_func(keys))  # type: ignore[attr-defined, no-any-return]


def build_table(hashes: np.ndarray, payloads: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
    """The table, and the slot of each hash. Repeats share a slot and OR their payloads."""
    order = np.argsort(hashes)
    entries = (hashes | payloads)[order]
    is_new = np.diff(entries >> 8, prepend=-1) != 0
    if not is_new.all():
        entries = np.bitwise_or.reduceat(entries, np.flatnonzero(is_new))
    buckets = len(entries) * _BUCKETS_PER_ENTRY + 1
    rank = np.arange(len(entries))
    places = np.maximum.accumulate(_home.py_func(entries, buckets) - rank) + rank  # type: ignore[attr-defined]
    table = np.full(max(buckets, places.max(initial=0)) + 4, _EMPTY)
    table[0] = buckets << 8
    table[places] = entries
    slots = np.empty(len(hashes), np.int64)
    slots[order] = places[np.cumsum(is_new) - 1]
    return table, slots
