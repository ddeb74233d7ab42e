"""CSV as spreadsheets save it. Every cell is text, and rows that go to a file like their own stay as written."""

import codecs
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from ...errors import VwsError
from ..columns import INVALID_TEXT, TextColumn
from ..files import MIB
from ..sources import NAME_THE_ENCODING, Source, count_line_breaks, is_utf8
from .arrays import STRING, bytes_of, concatenated, strings, with_nulls
from .batches import Faults, Records, Result, Results
from .csv_rows import RowCutter, Rows
from .headers import Header, find_header
from .schemas import columns_named, with_one_schema

_MOST_BYTES_TO_HEADER = MIB
_SHOWN_BYTES = 200


@dataclass(frozen=True)
class CsvRecords(Records):
    source_name: str
    header: Header
    has_bom: bool
    cut: Rows

    @cached_property
    def _table(self) -> pa.Table:
        schema = _schema_of(self.header)
        if not self.cut.rows:
            return schema.empty_table()
        # Arrow would take a BOM at the very start for a mark, and not for a cell's text.
        data = b"\n".join([b"", *self.cut.rows, b""])
        places = list(map(str, range(len(schema))))
        table = pyarrow.csv.read_csv(
            pa.BufferReader(data),
            pyarrow.csv.ReadOptions(column_names=places, use_threads=False, block_size=len(data) + 1),
            pyarrow.csv.ParseOptions(delimiter=self.header.delimiter, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(places, pa.string()), check_utf8=False),
        )
        if self.cut.unread:
            table = with_nulls(table, list(self.cut.unread))
        return table.rename_columns(schema.names)

    def texts(self, column: TextColumn) -> tuple[pa.Array, Faults]:
        values = self._table.column(self.header.places_of(column.name)[0])
        return values.cast(STRING).combine_chunks(), self.cut.unread

    def place(self, row: int) -> str:
        return f"line {self.cut.line_at(self.cut.starts[row])}"

    def has(self, name: str) -> bool:
        return name in self.header.names

    def table(self) -> pa.Table:
        return self._table


def _schema_of(header: Header) -> pa.Schema:
    """Columns that share a blank heading are named by their places."""
    counts = Counter(header.names)
    is_nameless = [not name.strip() and counts[name] > 1 for name in header.names]
    names = [f"column_{place + 1}" if is_nameless[place] else name for place, name in enumerate(header.names)]
    return pa.schema([(name, pa.string()) for name in names])


def _split_header(source: Source, columns: Sequence[TextColumn]) -> tuple[Header, Iterator[bytes]]:
    """The header, and the blocks after it."""
    blocks = source.line_blocks()
    start = b""
    header = None
    for block in blocks:
        start += block
        header = find_header(start, [column.name for column in columns])
        if header or len(start) > _MOST_BYTES_TO_HEADER:
            break
    first_line = header.line if header else next(iter(start.lstrip().splitlines()), b"")
    if not first_line:
        raise VwsError(f"{source.name} is empty, so it has no header")
    if not is_utf8(header.above + header.line if header else first_line):
        raise VwsError(f"{source.name}, the header: {INVALID_TEXT}. {NAME_THE_ENCODING}")
    for column in columns:
        places = header.places_of(column.name) if header else []
        if not places:
            shown = first_line[:_SHOWN_BYTES].decode(errors="ignore")
            raise VwsError(f"{source.name} has no column '{column.name}' in its header: {shown}. See --text-column")
        if len(places) > 1:
            raise VwsError(f"{source.name} has more than one column '{column.name}'")
    assert header is not None
    return header, chain([start[header.size :]], blocks)


def read(source: Source, columns: Sequence[TextColumn]) -> Iterator[Records]:
    has_bom = source.has_bom()
    header, blocks = _split_header(source, columns)
    first_line = 1 + count_line_breaks(header.above + header.line + header.line_break)
    for rows in RowCutter(header, source.name).cut(blocks, first_line):
        yield CsvRecords(source.name, header, has_bom, rows)


def schema(source: Source, columns: Sequence[TextColumn]) -> pa.Schema:
    return _schema_of(_split_header(source.preview(), columns)[0])


def write(results: Results, out: IO[bytes], delimiters: str = ",;|") -> None:
    """With the input's delimiter if it is one of these, and otherwise with the first."""
    with with_one_schema(results, is_typed=False) as (schema, batches):
        first = next(batches, None)
        writer = _Writer(schema.names, first.records if first else None, delimiters)
        out.write(writer.header(first))
        for result in chain([first] if first else [], batches):
            out.write(writer.rows(result))
            out.flush()


class _Writer:
    def __init__(self, names: list[str], first: Records | None, delimiters: str) -> None:
        self._names = names
        self._delimiter = delimiters[0]
        self._line_break = "\n"
        self._bom = b""
        if isinstance(first, CsvRecords):
            if first.header.delimiter in delimiters:
                self._delimiter = first.header.delimiter
            self._line_break = first.header.line_break.decode() or "\n"
            self._bom = codecs.BOM_UTF8 if first.has_bom else b""  # Excel needs it to read UTF-8.

    def _as_written(self, result: Result | None) -> CsvRecords | None:
        """The records, if their own rows can begin the output's."""
        if result is None or not isinstance(result.records, CsvRecords):
            return None
        header = result.records.header
        has_same_columns = [*_schema_of(header).names, *result.added] == self._names
        return result.records if has_same_columns and header.delimiter == self._delimiter else None

    def header(self, first: Result | None) -> bytes:
        names = [pa.array([name], STRING) for name in self._names]
        records = self._as_written(first)
        if records is None:
            return self._bom + self._joined(list(map(self._quoted, names)))
        added = names[len(records.header.names) :]
        line = self._joined([strings([records.header.line]), *map(self._quoted, added)])
        return self._bom + records.header.above + line

    def rows(self, result: Result) -> bytes:
        if records := self._as_written(result):
            return self._joined([strings(records.cut.rows), *map(self._quoted, result.added.values())])
        columns = columns_named(result.cells(), self._names)
        return self._joined([self._quoted(values.cast(STRING).combine_chunks()) for values in columns])

    def _quoted(self, cells: pa.Array) -> pa.Array:
        """Quotation marks go around the cells that need them. A null is an empty cell."""
        if cells.null_count:
            cells = cells.fill_null("")
        # In TSV a mark inside a cell is left alone, since many readers of it know no quoting.
        mark = '^"' if self._delimiter == "\t" else '"'
        needs_quotes = pc.match_substring_regex(cells, f"{mark}|[{self._delimiter}\r\n]")
        if not needs_quotes.true_count:
            return cells
        doubled = pc.replace_substring(cells, '"', '""') if b'"' in bytes_of(cells) else cells
        return pc.if_else(needs_quotes, concatenated('"', doubled, '"'), cells)

    def _joined(self, columns: list[pa.Array]) -> bytes:
        parts = [part for values in columns for part in (values, self._delimiter)]
        parts[-1] = self._line_break
        return bytes_of(concatenated(*parts))
