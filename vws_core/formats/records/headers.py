"""Finds the header of a CSV or TSV file, and with it the delimiter."""

import csv
import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

DELIMITERS = ",;\t|"

# A line, and the next ones while a cell that began with a quotation mark is open.
_ROW = re.compile(rb'((?:(?<![^,;\t|\r\n])"(?:[^"]|"")*+"|[^\r\n])*+)(\r\n|\n|\r|\Z)')
_MOST_ROWS_ABOVE = 20
_COLUMN_NAME = re.compile(r"[A-Za-z_][\w.-]+", re.ASCII)


@dataclass(frozen=True)
class Header:
    names: list[str]
    delimiter: str
    above: bytes
    """The titles and blank rows before it."""
    line: bytes
    line_break: bytes

    @property
    def size(self) -> int:
        return len(self.above) + len(self.line) + len(self.line_break)

    @property
    def is_plain(self) -> bool:
        """Whether it is a first line like `id,text`, which no prose would be."""
        return not self.above and len(self.names) > 1 and all(name == name.strip() for name in self.names)

    def places_of(self, column: str) -> list[int]:
        """Where a column is. Failing an exact match, case, padding and Unicode form do not count."""
        if column in self.names:
            return [place for place, name in enumerate(self.names) if name == column]
        return [place for place, name in enumerate(self.names) if _folded(name) == _folded(column)]


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def find_header(start: bytes, columns: Sequence[str], delimiters: str = DELIMITERS) -> Header | None:
    """The first row that names one of the columns. Only rows that fill at most one cell may stand above it."""
    for delimiter in delimiters:
        for row in islice(_ROW.finditer(start), _MOST_ROWS_ABOVE):
            names = _cells(row[1], delimiter)
            header = Header(names, delimiter, start[: row.start()], row[1], row[2])
            if any(map(header.places_of, columns)):
                return header
            if sum(bool(name.strip()) for name in names) > 1:
                break
    return None


def begins_like_a_table(start: bytes) -> bool:
    """Whether the first row is names such as `id,author,body`, and the second has as many cells."""
    rows = [row[1] for row in islice(_ROW.finditer(start), 2)]
    for delimiter in DELIMITERS:
        names = _cells(rows[0], delimiter)
        if names and not names[0]:
            names[0] = "index"  # pandas gives its first column no name.
        are_names = len(names) > 1 and all(map(_COLUMN_NAME.fullmatch, names))
        if are_names and len(_cells(rows[-1], delimiter)) == len(names):
            return True
    return False


def _cells(line: bytes, delimiter: str) -> list[str]:
    try:
        return next(csv.reader([line.decode(errors="replace")], delimiter=delimiter, strict=True), [])
    except csv.Error:  # Such as quoted names with another delimiter between them.
        return []
