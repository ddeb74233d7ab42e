"""Reduces counts, which grow with a corpus, to what a choice needs, which does not."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ..overlap import count_overlaps
from ..request import Request
from .partition import COUNTS, NAMES, OVERLAPS, SAMPLE, Part
from .sample import Sample
from .split_phrases import NO_EVIDENCE, commonest, could_matter
from .tables import SET_NAMES, RunningSum, fold_spellings, split, values


class Overlap(NamedTuple):
    distinct: int = 0
    uses: int = 0


@dataclass(frozen=True)
class CorpusTotals:
    """All that is known of one corpus."""

    name: str
    overlaps: dict[tuple[int, int], Overlap]
    """By kind, and by a candidate's number or EVERYTHING."""
    lines: pa.Array
    labelled_lines: pa.Array
    evidence: pa.Table
    """The counts of its commonest syllables and phrases. Empty unless it is to be customised."""


def reduce_shards(shards: Iterable[Iterable[Part]], request: Request) -> Iterator[Part]:
    """A shard must hold all the counts of each key in it. Other parts pass through."""
    overlaps, evidence = RunningSum(), RunningSum(commonest)
    for shard in shards:
        total = RunningSum()
        for content, table in shard:
            if content == COUNTS:
                total.add(table)
            else:
                yield content, table
        for counts in total.drain():
            folded = fold_spellings(counts) if "text" in counts.column_names else counts
            members = folded.filter(values(folded, "count") > 0)
            for kind, rows in split(members, values(members, "kind")):
                overlaps.add(count_overlaps(rows, kind, request.vocabularies))
            if request.customize:
                evidence.add(folded.filter(could_matter(folded, request.entries)))
    yield from ((OVERLAPS, table) for table in overlaps.drain())
    yield from ((COUNTS, table) for table in evidence.drain())


def list_sets(shard: Iterable[Part], names: Mapping[int, str]) -> Iterator[pa.RecordBatch]:
    """A shard's share of the named corpora's sets, as the columns set, corpus, text and count."""
    total = RunningSum()
    for content, table in shard:
        if content == COUNTS:
            total.add(table)
    for counts in map(fold_spellings, total.drain()):
        corpora = pc.index_in(counts["corpus"], pa.array(list(names), pa.int64()))
        columns = {
            "set": pa.array(SET_NAMES).take(counts["kind"]),
            "corpus": pa.array(list(names.values()), pa.string()).take(corpora),
            "text": counts["text"].cast(pa.string()),
            "count": counts["count"],
        }
        yield from (pa.table(columns).filter(pc.field("corpus").is_valid() & (pc.field("count") > 0)).to_batches())


def total_by_corpus(parts: Iterable[Part]) -> Iterator[CorpusTotals]:
    """From everything that `reduce_shards` gave for some corpora. One with no syllables is left out."""
    sample, names = Sample(), dict[int, str]()
    totals = {OVERLAPS: RunningSum(), COUNTS: RunningSum(commonest)}
    for content, table in parts:
        if content == SAMPLE:
            sample.add(table)
        elif content == NAMES:
            names |= zip(table["corpus"].to_pylist(), table["name"].to_pylist(), strict=True)
        else:
            totals[content].add(table)
    overlaps, evidence = (
        {corpus: rows for table in total.drain() for corpus, rows in _by_corpus(table).items()}
        for total in totals.values()
    )
    for corpus, lines in _by_corpus(sample.lines()).items():
        raw = len(lines) - int(values(lines, "is_labelled").sum())
        if raw:
            rows = zip(*overlaps[corpus].select(["kind", "key", "count", "uses"]).to_pydict().values(), strict=True)
            figures = defaultdict(Overlap, {(kind, key): Overlap(*counts) for kind, key, *counts in rows})
            texts = lines["text"].combine_chunks()
            yield CorpusTotals(names[corpus], figures, texts[:raw], texts[raw:], evidence.get(corpus, NO_EVIDENCE))


def _by_corpus(table: pa.Table) -> dict[int, pa.Table]:
    return dict(split(table, values(table, "corpus")))
