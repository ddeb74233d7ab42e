"""Turns JSON objects into a table, and refuses any value that the table would change.

Arrow's own reader rounds large integers and reads some strings as dates, without a word.
"""

import json
import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from decimal import Decimal
from itertools import chain
from typing import Any

import pyarrow as pa

from ...errors import VwsError
from .arrays import STRING
from .schemas import MAX_COLUMNS
from .values import to_json

Record = dict[str, Any]

_DIGITS_OF_A_DOUBLE = 17
_MAX_DEPTH = 40  # Arrow refuses 64.
_NAMES = {dict: "objects", list: "lists", str: "strings", bool: "true or false", int: "numbers", float: "numbers"}
_PLAIN_TYPES = {str: pa.string(), bool: pa.bool_(), int: pa.int64(), float: pa.float64()}


class _Number(str):
    """A number as it was written."""


def typed_table(lines: Sequence[bytes], source_name: str, numbers: Sequence[int]) -> pa.Table:
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_float=_exact_double)
    records = _decoded(lines, decoder, source_name, numbers)
    return _table(records, _typed_column, _place_of(source_name, numbers))


def text_table(lines: Sequence[bytes], source_name: str, numbers: Sequence[int]) -> pa.Table:
    """Strings are themselves, and any other value is its JSON."""
    decoder = json.JSONDecoder(object_pairs_hook=_without_repeats, parse_float=_Number, parse_int=_Number)
    records = _decoded(lines, decoder, source_name, numbers)
    return _table(records, _text_column, _place_of(source_name, numbers))


def _place_of(source_name: str, numbers: Sequence[int]) -> str:
    lines = f"lines {numbers[0]} to {numbers[-1]}" if len(numbers) > 1 else f"line {numbers[0]}"
    return f"{source_name}, {lines}"


def _decoded(
    lines: Sequence[bytes], decoder: json.JSONDecoder, source_name: str, numbers: Sequence[int]
) -> list[Record]:
    records = []
    for number, line in zip(numbers, lines, strict=True):
        try:
            records.append(decoder.decode(line.decode()))
        except (ValueError, RecursionError) as error:
            raise VwsError(f"{source_name}, line {number}: {error}. Write JSON Lines to keep it") from error
    return records


def _without_repeats(pairs: list[tuple[str, Any]]) -> Record:
    record = dict(pairs)
    if len(record) < len(pairs):
        raise ValueError("an object has the same field twice")
    return record


def _exact_double(spelled: str) -> float:
    number = float(spelled)
    if len(spelled) <= _DIGITS_OF_A_DOUBLE and math.isfinite(number):
        return number
    written = Decimal(spelled)
    digits = "".join(map(str, written.as_tuple().digits)).rstrip("0")
    if not math.isfinite(number) or (len(digits) > _DIGITS_OF_A_DOUBLE and written != Decimal(number)):
        raise ValueError(f"a double cannot hold {spelled} exactly")
    return number


def _table(records: list[Record], column_of: Callable[[list[Any], str], pa.Array], place: str) -> pa.Table:
    names = dict.fromkeys(chain.from_iterable(records))
    if len(names) > MAX_COLUMNS:
        raise VwsError(f"{place}: the records have more than {MAX_COLUMNS:,} different fields. Write JSON Lines")
    columns = {}
    for name in names:
        try:
            name.encode()  # It may hold half of a surrogate pair.
            columns[name] = column_of([record.get(name) for record in records], name)
        except (pa.ArrowException, ValueError, OverflowError, RecursionError) as error:
            raise VwsError(f"{place}: the field {name!r} does not fit one column: {error}. Write JSON Lines") from error
    return pa.table(columns)


def _typed_column(values: list[Any], name: str) -> pa.Array:
    return pa.array(values, _type_of(values, name))


def _type_of(values: list[Any], path: str, depth: int = 0) -> pa.DataType:
    if depth > _MAX_DEPTH:
        raise ValueError(f"it is nested more than {_MAX_DEPTH} deep")
    values = [value for value in values if value is not None]
    kinds = set(map(type, values))
    if not kinds:
        return pa.null()
    if kinds == {int, float}:
        return pa.float64()
    if len(kinds) > 1:
        raise ValueError(f"'{path}' holds both {' and '.join(sorted({_NAMES[kind] for kind in kinds}))}")
    if kinds == {list}:
        return pa.list_(_type_of(list(chain.from_iterable(values)), path, depth + 1))
    if kinds != {dict}:
        return _PLAIN_TYPES[kinds.pop()]
    by_field = defaultdict(list)
    for record in values:
        for name, value in record.items():
            by_field[name].append(value)
    if len(by_field) > MAX_COLUMNS:
        raise ValueError(f"'{path}' has more than {MAX_COLUMNS:,} different fields")
    return pa.struct([(name, _type_of(items, f"{path}.{name}", depth + 1)) for name, items in by_field.items()])


def _text_column(values: list[Any], name: str) -> pa.Array:
    return pa.array([value if isinstance(value, str | None) else _spelled(value) for value in values], STRING)


def _spelled(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{to_json(name)}: {_spelled(item)}" for name, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ", ".join(map(_spelled, value)) + "]"
    return value if isinstance(value, _Number) else json.dumps(value, ensure_ascii=False)
