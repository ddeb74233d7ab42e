"""Spells Arrow's values for the formats that are text: as JSON, or as the cells of a CSV file."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...errors import VwsError
from .arrays import STRING, bytes_of, concatenated, converted, with_leaves

_FIRST_PRINTABLE = ord(" ")
_STRINGS = (pa.string(), STRING, pa.string_view())

to_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False, default=str).encode


def json_strings(texts: pa.Array) -> pa.Array:
    """Each text as it stands between JSON's quotation marks. Only the signs that occur cost a pass."""
    data = bytes_of(texts)
    codes = np.frombuffer(data, np.uint8)
    controls = np.unique(codes[codes < _FIRST_PRINTABLE]).tobytes()
    for code in b'\\"' + controls:  # The backslash is first, since the others' escapes have one.
        if code in data:
            texts = pc.replace_substring(texts, chr(code), to_json(chr(code))[1:-1])
    return texts


def as_json(table: pa.Table, source_name: str) -> list[pa.Array]:
    """Each column's values as JSON."""
    columns = []
    for name, values in zip(table.column_names, table.columns, strict=True):
        with _spelling(name, source_name):
            columns.append(json_column(_simplified(values)))
    return columns


def json_column(values: pa.Array) -> pa.Array:
    if values.type == STRING:
        spelled = concatenated('"', json_strings(values), '"')
    elif pa.types.is_integer(values.type) or pa.types.is_boolean(values.type):
        spelled = values.cast(STRING)
    else:
        spelled = pa.array(map(_json_or_none, values.to_pylist()), STRING)
    return spelled.fill_null("null") if spelled.null_count else spelled


def as_cells(table: pa.Table, source_name: str) -> pa.Table:
    """Each column's values as text. Lists and structs are JSON, and nulls stay null."""
    columns = []
    for name, values in zip(table.column_names, table.columns, strict=True):
        with _spelling(name, source_name):
            columns.append(_cell_column(_simplified(values)))
    return pa.table(columns, names=table.column_names)


def _cell_column(values: pa.Array) -> pa.Array:
    if values.type == STRING or pa.types.is_integer(values.type) or pa.types.is_boolean(values.type):
        return values.cast(STRING)
    spell = _json_or_none if values.type.num_fields else str
    return pa.array([None if value is None else spell(value) for value in values.to_pylist()], STRING)


@contextmanager
def _spelling(column: str, source_name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, ValueError, OverflowError) as error:
        is_binary = "utf" in str(error).lower().replace("_utf8", "")
        cause = "bytes that are not UTF-8" if is_binary else f"values that text cannot hold ({error})"
        raise VwsError(f"{source_name}: the column '{column}' has {cause}. Only Parquet output keeps them") from error


def _simplified(values: pa.ChunkedArray) -> pa.Array:
    """With strings for what JSON has no type for. Arrow spells them, since Python's dates have less range."""
    stored = converted(values, with_leaves(values.type, _stored_type))
    simple = converted(stored, with_leaves(stored.type, _simple_type)).combine_chunks()
    simple.validate(full=True)
    return simple


def _stored_type(kind: pa.DataType) -> pa.DataType:
    if pa.types.is_dictionary(kind):
        return kind.value_type
    if isinstance(kind, pa.BaseExtensionType) and kind.extension_name != "arrow.uuid":
        return kind.storage_type
    return kind


def _simple_type(kind: pa.DataType) -> pa.DataType:
    is_bytes = kind in (pa.binary(), pa.large_binary(), pa.binary_view()) or pa.types.is_fixed_size_binary(kind)
    is_moment = pa.types.is_timestamp(kind) or pa.types.is_date(kind) or pa.types.is_time(kind)
    if kind in _STRINGS or is_bytes or is_moment or pa.types.is_decimal(kind):
        return STRING
    return pa.float64() if pa.types.is_floating(kind) else kind


def _json_or_none(value: Any) -> str | None:
    if value is None:
        return None
    try:
        return to_json(value)
    except ValueError:
        return to_json(_finite(value))


def _finite(value: Any) -> Any:
    """JSON has no NaN, which becomes null, and no infinity, which becomes a string, as Spark writes it."""
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_finite, value))
    if isinstance(value, float) and math.isnan(value):
        return None
    if isinstance(value, float) and math.isinf(value):
        return "Infinity" if value > 0 else "-Infinity"
    return value
