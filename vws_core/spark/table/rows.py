"""The rows of some tasks as one DataFrame, in Spark tasks that are neither huge nor tiny."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce

from pyspark.sql import Column, DataFrame, Window
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from vws_core.spark.table.columns import Path, conformed
from vws_core.spark.table.deciding import Task
from vws_core.spark.table.reading import FILE, HASH, PARTITION, ROW, SECOND_HASH, Reader, Select, hashes
from vws_core.spark.table.records import File

_PIECE = "vws__piece"
_USES = "vws__uses"
_MB = 1 << 20
_LEAST_SHARE = 16 * _MB  # It does not pay to split less than this between cores.
_IMBALANCE = 1.25  # How much more than an equal share one Spark task may get.
_TINY_FILE = _MB
_LARGEST_PIECE = 64 * _MB
_GATHERED_TASK = 128 * _MB
_LARGEST_UNSPLIT_FILE = 8 * _MB
_SMALLEST_DEALT_TASK = 8 * _MB
_LARGEST_DEALT_TASK = 256 * _MB
_BATCH_BYTES = 16 * _MB
_MOST_BATCH_ROWS = 10_000


@dataclass(frozen=True)
class Group:
    """Tasks whose rows have the same columns. PARTITION is a place in `tasks`, and FILE a place in `files`."""

    schema: StructType
    tasks: Sequence[Task]

    @cached_property
    def files(self) -> list[File]:
        return [file for task in self.tasks for file in (*task.files, *task.carried)]

    @property
    def all_files(self) -> list[File]:
        """With those that are read only to be subtracted."""
        return [*self.files, *(file for task in self.tasks for file in task.subtracted)]


def rows_of(group: Group, reader: Reader) -> DataFrame:
    """The group's columns, and HASH, FILE and PARTITION."""

    def select(schema: StructType, left_out: Collection[Path]) -> list[Column]:
        return [*conformed(schema, group.schema), *hashes(schema, left_out)]

    _bound_batches(group, reader)
    partitions = {task.partition: number for number, task in enumerate(group.tasks)}
    numbers = {file: {FILE: number, PARTITION: partitions[file.partition]} for number, file in enumerate(group.files)}
    frames = _input_rows(group, reader, select, numbers)
    carried = {file: numbers[file] for task in group.tasks for file in task.carried}
    if carried:
        frames.append(_carried_rows(group, reader, reader.scan(carried, select)))
    return reduce(DataFrame.unionByName, (frame.drop(ROW, SECOND_HASH, _PIECE) for frame in frames))


def _input_rows(group: Group, reader: Reader, select: Select, numbers: dict[File, dict[str, int]]) -> list[DataFrame]:
    files = [file for task in group.tasks for file in task.files]
    cores = reader.spark.sparkContext.defaultParallelism
    fair_share = max(_LEAST_SHARE, _IMBALANCE * reader.weight(files) / cores)
    crumbs: dict[File, dict[str, int]] = {}
    for task in group.tasks:
        weight = reader.weight(task.files)
        if len(task.files) > 1 and weight < len(task.files) * _TINY_FILE:
            pieces = math.ceil((weight + 1) / min(_LARGEST_PIECE, fair_share / 2))
            crumbs |= {file: numbers[file] | {_PIECE: place % pieces} for place, file in enumerate(task.files)}
    lumps = {file: numbers[file] for file in files if file not in crumbs and _lump(reader, file) > fair_share}
    plain = {file: numbers[file] for file in files if file not in crumbs and file not in lumps}

    frames = [reader.scan(plain, select)] if plain else []
    if crumbs:  # Gathered, or each Spark task would write a tiny file to each partition.
        tasks = max(2 * cores, reader.weight(crumbs) // _GATHERED_TASK)
        is_one_piece = len({(each[PARTITION], each[_PIECE]) for each in crumbs.values()}) == 1
        frames.append(reader.scan(crumbs, select).repartition(1 if is_one_piece else tasks, PARTITION, _PIECE))
    if lumps:  # Dealt out, or one core would transform them while the others idle.
        weight = reader.weight(lumps)
        rounds = math.ceil(weight / (cores * _LARGEST_DEALT_TASK))
        tasks = min(weight // _SMALLEST_DEALT_TASK, cores * rounds)
        frames.append(reader.scan(lumps, select).repartition(tasks, ROW))
    return frames


def _carried_rows(group: Group, reader: Reader, published: DataFrame) -> DataFrame:
    """The published rows, less one for each equal row in the subtracted files."""
    subtracted = {file: {PARTITION: number} for number, task in enumerate(group.tasks) for file in task.subtracted}
    if not subtracted:
        return published
    key = [PARTITION, HASH, SECOND_HASH]
    uses = reader.scan(subtracted, hashes).groupBy(*key).agg(F.count("*").alias(_USES))
    copy_number = F.row_number().over(Window.partitionBy(*key).orderBy(FILE, ROW))
    is_left = copy_number > F.coalesce(_USES, F.lit(0))
    return published.join(uses, key, "left").withColumn(_USES, is_left).where(F.col(_USES)).drop(_USES)


def _lump(reader: Reader, file: File) -> int:
    """The most that one Spark task will get of a file."""
    footer = reader.footers[file]
    return footer.largest_row_group if file.size > _LARGEST_UNSPLIT_FILE else footer.decoded_bytes


def _bound_batches(group: Group, reader: Reader) -> None:
    """Spark 3.5 bounds a worker's batch by rows alone, which is too much where rows are books."""
    if reader.spark.version.startswith("3."):
        footers = (reader.footers[file] for file in group.files)
        row_bytes = max(1, *(footer.decoded_bytes // max(1, footer.rows) for footer in footers))
        rows = max(1, min(_MOST_BATCH_ROWS, _BATCH_BYTES // row_bytes))
        reader.spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", rows)
