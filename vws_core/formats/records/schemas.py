"""Gives all the records of one output the same columns, as CSV and Parquet need, and changes no value to do so."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import IO

import pyarrow as pa

from ...errors import VwsError
from ..files import naming
from .arrays import converted
from .batches import Result, Results, TableRecords

MAX_COLUMNS = 10_000

_SPOOLING = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)


@contextmanager
def with_one_schema(results: Results, is_typed: bool) -> Iterator[tuple[pa.Schema, Iterator[Result]]]:
    """A schema that holds every record, and the batches. Unless `is_typed`, every column is text.

    The last record of a JSON file may bring a new field. So if a source does not declare its columns, the batches
    wait in a temporary file until all have been seen.
    """
    declared = results.source_schemas()
    if declared is not None:
        schema = None
        for source_name, other in declared.items():
            schema = _merged(schema, other if is_typed else _of_text(other.names), source_name)
        yield _with_added(schema, results.added_names), results.batches
        return
    with tempfile.TemporaryFile() as spool:
        schema, sizes = _spool(results.batches, Result.table if is_typed else Result.cells, spool)
        yield _with_added(schema, results.added_names), _unspooled(spool, sizes)


def _of_text(names: Sequence[str]) -> pa.Schema:
    return pa.schema([(name, pa.string()) for name in names])


def _with_added(schema: pa.Schema | None, added_names: Sequence[str]) -> pa.Schema:
    """The added columns come last."""
    if schema is None:
        return _of_text(added_names)
    own = [field for field in schema if field.name not in added_names]
    added = [schema.field(name) if name in schema.names else pa.field(name, pa.string()) for name in added_names]
    return pa.schema(own + added, schema.metadata)


def _spool(
    batches: Iterator[Result], table_of: Callable[[Result], pa.Table], spool: IO[bytes]
) -> tuple[pa.Schema | None, list[tuple[str, int]]]:
    """Gives the merged schema, and each batch's source and size in the file."""
    schema = None
    sizes = []
    for result in batches:
        table = table_of(result)
        schema = _merged(schema, table.schema, result.records.source_name)
        start = spool.tell()
        with naming(tempfile.gettempdir()), pa.ipc.new_stream(spool, table.schema, options=_SPOOLING) as stream:
            stream.write_table(table)
        sizes.append((result.records.source_name, spool.tell() - start))
    return schema, sizes


def _unspooled(spool: IO[bytes], sizes: list[tuple[str, int]]) -> Iterator[Result]:
    spool.seek(0)
    for source_name, size in sizes:
        table = pa.ipc.open_stream(spool.read(size)).read_all()
        yield Result(TableRecords(source_name, table), {})


def _merged(schema: pa.Schema | None, other: pa.Schema, source_name: str) -> pa.Schema:
    if schema is None:
        return other
    if schema.equals(other):
        return schema
    refuse_repeated_names(schema.names, source_name)
    refuse_repeated_names(other.names, source_name)
    return pa.schema(_merged_fields(list(schema), list(other), f"{source_name}: the column '"))


def _merged_fields(first: list[pa.Field], second: list[pa.Field], prefix: str) -> list[pa.Field]:
    types = {field.name: field.type for field in first}
    for field in second:
        types[field.name] = _merged_type(types.get(field.name, field.type), field.type, prefix + field.name)
    if len(types) > MAX_COLUMNS:
        raise VwsError(f"{prefix}{second[-1].name}' is past the limit of {MAX_COLUMNS:,} columns. Write JSON Lines")
    return [pa.field(name, kind) for name, kind in types.items()]


def _merged_type(first: pa.DataType, second: pa.DataType, place: str) -> pa.DataType:
    """A type that holds the values of both. Casting to it fails on any value that it would change."""
    if first == second or pa.types.is_null(second):
        return first
    if pa.types.is_null(first):
        return second
    if pa.types.is_dictionary(first):
        return _merged_type(first.value_type, second, place)
    if pa.types.is_dictionary(second):
        return _merged_type(first, second.value_type, place)
    if pa.types.is_struct(first) and pa.types.is_struct(second):
        return pa.struct(_merged_fields(list(first), list(second), f"{place}."))
    if _is_list(first) and _is_list(second):
        return pa.list_(_merged_type(first.value_type, second.value_type, place))
    clash = VwsError(f"{place}' holds both {first} and {second}, and Parquet needs one type. Write JSON Lines or CSV")
    try:
        schemas = [pa.schema([("value", kind)]) for kind in (first, second)]
        merged = pa.unify_schemas(schemas, promote_options="permissive").types[0]
    except pa.ArrowException as error:
        raise clash from error
    rounds_decimals = "decimal" in f"{first} {second}" and "decimal" not in str(merged)
    if rounds_decimals:
        raise clash
    return merged


def _is_list(kind: pa.DataType) -> bool:
    return pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind)


def refuse_repeated_names(names: Sequence[str], source_name: str) -> None:
    seen = set()
    for name in names:
        if name in seen:
            raise VwsError(f"{source_name}: more than one column is called '{name}', so one would be lost")
        seen.add(name)


def conformed(table: pa.Table, schema: pa.Schema, source_name: str) -> pa.Table:
    """The table with the schema's columns, in its order and of its types. Those that it lacks are null."""
    if table.schema.equals(schema):
        return table
    columns = []
    for field, values in zip(schema, columns_named(table, schema.names), strict=True):
        try:
            columns.append(converted(values, field.type))
        except pa.ArrowException as error:
            raise VwsError(
                f"{source_name}: the column '{field.name}' must be {field.type} to hold the other records, "
                f"which would change a value: {error}. Write JSON Lines or CSV"
            ) from error
    return pa.table(columns, schema=schema)


def columns_named(table: pa.Table, names: Sequence[str]) -> list[pa.ChunkedArray]:
    """Those that the table lacks are null."""
    if table.column_names == names:
        return table.columns
    own = dict(zip(table.column_names, table.columns, strict=True))
    missing = pa.chunked_array([pa.nulls(len(table))])
    return [own.get(name, missing) for name in names]
