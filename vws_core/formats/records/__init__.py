"""The record formats, and how a file's format is told. Importing this loads nothing heavy.

A format is one module with the three functions of `Format`, and one line in `_FORMATS`.
"""

import re
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import IO, TYPE_CHECKING, NamedTuple, Protocol, cast

from ...errors import VwsError
from ..columns import DEFAULT_TEXT_COLUMN, TextColumn
from ..files import plain_suffix
from ..sources import Source
from .headers import begins_like_a_table, find_header

if TYPE_CHECKING:
    import pyarrow as pa

    from .batches import Records, Results


class Format(Protocol):
    def read(self, source: Source, columns: Sequence[TextColumn]) -> Iterator["Records"]:
        """The source's records, in batches of a bounded number of bytes."""

    def schema(self, source: Source, columns: Sequence[TextColumn]) -> "pa.Schema | None":
        """The source's columns, or None if only reading it all would show them."""

    def write(self, results: "Results", out: IO[bytes]) -> None:
        """Every record, with all of its own columns and then the added ones."""


class _Entry(NamedTuple):
    module: str
    endings: tuple[str, ...]


_FORMATS = {
    "text": _Entry("lines", (".txt",)),
    "jsonl": _Entry("json_lines", (".jsonl", ".ndjson", ".json")),
    "json": _Entry("json_array", (".json",)),  # People use that ending for both, so a file's start tells them apart.
    "csv": _Entry("csv", (".csv",)),
    "tsv": _Entry("tsv", (".tsv", ".tab")),
    "parquet": _Entry("parquet", (".parquet", ".pq")),
}
FORMAT_NAMES = tuple(_FORMATS)

# Taken for text, or written as another format, these would be ruined.
_FOREIGN_ENDINGS = (".xlsx", ".xls", ".ods", ".docx", ".pdf", ".orc", ".avro", ".arrow", ".feather")
_FOREIGN_ARCHIVES = (".zip", ".tar", ".tgz", ".7z", ".rar", ".lz4", ".br", ".snappy")

_PARQUET_START = b"PAR1\x15"  # Its mark, and the first byte of a page's header.
_JSON_OBJECT = re.compile(rb'\s*\{\s*"[^"]*"\s*:')
_JSON_ARRAY = re.compile(rb'\s*\[\s*\{\s*["}]')
_TOO_EARLY_TO_TELL = re.compile(rb"\s*[\[{][\s{]*")
_MOST_BYTES_TO_TELL = 1 << 16


def load_format(name: str) -> Format:
    return cast(Format, import_module(f".{_FORMATS[name].module}", __name__))


def ending_of(name: str) -> str:
    return _FORMATS[name].endings[0]


def format_by_ending(path: Path) -> str | None:
    ending = plain_suffix(path)
    if ending in _FOREIGN_ENDINGS + _FOREIGN_ARCHIVES:
        raise VwsError(f"{path}: vws neither reads nor writes {ending} files. Use text, CSV, TSV, JSON or Parquet")
    return next((name for name, entry in _FORMATS.items() if ending in entry.endings), None)


class Input(NamedTuple):
    source: Source
    format: str


def with_formats(sources: Sequence[Source], named_columns: Sequence[str], chosen: str | None = None) -> list[Input]:
    """`named_columns` are those that the user asked for, which an input that is taken as text cannot have."""
    inputs = [Input(source, chosen or _format_of_input(source, named_columns)) for source in sources]
    has_records = any(format_name != "text" for _, format_name in inputs)
    for source, format_name in inputs:
        is_surely_text = chosen or (has_records and format_by_ending(source.path) == "text")
        if named_columns and format_name == "text" and not is_surely_text:
            raise VwsError(
                f"{source.name} does not begin like JSON, Parquet or a table with the column '{named_columns[0]}'. "
                "Correct --text-column, or leave it out for plain text"
            )
    return inputs


def _format_of_input(source: Source, named_columns: Sequence[str]) -> str:
    """By its ending, or else by its start, so that records are never segmented as if they were text."""
    by_ending = format_by_ending(source.path)
    if by_ending == "jsonl":
        return "json" if _start_of(source).lstrip().startswith(b"[") else "jsonl"
    may_hold_columns = by_ending == "text" and named_columns  # Spreadsheets save tab-separated files as `.txt`.
    if by_ending and not may_hold_columns:
        return by_ending
    if next(source.preview().raw_blocks(), b"").startswith(_PARQUET_START):
        return "parquet"
    start = _start_of(source)
    if _JSON_OBJECT.match(start):
        return "jsonl"
    if _JSON_ARRAY.match(start):
        return "json"
    header = find_header(start, named_columns or [DEFAULT_TEXT_COLUMN])
    if header and (named_columns or header.is_plain):
        return "tsv" if header.delimiter == "\t" else "csv"
    if not named_columns and begins_like_a_table(start):
        raise VwsError(
            f"{source.name} begins like a table, and has no column '{DEFAULT_TEXT_COLUMN}'. "
            "Name one with --text-column, or give --format text to segment whole lines"
        )
    return "text"


def _start_of(source: Source) -> bytes:
    """As little as tells the format, since a pipe may send no more until its first line is answered."""
    start = b""
    for block in source.preview().blocks():
        start += block
        has_a_line = b"\n" in start and not _TOO_EARLY_TO_TELL.fullmatch(start)
        if has_a_line or len(start) >= _MOST_BYTES_TO_TELL:
            break
    return start[:_MOST_BYTES_TO_TELL]


def format_of_output(path: Path, input_format: str) -> str:
    """By its ending, or else the input's."""
    if plain_suffix(path) == ".json" and input_format == "json":
        return "json"
    return format_by_ending(path) or input_format
