"""Turning listed files into DataFrames, without Spark's guesses about partitions and schemas."""

import json
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

import pyarrow as pa
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import Column, DataFrame, DataFrameReader, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from vws_core.errors import VwsError
from vws_core.spark.files import Location, cause_of
from vws_core.spark.input.footers import Footer, read_footers
from vws_core.spark.input.listing import NULL_VALUE, STRAY, InputFile, list_input, partition_filter, partition_values
from vws_core.spark.settings import Settings

MAX_ROW_BYTES = 64 << 20
ONLY_CORPUS = "all"
FILE, PARTITION, CORPUS, _PIECE, _ROW = (f"vws__{name}" for name in ("file", "part", "corpus", "piece", "row"))
_MB = 1 << 20
_TEXT_TYPES = (pa.string(), pa.large_string(), pa.string_view(), pa.binary(), pa.large_binary(), pa.null())


class Failure(NamedTuple):
    partition: str
    file: str
    reason: str

    @classmethod
    def of(cls, file: InputFile, reason: str) -> "Failure":
        return cls(file.partition, str(file.location), reason)


@dataclass
class Group:
    """Whole partitions that have the same columns. The FILE and PARTITION columns index its lists."""

    schema: StructType
    partitions: list[str] = field(default_factory=list)
    files: list[InputFile] = field(default_factory=list)


def column(name: str) -> Column:
    return F.col(f"`{name.replace('`', '``')}`")


class Reader:
    def __init__(self, spark: SparkSession, settings: Settings) -> None:
        self._spark = spark
        self._settings = settings
        self._corpus_column = settings.corpus_key
        self._schemas: dict[frozenset[pa.Schema], StructType | str] = {}
        self.footers: dict[InputFile, Footer] = {}
        self.faults: dict[InputFile, str] = {}

    def inspect(self, files: Iterable[InputFile], *, insist: bool) -> None:
        """Sort files into `footers` and `faults`. With `insist`, a fault that all share is an error."""
        unseen = [file for file in files if file not in self.footers and file not in self.faults]
        misfits = {}
        for file, footer in read_footers(unseen).items():
            if isinstance(footer, str):
                self.faults[file] = footer
            elif misfit := self._misfit(footer.schema, partition_values(file.partition)):
                misfits[file] = misfit
            else:
                self.footers[file] = footer
        if insist and misfits and not self.footers:
            file, misfit = next(iter(misfits.items()))
            raise VwsError(f"{file.location}: {misfit}")
        self.faults |= misfits

    def groups(self, partitions: Mapping[str, Sequence[InputFile]]) -> list[Group]:
        """Group inspected partitions. One whose files Spark cannot read together goes to `faults`."""
        groups: dict[frozenset[pa.Schema], Group] = {}
        for partition, files in partitions.items():
            samples = {self.footers[file].schema: file for file in files}
            key = frozenset(samples)
            if key not in self._schemas:
                self._schemas[key] = self._merged_schema(samples.values())
            if isinstance(schema := self._schemas[key], str):
                self.faults |= dict.fromkeys(files, schema)
                continue
            group = groups.setdefault(key, Group(schema))
            group.partitions.append(partition)
            group.files += files
        return list(groups.values())

    def corpus_of(self, partition: str) -> str | None:
        """The corpus that a partition's folders name, if they do."""
        return partition_values(partition).get(self._corpus_column)

    def rows(self, group: Group) -> DataFrame:
        """The group's columns, then FILE, PARTITION and CORPUS, in tasks that are neither huge nor tiny."""
        cores = self._spark.sparkContext.defaultParallelism
        fair_share = max(16 * _MB, 1.25 * self._weight(group.files) / cores)
        by_partition = defaultdict(list)
        for file in group.files:
            by_partition[file.partition].append(file)
        crumbs: dict[InputFile, int] = {}
        for files in by_partition.values():
            if len(files) > 1 and self._weight(files) < len(files) * _MB:
                pieces = math.ceil((self._weight(files) + 1) / min(64 * _MB, fair_share / 2))
                crumbs |= {file: index % pieces for index, file in enumerate(files)}
        lumps = {file: 0 for file in group.files if file not in crumbs and self._lump(file) > fair_share}
        plain = {file: 0 for file in group.files if file not in crumbs and file not in lumps}

        self._bound_batches(group)
        frames = [self._scan(group, plain)] if plain else []
        if crumbs:  # Gathered, or each task would write a tiny file to each partition.
            tasks = max(2 * cores, self._weight(crumbs) // (128 * _MB))
            frames.append(self._scan(group, crumbs).repartition(tasks, PARTITION, _PIECE))
        if lumps:  # Dealt out, or one core would segment them while the others idle.
            weight = self._weight(lumps)
            tasks = min(weight // (8 * _MB), cores * math.ceil(weight / (cores * 256 * _MB)))
            frames.append(self._scan(group, lumps).repartition(tasks, _ROW))
        return reduce(DataFrame.union, frames).drop(_PIECE, _ROW)

    def texts(self, groups: Sequence[Group]) -> DataFrame:
        """The columns `corpus` and `text`, for statistics. A row past the size limit has null text."""
        frames = [
            self.rows(group).select(F.col(CORPUS).alias("corpus"), self.bounded_text.alias("text")) for group in groups
        ]
        return reduce(DataFrame.union, frames)

    @property
    def bounded_text(self) -> Column:
        text = column(self._settings.text_column).cast("string")
        return F.when(F.octet_length(text) <= MAX_ROW_BYTES, text)

    def _scan(self, group: Group, pieces: Mapping[InputFile, int]) -> DataFrame:
        numbers = {partition: number for number, partition in enumerate(group.partitions)}
        facts = [
            {
                "vws__path": file.location.escaped_uri,
                FILE: number,
                PARTITION: numbers[file.partition],
                _PIECE: pieces[file],
                CORPUS: self.corpus_of(file.partition),
            }
            for number, file in enumerate(group.files)
            if file in pieces
        ]
        fact_type = f"array<struct<vws__path:string,{FILE}:int,{PARTITION}:int,{_PIECE}:int,{CORPUS}:string>>"
        lookup = self._spark.range(1, numPartitions=1).select(
            F.inline(F.from_json(F.lit(json.dumps(facts)), fact_type))
        )
        # Damage past the footer shows as missing rows, which the job finds by counting.
        reader = self._parquet().options(ignoreCorruptFiles=True, ignoreMissingFiles=True)
        rows = reader.schema(group.schema).parquet(*(file.location.uri for file in pieces))
        metadata = "_metadata"
        while metadata in map(str.lower, group.schema.names):  # Spark steps aside in the same way.
            metadata = f"_{metadata}"
        path, row = F.col(f"{metadata}.file_path"), F.col(f"{metadata}.row_index")
        rows = rows.select("*", path.alias("vws__path"), row.alias(_ROW))
        in_rows = F.lit(ONLY_CORPUS)
        if self._corpus_column in group.schema.names:
            value = column(self._corpus_column).cast("string")
            in_rows = F.when(value != "", value).otherwise(NULL_VALUE)
        own_columns = map(column, group.schema.names)
        corpus = F.coalesce(CORPUS, in_rows).alias(CORPUS)
        return rows.join(F.broadcast(lookup), "vws__path").select(*own_columns, FILE, PARTITION, corpus, _PIECE, _ROW)

    def _bound_batches(self, group: Group) -> None:
        """Spark 3.5 bounds a worker's batch by rows alone, which is too much where rows are books."""
        if self._spark.version.startswith("3."):
            footers = (self.footers[file] for file in group.files)
            row_bytes = max(1, *(footer.decoded_bytes // max(1, footer.rows) for footer in footers))
            rows = max(1, min(10_000, 16 * _MB // row_bytes))
            self._spark.conf.set("spark.sql.execution.arrow.maxRecordsPerBatch", rows)

    def _parquet(self) -> DataFrameReader:
        options = {"recursiveFileLookup": True, "__globPaths__": False}
        return self._spark.read.options(**options, **{"parquet.page.verify-checksum.enabled": True})

    def _merged_schema(self, samples: Iterable[InputFile]) -> StructType | str:
        try:
            return self._parquet().parquet(*(file.location.uri for file in samples), mergeSchema=True).schema
        except (PySparkException, Py4JJavaError) as error:
            return f"Spark cannot read this partition's columns: {cause_of(error)}"

    def _misfit(self, schema: pa.Schema, folders: Mapping[str, str]) -> str | None:
        settings, names = self._settings, [*schema.names, *folders]
        if settings.text_column not in schema.names:
            return f"there is no text column {settings.text_column!r}; the columns are {', '.join(names)}"
        if settings.corpus_column and settings.corpus_column not in names:
            return f"there is no corpus column {settings.corpus_column!r}; the columns are {', '.join(names)}"
        if len(set(schema.names)) < len(schema.names):
            return "two columns have the same name"
        kind = schema.field(settings.text_column).type
        if (kind.value_type if pa.types.is_dictionary(kind) else kind) not in _TEXT_TYPES:
            return f"the text column {settings.text_column!r} holds {kind}, not strings"
        for name in names:
            if name.lower() in (settings.output_column.lower(), settings.error_column.lower()):
                return f"the input already has a column {name!r}; name another with --output-column"
        return None

    def _weight(self, files: Iterable[InputFile]) -> int:
        return sum(self.footers[file].decoded_bytes for file in files)

    def _lump(self, file: InputFile) -> int:
        """The most that one task will get of a file. Spark splits nothing under 4 MB."""
        footer = self.footers[file]
        return footer.largest_row_group if file.size > 8 * _MB else footer.decoded_bytes


def read_texts(spark: SparkSession, settings: Settings) -> DataFrame:
    """The whole input as the columns `corpus` and `text`. Any unreadable file is an error."""
    listing = list_input(spark, Location.of(spark, settings.input))
    wanted = partition_filter(settings.partitions, listing.layout or [])
    partitions = {name: files for name, files in listing.partitions.items() if wanted(name)}
    reader = Reader(spark, settings)
    reader.inspect((file for files in partitions.values() for file in files), insist=True)
    groups = [] if reader.faults else reader.groups(partitions)
    for file, reason in (reader.faults | dict.fromkeys(listing.strays, STRAY)).items():
        raise VwsError(f"{file.location}: {reason}")
    if not groups:
        raise VwsError(f"there are no Parquet files to read in {settings.input}")
    return reader.texts(groups)
