"""Cuts CSV or TSV into rows, and says what is wrong with those that do not fit the header.

Arrow reads the cells. It cannot do this part: it gives no line numbers, and drops stray quotation marks silently.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ...errors import VwsError
from ..files import MIB
from ..sources import count_line_breaks, is_utf8
from .batches import MAX_RECORD_BYTES, Fault, Faults
from .headers import Header

_QUOTED = rb'"[^"]*+(?:""[^"]*+)*+"'
_END = rb"(?:\r\n|\n|\r|\Z)"
_LINE = re.compile(rb"([^\r\n]*+)" + _END)


@dataclass
class Rows:
    """The rows of one block. Each is well formed, has the header's number of cells, and lacks its line break."""

    block: bytes
    first_line: int
    rows: list[bytes] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    unread: Faults = field(default_factory=dict)

    def line_at(self, offset: int) -> int:
        return self.first_line + count_line_breaks(self.block[:offset])


class RowCutter:
    def __init__(self, header: Header, source_name: str) -> None:
        self._source_name = source_name
        self._width = len(header.names)
        self._delimiter = header.delimiter.encode()
        self._empty_row = self._delimiter.join([b'""'] * self._width)
        delimiter = re.escape(self._delimiter)
        # As in a spreadsheet, a quotation mark is special only at the start of a cell.
        cell = rb'(?:%b|(?!")[^%b\r\n]*+)' % (_QUOTED, delimiter)
        cells = rb"%b(?:%b%b){%d}" % (cell, delimiter, cell, self._width - 1)
        self._cell = re.compile(cell + delimiter)
        self._good_row = re.compile(rb"(%b)%b*+%b" % (cells, delimiter, _END))
        self._any_row = re.compile(rb"((?:%b%b)*+%b)%b" % (cell, delimiter, cell, _END))
        self._open_row = re.compile(rb'(?:%b%b)*+"[^"]*+(?:""[^"]*+)*+\Z' % (cell, delimiter))

    def cut(self, blocks: Iterator[bytes], first_line: int) -> Iterator[Rows]:
        """The blocks hold whole lines."""
        rest = b""
        for block in blocks:
            rows = Rows(rest + block, first_line)
            end = self._fill(rows, is_last=False)
            yield rows
            rest = rows.block[end:]
            first_line = rows.line_at(end)
            if len(rest) > MAX_RECORD_BYTES:
                raise VwsError(
                    f"{self._source_name}, line {first_line}: "
                    f"a quotation mark is not closed within {MAX_RECORD_BYTES // MIB} MiB"
                )
        rows = Rows(rest, first_line)
        self._fill(rows, is_last=True)
        yield rows

    def _fill(self, rows: Rows, is_last: bool) -> int:
        """Gives the offset at which it stopped: that of a row that goes on in the next block."""
        block = rows.block
        is_all_utf8 = is_utf8(block)
        is_tabbed = self._delimiter == b"\t"
        position = 0
        row: bytes | Fault
        while position < len(block):
            start = position
            if good := self._good_row.match(block, start):
                row = good[1]
                position = good.end()
                if is_tabbed and self._joins_whole_lines(row):
                    row = Fault("quotation marks join lines that each look like a whole row", unread=row)
            elif not is_last and self._open_row.match(block, start):
                break
            else:
                row, position = self._odd_row(block, start)
            if not row:
                continue
            if not is_all_utf8 and not is_utf8(block[start:position]):
                row = Fault.of_invalid_line(block[start:position].rstrip(b"\r\n"))
            if isinstance(row, Fault):
                rows.unread[len(rows.rows)] = row
                row = self._empty_row
            rows.rows.append(row)
            rows.starts.append(start)
        return position

    def _joins_whole_lines(self, row: bytes) -> bool:
        """Scripts often write TSV with no quoting, and then two stray marks can look like one long cell."""
        if b"\n" not in row or self._width == 1:
            return False
        return all(line.count(b"\t") == self._width - 1 for line in row.split(b"\n"))

    def _odd_row(self, block: bytes, start: int) -> tuple[bytes | Fault, int]:
        """The row, which is empty for a blank line, and the offset after it."""
        line = _LINE.match(block, start)
        assert line is not None
        text = line[1]
        if not text.strip(b" \t" + self._delimiter):
            return b"", line.end()
        if self._width == 1 and not text.startswith(b'"') and self._delimiter != b"\t":
            return _quoted(text), line.end()  # With one column, there is no delimiter.
        if self._delimiter == b"\t" and text.count(b"\t") == self._width - 1:
            return b"\t".join(map(self._well_formed, text.split(b"\t"))), line.end()
        if ragged := self._any_row.match(block, start):
            count = len(self._cell.findall(ragged[1] + self._delimiter))
            reason = f"the header has {self._width} cells, and this row has {count}"
            return Fault(reason, unread=ragged[1]), ragged.end()
        return Fault("a quotation mark is not closed, or not doubled inside a cell", unread=text), line.end()

    def _well_formed(self, cell: bytes) -> bytes:
        """A cell of TSV whose quotation marks are only text, as in `"Chào" anh`, is quoted."""
        return cell if self._cell.fullmatch(cell + self._delimiter) else _quoted(cell)


def _quoted(cell: bytes) -> bytes:
    return b'"' + cell.replace(b'"', b'""') + b'"'
