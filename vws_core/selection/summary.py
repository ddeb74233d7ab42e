"""Reduces counts, which grow with a corpus, to what a choice needs, which does not."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.compute as pc

from .counts import Total, add_up, split, values
from .evidence import worth_keeping
from .overlap import count_overlaps
from .request import Request
from .sample import Sample
from .survey import COUNTS, NAMES, OVERLAPS, SAMPLE, Part


@dataclass(frozen=True)
class Summary:
    """All that is known of one corpus."""

    name: str
    overlaps: dict[tuple[int, int], int]
    """By kind, and by a candidate's number, DISTINCT or OCCURRENCES."""
    lines: pa.Array
    labelled_lines: pa.Array
    evidence: pa.Table | None
    """The counts of its commonest syllables and phrases, if it is to be customised."""


def reduce_shards(shards: Iterable[Iterable[Part]], request: Request) -> Iterator[Part]:
    """A shard must hold all the counts of each key in it. Other parts pass through."""
    overlaps = Total()
    for shard in shards:
        total = Total()
        for content, table in shard:
            if content == COUNTS:
                total.add(table)
            else:
                yield content, table
        for counts in total.drain():
            is_spelt = "text" in counts.column_names
            folded = add_up([counts], by=("corpus", "kind", "key")) if is_spelt else counts
            folded = folded.filter(pc.field("count") > 0)
            for kind, rows in split(folded, values(folded, "kind")):
                overlaps.add(count_overlaps(rows, kind, request.vocabularies))
            if request.customize:
                yield COUNTS, worth_keeping(counts)
    yield from ((OVERLAPS, table) for table in overlaps.drain())


def summarise(parts: Iterable[Part]) -> Iterator[Summary]:
    """From everything that `reduce_shards` gave for some corpora. One with no syllables is left out."""
    sample, names = Sample(), dict[int, str]()
    tables: dict[int, list[pa.Table]] = defaultdict(list)
    for content, table in parts:
        if content == SAMPLE:
            sample.add(table)
        elif content == NAMES:
            names |= zip(table["corpus"].to_pylist(), table["name"].to_pylist(), strict=True)
        else:
            tables[content].append(table)
    if not tables[OVERLAPS]:
        return
    overlaps = _by_corpus(add_up(tables[OVERLAPS]))
    evidence = (
        _by_corpus(pa.concat_tables(tables[COUNTS], promote_options="default")) if tables[COUNTS] else {}
    )
    for corpus, lines in _by_corpus(sample.lines()).items():
        raw = len(lines) - int(values(lines, "is_labelled").sum())
        if raw:
            kinds, keys, counts = (overlaps[corpus][name].to_pylist() for name in ("kind", "key", "count"))
            texts = lines["text"].combine_chunks()
            figures = defaultdict(int, zip(zip(kinds, keys, strict=True), counts, strict=True))
            yield Summary(names[corpus], figures, texts[:raw], texts[raw:], evidence.get(corpus))


def _by_corpus(table: pa.Table) -> dict[int, pa.Table]:
    return dict(split(table, values(table, "corpus")))
