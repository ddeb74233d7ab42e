"""Turning listed files into DataFrames, without Spark's guesses about partitions and schemas."""

import json
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import reduce
from typing import Any

from py4j.protocol import Py4JJavaError
from pyspark.errors import AnalysisException, PySparkException
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.types import StructType

from vws_core.spark.storage.hadoop import Jvm, cause_of
from vws_core.spark.storage.local import LocalLocation
from vws_core.spark.storage.location import Location, RefusedError, StorageError, retried
from vws_core.spark.table import parquet
from vws_core.spark.table.columns import Path, row_hash
from vws_core.spark.table.listing import partition_values
from vws_core.spark.table.parquet import Footer, Shape
from vws_core.spark.table.records import File

# Columns of our own, which go along with the rows.
FILE = "vws__file"  # the place of a row's file in the list that was asked for
PARTITION = "vws__part"  # a number for its partition
ROW = "vws__row"  # its place in its file
HASH = "vws__hash"
SECOND_HASH = "vws__hash2"  # One of 64 bits would match by chance among billions of rows.
_PATH = "vws__path"

Select = Callable[[StructType, Collection[Path]], list[Column]]
"""The columns to take from some files, given their schema and the columns that are no part of their rows."""


class LocaleError(StorageError):
    """The JVM was started in a locale that cannot spell a file's name."""


class FaultsFoundError(Exception):
    """Some files have just been added to the reader's `faults`, so whatever was planned with them is void."""


class Reader:
    def __init__(self, spark: SparkSession, input_root: Location, output_root: Location | None = None) -> None:
        self.spark = spark
        self._roots = {False: input_root, True: output_root}
        self._jvm = Jvm(spark)
        self._spells_unicode = self._jvm.spells_unicode()
        self._schemas: dict[Shape, StructType] = {}
        self._schemas_with_voids: dict[Shape, StructType] = {}
        self._refusals: dict[Shape, str] = {}
        self.footers: dict[File, Footer] = {}
        self.faults: dict[File, str] = {}
        self.added_columns: dict[str, Sequence[str]] = {}  # in each partition's output files

    def forget_files(self) -> None:
        self.footers = {}
        self.faults = {}

    def locate(self, file: File) -> Location:
        root = self._roots[file.is_output]
        assert root is not None
        return root / file.path

    def require_spelling(self, location: Location) -> None:
        if isinstance(location, LocalLocation) and not self._spells_unicode and not location.uri.isascii():
            raise LocaleError(f"the JVM's locale cannot spell {location}; start Spark with LC_ALL=C.UTF-8")

    def fail(self, faults: Mapping[File, str]) -> None:
        if faults:
            self.faults |= faults
            raise FaultsFoundError

    def open(self, files: Iterable[File]) -> None:
        """Read the footers, so that `footers` and `schema_of` know these files."""
        unseen = [file for file in dict.fromkeys(files) if file not in self.footers]
        places = [(self.locate(file), file.size) for file in unseen]
        for location, _ in places:
            self.require_spelling(location)
        faults = {}
        for file, footer in zip(unseen, parquet.read_footers(places), strict=True):
            if isinstance(footer, str):
                faults[file] = footer
            elif fault := self._learn_schema(file, footer.shape):
                faults[file] = fault
            else:
                self.footers[file] = footer
        self.fail(faults)

    def _learn_schema(self, file: File, shape: Shape) -> str | None:
        """Ask Spark how it reads files of this shape, and return the reason if it cannot."""
        if shape in self._schemas or shape in self._refusals:
            return self._refusals.get(shape)
        if len({name.lower() for name in shape.schema.names}) < len(shape.schema.names):
            return "two columns have the same name"

        def ask() -> None:
            try:
                self._schemas[shape] = parquet.spark_schema(self.spark, self.locate(file))
                self._schemas_with_voids[shape] = parquet.with_voids(self._schemas[shape], shape)
            except (PySparkException, Py4JJavaError) as error:
                if not isinstance(error, AnalysisException) or "PARQUET" not in str(error).upper().partition("]")[0]:
                    raise StorageError(cause_of(error)) from None
                self._refusals[shape] = f"Spark cannot read its columns: {cause_of(error)}"

        try:
            retried(ask)
        except StorageError as error:
            return self.fault_of(file, str(error))
        return self._refusals.get(shape)

    def fault_of(self, file: File, cause: str) -> str:
        """Why Spark keeps failing on a file. If the storage is to blame and may recover, that is raised instead."""
        try:
            retried(self.locate(file).read_through)
        except RefusedError as error:
            return str(error)
        return f"it is damaged: {cause}"

    def schema_of(self, file: File) -> StructType:
        """Its columns, but for those that the job added. One that holds only nulls may have the type void."""
        shape = self.footers[file].shape
        schema = self._schemas_with_voids[shape]
        if not file.is_output:
            return schema
        return StructType([field for field in schema if field.name not in self._added_to(file)])

    def _added_to(self, file: File) -> tuple[str, ...]:
        return tuple(self.added_columns.get(file.partition, ())) if file.is_output else ()

    def weight(self, files: Iterable[File]) -> int:
        return sum(self.footers[file].decoded_bytes for file in files)

    def scan(self, files: Mapping[File, Mapping[str, int]], select: Select, skips_errors: bool = False) -> DataFrame:
        """The rows of opened files: what `select` takes, the numbers given for each file, and ROW."""
        alike: dict[tuple[Shape, tuple[str, ...]], dict[File, Mapping[str, int]]] = defaultdict(dict)
        for file, numbers in files.items():
            alike[self.footers[file].shape, self._added_to(file)][file] = numbers
        frames = [self._scan_alike(group, *key, select, skips_errors) for key, group in alike.items()]
        return reduce(DataFrame.union, frames)

    def _scan_alike(
        self,
        files: Mapping[File, Mapping[str, int]],
        shape: Shape,
        added: Sequence[str],
        select: Select,
        skips_errors: bool,
    ) -> DataFrame:
        schema = self._schemas[shape]
        first = next(iter(files))
        # A compaction may copy the partition's values into its files.
        left_out = [(name,) for name in (*added, *partition_values(first.partition))]
        metadata = "_metadata"
        while metadata in map(str.lower, schema.names):  # Spark steps aside in the same way.
            metadata = f"_{metadata}"
        rows = parquet.read(self.spark, [self.locate(file) for file in files], schema, skips_errors)
        taken = [*select(schema, left_out), F.col(f"{metadata}.row_index").alias(ROW)]
        if len(files) == 1:
            return rows.select(*taken, *(F.lit(number).alias(name) for name, number in files[first].items()))
        rows = rows.select(*taken, F.col(f"{metadata}.file_path").alias(_PATH))
        facts = [{_PATH: self._jvm.escaped(self.locate(file).uri), **numbers} for file, numbers in files.items()]
        fields = ",".join(f"{name}:int" for name in files[first])
        lookup = self.spark.range(1, numPartitions=1).select(
            F.inline(literal(facts, f"struct<{_PATH}:string,{fields}>"))
        )
        return rows.join(F.broadcast(lookup), _PATH).drop(_PATH)


def literal(values: Sequence[Any], item_type: str) -> Column:
    """An array, sent as one string, since each value of a list would be a round trip to the JVM."""
    return F.from_json(F.lit(json.dumps(values)), f"array<{item_type}>")


def hashes(schema: StructType, left_out: Collection[Path]) -> list[Column]:
    """HASH and SECOND_HASH, as a `Select`. Spark computes only those that are used."""
    return [row_hash(schema, left_out).alias(HASH), row_hash(schema, left_out, salt=1).alias(SECOND_HASH)]
