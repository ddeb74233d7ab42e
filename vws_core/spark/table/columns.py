"""Columns and their types: fitting several files to one schema, and hashing rows whatever the schema."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import lru_cache

from pyspark.sql import Column
from pyspark.sql import functions as F
from pyspark.sql import types as T

Path = tuple[str, ...]
"""The steps from a row to a column, or to a field inside one."""

# Each type holds every value of those before it.
_WIDENINGS: tuple[tuple[T.DataType, ...], ...] = (
    (T.ByteType(), T.ShortType(), T.IntegerType(), T.LongType()),
    (T.FloatType(), T.DoubleType()),
)
_NESTED = (T.StructType, T.ArrayType, T.MapType)


class ClashError(Exception):
    """Two files give one column types that no reader can take together."""


def column(*path: str) -> Column:
    return F.col(".".join(f"`{name.replace('`', '``')}`" for name in path))


@lru_cache(maxsize=256)
def parse_schema(text: str) -> T.StructType:
    return T.StructType.fromJson(json.loads(text)) if text else T.StructType()


def type_at(schema: T.StructType, path: Path) -> T.DataType | None:
    kind: T.DataType = schema
    for name in path:
        if not isinstance(kind, T.StructType) or name not in kind.names:
            return None
        kind = kind[name].dataType
    return kind


def merged(known: T.StructType, new: T.StructType, prefix: str = "") -> T.StructType:
    """A schema that holds the values of both. A column of nulls alone, whose type is void, fits any type."""
    fields = {field.name.lower(): field for field in known}
    for field in new:
        earlier = fields.get(field.name.lower(), field)
        if earlier.name != field.name:
            raise ClashError(f"its column {prefix + field.name!r} is spelt {earlier.name!r} in the partition")
        kind = _merged_type(earlier.dataType, field.dataType, prefix + field.name)
        fields[field.name.lower()] = T.StructField(field.name, kind, metadata=earlier.metadata)
    return T.StructType(list(fields.values()))


def _merged_type(known: T.DataType, new: T.DataType, name: str) -> T.DataType:
    if known == new or isinstance(new, T.NullType):
        return known
    if isinstance(known, T.NullType):
        return new
    if isinstance(known, T.StructType) and isinstance(new, T.StructType):
        return merged(known, new, f"{name}.")
    if isinstance(known, T.ArrayType) and isinstance(new, T.ArrayType):
        return T.ArrayType(_merged_type(known.elementType, new.elementType, name))
    if isinstance(known, T.MapType) and isinstance(new, T.MapType) and known.keyType == new.keyType:
        return T.MapType(known.keyType, _merged_type(known.valueType, new.valueType, name))
    for widening in _WIDENINGS:
        if known in widening and new in widening:
            return max(known, new, key=widening.index)
    raise ClashError(f"its column {name!r} holds {new.simpleString()}, but {known.simpleString()} in the partition")


def filled(schema: T.StructType, hints: Iterable[T.StructType]) -> T.StructType:
    """The schema with a type for each void, which Spark cannot write: the first that a hint gives, or string."""
    kind = _filled_type(schema, list(hints))
    assert isinstance(kind, T.StructType)
    return kind


def _filled_type(kind: T.DataType, hints: list[T.DataType | None]) -> T.DataType:
    if isinstance(kind, T.NullType):
        known = (hint for hint in hints if hint is not None and not isinstance(hint, T.NullType))
        return _filled_type(next(known, T.StringType()), hints)
    if isinstance(kind, T.StructType):
        structs = [hint for hint in hints if isinstance(hint, T.StructType)]
        fields = []
        for field in kind:
            inner = _filled_type(field.dataType, [type_at(struct, (field.name,)) for struct in structs])
            fields.append(T.StructField(field.name, inner, metadata=field.metadata))
        return T.StructType(fields)
    if isinstance(kind, T.ArrayType):
        elements = [hint.elementType if isinstance(hint, T.ArrayType) else None for hint in hints]
        return T.ArrayType(_filled_type(kind.elementType, elements))
    if isinstance(kind, T.MapType):
        values = [hint.valueType if isinstance(hint, T.MapType) else None for hint in hints]
        return T.MapType(kind.keyType, _filled_type(kind.valueType, values))
    return kind


def conformed(present: T.StructType, wanted: T.StructType) -> list[Column]:
    """The columns of a file as those of a schema that was merged from the file's own."""
    return [
        _conformed(column(field.name), type_at(present, (field.name,)), field.dataType).alias(field.name)
        for field in wanted
    ]


def _conformed(value: Column, present: T.DataType | None, wanted: T.DataType) -> Column:
    if present == wanted:
        return value
    if isinstance(present, T.StructType) and isinstance(wanted, T.StructType):
        fields = [
            _conformed(value[field.name], type_at(present, (field.name,)), field.dataType).alias(field.name)
            for field in wanted
        ]
        return F.when(value.isNotNull(), F.struct(*fields))
    if isinstance(present, T.ArrayType) and isinstance(wanted, T.ArrayType):
        return F.transform(value, lambda item: _conformed(item, present.elementType, wanted.elementType))
    if isinstance(present, T.MapType) and isinstance(wanted, T.MapType):
        return F.transform_values(value, lambda _, item: _conformed(item, present.valueType, wanted.valueType))
    if any(present in widening and wanted in widening for widening in _WIDENINGS):
        return value.cast(wanted)
    # Merging allows any other difference only where the file has no such column, or only nulls in it.
    return F.lit(None).cast(wanted)


def row_hash(schema: T.StructType, left_out: Collection[Path], salt: int = 0) -> Column:
    """Equal for rows with equal values, whatever the order of the columns, their widths, or any that are null.

    Job state holds sums of these hashes, so their definition must not change.
    """
    parts = _hashed_fields(schema, column, (), left_out)
    return F.xxhash64(F.lit(salt), *parts)


def _hashed_fields(
    struct: T.StructType, value_of: Callable[[str], Column], path: Path, left_out: Collection[Path]
) -> Iterator[Column]:
    for field in sorted(struct, key=lambda field: field.name):
        inner = (*path, field.name)
        if inner in left_out:
            continue
        value = value_of(field.name)
        if isinstance(field.dataType, T.StructType):
            yield from _hashed_fields(field.dataType, value.getField, inner, left_out)
        else:
            yield F.when(value.isNotNull(), ".".join(inner))  # Spark's hash skips a null.
            yield _hashable(value, field.dataType)


def _hashable(value: Column, kind: T.DataType) -> Column:
    if isinstance(kind, T.StructType):
        return F.xxhash64(*_hashed_fields(kind, value.getField, (), ()))
    if isinstance(kind, T.ArrayType):
        if isinstance(kind.elementType, _NESTED):
            return F.transform(value, lambda item: _hashable(item, kind.elementType))
        return value.cast(T.ArrayType(_widest(kind.elementType)))
    if isinstance(kind, T.MapType):
        entry = T.StructType([T.StructField("key", kind.keyType), T.StructField("value", kind.valueType)])
        return F.array_sort(F.transform(F.map_entries(value), lambda item: _hashable(item, entry)))
    if kind.typeName() == "variant":
        return F.to_json(value)
    return value if _widest(kind) == kind else value.cast(_widest(kind))


def _widest(kind: T.DataType) -> T.DataType:
    return next((widening[-1] for widening in _WIDENINGS if kind in widening), kind)
