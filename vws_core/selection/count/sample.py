"""A bounded sample of each corpus that depends on its lines alone, not on their order or their partitions.

Distinct lines are ranked by a hash, and the first are kept up to a budget. So a sample of samples is the whole's,
and a small sample is the start of a large one.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...text.tokens import LabelledTokens
from ..request import Request
from .passages import Passage
from .tables import runs_of, values

BYTES_TO_CHECK = 256 << 10
BYTES_TO_CUSTOMISE = 16 << 20
# A longer line is sampled in parts, so that one book on one line cannot be the whole sample.
_TOKENS_IN_PART = 256
_SCHEMA = pa.schema(
    {
        "corpus": pa.int64(),
        "is_labelled": pa.bool_(),
        "rank": pa.int64(),
        "text": pa.large_binary(),
        "copies": pa.int64(),
    }
)
_IDENTITY = _SCHEMA.names[:-1]
_NO_LIMIT = np.iinfo(np.int64).max
# Lines are spread evenly over shards, so none holds this many times its share of a sample.
_SHARD_MARGIN = 4


class Sample:
    def __init__(self, budget: int) -> None:
        self._budget = budget
        self._tables = [_SCHEMA.empty_table()]
        self.kept_bytes = 0
        self._waiting_bytes = 0
        self._limits: dict[tuple[int, bool], int] = {}
        """For each sample that is full, the rank past which no line can enter it."""

    @classmethod
    def for_request(cls, request: Request, shards: int = 1) -> "Sample":
        """For all the lines, or for those of one shard among several."""
        whole = BYTES_TO_CUSTOMISE if request.customize else BYTES_TO_CHECK
        return cls(max(BYTES_TO_CHECK, min(whole, _SHARD_MARGIN * whole // shards)))

    def draw_from(self, passage: Passage) -> None:
        firsts = _line_parts(passage.tokens)
        lasts = np.append(firsts[1:], len(passage.tokens)) - 1
        ranks = passage.line_hashes(firsts)
        corpora, corpus_of_line = np.unique(passage.corpora[firsts], return_inverse=True)
        limits = np.array([self._limits.get((corpus, passage.is_labelled), _NO_LIMIT) for corpus in corpora.tolist()])
        has_syllables = np.logical_or.reduceat(passage.tokens.is_syllable, firsts)
        drawn = np.flatnonzero((ranks <= limits[corpus_of_line]) & has_syllables)
        columns = {
            "corpus": corpora[corpus_of_line[drawn]],
            "is_labelled": np.full(len(drawn), passage.is_labelled),
            "rank": ranks[drawn],
            "text": passage.tokens.slices(firsts[drawn], lasts[drawn]),
            "copies": np.ones(len(drawn), np.int64),
        }
        self.add(pa.table(columns, schema=_SCHEMA))

    def add(self, lines: pa.Table) -> None:
        self._tables.append(lines)
        self._waiting_bytes += lines.nbytes
        if self._waiting_bytes > max(self.kept_bytes // 2, self._budget // 2, 2 * BYTES_TO_CHECK):
            self._trim()

    def drain(self) -> pa.Table:
        """Gives the lines, sorted by corpus and rank, and starts again."""
        self._trim()
        (lines,) = self._tables
        self._tables = [_SCHEMA.empty_table()]
        self.kept_bytes = 0
        return lines

    def _trim(self) -> None:
        table = _merge_copies(self._tables)
        corpora = values(table, "corpus")
        is_labelled = values(table, "is_labelled")
        ranks = values(table, "rank")
        is_kept = np.zeros(len(table), bool)
        for start, stop in runs_of(corpora ^ is_labelled):
            kept = lines_within(table["text"][start:stop], BYTES_TO_CHECK if is_labelled[start] else self._budget)
            is_kept[start : start + kept] = True
            if start + kept < stop:
                self._limits[int(corpora[start]), bool(is_labelled[start])] = int(ranks[start + kept])
        self._tables = [table.filter(is_kept)]
        self.kept_bytes = self._tables[0].nbytes
        self._waiting_bytes = 0


def lines_within(lines: pa.Array | pa.ChunkedArray, budget: int) -> int:
    """How many of the first lines start within so many bytes."""
    if lines.nbytes <= budget:
        return len(lines)
    sizes = pc.binary_length(lines).to_numpy()
    return int(np.searchsorted(np.cumsum(sizes) - sizes, budget))


def _merge_copies(tables: Sequence[pa.Table]) -> pa.Table:
    table = pa.concat_tables(tables).combine_chunks().sort_by([(name, "ascending") for name in _IDENTITY])
    is_first = np.zeros(len(table), bool)
    is_first[:1] = True
    for name in _IDENTITY:
        is_first[1:] |= pc.not_equal(table[name][1:], table[name][:-1]).to_numpy()
    if is_first.all():
        return table
    copies = np.add.reduceat(values(table, "copies"), np.flatnonzero(is_first))
    return table.select(_IDENTITY).filter(is_first).append_column("copies", pa.array(copies))


def _line_parts(tokens: LabelledTokens) -> np.ndarray:
    """The first token of each line, and of each further part of a long one."""
    lines = tokens.lines
    long_lines = np.flatnonzero(np.diff(lines) > _TOKENS_IN_PART)
    if not len(long_lines):
        return lines[:-1]
    cuts = np.concatenate([np.arange(lines[line], lines[line + 1], _TOKENS_IN_PART)[1:] for line in long_lines])
    # A cut moves on to punctuation where there is some near, so that it divides no word.
    clause_starts = np.flatnonzero(~tokens.is_gap) + 1
    moved = clause_starts[np.searchsorted(clause_starts, cuts)]
    cuts = np.where(moved < cuts + _TOKENS_IN_PART, moved, cuts)
    return np.union1d(lines, cuts)[:-1]
