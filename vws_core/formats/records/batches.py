"""What readers give, and what writers take."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa

from ...errors import VwsError
from ..columns import INVALID_TEXT, TextColumn
from ..files import MIB
from ..sources import NAME_THE_ENCODING
from .arrays import STRING, invalid_rows, with_nulls
from .values import as_cells

MAX_RECORD_BYTES = 64 * MIB
"""For a record that may span lines, where a lost quotation mark would otherwise take in the whole file."""


class Fault(NamedTuple):
    """Why a record has no text to segment."""

    reason: str
    advice: str = ""
    unread: bytes = b""
    """The record as written, if none of its columns could be read."""

    @classmethod
    def of_invalid_line(cls, line: bytes) -> "Fault":
        return cls(INVALID_TEXT, NAME_THE_ENCODING, line)


Faults = dict[int, Fault]  # By row.


class Records(ABC):
    """Some records of one source, held in whatever way lets them be written back as they came."""

    source_name: str

    @abstractmethod
    def texts(self, column: TextColumn) -> tuple[pa.Array, Faults]:
        """Valid UTF-8, and null in each row that has a fault."""

    @abstractmethod
    def place(self, row: int) -> str:
        """Where a row is in its source: `line 7`."""

    @abstractmethod
    def has(self, name: str) -> bool:
        """Whether any of the records has such a column."""

    @abstractmethod
    def table(self) -> pa.Table:
        """Every column, with its own type."""

    def cells(self) -> pa.Table:
        """Every column, as text."""
        return as_cells(self.table(), self.source_name)


@dataclass(frozen=True)
class TableRecords(Records):
    source_name: str
    columns: pa.Table
    first_number: int = 1
    unit: str = "row"
    unread: Faults = field(default_factory=dict)
    _checked: dict[TextColumn, tuple[pa.Array, Faults]] = field(default_factory=dict)

    def texts(self, column: TextColumn) -> tuple[pa.Array, Faults]:
        """It is remembered, so a reader's own thread can do the work ahead."""
        if column not in self._checked:
            self._checked[column] = self._check(column)
        return self._checked[column]

    def _check(self, column: TextColumn) -> tuple[pa.Array, Faults]:
        texts = text_column_of(self.columns, column, self.source_name)
        invalid = invalid_rows(texts)
        if invalid:
            texts = with_nulls(texts, invalid)
        return texts, dict.fromkeys(invalid, Fault(INVALID_TEXT)) | self.unread

    def place(self, row: int) -> str:
        return f"{self.unit} {self.first_number + row}"

    def has(self, name: str) -> bool:
        return name in self.columns.column_names

    def table(self) -> pa.Table:
        return self.columns


_TEXT_TYPES = (pa.string(), STRING, pa.string_view(), pa.binary(), pa.large_binary(), pa.binary_view(), pa.null())


def text_column_of(table: pa.Table, column: TextColumn, source_name: str) -> pa.Array:
    """A column or a nested field, as `STRING` that is not yet checked. Some writers store text as plain bytes."""
    for step in column.path_in(table.column_names):
        names = table.column_names
        if step not in names:
            others = f", only {', '.join(names)}" if names else ""
            raise VwsError(f"{source_name} has no column '{column.name}'{others}. See --text-column")
        if names.count(step) > 1:
            raise VwsError(f"{source_name} has more than one column '{column.name}'")
        values = table[step]
        table = _fields_of(values)
    kind = values.type.value_type if pa.types.is_dictionary(values.type) else values.type
    if kind not in _TEXT_TYPES:
        raise VwsError(f"{source_name}: the column '{column.name}' holds {kind}, not text. See --text-column")
    values = values.cast(kind).cast(pa.large_binary())
    return (values.chunk(0) if values.num_chunks == 1 else values.combine_chunks()).view(STRING)


def _fields_of(values: pa.ChunkedArray) -> pa.Table:
    if not pa.types.is_struct(values.type):
        return pa.table({})
    return pa.table(values.flatten(), names=[field.name for field in values.type])


@dataclass(frozen=True)
class Result:
    records: Records
    added: dict[str, pa.Array]
    """The new columns, each of type `STRING`."""

    def table(self) -> pa.Table:
        return self._with_added(self.records.table())

    def cells(self) -> pa.Table:
        return self._with_added(self.records.cells())

    def _with_added(self, table: pa.Table) -> pa.Table:
        columns = [*table.columns, *(values.cast(pa.string()) for values in self.added.values())]
        fields = [*table.schema, *(pa.field(name, pa.string()) for name in self.added)]
        return pa.table(columns, schema=pa.schema(fields, table.schema.metadata))


@dataclass(frozen=True)
class Results:
    """All that goes to one output."""

    batches: Iterator[Result]
    added_names: Sequence[str]
    source_schemas: Callable[[], dict[str, pa.Schema] | None]
    """The columns of each source by its name, or None unless they all declare them. Call it before taking a batch."""
