"""The columns that each task's partition will have. A file that does not fit them fails by name."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field

from pyspark.sql.types import StructType

from vws_core.errors import VwsError
from vws_core.spark.table.columns import ClashError, filled, merged, parse_schema
from vws_core.spark.table.deciding import Task
from vws_core.spark.table.reading import Reader
from vws_core.spark.table.records import File, Record
from vws_core.spark.table.rows import Group

Misfit = Callable[[StructType, str], str | None]
"""Why a file with these columns, in this partition, is of no use."""


@dataclass
class Fitting:
    columns: dict[str, StructType] = field(default_factory=dict)  # by partition, with void where all is null
    written: dict[str, StructType] = field(default_factory=dict)  # the same with a type for each void
    retyped: set[str] = field(default_factory=set)  # partitions whose published files must take other types

    def groups(self, tasks: Iterable[Task], also_by: Callable[[str], Hashable] = lambda partition: None) -> list[Group]:
        """The tasks gathered by their columns, and by whatever `also_by` says of their partitions."""
        alike = defaultdict(list)
        for task in tasks:
            alike[self.written[task.partition], also_by(task.partition)].append(task)
        return [Group(schema, its_tasks) for (schema, _), its_tasks in alike.items()]


def fit_columns(
    tasks: Collection[Task], records: Mapping[str, Record], reader: Reader, misfit: Misfit, is_proven: bool
) -> Fitting:
    """Unless `misfit` is proven on this input, a fault that it finds in every file is one of the settings."""
    reader.open(file for task in tasks for file in (*task.files, *task.carried, *task.subtracted))
    _check_fit([file for task in tasks for file in (*task.files, *task.carried)], reader, misfit, is_proven)
    fitting = Fitting()
    clashes: dict[File, str] = {}
    for task in tasks:
        keeps_published_rows = task.appends or task.carried
        start = parse_schema(records[task.partition].columns if keeps_published_rows else "")
        fitting.columns[task.partition] = _merge(start, task.files, reader, clashes)
    reader.fail(clashes)

    # Where a column has held only nulls, it takes the type that it has elsewhere, so that the table reads as one.
    untouched = {name: record for name, record in records.items() if name not in fitting.columns}
    texts = {record.columns for record in untouched.values()} | {each.json() for each in set(fitting.columns.values())}
    hints = [parse_schema(text) for text in sorted(texts)]
    written = {schema: filled(schema, hints) for schema in set(fitting.columns.values())}
    fitting.written = {partition: written[schema] for partition, schema in fitting.columns.items()}
    for task in tasks:
        if task.appends and not _extends(fitting.written[task.partition], records[task.partition]):
            fitting.retyped.add(task.partition)
    for name, record in untouched.items():
        if record.columns != record.written_columns and not _extends(
            filled(parse_schema(record.columns), hints), record
        ):
            fitting.retyped.add(name)
    return fitting


def _check_fit(files: Collection[File], reader: Reader, misfit: Misfit, is_proven: bool) -> None:
    misfits = {}
    for file in files:
        if reason := misfit(reader.schema_of(file), file.partition):
            misfits[file] = reason
    if misfits and len(misfits) == len(files) and not is_proven:
        file, reason = next(iter(misfits.items()))
        raise VwsError(f"{reader.locate(file)}: {reason}")
    reader.fail(misfits)


def _merge(schema: StructType, files: Collection[File], reader: Reader, clashes: dict[File, str]) -> StructType:
    fitting_shapes = set()
    for file in files:
        shape = reader.footers[file].shape
        if shape not in fitting_shapes:
            try:
                schema = merged(schema, reader.schema_of(file))
                fitting_shapes.add(shape)
            except ClashError as clash:
                clashes[file] = str(clash)
    return schema


def _extends(schema: StructType, record: Record) -> bool:
    """Whether files with this schema can lie beside the partition's."""
    return all(schema[each.name].dataType == each.dataType for each in parse_schema(record.written_columns))
