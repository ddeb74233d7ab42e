"""Writing tasks' rows into a staging folder, and proving that every one of them is there."""

import tempfile
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, Protocol

from pyspark.sql import DataFrame
from pyspark.sql import functions as F

from vws_core.spark.conf import session_settings
from vws_core.spark.storage.local import LocalLocation
from vws_core.spark.storage.location import Location, RefusedError, StorageError
from vws_core.spark.table import parquet
from vws_core.spark.table.columns import Path
from vws_core.spark.table.deciding import Task
from vws_core.spark.table.fitting import Misfit
from vws_core.spark.table.identity import Content
from vws_core.spark.table.inspector import telling
from vws_core.spark.table.passes import require_rows, run_pass
from vws_core.spark.table.publishing import Staged
from vws_core.spark.table.reading import FILE, HASH, PARTITION, Reader
from vws_core.spark.table.records import File, Record
from vws_core.spark.table.rows import Group, rows_of
from vws_core.spark.table.staging import Stagings, protect_as_created
from vws_core.spark.table.table_logs import committed_files

_COMMIT_SETTINGS = {
    "mapreduce.fileoutputcommitter.algorithm.version": "1",  # Version 2 keeps a failed task's files.
    "mapreduce.fileoutputcommitter.marksuccessfuljobs": "false",
}
_UNACCOUNTED = (
    "{:,} of its rows are in no input file, where the job's record says {:,}; restore the output and its state "
    "together, or pass --prune --force to rebuild the partition from its input"
)


@dataclass(frozen=True)
class Transformed:
    rows: DataFrame
    """The rows that were given, with the added columns."""
    contents: Callable[[], Mapping[int, Content]]
    """Once the rows are written: for each number in FILE, the content that HASH adds up to."""
    making: Callable[[Task], dict[str, Any]]
    """Once the rows are written: the notes to keep in a partition's record."""
    outcome: Callable[[Task], Any]
    """Once the rows are written: whatever the caller wants to hear back about a partition."""


class Transform(Protocol):
    """Adds columns to rows. It also sums up their hashes, as it has them at hand and another pass would be slow."""

    added_columns: list[str]
    long_columns: list[str]
    text_paths: list[Path]  # where the rows have free text, in which two of them may be equal by chance

    @property
    def misfit(self) -> Misfit: ...

    def made(self, record: Record) -> bool:
        """Whether a partition was made with the present settings."""

    def outdates(self, record: Record) -> str | None:
        """Why a partition that was made so must be made again."""

    def apply(self, rows: DataFrame, group: Group) -> Transformed: ...


@dataclass(frozen=True)
class Written:
    task: Task
    staged: Staged
    outcome: Any


def write(group: Group, reader: Reader, transform: Transform, stagings: Stagings) -> dict[str, Written]:
    """The tasks of a group must be protected alike."""

    def write_once() -> dict[str, Written]:
        staging = stagings.new(group.tasks[0].partition)
        reader.require_spelling(staging)
        return _write(group, reader, transform, staging)

    return run_pass(reader, group.all_files, write_once)


def _write(group: Group, reader: Reader, transform: Transform, staging: Location) -> dict[str, Written]:
    transformed = transform.apply(rows_of(group, reader), group)
    rows = transformed.rows.drop(FILE, HASH)
    settings = parquet.write_settings([reader.footers[file] for file in group.files], transform.long_columns)
    with session_settings(reader.spark, settings | _COMMIT_SETTINGS):
        is_committed = _save(rows, staging / "rows")
        summed = transformed.contents()
        contents = {file: summed.get(number, Content()) for number, file in enumerate(group.files)}
        _account_for_reading(group, reader, contents)
        contents = {file: telling(reader, file, content) for file, content in contents.items()}

        written = {}
        for number, task in enumerate(group.tasks):
            folder = staging / f"rows/{PARTITION}={number}"
            outputs = {entry.name: entry.size for entry in folder.entries() if is_committed(entry.name)}
            if not outputs:  # A file with no rows still tells readers the columns.
                folder = staging / f"empty-{number}"
                _writer(rows.drop(PARTITION).limit(0)).save(folder.uri)
                outputs = {entry.name: entry.size for entry in folder.entries()}
            record = task.record(contents, outputs)
            record = replace(record, added_columns=transform.added_columns, making=transformed.making(task))
            written[task.partition] = Written(task, Staged(record, folder), transformed.outcome(task))
    _secure(staging, list(written.values()))
    return written


def _writer(rows: DataFrame) -> Any:
    return rows.write.format(parquet.FORMAT).options(**parquet.LOCAL_OPTIONS)


def _save(rows: DataFrame, folder: Location) -> Callable[[str], bool]:
    """Write a folder for each PARTITION. The result tells the names of its files from those of failed tasks."""
    if not folder.is_object_store:
        _writer(rows).partitionBy(PARTITION).save(folder.uri)
        return lambda name: name.endswith(parquet.ENDING)
    # A batch write renames each file twice, which here is to copy it. Spark's streaming sink writes each file in its
    # place and logs those that count, so the rows go through it, joined to a stream of one row.
    spark = rows.sparkSession
    one_row = spark.readStream.load(format="rate-micro-batch", rowsPerBatch=1, numPartitions=1).select()
    sink = rows.crossJoin(F.broadcast(one_row)).writeStream.format(parquet.FORMAT).partitionBy(PARTITION)
    with tempfile.TemporaryDirectory() as checkpoint:
        sink.trigger(once=True).start(folder.uri, checkpointLocation=f"file:{checkpoint}").awaitTermination()
    return committed_files(folder).__contains__


def _account_for_reading(group: Group, reader: Reader, contents: Mapping[File, Content]) -> None:
    require_rows(reader, {file: contents[file].rows for task in group.tasks for file in task.files})
    faults = {}
    for task in group.tasks:
        carried = sum(contents[file].rows for file in task.carried)
        if carried != task.carried_rows:
            faults[task.carried[0]] = _UNACCOUNTED.format(carried, task.carried_rows)
    reader.fail(faults)


def _secure(staging: Location, partitions: Sequence[Written]) -> None:
    """Count the rows in the staged files, protect the files, and make them outlast a loss of power."""
    files = []
    promised: Counter[str] = Counter()
    for each in partitions:
        record, folder = each.staged
        assert record is not None and folder is not None
        promised[each.task.partition] = record.rows - each.task.base.rows
        new_names = record.outputs.keys() - each.task.base.outputs.keys()
        files += [(each.task.partition, folder / name, record.outputs[name]) for name in new_names]
    counted: Counter[str] = Counter()
    footers = parquet.read_footers([(location, size) for _, location, size in files])
    for (partition, location, _), footer in zip(files, footers, strict=True):
        if isinstance(footer, str):
            raise StorageError(f"{location} was not written whole: {footer}")
        counted[partition] += footer.rows
    if counted != promised:
        raise StorageError(f"{counted.total():,} rows reached the files in {staging}, of {promised.total():,}")

    if isinstance(staging, LocalLocation):
        folders = [each.staged.folder for each in partitions if each.staged.folder is not None]
        protect_as_created(staging, folders)
        above = {parent.uri: parent for folder in folders for parent in folder.ancestors()}
        for location in (*(location for _, location, _ in files), *folders):
            location.sync()
        for folder in above.values():
            with suppress(RefusedError):  # Those that the job may not read, it did not make.
                folder.sync()
