"""Tables of counts, which merge by addition.

The columns `corpus`, `kind`, `key` and, where spellings are wanted, `text` say what a row counts. All others add up.
"""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

# What a key is: a folded syllable, or the hash of several.
SYLLABLE, WORD, LABELLED_WORD = range(3)
_IDENTITY = ("corpus", "kind", "key", "text")


def corpus_id(name: str) -> int:
    """Tables hold this in place of the name, since integers group several times faster."""
    return int.from_bytes(hashlib.blake2b(name.encode(), digest_size=8).digest(), signed=True)


def values(table: pa.Table, column: str) -> np.ndarray:
    return np.asarray(table[column].to_numpy())


def add_up(tables: Sequence[pa.Table], by: Sequence[str] = _IDENTITY) -> pa.Table:
    """One row for each value of `by`. A column that some tables lack counts as zero there."""
    table = pa.concat_tables(tables, promote_options="default")
    keys = [name for name in by if name in table.column_names]
    figures = [name for name in table.column_names if name not in _IDENTITY]
    sums = [(name, "sum", pc.ScalarAggregateOptions(min_count=0)) for name in figures]
    return table.group_by(keys, use_threads=False).aggregate(sums).rename_columns([*keys, *figures])


def runs_of(column: np.ndarray) -> Iterator[tuple[int, int]]:
    """The start and stop of each run of equal values."""
    changes = (np.flatnonzero(column[1:] != column[:-1]) + 1).tolist()
    return pairwise([0, *changes, len(column)] if len(column) else [])


def split(table: pa.Table, labels: np.ndarray) -> Iterator[tuple[int, pa.Table]]:
    """The rows that have each label."""
    order = np.argsort(labels, kind="stable")
    table, labels = table.take(order), labels[order]
    return ((int(labels[start]), table[start:stop]) for start, stop in runs_of(labels))


class Total:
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
            self._waiting, self.merged_rows = 0, len(self._tables[0])

    def drain(self) -> Iterator[pa.Table]:
        """Gives the sum, if anything was added, and starts again."""
        tables, self._tables, self._waiting, self.merged_rows = self._tables, [], 0, 0
        if tables:
            yield add_up(tables)
