"""The hash table behind every lookup: one sorted int64 array that NumPy builds and the kernel searches.

An entry is a 55-bit hash above an 8-bit payload. Entries rise, so a search nearly always ends with one
comparison of four neighbours. Slot 0 holds the number of buckets and doubles as "not found", with payload 0.
"""

import numpy as np

from .compiling import inlined
from .intrinsics import Buffer, as_int, choose, match_4_integers, trailing_zeros
from .memory import table_memory

PAYLOAD = 0xFF
_EMPTY = np.iinfo(np.int64).max
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SECOND_MULTIPLIER = np.uint64(0xD6E8FEB86659FD93)


@inlined
def mix(value: int) -> int:
    """Spreads the bits of a value. Like `extend`, it also runs on NumPy arrays, through `py_func`."""
    product = np.uint64(value) * _MULTIPLIER
    return as_int(product ^ (product >> np.uint64(32)))


@inlined
def extend(prefix: int, mixed_key: int) -> int:
    """The hash of a word, from the hash of all but its last syllable (0 for none) and `mix` of the last's key."""
    product = (np.uint64(prefix >> 8) + np.uint64(mixed_key)) * _SECOND_MULTIPLIER
    return as_int(product >> np.uint64(9)) << 8


@inlined
def bucket_count(table: Buffer) -> int:
    return table[0] >> 8


@inlined
def home_of(hashed: int, buckets: int) -> int:
    return 1 + ((hashed >> 32) * (buckets & 0x7FFFFFFF) >> 31)


@inlined
def find_from(table: Buffer, hashed: int, slot: int) -> int:
    """The slot that holds a hash, or 0, given the hash's home."""
    while table[slot + 3] < hashed:
        slot += 4
    matches = match_4_integers(table, slot, hashed, PAYLOAD)
    return choose(matches != 0, slot + trailing_zeros(matches), 0)


@inlined
def find(table: Buffer, hashed: int) -> int:
    return find_from(table, hashed, home_of(hashed, bucket_count(table)))


def extend_all(prefixes: np.ndarray | int, keys: np.ndarray) -> np.ndarray:
    return extend.py_func(prefixes, mix.py_func(keys))  # type: ignore[attr-defined]


def build_table(hashes: np.ndarray, payloads: np.ndarray | int) -> tuple[np.ndarray, np.ndarray]:
    """The table, and the slot of each hash. Repeats share a slot and OR their payloads."""
    order = np.argsort(hashes)
    entries = (hashes | payloads)[order]
    is_new = np.diff(entries >> 8, prepend=-1) != 0
    if not is_new.all():
        entries = np.bitwise_or.reduceat(entries, np.flatnonzero(is_new))
    buckets = len(entries) * 5 // 2 + 1
    rank = np.arange(len(entries))
    places = np.maximum.accumulate(home_of.py_func(entries, buckets) - rank) + rank  # type: ignore[attr-defined]
    table = table_memory(max(buckets, places.max(initial=0)) + 5, np.int64)
    table[:] = _EMPTY
    table[0] = buckets << 8
    table[places] = entries
    slots = np.empty(len(hashes), np.int64)
    slots[order] = places[np.cumsum(is_new) - 1]
    return table, slots
