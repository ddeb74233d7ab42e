"""The hash table behind every lookup: one sorted int64 array that NumPy builds and the kernel searches.

An entry is a 55-bit hash above an 8-bit payload. Entries rise, in buckets of four, so a search nearly always ends
with one comparison in one cache line. A table may keep a value for each entry, in the same line.
Bucket 0 holds the table's shape. Its first slot doubles as "not found", with payload 0 and value 0.
"""

import numpy as np

from ..model.layout import PAYLOAD_BITS
from .compiling import inlined
from .intrinsics import Buffer, as_int, choose, match_4_integers, trailing_zeros
from .memory import table_memory

PAYLOAD = (1 << PAYLOAD_BITS) - 1
BUCKET = 4
"""Entries in a bucket, and so the distance from an entry to its value."""
_MEAN_ENTRIES = 1.3  # About one search in a hundred then goes on to the next bucket.
_HALF_BITS = 32
_MOST_BUCKETS = (1 << 31) - 1
_MOST_STRIDE = 15
_EMPTY = np.iinfo(np.int64).max
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_SECOND_MULTIPLIER = np.uint64(0xD6E8FEB86659FD93)


@inlined
def mix(value: int) -> int:
    """Spreads the bits of a value. Like `extend`, it also runs on NumPy arrays, through `py_func`."""
    product = np.uint64(value) * _MULTIPLIER
    return as_int(product ^ (product >> np.uint64(_HALF_BITS)))


@inlined
def extend(prefix: int, mixed_key: int) -> int:
    """The hash of a word, from the hash of all but its last syllable (0 for none) and `mix` of the last's key."""
    product = (np.uint64(prefix >> PAYLOAD_BITS) + np.uint64(mixed_key)) * _SECOND_MULTIPLIER
    return as_int(product >> np.uint64(PAYLOAD_BITS + 1)) << PAYLOAD_BITS


@inlined
def buckets_of(table: Buffer) -> tuple[int, int]:
    """The number of buckets, and of slots from one to the next."""
    return table[1], table[2]


@inlined
def home_of(hashed: int, shape: tuple[int, int]) -> int:
    """The slot at which a search starts. Homes rise with the hashes, and none is in bucket 0."""
    buckets, stride = shape
    # The masks change nothing, but tell the compiler that narrow multiplications will do.
    bucket = (hashed >> _HALF_BITS) * (buckets & _MOST_BUCKETS) >> (_HALF_BITS - 1)
    return (1 + bucket) * (stride & _MOST_STRIDE)


@inlined
def find_from(table: Buffer, hashed: int, slot: int) -> int:
    """The slot that holds a hash, or 0, given the hash's home."""
    while table[slot + BUCKET - 1] < hashed:
        slot += buckets_of(table)[1]
    matches = match_4_integers(table, slot, hashed, PAYLOAD)
    return choose(matches != 0, slot + trailing_zeros(matches), 0)


@inlined
def find(table: Buffer, hashed: int) -> int:
    return find_from(table, hashed, home_of(hashed, buckets_of(table)))


@inlined
def payload_and_value(table: Buffer, hashed: int) -> tuple[int, int]:
    slot = find(table, hashed)
    return table[slot] & PAYLOAD, table[slot + BUCKET]


def extend_all(prefixes: np.ndarray | int, keys: np.ndarray) -> np.ndarray:
    return extend.py_func(prefixes, mix.py_func(keys))  # type: ignore[attr-defined]


def build_table(
    hashes: np.ndarray, payloads: np.ndarray | int, has_values: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """The table, and the slot of each hash. Repeats share a slot and OR their payloads."""
    order = np.argsort(hashes)
    entries = (hashes | payloads)[order]
    is_new = np.diff(entries >> PAYLOAD_BITS, prepend=-1) != 0
    if not is_new.all():
        entries = np.bitwise_or.reduceat(entries, np.flatnonzero(is_new))
    buckets = int(len(entries) / _MEAN_ENTRIES) + 1
    homes = home_of.py_func(entries, (buckets, BUCKET))  # type: ignore[attr-defined]
    rank = np.arange(len(entries))
    places = np.maximum.accumulate(homes - rank) + rank  # Each entry's home, or else the place after the one before.
    stride = BUCKET
    if has_values:
        stride += BUCKET
        places += places // BUCKET * BUCKET  # The values of the buckets before.
    last_bucket = max(buckets, places.max(initial=0) // stride) + 1  # It stays empty, and so ends every search.
    table = table_memory((last_bucket + 1) * stride, np.int64)
    table.reshape(-1, stride)[1:, :BUCKET] = _EMPTY
    table[1:3] = buckets, stride
    table[places] = entries
    slots = np.empty(len(hashes), np.int64)
    slots[order] = places[np.cumsum(is_new) - 1]
    return table, slots
