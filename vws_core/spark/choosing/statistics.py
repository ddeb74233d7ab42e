"""Corpus statistics on the executors: the steps of `vws_core.selection`, with a shuffle between each two.

What is shuffled is parcels: Arrow tables as binary values, which the JVM moves without looking inside.
"""

from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np
import pyarrow as pa
from pyspark import Broadcast
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from vws_core.selection.count.partition import COUNTS, CorpusRows, Part, count_partition
from vws_core.selection.count.tables import corpus_id, split, values
from vws_core.selection.count.totals import list_sets, reduce_shards
from vws_core.selection.request import Request
from vws_core.text.phrases import scrambled

_PARCELS = "shard int, content int, body binary"
# Spark 3.5 bounds a batch by its rows alone, and sends ten thousand at once.
_PARCEL_BYTES = 1 << 15
# An executor holds one shard at a time, so 1/64 of the distinct keys or less.
_LEAST_SHARDS = 64
# Its parcels say how many rows were read. They travel with the data, so a task that runs twice counts once.
_ROWS_SHARD = -1


def survey_texts(texts: DataFrame, gold: DataFrame | None, request: "Broadcast[Request]") -> DataFrame:
    """Parcels of counts and samples, gathered by shard."""
    tasks = _parallelism(texts)
    shards = tasks * -(-_LEAST_SHARDS // tasks)

    def surveyed(rows: DataFrame, is_labelled: bool) -> DataFrame:
        def survey_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            rows_read = []

            def named(batch: pa.RecordBatch) -> CorpusRows:
                rows_read.append(0 if is_labelled else len(batch))
                return CorpusRows(batch["corpus"], batch["text"], is_labelled)

            for content, table in count_partition(map(named, batches), request.value):
                spread = values(table, "corpus") ^ (values(table, "key") if content == COUNTS else 0)
                yield from _pack(content, table, spread, shards)
            yield _rows_parcel(sum(rows_read))

        named_rows = rows.select(F.col("corpus").cast("binary"), F.col("text").cast("binary"))
        return named_rows.mapInArrow(survey_partition, _PARCELS)

    parcels = surveyed(texts, False) if gold is None else surveyed(texts, False).union(surveyed(gold, True))
    return _gathered(parcels)


def reduce_by_corpus(parcels: DataFrame, request: "Broadcast[Request]") -> DataFrame:
    """Parcels of bounded size. All that concern a corpus are in one shard."""
    shards = 4 * _parallelism(parcels)

    def reduce_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        rows_read: list[int] = []
        for content, table in reduce_shards(unpack(batches, rows_read), request.value):
            yield from _pack(content, table, values(table, "corpus"), shards)
        yield _rows_parcel(sum(rows_read))

    return _gathered(parcels.mapInArrow(reduce_partition, _PARCELS))


def write_sets(parcels: DataFrame, corpora: Collection[str], folder: str) -> None:
    """Replaces these corpora's sets, as Parquet under `folder/set=NAME/corpus=NAME`."""
    names = {corpus_id(name): name for name in corpora}

    def list_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for shard in unpack(batches, []):
            yield from list_sets(shard, names)

    sets = parcels.mapInArrow(list_partition, "set string, corpus string, text string, count long")
    writer = sets.write.partitionBy("set", "corpus").option("partitionOverwriteMode", "dynamic")
    writer.parquet(folder, mode="overwrite")


def unpack(batches: Iterable[pa.RecordBatch], rows_read: list[int]) -> Iterator[Iterator[Part]]:
    """The parts of each shard in a partition of parcels. Counts of rows go to `rows_read`."""
    parcels = (parcel for batch in batches for parcel in zip(*batch.to_pydict().values(), strict=True))
    for number, shard in groupby(parcels, itemgetter(0)):
        if number == _ROWS_SHARD:
            rows_read.extend(int(body) for _, _, body in shard)
            continue
        yield ((content, pa.ipc.open_stream(body).read_all()) for _, content, body in shard)


def _rows_parcel(rows: int) -> pa.RecordBatch:
    labels = [pa.array([number], pa.int32()) for number in (_ROWS_SHARD, COUNTS)]
    return pa.record_batch([*labels, pa.array([str(rows).encode()])], ["shard", "content", "body"])


def _pack(content: int, table: pa.Table, spread: np.ndarray, shards: int) -> Iterator[pa.RecordBatch]:
    shard_of_row = ((scrambled(spread) >> 32) % shards).astype(np.uint16)
    most_rows = max(1, _PARCEL_BYTES * len(table) // max(1, table.nbytes))
    for shard, rows in split(table, shard_of_row):
        bodies = [_serialised(batch) for batch in rows.to_batches(most_rows)]
        labels = (np.full(len(bodies), number, np.int32) for number in (shard, content))
        yield pa.record_batch([*labels, pa.array(bodies, pa.binary())], ["shard", "content", "body"])


def _serialised(batch: pa.RecordBatch) -> bytes:
    body = pa.BufferOutputStream()
    with pa.ipc.new_stream(body, batch.schema) as writer:
        writer.write(batch)
    return bytes(body.getvalue())


def _gathered(parcels: DataFrame) -> DataFrame:
    tasks = _parallelism(parcels)
    return parcels.repartition(tasks, "shard").sortWithinPartitions("shard")


def _parallelism(frame: DataFrame) -> int:
    return min(frame.sparkSession.sparkContext.defaultParallelism, 4096)
