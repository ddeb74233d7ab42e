"""Reduces counts, which grow with a corpus, to what a choice needs, which does not."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

from ..overlap import EVERYTHING, count_overlaps
from ..request import Request
from .partition import Content, Part
from .sample import Sample
from .tables import SET_NAMES, Counted, RunningSum, corpus_id, fold_spellings, split, values


class Overlap(NamedTuple):
    distinct: int = 0
    uses: int = 0


@dataclass(frozen=True)
class CorpusTotals:
    """All that is known of one corpus."""

    name: str
    rows: int
    """Null and empty rows included."""
    overlaps: Mapping[tuple[int, int], Overlap]
    """By what was `Counted`, and by a candidate's number or EVERYTHING."""
    lines: pa.Array
    """The sample. It is empty if the corpus has no syllables."""
    copies: pa.Array
    """How often the corpus holds each of `lines`."""
    labelled_lines: pa.Array

    @property
    def syllables(self) -> Overlap:
        return self.overlaps[Counted.SYLLABLE, EVERYTHING]


def reduce_shards(shards: Iterable[Iterable[Part]], request: Request, shard_count: int = 1) -> Iterator[Part]:
    """For some of `shard_count` shards. One shard must hold all the counts of a key, or all the copies of a line."""
    overlaps = RunningSum()
    for shard in shards:
        total = RunningSum()
        sample = Sample.for_request(request, shard_count)
        for content, table in shard:
            if content == Content.COUNTS:
                total.add(table)
            elif content == Content.SAMPLE and shard_count > 1:
                sample.add(table)
            else:
                yield content, table
        yield Content.SAMPLE, sample.drain()
        for counts in total.drain():
            folded = fold_spellings(counts) if request.saves_sets else counts
            for kind, rows in split(folded, values(folded, "kind")):
                overlaps.add(count_overlaps(rows, kind, request.vocabularies))
    yield from ((Content.OVERLAPS, table) for table in overlaps.drain())


def list_sets(shard: Iterable[Part], names: Mapping[int, str]) -> Iterator[pa.RecordBatch]:
    """A shard's share of the named corpora's sets, as the columns set, corpus, text and count."""
    total = RunningSum()
    for content, table in shard:
        if content == Content.COUNTS:
            total.add(table)
    for counts in map(fold_spellings, total.drain()):
        corpora = pc.index_in(counts["corpus"], pa.array(list(names), pa.int64()))
        columns = {
            "set": pa.array(SET_NAMES).take(counts["kind"]),
            "corpus": pa.array(list(names.values()), pa.string()).take(corpora),
            "text": counts["text"].cast(pa.string()),
            "count": counts["count"],
        }
        yield from pa.table(columns).filter(pc.field("corpus").is_valid()).to_batches()


def total_by_corpus(parts: Iterable[Part], request: Request) -> Iterator[CorpusTotals]:
    """From everything that `reduce_shards` gave for some corpora."""
    sample = Sample.for_request(request)
    rows: Counter[str] = Counter()
    overlap_counts = RunningSum()
    for content, table in parts:
        if content == Content.SAMPLE:
            sample.add(table)
        elif content == Content.OVERLAPS:
            overlap_counts.add(table)
        else:
            rows.update(dict(zip(table["name"].to_pylist(), table["rows"].to_pylist(), strict=True)))

    overlaps: dict[int, dict[tuple[int, int], Overlap]] = defaultdict(lambda: defaultdict(Overlap))
    for table in overlap_counts.drain():
        columns = table.select(["corpus", "kind", "key", "count", "uses"]).to_pydict().values()
        for corpus, kind, key, distinct, uses in zip(*columns, strict=True):
            overlaps[corpus][kind, key] = Overlap(distinct, uses)
    all_lines = sample.drain()
    lines_by_corpus = dict(split(all_lines, values(all_lines, "corpus")))
    for name, count in rows.items():
        lines = lines_by_corpus.get(corpus_id(name), all_lines[:0])
        raw = len(lines) - int(values(lines, "is_labelled").sum())
        texts = lines["text"].combine_chunks()
        copies = lines["copies"].combine_chunks()
        yield CorpusTotals(name, count, overlaps[corpus_id(name)], texts[:raw], copies[:raw], texts[raw:])
