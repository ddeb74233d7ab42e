"""Where a table has its text and the names of its corpora, as the settings say."""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import TypeVar

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql import types as T

from vws_core.errors import VwsError
from vws_core.spark.routing import ONLY_CORPUS, corpus_name
from vws_core.spark.settings import Settings
from vws_core.spark.storage import locate
from vws_core.spark.table.columns import Path, column, type_at
from vws_core.spark.table.deciding import NEW, Task
from vws_core.spark.table.fitting import fit_columns
from vws_core.spark.table.listing import Input, NoDataError, partition_filter, partition_values
from vws_core.spark.table.passes import MiscountError, run_pass
from vws_core.spark.table.reading import PARTITION, FaultsFoundError, Reader, literal
from vws_core.spark.table.records import Failure, Record
from vws_core.spark.table.rows import Group, rows_of

MAX_ROW_BYTES = 64 << 20
_TEXT_TYPES = (T.StringType, T.BinaryType, T.NullType)

Result = TypeVar("Result")
Use = Callable[[DataFrame, Callable[[int], None]], Result]
"""Takes a frame of texts, and a check that it must call with the number of texts that it saw."""


class Texts:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.columns = settings.texts
        self.added_columns = [name for text in self.columns for name in (text.output, text.error)]

    def paths(self) -> list[Path]:
        """Each path that a text column's name may stand for."""
        return [path for text in self.columns for path in (text.path_in([text.name]), text.path_in([]))]

    def misfit(self, schema: T.StructType, partition: str) -> str | None:
        """Why a file with these columns cannot be segmented."""
        names = [*schema.names, *partition_values(partition)]
        for text in self.columns:
            path = text.path_in(schema.names)
            kind = type_at(schema, path)
            is_all_null = any(type_at(schema, path[:depth]) == T.NullType() for depth in range(1, len(path)))
            if kind is None and not is_all_null:
                return f"there is no text column {text.name!r}; the columns are {', '.join(names)}"
            if kind is not None and not isinstance(kind, _TEXT_TYPES):
                return f"the text column {text.name!r} holds {kind.simpleString()}, not strings"
        corpus_column = self._settings.corpus_column
        if corpus_column and corpus_column not in names:
            return f"there is no corpus column {corpus_column!r}; the columns are {', '.join(names)}"
        added = {name.lower() for name in self.added_columns}
        for name in names:
            if name.lower() in added:
                return f"the input already has a column {name!r}; name another with --output-column"
        return None

    def corpus_of(self, partition: str) -> str | None:
        """The corpus that a partition's folders name, if they do."""
        return partition_values(partition).get(self._settings.corpus_key)

    def corpus_in(self, group: Group) -> Column:
        by_folder = [self.corpus_of(task.partition) for task in group.tasks]
        if by_folder[0] is not None:
            return F.element_at(literal(by_folder, "string"), F.col(PARTITION) + 1)
        if self._settings.corpus_key not in group.schema.names:
            return F.lit(ONLY_CORPUS)
        return corpus_name(column(self._settings.corpus_key))

    def texts_in(self, group: Group) -> list[Column]:
        paths = [text.path_in(group.schema.names) for text in self.columns]
        values = [F.lit(None) if type_at(group.schema, path) is None else column(*path) for path in paths]
        return [value.cast("string") for value in values]

    def read(self, groups: Sequence[Group], reader: Reader, use: Use[Result]) -> Result:
        """Give `use` the groups' texts, as often as it takes to read them all."""
        tasks = [task for group in groups for task in group.tasks]
        rows = sum(task.carried_rows + sum(reader.footers[file].rows for file in task.files) for task in tasks)

        def check(seen: int) -> None:
            if seen != rows * len(self.columns):
                raise MiscountError(f"{seen:,} texts were counted in {rows:,} rows")

        frame = self.frame(groups, reader)
        return run_pass(reader, [file for group in groups for file in group.all_files], lambda: use(frame, check))

    def frame(self, groups: Sequence[Group], reader: Reader) -> DataFrame:
        """The columns `corpus` and `text`, with a row for each text. One past the size limit is null."""
        frames = []
        for group in groups:
            texts = [bounded(text) for text in self.texts_in(group)]
            text = texts[0] if len(texts) == 1 else F.explode(F.array(*texts))
            frames.append(rows_of(group, reader).select(self.corpus_in(group).alias("corpus"), text.alias("text")))
        return reduce(DataFrame.union, frames)


def bounded(text: Column) -> Column:
    return F.when(F.octet_length(text) <= MAX_ROW_BYTES, text)


def no_data(settings: Settings) -> NoDataError:
    return NoDataError(f"no partition of {settings.input} fits {' '.join(settings.partitions)}")


def read_texts(spark: SparkSession, settings: Settings, use: Use[Result]) -> Result:
    """Give `use` the whole input as the columns `corpus` and `text`. Any unreadable file is an error."""
    table = Input(locate(spark, settings.input))
    reader = Reader(spark, table.root)
    listing = table.list()
    _refuse([*listing.unlisted, *listing.strays], reader)
    if not listing.partitions:
        raise VwsError(f"there are no Parquet files to read in {settings.input}")
    wanted = partition_filter(settings.partitions, listing.layout or [])
    tasks = [Task(name, NEW, files, Record()) for name, files in listing.partitions.items() if wanted(name)]
    if not tasks:
        raise no_data(settings)
    texts = Texts(settings)
    try:
        fitting = fit_columns(tasks, {}, reader, texts.misfit, is_proven=False)
        return texts.read(fitting.groups(tasks), reader, use)
    except FaultsFoundError:
        _refuse([Failure(*fault) for fault in reader.faults.items()], reader)
        raise


def _refuse(failures: Sequence[Failure], reader: Reader) -> None:
    if failures:
        raise VwsError(f"{reader.locate(failures[0].file)}: {failures[0].reason}")
