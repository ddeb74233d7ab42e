"""A JSON array of objects, on any number of lines. It is read a few records at a time, and never whole."""

import codecs
import json
import re
from collections.abc import Iterator, Sequence
from typing import IO

from ...errors import VwsError
from ..columns import TextColumn
from ..files import MIB
from ..sources import Source
from .batches import MAX_RECORD_BYTES, Records, Results
from .json_lines import JsonRecords, objects_of

_SPACE = re.compile(r"[ \t\r\n]*")
_LINE_BREAK = re.compile(rb"[\r\n][ \t\r\n]*")
_LINE_BREAK_AT_BRACKET = re.compile(rb"[\r\n](?:(?<=[\[{].)[ \t\r\n]*|[ \t\r\n]*+(?=[\]}]))", re.DOTALL)
_BATCH_BYTES = MIB
# An error this near the end of what has been read may only mean that a number, a word or an escape is cut.
_LONGEST_TOKEN = 32


class _Cursor:
    """A place in the source's text, which reads on when it needs to.

    It holds the bytes as Latin-1. That finds the same JSON syntax, is only a copy, and leaves bad UTF-8 to be reported
    for its own record.
    """

    def __init__(self, source: Source) -> None:
        self._name = source.name
        self._blocks = source.blocks()
        self._decode = json.JSONDecoder().raw_decode
        self._text = ""
        self._position = 0
        self.line = 1

    def error(self, cause: str) -> VwsError:
        return VwsError(f"{self._name}, line {self.line}: not a JSON array of objects ({cause})")

    def _read_more(self) -> bool:
        """Doubles what is held, so that a long record is not parsed over and over."""
        rest = self._text[self._position :]
        if len(rest) > MAX_RECORD_BYTES:
            raise self.error(f"a record has more than {MAX_RECORD_BYTES // MIB} MiB")
        more = bytearray()
        for block in self._blocks:
            more += block
            if len(more) >= len(rest):
                break
        self._text = rest + codecs.decode(more, "latin-1")
        self._position = 0
        return bool(more)

    def _move_to(self, position: int) -> None:
        self.line += self._text.count("\n", self._position, position)
        self._position = position

    def next_sign(self) -> str:
        """Moves past whitespace, and shows what follows: "" at the end."""
        while True:
            space = _SPACE.match(self._text, self._position)
            self._move_to(space.end() if space else self._position)
            if self._position < len(self._text) or not self._read_more():
                return self._text[self._position : self._position + 1]

    def skip(self, sign: str) -> bool:
        """Moves past the sign, if it is next."""
        is_next = self.next_sign() == sign
        if is_next:
            self._position += 1
        return is_next

    def take_value(self) -> bytes:
        while True:
            try:
                end = self._decode(self._text, self._position)[1]
            except json.JSONDecodeError as error:
                lines_in = self._text.count("\n", self._position, error.pos)
                may_be_cut = error.msg.startswith("Unterminated") or len(self._text) - error.pos < _LONGEST_TOKEN
                if may_be_cut and self._read_more():
                    continue
                self.line += lines_in
                raise self.error(error.msg) from error
            except (ValueError, RecursionError) as error:
                raise self.error("a value is too large or too deeply nested") from error
            value = self._text[self._position : end].encode("latin-1")
            self._move_to(end)
            return value


def _on_one_line(value: bytes) -> bytes:
    """A line break is never inside a string, where JSON escapes it."""
    return _LINE_BREAK.sub(b" ", _LINE_BREAK_AT_BRACKET.sub(b"", value))


def _values(source: Source) -> Iterator[tuple[int, bytes]]:
    """Each value of the array on one line, after the number of the line on which it began."""
    cursor = _Cursor(source)
    if not cursor.skip("["):
        raise cursor.error("it does not begin with [")
    while not cursor.skip("]"):
        line = cursor.line
        value = cursor.take_value()
        if cursor.line > line or b"\r" in value:
            value = _on_one_line(value)
        yield line, value
        if not cursor.skip(",") and cursor.next_sign() != "]":
            raise cursor.error("expected a comma or ]")
    if cursor.next_sign():
        raise cursor.error("there is more after the closing ]")


def read(source: Source, columns: Sequence[TextColumn]) -> Iterator[Records]:
    values: list[bytes] = []
    numbers: list[int] = []
    size = 0
    for number, value in _values(source):
        values.append(value)
        numbers.append(number)
        size += len(value)
        if size >= _BATCH_BYTES:
            yield JsonRecords(source.name, values, numbers)
            values = []
            numbers = []
            size = 0
    if values:
        yield JsonRecords(source.name, values, numbers)


def schema(source: Source, columns: Sequence[TextColumn]) -> None:
    return None


def write(results: Results, out: IO[bytes]) -> None:
    is_open = False
    for result in results.batches:
        objects = objects_of(result, before=",\n")
        if objects and not is_open:
            objects = b"[" + objects.removeprefix(b",")
            is_open = True
        out.write(objects)
    out.write(b"\n]\n" if is_open else b"[]\n")
