"""Helpers for Arrow's arrays of strings, which let readers and writers handle text with no Python object for a row."""

from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

STRING = pa.large_string()


def strings(rows: Sequence[bytes | None]) -> pa.Array:
    """The rows are not checked."""
    return pa.array(rows, pa.large_binary()).view(STRING)


def bytes_of(array: pa.Array) -> bytes:
    """The rows of a `STRING` array, one after another."""
    _, offset_buffer, data = array.buffers()
    if not len(array) or data is None:
        return b""
    offsets = memoryview(offset_buffer).cast("q")
    return data[offsets[array.offset] : offsets[array.offset + len(array)]].to_pybytes()


def concatenated(*parts: pa.Array | str) -> pa.Array:
    """For each row, its parts end to end. A `str` is the same in every row, and a null makes the row null."""
    arguments = [pa.scalar(part, STRING) if isinstance(part, str) else part for part in parts]
    return pc.binary_join_element_wise(*arguments, pa.scalar("", STRING))


def invalid_rows(array: pa.Array) -> list[int]:
    """The rows of a `STRING` array that are not UTF-8."""
    try:
        array.validate(full=True)
    except pa.ArrowInvalid:
        rows = array.view(pa.large_binary()).to_pylist()
        return [number for number, row in enumerate(rows) if row and row.decode(errors="ignore").encode() != row]
    return []


def with_nulls(array: pa.Array, rows: Sequence[int]) -> pa.Array:
    indices: list[int | None] = list(range(len(array)))
    for row in rows:
        indices[row] = None
    return array.take(pa.array(indices, pa.int64()))


def converted(values: pa.ChunkedArray, kind: pa.DataType) -> pa.ChunkedArray:
    """Like `cast`, which breaks lists of nulls and, in older releases, cannot add a field to a struct."""
    return pa.chunked_array([_converted(chunk, kind) for chunk in values.chunks], kind)


def _converted(array: pa.Array, kind: pa.DataType) -> pa.Array:
    if array.type == kind:
        return array
    if pa.types.is_null(array.type):
        return pa.nulls(len(array), kind)
    if pa.types.is_struct(kind) and pa.types.is_struct(array.type):
        own = {field.name: child for field, child in zip(array.type, array.flatten(), strict=True)}
        if len(own) == array.type.num_fields:
            children = [_converted(own.get(field.name, pa.nulls(len(array))), field.type) for field in kind]
            return pa.StructArray.from_arrays(children, fields=list(kind), mask=array.is_null())
    if pa.types.is_list(kind):
        offsets = np.append(0, np.cumsum(pc.list_value_length(array).fill_null(0)))
        items = _converted(array.flatten(), kind.value_type)
        return pa.ListArray.from_arrays(pa.array(offsets, pa.int32()), items, kind, mask=array.is_null())
    return array.cast(kind)


def with_leaves(kind: pa.DataType, change: Callable[[pa.DataType], pa.DataType]) -> pa.DataType:
    """The type, with each of the plain types that it nests changed."""
    fields = [kind.field(number) for number in range(kind.num_fields)]
    fields = [field.with_type(with_leaves(field.type, change)) for field in fields]
    if pa.types.is_struct(kind):
        return pa.struct(fields)
    if pa.types.is_map(kind):
        return pa.map_(*fields[0].type)
    if pa.types.is_list(kind):
        return pa.list_(fields[0])
    if pa.types.is_large_list(kind):
        return pa.large_list(fields[0])
    if pa.types.is_fixed_size_list(kind):
        return pa.list_(fields[0], kind.list_size)
    return change(kind)
