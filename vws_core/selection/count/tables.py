"""Tables of counts, which merge by addition.

The columns `corpus`, `kind` and `key` say what a row counts. Where spellings are wanted each has its own row,
with its `text` and that text's hash, `spelling`. All other columns add up.
"""

import hashlib
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc


class Counted(IntEnum):
    """A row's `kind`. Its key is a folded syllable, or the hash of several."""

    SYLLABLE = 0
    WORD = 1
    LABELLED_WORD = 2


SET_NAMES = ("syllables", "words", "labelled_words")
_IDENTITY = ("corpus", "kind", "key", "spelling", "text")
_WEIGHT_OF_LOWER_CASE = 10  # Since sentences open in capitals.
_AS_TEXT = pc.CastOptions(pa.large_string(), allow_invalid_utf8=True)


@lru_cache(maxsize=1 << 16)
def corpus_id(name: str) -> int:
    """Tables hold this in place of the name."""
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), signed=True)


def values(table: pa.Table, column: str) -> np.ndarray:
    return np.asarray(table[column].to_numpy())


def group(identities: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The number of each value's group of equal values, and the index of the last member of each group."""
    encoded = pa.array(identities).dictionary_encode()
    groups = encoded.indices.to_numpy().astype(np.intp)
    examples = np.empty(len(encoded.dictionary), np.intp)
    examples[groups] = np.arange(len(groups))
    return groups, examples


def sums(groups: np.ndarray, figures: np.ndarray | None, size: int) -> np.ndarray:
    return np.bincount(groups, figures, size).astype(np.int64)


def add_up(tables: Sequence[pa.Table]) -> pa.Table:
    """One row for each thing counted."""
    table = pa.concat_tables(tables)
    # Ids and hashes are random, so they mix into one integer, which groups several times faster than columns.
    identities = values(table, "corpus") * (2 * values(table, "kind") + 1) ^ values(table, "key")
    if "spelling" in table.column_names:
        identities ^= values(table, "spelling")
    groups, examples = group(identities)
    return pa.table(
        {
            name: column.take(examples) if name in _IDENTITY else sums(groups, column.to_numpy(), len(examples))
            for name, column in zip(table.column_names, table.columns, strict=True)
        }
    )


def fold_spellings(counts: pa.Table) -> pa.Table:
    """One row a key, under its commonest spelling."""
    is_lower = pc.utf8_is_lower(counts["text"].cast(options=_AS_TEXT)).to_numpy()
    weights = values(counts, "count") * np.where(is_lower, _WEIGHT_OF_LOWER_CASE, 1)
    # A group's example is its last member.
    order = np.lexsort([values(counts, "spelling"), weights])
    return add_up([counts.drop_columns("spelling").take(order)])


def runs_of(column: np.ndarray) -> Iterator[tuple[int, int]]:
    """The start and stop of each run of equal values."""
    changes = (np.flatnonzero(column[1:] != column[:-1]) + 1).tolist()
    return pairwise([0, *changes, len(column)] if len(column) else [])


def split(table: pa.Table, labels: np.ndarray) -> Iterator[tuple[int, pa.Table]]:
    """The rows that have each label."""
    order = np.argsort(labels, kind="stable")
    table = table.take(order)
    labels = labels[order]
    return ((int(labels[start]), table[start:stop]) for start, stop in runs_of(labels))


class RunningSum:
    """A running sum of tables. It merges when what waits outgrows what is merged, so time stays linear."""

    _LEAST_WAITING_ROWS = 1 << 19

    def __init__(self) -> None:
        self._tables: list[pa.Table] = []
        self._waiting = 0
        self.merged_rows = 0

    def add(self, table: pa.Table) -> None:
        self._tables.append(table)
        self._waiting += len(table)
        if self._waiting > max(2 * self.merged_rows, self._LEAST_WAITING_ROWS):
            self._tables = [add_up(self._tables)]
            self._waiting = 0
            self.merged_rows = len(self._tables[0])

    def drain(self) -> Iterator[pa.Table]:
        """Gives the sum, if anything was added, and starts again."""
        tables = self._tables
        self._tables = []
        self._waiting = 0
        self.merged_rows = 0
        if tables:
            yield add_up(tables)
