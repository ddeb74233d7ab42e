"""A bounded sample of each corpus that depends on its lines alone, not on their order or their partitions.

Lines are ranked by a hash, and the first are kept up to a budget. So a sample of samples is the whole's.
"""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .passages import Passage
from .tables import runs_of, values

SAMPLE_BYTES = 1 << 18
# A longer line is sampled in parts, so that one book on one line cannot be the whole sample.
_MOST_TOKENS = 256
SCHEMA = pa.schema(
    [("corpus", pa.int64()), ("is_labelled", pa.bool_()), ("rank", pa.int64()), ("text", pa.large_binary())]
)
_NO_LIMIT = np.iinfo(np.int64).max


class Sample:
    def __init__(self) -> None:
        self._tables = [SCHEMA.empty_table()]
        self._kept_bytes = self._waiting_bytes = 0
        self._limits: dict[tuple[int, bool], int] = {}
        """For each sample that is full, the rank past which no line can enter it."""

    def draw_from(self, passage: Passage) -> None:
        self.add(_lines(passage, self._limits))

    def add(self, lines: pa.Table) -> None:
        self._tables.append(lines)
        self._waiting_bytes += lines.nbytes
        if self._waiting_bytes > max(self._kept_bytes, 2 * SAMPLE_BYTES):
            self.lines()

    def lines(self) -> pa.Table:
        """Sorted by corpus and rank, with no repeats."""
        table = _without_repeats(self._tables)
        corpora, is_labelled, ranks = (values(table, name) for name in ("corpus", "is_labelled", "rank"))
        sizes = pc.binary_length(table["text"]).to_numpy()
        bytes_before = np.cumsum(sizes) - sizes
        is_kept = np.zeros(len(table), bool)
        for start, stop in runs_of(corpora ^ is_labelled):
            kept = np.searchsorted(bytes_before[start:stop], bytes_before[start] + SAMPLE_BYTES)
            is_kept[start : start + kept] = True
            if start + kept < stop:
                self._limits[int(corpora[start]), bool(is_labelled[start])] = int(ranks[start + kept])
        self._tables = [table.filter(is_kept)]
        self._kept_bytes, self._waiting_bytes = self._tables[0].nbytes, 0
        return self._tables[0]


def _without_repeats(tables: Sequence[pa.Table]) -> pa.Table:
    table = pa.concat_tables(tables).sort_by([(name, "ascending") for name in SCHEMA.names])
    is_first = np.zeros(len(table), bool)
    is_first[:1] = True
    for name in SCHEMA.names:
        is_first[1:] |= pc.not_equal(table[name][1:], table[name][:-1]).to_numpy()
    return table.filter(is_first)


def _lines(passage: Passage, limits: Mapping[tuple[int, bool], int]) -> pa.Table:
    bounds = passage.tokens.lines
    parts = -(-np.diff(bounds) // _MOST_TOKENS)
    places = np.arange(parts.sum()) - np.repeat(np.cumsum(parts) - parts, parts)
    firsts = np.repeat(bounds[:-1], parts) + places * _MOST_TOKENS
    lasts = np.append(firsts[1:], bounds[-1]) - 1
    ranks = passage.line_hashes(firsts)
    corpora, corpus_of_line = np.unique(passage.corpora[firsts], return_inverse=True)
    limit = np.array([limits.get((corpus, passage.is_labelled), _NO_LIMIT) for corpus in corpora.tolist()])
    drawn = np.flatnonzero(
        (ranks <= limit[corpus_of_line]) & np.logical_or.reduceat(passage.tokens.is_syllable, firsts)
    )
    columns = [
        corpora[corpus_of_line[drawn]],
        np.full(len(drawn), passage.is_labelled),
        ranks[drawn],
        passage.spellings(firsts[drawn], lasts[drawn]),
    ]
    return pa.table(columns, schema=SCHEMA)
