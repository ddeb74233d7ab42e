"""Corpus statistics on the executors: the steps of `vws_core.selection`, with a shuffle between each two.

What is shuffled is parcels: Arrow tables as binary values, which the JVM moves without looking inside.
"""

import math
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby
from operator import itemgetter

import numpy as np
import pyarrow as pa
from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from vws_core.selection.count.partition import Content, CorpusRows, Part, count_partition
from vws_core.selection.count.tables import corpus_id, split, values
from vws_core.selection.count.totals import list_sets, reduce_shards
from vws_core.selection.request import Request
from vws_core.spark.shipping import Shipped, context_of
from vws_core.text.phrases import scrambled

_PARCELS = "shard int, content int, body binary"
# Spark 3.5 bounds a batch by its rows alone, and sends ten thousand at once.
_PARCEL_BYTES = 1 << 15
# An executor holds one shard at a time, so 1/64 of the distinct keys or less.
_LEAST_SHARDS = 64
_SHARDS_PER_TASK = 4
_MOST_TASKS = 4096
_WEAK_BITS_OF_HASH = 32  # Multiplying mixes the low bits least.
# So many that a task seldom holds the samples of two corpora at once.
_SHARDS_OF_LARGE_SAMPLES = 1 << 12


def count_texts(texts: DataFrame, gold: DataFrame | None, request: Shipped[Request]) -> DataFrame:
    """Parcels of counts and samples, gathered by shard."""
    shards = _shard_count(texts)

    def counted(rows: DataFrame, is_labelled: bool) -> DataFrame:
        def count_batches(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
            named = (CorpusRows(batch["corpus"], batch["text"], is_labelled) for batch in batches)
            for content, table in count_partition(named, request.value):
                spread = values(table, "corpus")
                if content == Content.COUNTS:
                    spread = spread ^ values(table, "key")
                elif content == Content.SAMPLE and request.value.customize:  # Too large to gather in one step.
                    spread = spread ^ values(table, "rank")
                yield from _pack(content, table, spread, shards)

        named_rows = rows.select(F.col("corpus").cast("binary"), F.col("text").cast("binary"))
        return named_rows.mapInArrow(count_batches, _PARCELS)

    parcels = counted(texts, False)
    return _gathered(parcels if gold is None else parcels.union(counted(gold, True)))


def reduce_by_corpus(parcels: DataFrame, request: Shipped[Request], customizes: bool) -> DataFrame:
    """Parcels of bounded size. All that concern a corpus are in one shard."""
    shards_of_sample = _shard_count(parcels) if customizes else 1
    shards = _SHARDS_OF_LARGE_SAMPLES if customizes else _SHARDS_PER_TASK * (_tasks(parcels) or _LEAST_SHARDS)

    def reduce_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for content, table in reduce_shards(unpack(batches), request.value, shards_of_sample):
            yield from _pack(content, table, values(table, "corpus"), shards)

    return _gathered(parcels.mapInArrow(reduce_partition, _PARCELS))


def write_sets(parcels: DataFrame, corpora: Collection[str], folder: str) -> None:
    """Replaces these corpora's sets, as Parquet under `folder/set=NAME/corpus=NAME`."""
    names = {corpus_id(name): name for name in corpora}

    def list_partition(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for shard in unpack(batches):
            yield from list_sets(shard, names)

    sets = parcels.mapInArrow(list_partition, "set string, corpus string, text string, count long")
    writer = sets.write.partitionBy("set", "corpus").option("partitionOverwriteMode", "dynamic")
    writer.parquet(folder, mode="overwrite")


def unpack(batches: Iterable[pa.RecordBatch]) -> Iterator[Iterator[Part]]:
    """The parts of each shard in a partition of parcels."""
    parcels = (parcel for batch in batches for parcel in zip(*batch.to_pydict().values(), strict=True))
    for _, shard in groupby(parcels, itemgetter(0)):
        yield ((Content(content), pa.ipc.open_stream(body).read_all()) for _, content, body in shard)


def _pack(content: Content, table: pa.Table, spread: np.ndarray, shards: int) -> Iterator[pa.RecordBatch]:
    shard_of_row = ((scrambled(spread) >> _WEAK_BITS_OF_HASH) % shards).astype(np.uint16)
    most_rows = max(1, _PARCEL_BYTES * len(table) // max(1, table.nbytes))
    for shard, rows in split(table, shard_of_row):
        bodies = [_serialised(batch) for batch in rows.to_batches(most_rows)]
        columns = {
            "shard": np.full(len(bodies), shard, np.int32),
            "content": np.full(len(bodies), content, np.int32),
            "body": pa.array(bodies, pa.binary()),
        }
        yield pa.RecordBatch.from_pydict(columns)


def _serialised(batch: pa.RecordBatch) -> bytes:
    body = pa.BufferOutputStream()
    with pa.ipc.new_stream(body, batch.schema) as writer:
        writer.write(batch)
    return bytes(body.getvalue())


def _gathered(parcels: DataFrame) -> DataFrame:
    tasks = _tasks(parcels)
    by_shard = parcels.repartition(tasks, "shard") if tasks else parcels.repartition("shard")
    return by_shard.sortWithinPartitions("shard")


def _shard_count(frame: DataFrame) -> int:
    tasks = _tasks(frame) or 1
    return tasks * math.ceil(_LEAST_SHARDS / tasks)


def _tasks(frame: DataFrame) -> int | None:
    """One for each core. Spark Connect does not tell how many there are, so there Spark decides."""
    context = context_of(frame.sparkSession)
    return None if context is None else min(context.defaultParallelism, _MOST_TASKS)
