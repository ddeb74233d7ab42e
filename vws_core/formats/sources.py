"""An input of any size, be it a file or a pipe, as blocks of UTF-8."""

import codecs
import struct
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from io import BufferedReader
from pathlib import Path
from typing import TYPE_CHECKING, cast

from ..errors import VwsError
from .compression import is_compressed, refuse_compressed, through_codec
from .files import MIB, naming
from .folders import files_under, partitions_of

if TYPE_CHECKING:
    import pyarrow as pa

STANDARD_STREAM = Path("-")
MAX_LINE_BYTES = 1024 * MIB
NAME_THE_ENCODING = "Name its encoding with --encoding"

_BLOCK_BYTES = MIB
_SHORT_BLOCK_BYTES = 1 << 14
_MOST_NUL_SHARE = 0.25
_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)


def _ignore(size: int) -> None:
    pass


@dataclass
class _Pipe:
    """A pipe can be read only once, so the blocks that a preview took are kept for the next reader."""

    unread: Iterator[bytes] | None = None
    previewed: list[bytes] = field(default_factory=list)


@dataclass(frozen=True)
class Source:
    path: Path
    """`-` is standard input."""
    encoding: str = "utf-8"
    advance: Callable[[int], object] = _ignore
    """Told how many more of the file's bytes have been read."""
    partitions: Mapping[str, str | None] = field(default_factory=dict)
    """The columns that its folders give, as `corpus=news/` does."""
    _is_preview: bool = False
    _pipe: _Pipe = field(default_factory=_Pipe)

    @property
    def name(self) -> str:
        return "standard input" if self.path == STANDARD_STREAM else str(self.path)

    @property
    def is_pipe(self) -> bool:
        return self.path == STANDARD_STREAM or not self.path.is_file()

    def preview(self) -> "Source":
        """The same source, for a look at its start that takes nothing away from the real reading."""
        return replace(self, advance=_ignore, _is_preview=True)

    def raw_blocks(self) -> Iterator[bytes]:
        """Decompressed, but not decoded."""
        if not self.is_pipe:
            yield from self._read()
            return
        self._pipe.unread = self._pipe.unread or self._read()
        yield from self._pipe.previewed.copy()
        for block in self._pipe.unread:
            if self._is_preview:
                self._pipe.previewed.append(block)
            yield block

    def _read(self) -> Iterator[bytes]:
        with naming(self.name), ExitStack() as files:
            if self.path == STANDARD_STREAM:
                stored = cast(BufferedReader, sys.stdin.buffer)
            else:
                stored = files.enter_context(self.path.open("rb"))
            # read1 gives what a pipe has so far, so a line is answered without waiting for the next.
            read: Callable[[int], bytes] = stored.read1
            if is_compressed(self.path):
                read = files.enter_context(through_codec(stored, self.path, "rb")).read
            done = 0
            while block := read(_BLOCK_BYTES):
                position = stored.tell() if stored.seekable() else done + len(block)
                self.advance(position - done)
                done = position
                yield block

    def has_bom(self) -> bool:
        return next(self.preview().raw_blocks(), b"").startswith((codecs.BOM_UTF8, *_UTF16_MARKS))

    def blocks(self) -> Iterator[bytes]:
        """Without a BOM. What claims to be UTF-8 already is not checked, so that a reader can say where it is not."""
        claims_utf8 = codecs.lookup(self.encoding).name in ("utf-8", "utf-8-sig")
        blocks = self.raw_blocks() if claims_utf8 else self._transcoded()
        first = next(blocks, b"")
        refuse_compressed(first, self.name)
        # UTF-16 with no BOM can pass for UTF-8 that is full of NULs.
        if first.startswith(_UTF16_MARKS) or first.count(0) > _MOST_NUL_SHARE * len(first):
            raise VwsError(f"{self.name} is not {self.encoding} text, and may be utf-16. {NAME_THE_ENCODING}")
        if first := first.removeprefix(codecs.BOM_UTF8):
            yield first
        yield from blocks

    def _transcoded(self) -> Iterator[bytes]:
        try:
            for text in codecs.iterdecode(self.raw_blocks(), self.encoding):
                yield text.encode()
        except UnicodeError as error:
            raise VwsError(f"{self.name} is not {self.encoding} text: {error}. {NAME_THE_ENCODING}") from error

    def line_blocks(self) -> Iterator[bytes]:
        """Blocks of whole lines. Only the last may lack its line break."""
        unfinished = bytearray()
        for block in self.blocks():
            cut = _after_last_line_break(block)
            if cut:
                yield b"".join([unfinished, memoryview(block)[:cut]])
                unfinished = bytearray()
            unfinished += memoryview(block)[cut:]
            if len(unfinished) > MAX_LINE_BYTES:
                raise VwsError(f"{self.name} has a line of more than {MAX_LINE_BYTES // MIB} MiB")
        if unfinished:
            yield bytes(unfinished)


def _after_last_line_break(block: bytes) -> int:
    if b"\n" in block:
        return block.rfind(b"\n") + 1
    # A CR at the very end may be half of a CRLF.
    return block.rfind(b"\r", 0, -1) + 1


def sources_in(places: Sequence[Path], encoding: str = "utf-8") -> list[Source]:
    """A source for each file that is named or is in a named folder."""
    sources = []
    for place in places:
        files = [place] if place == STANDARD_STREAM else files_under(place)
        sources += [Source(file, encoding, partitions=partitions_of(file, place)) for file in files]
    return sources


def one_string(data: bytes) -> "pa.Array":
    """An array whose only row is the data, neither copied nor checked."""
    import pyarrow as pa

    offsets = struct.pack("=2q", 0, len(data))
    return pa.Array.from_buffers(pa.large_string(), 1, [None, pa.py_buffer(offsets), pa.py_buffer(data)])


def is_utf8(block: bytes) -> bool:
    """Arrow checks far faster than Python decodes, but importing it would delay the answer to one line."""
    try:
        if len(block) <= _SHORT_BLOCK_BYTES:
            block.decode()
        else:
            one_string(block).validate(full=True)
    except ValueError:
        return False
    return True


def count_line_breaks(block: bytes) -> int:
    import numpy as np  # Many times faster than `bytes.count`.

    line_break = b"\n" if b"\n" in block else b"\r"
    return int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord(line_break)))
