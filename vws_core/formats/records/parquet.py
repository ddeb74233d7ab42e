"""Parquet. One thread reads ahead and another writes behind, as Arrow's own reading and writing use threads."""

import tempfile
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from ...errors import VwsError
from ..columns import TextColumn
from ..compression import is_compressed
from ..files import MIB, naming
from ..sources import Source
from . import int96
from .batches import Records, Result, Results, TableRecords
from .schemas import conformed, with_one_schema

_MAGIC = b"PAR1"
_BATCH_BYTES = 2 * MIB
_FIRST_BATCH_ROWS = 16
_MOST_GROWTH = 4
_MOST_BATCH_ROWS = 4096  # Bounds the memory where long rows follow short ones.
_ROW_GROUP_BYTES = 32 * MIB
# Spark trusts this copy of the schema over the file's own, so it would not see the added columns.
_SPARK_SCHEMA = b"org.apache.spark.sql.parquet.row.metadata"


def _is_in_place(source: Source) -> bool:
    """Whether Arrow can open it as it is. People also call a file `.parquet.gz` when only its pages are compressed."""
    if source.is_pipe:
        return False
    with naming(source.name), source.path.open("rb") as file:
        return not is_compressed(source.path) or file.read(len(_MAGIC)) == _MAGIC


@contextmanager
def _seekable(source: Source) -> Iterator[Path]:
    """Parquet is read from its end, so a pipe or a compressed file is first copied."""
    if _is_in_place(source):
        yield source.path
        return
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, "input.parquet")
        with naming(folder), copy.open("wb") as file:
            file.writelines(source.raw_blocks())
        yield copy


@contextmanager
def _opened(source: Source) -> Iterator[tuple[pq.ParquetFile, pa.Schema]]:
    """The file, and the schema that its records are to have."""
    with _seekable(source) as path:

        def open_file(int96_unit: str) -> pq.ParquetFile:
            return pq.ParquetFile(
                path,
                buffer_size=MIB,
                pre_buffer=False,
                page_checksum_verification=True,
                coerce_int96_timestamp_unit=int96_unit,
            )

        try:
            with open_file("ns") as file:
                schema = file.schema_arrow
                metadata = dict(schema.metadata or {})
                is_from_spark = metadata.pop(_SPARK_SCHEMA, None) is not None
                unit, schema = int96.exact_reading(file, open_file, is_from_spark, source.name)
            with open_file(unit) as file:
                yield file, schema.with_metadata(metadata)
        except (pa.ArrowException, OSError) as error:
            raise VwsError(f"{source.name} is not sound Parquet: {error}") from error


def _sized_batches(file: pq.ParquetFile) -> Iterator[pa.RecordBatch]:
    """Each batch's size sets the next one's rows. The footer's sizes cannot, since they count a repeated value once."""
    for batch in file.iter_batches(_FIRST_BATCH_ROWS, use_threads=False):
        rows_that_fit = len(batch) * _BATCH_BYTES // (batch.get_total_buffer_size() + 1)
        rows = min(rows_that_fit, _MOST_GROWTH * len(batch), _MOST_BATCH_ROWS)
        file.reader.set_batch_size(max(1, rows))
        yield batch


def _tables(file: pq.ParquetFile) -> Iterator[pa.Table]:
    """At least one, so that the columns of a file with no rows are checked too."""
    batches = []
    size = 0
    for batch in _sized_batches(file):
        batches.append(batch)
        size += batch.get_total_buffer_size()
        if size >= _BATCH_BYTES / 2:
            yield pa.Table.from_batches(batches)
            batches = []
            size = 0
    yield pa.Table.from_batches(batches, file.schema_arrow)


def _records(source: Source, columns: Sequence[TextColumn]) -> Generator[Records, None, None]:
    with _opened(source) as (file, schema):
        stored_bytes = source.path.stat().st_size if _is_in_place(source) else 0
        first_row = 1
        for table in _tables(file):
            table = conformed(table, schema, source.name).replace_schema_metadata(schema.metadata)
            records = TableRecords(source.name, table, first_row)
            for column in columns:
                records.texts(column)
            yield records
            first_row += len(table)
            source.advance(stored_bytes * len(table) // max(file.metadata.num_rows, 1))


def read(source: Source, columns: Sequence[TextColumn]) -> Iterator[Records]:
    with closing(_records(source, columns)) as batches, ThreadPoolExecutor(1) as reader:
        upcoming = reader.submit(next, batches, None)
        while (records := upcoming.result()) is not None:
            upcoming = reader.submit(next, batches, None)
            yield records


def schema(source: Source, columns: Sequence[TextColumn]) -> pa.Schema | None:
    if not _is_in_place(source):
        return None
    with _opened(source) as (_, declared):
        return declared


def _row_groups(batches: Iterator[Result], schema: pa.Schema) -> Iterator[pa.Table]:
    tables = []
    size = 0
    for result in batches:
        tables.append(conformed(result.table(), schema, result.records.source_name))
        size += tables[-1].nbytes
        if size >= _ROW_GROUP_BYTES:
            yield pa.concat_tables(tables)
            tables = []
            size = 0
    if size:
        yield pa.concat_tables(tables)


def write(results: Results, out: IO[bytes]) -> None:
    with with_one_schema(results, is_typed=True) as (schema, batches):
        try:
            with pq.ParquetWriter(out, schema, write_page_checksum=True) as file, ThreadPoolExecutor(1) as writer:
                writing = None
                for group in _row_groups(batches, schema):
                    if writing:
                        writing.result()
                    writing = writer.submit(file.write_table, group)
                if writing:
                    writing.result()
        except pa.ArrowException as error:
            raise VwsError(f"Parquet cannot hold these records: {error}. Write JSON Lines") from error
