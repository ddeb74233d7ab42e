"""The one place that knows Parquet: what footers tell, and how Spark is to read and write the format."""

from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, DataFrameReader, SparkSession
from pyspark.sql import types as T

from vws_core.spark.storage.local import LocalLocation
from vws_core.spark.storage.location import Location, RefusedError

FORMAT = "parquet"
ENDING = ".parquet"

SESSION_SETTINGS = {
    # Rows may be whole books: bound the buffer that Spark counts in rows.
    "spark.sql.parquet.columnarReaderBatchSize": "64",
    "spark.sql.parquet.datetimeRebaseModeInRead": "CORRECTED",
    "spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED",
    "spark.sql.parquet.int96RebaseModeInRead": "CORRECTED",
    "spark.sql.parquet.int96RebaseModeInWrite": "CORRECTED",
}
# The raw file system keeps no .crc files, which go stale when a file is replaced and cannot follow a name with a colon.
LOCAL_OPTIONS = {"fs.file.impl": "org.apache.hadoop.fs.RawLocalFileSystem", "fs.file.impl.disable.cache": "true"}

_MAGIC = b"PAR1"
_TRAILER_BYTES = 8  # The footer's length, and then the magic.
_USUAL_FOOTER_BYTES = 4096
_SHORT_ROW_BYTES = 64  # A footer understates text that is stored as indices into a list of its values.
_ROW_GROUP_BYTES = 32 << 20
_REMOTE_THREADS = 16  # They hide a remote store's latency.


@dataclass(frozen=True)
class Shape:
    """Equal for files that Spark reads with the same types."""

    schema: pa.Schema
    stored_types: tuple[str, ...]  # Arrow gives INT96 and nanoseconds one type, and Spark reads only the first.

    def __hash__(self) -> int:
        return hash(self.stored_types)  # Hashing a schema is slow, and comparing two is not.

    @property
    def has_int96(self) -> bool:
        return "INT96" in self.stored_types


@dataclass(frozen=True)
class Footer:
    shape: Shape
    rows: int
    decoded_bytes: int
    largest_row_group: int  # in decoded bytes; Spark cannot split a row group between tasks

    @property
    def has_long_rows(self) -> bool:
        return self.decoded_bytes > 2 * _SHORT_ROW_BYTES * self.rows


def read_footers(files: Sequence[tuple[Location, int]]) -> list[Footer | str]:
    """For each file and its size, the footer or the reason why it has none."""
    on_disk = all(isinstance(location, LocalLocation) for location, _ in files)
    with ThreadPoolExecutor(1 if on_disk else _REMOTE_THREADS) as pool:
        return list(pool.map(lambda file: _read_footer(*file), files))


def _read_footer(location: Location, size: int) -> Footer | str:
    try:
        tail = location.read(max(0, size - _USUAL_FOOTER_BYTES))
        if not tail.endswith(_MAGIC):
            return "it is not a Parquet file, or only part of one"
        length = int.from_bytes(tail[-_TRAILER_BYTES : -len(_MAGIC)], "little") + _TRAILER_BYTES
        if len(tail) < length <= size:
            tail = location.read(size - length)
        metadata = pq.read_metadata(pa.BufferReader(tail))
        schema = metadata.schema.to_arrow_schema().remove_metadata()
    except (RefusedError, OSError, pa.ArrowException) as error:
        return str(error).strip()
    groups = [
        max(group.total_byte_size, group.num_rows * _SHORT_ROW_BYTES)
        for group in map(metadata.row_group, range(metadata.num_row_groups))
    ]
    shape = Shape(schema, tuple(column.physical_type for column in metadata.schema))
    return Footer(shape, metadata.num_rows, sum(groups), max(groups, default=0))


def spark_schema(spark: SparkSession, file: Location) -> T.StructType:
    return _reader(spark, [file]).parquet(file.uri).schema


def with_voids(schema: T.StructType, shape: Shape) -> T.StructType:
    """Spark takes a column of nulls alone, as pandas writes it, for integers. Here its type is void."""
    fields = [
        T.StructField(field.name, _with_voids(field.dataType, stored.type), metadata=field.metadata)
        for field, stored in zip(schema, shape.schema, strict=True)
    ]
    return T.StructType(fields)


def _with_voids(kind: T.DataType, stored: pa.DataType) -> T.DataType:
    if pa.types.is_null(stored):
        return T.NullType()
    if isinstance(kind, T.StructType) and pa.types.is_struct(stored):
        return with_voids(kind, Shape(pa.schema(stored), ()))
    if isinstance(kind, T.MapType) and pa.types.is_map(stored):
        return T.MapType(kind.keyType, _with_voids(kind.valueType, stored.item_type))
    if isinstance(kind, T.ArrayType) and hasattr(stored, "value_type"):
        return T.ArrayType(_with_voids(kind.elementType, stored.value_type))
    return kind


def read(spark: SparkSession, files: Sequence[Location], schema: T.StructType, skips_errors: bool) -> DataFrame:
    reader = _reader(spark, files).options(ignoreCorruptFiles=skips_errors, ignoreMissingFiles=skips_errors)
    return reader.schema(schema).parquet(*(file.uri for file in files))


def _reader(spark: SparkSession, files: Sequence[Location]) -> DataFrameReader:
    options = {
        "recursiveFileLookup": "true",  # Spark then makes no columns of folder names.
        "__globPaths__": "false",
        "parquet.page.verify-checksum.enabled": "true",
    }
    if any(":" in file.name for file in files):  # Only then, since it is set up anew for each file.
        options |= LOCAL_OPTIONS
    return spark.read.options(**options)


def write_settings(footers: Sequence[Footer], long_columns: Iterable[str]) -> dict[str, str]:
    """Session settings for writing the rows of these files, given the columns that hold their text."""
    has_int96 = any(footer.shape.has_int96 for footer in footers)
    settings = {
        "spark.sql.parquet.outputTimestampType": "INT96" if has_int96 else "TIMESTAMP_MICROS",
        "parquet.block.size": str(_ROW_GROUP_BYTES),
        "parquet.page.size.row.check.min": "2",
    }
    if all(footer.has_long_rows for footer in footers):
        # Parquet would hash each row group's text in search of repeats, and give up.
        settings |= {f"parquet.enable.dictionary#{name}": "false" for name in long_columns}
    return settings
