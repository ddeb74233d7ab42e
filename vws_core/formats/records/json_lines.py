"""JSON Lines. Records stay as they were written, so numbers, escapes and the order of fields come out the same."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import IO, Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.json

from ..columns import INVALID_TEXT, TextColumn
from ..sources import Source, is_utf8
from . import json_tables
from .arrays import STRING, bytes_of, concatenated, strings
from .batches import Fault, Faults, Records, Result, Results, text_column_of
from .schemas import refuse_repeated_names
from .values import as_json, json_column, to_json

_EMPTY_OBJECT = b"{}"
# Half of a surrogate pair begins with these bytes. Korean has the same first one, and a lower second.
_SURROGATE_LEAD = 0xED
_LEAST_SURROGATE_SECOND = 0xA0


@dataclass(frozen=True)
class JsonRecords(Records):
    source_name: str
    lines: list[bytes]
    """One for each record, with no whitespace around it."""
    numbers: Sequence[int]
    """The line on which each begins."""

    @cached_property
    def _block(self) -> bytes:
        return b"\n".join(self.lines)

    @cached_property
    def _unread(self) -> Faults:
        """The lines that are not JSON objects."""
        if self._parsed_by_arrow(pa.schema([])) is not None:
            return {}
        faults = (_syntax_fault(line) for line in self.lines)
        return {row: fault for row, fault in enumerate(faults) if fault}

    @cached_property
    def _are_braced_utf8(self) -> bool:
        """Arrow checks no UTF-8, and lets an object span lines, which none can if each line is in braces."""
        are_braced = all(line.startswith(b"{") and line.endswith(b"}") for line in self.lines)
        return are_braced and is_utf8(self._block)

    def objects(self) -> list[bytes]:
        """The lines, with an empty object for each that could not be read."""
        if not self._unread:
            return self.lines
        return [_EMPTY_OBJECT if row in self._unread else line for row, line in enumerate(self.lines)]

    def _parsed_by_arrow(self, fields: pa.Schema) -> pa.Table | None:
        """Just these fields, or None if any record needs a closer look."""
        if not self._are_braced_utf8:
            return None
        reading = pyarrow.json.ReadOptions(use_threads=False, block_size=len(self._block) + 1)
        parsing = pyarrow.json.ParseOptions(explicit_schema=fields, unexpected_field_behavior="ignore")
        try:
            table = pyarrow.json.read_json(pa.BufferReader(self._block), reading, parsing)
        except pa.ArrowException:
            return None
        if len(table) != len(self.lines):
            return None
        self.__dict__["_unread"] = {}  # Known now, which saves parsing the lines again.
        return table

    def texts(self, column: TextColumn) -> tuple[pa.Array, Faults]:
        path = column.path_in([column.name] if self._mentions(column.name) else [])
        table = self._parsed_by_arrow(_schema_of(path))
        if table is not None:
            texts = text_column_of(table, column, self.source_name)
            # Arrow gives null for a missing field too, and lets half of a surrogate pair through.
            null_rows = pc.indices_nonzero(texts.is_null()).to_pylist()
            are_nulls_real = all(_text_in(self.lines[row], column) is None for row in null_rows)
            if are_nulls_real and not _has_surrogates(bytes_of(texts)):
                return texts, {}
        found = [self._unread.get(row) or _text_in(line, column) for row, line in enumerate(self.lines)]
        faults = {row: text for row, text in enumerate(found) if isinstance(text, Fault)}
        return strings([None if isinstance(text, Fault) else text for text in found]), faults

    def place(self, row: int) -> str:
        return f"line {self.numbers[row]}"

    def _mentions(self, name: str) -> bool:
        return any(spelling.encode() in self._block for spelling in {to_json(name), json.dumps(name)})

    def has(self, name: str) -> bool:
        return self._mentions(name) and any(name in json.loads(line.decode()) for line in self.objects())

    def table(self) -> pa.Table:
        return json_tables.typed_table(self.objects(), self.source_name, self.numbers)

    def cells(self) -> pa.Table:
        return json_tables.text_table(self.objects(), self.source_name, self.numbers)


def _has_surrogates(data: bytes) -> bool:
    if _SURROGATE_LEAD not in data:
        return False
    codes = np.frombuffer(data, np.uint8)
    leads = np.flatnonzero(codes[:-1] == _SURROGATE_LEAD)
    return bool((codes[leads + 1] >= _LEAST_SURROGATE_SECOND).any())


def _schema_of(path: Sequence[str]) -> pa.Schema:
    kind = STRING
    for step in reversed(path):
        kind = pa.struct([(step, kind)])
    return pa.schema(kind)


def _syntax_fault(line: bytes) -> Fault | None:
    try:
        record = json.loads(line.decode())
    except UnicodeDecodeError:
        return Fault.of_invalid_line(line)
    except json.JSONDecodeError as error:
        advice = "If the objects are indented, put them in an array or through `jq -c`" if line == b"{" else ""
        return Fault(f"not one JSON object a line ({error.msg}, column {error.colno})", advice, line)
    except (ValueError, RecursionError):
        return Fault("a JSON value that is too large or too deeply nested", unread=line)
    return None if isinstance(record, dict) else Fault("not a JSON object", unread=line)


def _text_in(line: bytes, column: TextColumn) -> bytes | Fault | None:
    if fault := _syntax_fault(line):
        return fault
    no_text = Fault(f"no text in the field '{column.name}'", "See --text-column")
    value: Any = json.loads(line.decode())
    for step in column.path_in(value):
        if not isinstance(value, dict) or step not in value:
            return no_text
        value = value[step]
        if value is None:
            return None
    if not isinstance(value, str):
        return no_text
    try:
        return value.encode()
    except UnicodeEncodeError:
        return Fault(INVALID_TEXT, "The text has half of a surrogate pair, as when an emoji is cut in two")


def read(source: Source, columns: Sequence[TextColumn]) -> Iterator[Records]:
    first_line = 1
    for block in source.line_blocks():
        lines = list(map(bytes.strip, block.splitlines()))
        numbers = [number for number, line in enumerate(lines, first_line) if line]
        if numbers:
            yield JsonRecords(source.name, list(filter(None, lines)), numbers)
        first_line += len(lines)


def schema(source: Source, columns: Sequence[TextColumn]) -> None:
    return None


def objects_of(result: Result, before: str = "", after: str = "") -> bytes:
    """Each record as a JSON object on one line, between the two strings."""
    records = result.records
    fields = {name: json_column(values) for name, values in result.added.items()}
    if isinstance(records, JsonRecords):
        objects = strings(records.objects())
        is_empty = pc.match_substring_regex(objects, r"^\{\s*\}$")
        without_brace = pc.binary_slice(objects.view(pa.large_binary()), 0, -1).view(STRING)
        parts = [without_brace, pc.if_else(is_empty, "", ", ").cast(STRING)]
    else:
        table = records.table()
        refuse_repeated_names(table.column_names, records.source_name)
        fields = dict(zip(table.column_names, as_json(table, records.source_name), strict=True)) | fields
        parts = ["{"]
    for name, values in fields.items():
        parts += [f"{to_json(name)}: ", values, ", "]
    parts[-1] = "}"
    return bytes_of(concatenated(before, *parts, after))


def write(results: Results, out: IO[bytes]) -> None:
    for result in results.batches:
        out.write(objects_of(result, after="\n"))
        out.flush()
