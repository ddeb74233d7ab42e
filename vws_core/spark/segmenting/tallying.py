"""The job's UDF. It segments each row, and keeps an exact tally of what it has seen."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
from pyspark import Accumulator, AccumulatorParam, TaskContext
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from vws_core import Segmenter
from vws_core.formats.columns import INVALID_TEXT
from vws_core.formats.records.arrays import invalid_rows, with_nulls
from vws_core.spark.routing import Segmenters, map_groups, number_corpora
from vws_core.spark.segmenting.texts import MAX_ROW_BYTES, Texts, bounded
from vws_core.spark.table.columns import column
from vws_core.spark.table.identity import Content, content_of, runs_of
from vws_core.spark.table.reading import FILE, HASH
from vws_core.spark.table.rows import Group
from vws_core.spark.udfs import Batches, as_argument, vectorized
from vws_core.text.syllables import count_syllables

TOO_LONG = f"longer than {MAX_ROW_BYTES >> 20} MiB"


@dataclass
class RowCounts:
    rows: int = 0
    syllables: int = 0
    bad_rows: int = 0
    seconds: float = 0.0

    def __add__(self, other: "RowCounts") -> "RowCounts":
        return RowCounts(*(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True)))


@dataclass
class Tally:
    # By file, and by corpus within it.
    counts: dict[tuple[int, str], RowCounts] = field(default_factory=lambda: defaultdict(RowCounts))
    contents: dict[int, Content] = field(default_factory=lambda: defaultdict(Content))  # by file


Tallies = dict[tuple[int, int], Tally]  # by the place of the text column, and by Spark task


class _LatestByTask(AccumulatorParam[Tallies]):
    """A task that runs twice replaces its own tally, where a plain accumulator would count it twice."""

    def zero(self, value: Tallies) -> Tallies:
        return {}

    def addInPlace(self, tallies: Tallies, more: Tallies) -> Tallies:
        tallies.update(more)
        return tallies


def with_segments(
    rows: DataFrame, group: Group, texts: Texts, segmenters: Segmenters, style: str
) -> tuple[DataFrame, Callable[[], Tally]]:
    """Add the result and error columns. The function returned gives the tally, after one action on the rows."""
    tallies = rows.sparkSession.sparkContext.accumulator({}, _LatestByTask())
    corpus = as_argument(texts.corpus_in(group))
    for place, (names, text) in enumerate(zip(texts.columns, texts.texts_in(group), strict=True)):
        is_too_long = F.coalesce(F.octet_length(text) > MAX_ROW_BYTES, F.lit(False))
        udf = _udf(place, segmenters, style, tallies)
        segmented = udf(as_argument(bounded(text)), F.col(FILE), corpus, is_too_long, F.col(HASH))
        is_invalid = text.isNotNull() & column(names.output).isNull()
        error = F.when(is_too_long, TOO_LONG).when(is_invalid, INVALID_TEXT)
        rows = rows.select("*", segmented.alias(names.output))
        rows = rows.select("*", error.alias(names.error))
    return rows, cache(lambda: _total(tallies.value))


def _udf(place: int, segmenters: Segmenters, style: str, tallies: "Accumulator[Tallies]") -> Any:
    def segment(batches: Batches) -> Iterator[pa.Array]:
        tally = Tally()
        segmenter_of = segmenters.lookup()
        for texts, files, corpora, too_long, hashes in batches:
            row_hashes = _numpy(hashes)
            for number, places in runs_of(_numpy(files)):
                tally.contents[number] = tally.contents[number].plus(content_of(row_hashes[places]))
            yield _segment_batch((texts, files, corpora, too_long), segmenter_of, style, tally)
        task = TaskContext.get()
        assert task is not None
        tallies.add({(place, task.partitionId()): tally})

    return vectorized(segment, "string").asNondeterministic()  # Or Spark may call it once for each use.


def _total(tallies: Tallies) -> Tally:
    total = Tally()
    for (place, _), tally in tallies.items():
        is_first_column = place == 0  # A row is counted once, however many texts it has.
        for key, counts in tally.counts.items():
            total.counts[key] += counts if is_first_column else replace(counts, rows=0)
        if is_first_column:
            for number, content in tally.contents.items():
                total.contents[number] = total.contents[number].plus(content)
    return total


def _segment_batch(
    batch: tuple[pa.Array, ...], segmenter_of: Callable[[str], Segmenter], style: str, tally: Tally
) -> pa.Array:
    texts, files, corpora, too_long = batch
    if not len(texts):
        return texts
    invalid = invalid_rows(texts)
    valid = with_nulls(texts, invalid) if invalid else texts
    is_bad = _numpy(too_long).copy()
    is_bad[invalid] = True
    names, corpus_numbers = number_corpora(corpora)
    groups = _numpy(files).astype(np.int64) * len(names) + corpus_numbers

    def counts_of(group: int) -> RowCounts:
        file, corpus = divmod(group, len(names))
        return tally.counts[file, names[corpus]]

    def segment(group: int, its_texts: pa.Array) -> pa.Array:
        began = time.perf_counter()
        result: pa.Array = segmenter_of(names[group % len(names)]).segment_batch(its_texts, style=style)
        counts = counts_of(group)
        counts.seconds += time.perf_counter() - began
        counts.rows += len(its_texts)
        counts.syllables += count_syllables(its_texts)
        return result

    for group, bad_rows in zip(*np.unique(groups[is_bad], return_counts=True), strict=True):
        counts_of(int(group)).bad_rows += int(bad_rows)
    return map_groups(valid, groups, segment)


def _numpy(array: pa.Array) -> np.ndarray:
    return np.asarray(array.to_numpy(zero_copy_only=False))
