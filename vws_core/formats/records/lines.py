"""Plain text as records: each line is one, with one column."""

from collections.abc import Iterator, Sequence
from typing import IO

import pyarrow as pa
import pyarrow.compute as pc

from ..columns import TextColumn
from ..sources import Source
from .arrays import bytes_of, concatenated, invalid_rows, strings, with_nulls
from .batches import Fault, Records, Results, TableRecords

_LINE_BREAK = r"\r\n|[\n\v\f\r\x1c-\x1e\x{85}\x{2028}\x{2029}]"


def read(source: Source, columns: Sequence[TextColumn]) -> Iterator[Records]:
    first_line = 1
    for block in source.line_blocks():
        lines = block.splitlines()
        texts = strings(lines)
        unread = {row: Fault.of_invalid_line(lines[row]) for row in invalid_rows(texts)}
        if unread:
            texts = with_nulls(texts, list(unread))
        table = pa.table([texts], schema=schema(source, columns))
        yield TableRecords(source.name, table, first_line, "line", unread)
        first_line += len(lines)


def schema(source: Source, columns: Sequence[TextColumn]) -> pa.Schema:
    return pa.schema([(columns[0].name, pa.large_string())])


def write(results: Results, out: IO[bytes]) -> None:
    """The segmented text alone. A record stays one line."""
    for result in results.batches:
        texts = result.added[results.added_names[-1]].fill_null("")
        texts = pc.replace_substring_regex(texts, _LINE_BREAK, " ")
        out.write(bytes_of(concatenated(texts, "\n")))
        out.flush()
