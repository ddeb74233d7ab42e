"""The commands' inputs, as blocks of whole lines in UTF-8."""

import codecs
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import VwsError
from ..formats.compression import is_compressed, through_codec
from ..formats.files import naming, plain_suffix

MAX_LINE_BYTES = 1 << 30
_BLOCK_BYTES = 1 << 20
_FORMAT_OF_SUFFIX = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".json": "jsonl",
    ".parquet": "parquet",
    ".txt": "text",
}


def format_of(path: Path | None, default: str) -> str:
    return _FORMAT_OF_SUFFIX.get(plain_suffix(path), default) if path else default


@contextmanager
def progress(paths: list[Path | None], writes_to_terminal: bool) -> Iterator[Callable[[int], object]]:
    if writes_to_terminal or not sys.stderr.isatty():
        yield lambda size: None
        return
    from tqdm import tqdm

    total = sum(path.stat().st_size for path in paths if path) if all(paths) else None
    with tqdm(total=total or None, unit="B", unit_scale=True, delay=0.5, leave=False) as bar:
        yield bar.update


@dataclass(frozen=True)
class Source:
    path: Path | None
    """None is standard input."""
    encoding: str
    advance: Callable[[int], object]
    """Told how many more of the file's bytes have been read."""

    @property
    def name(self) -> str:
        return str(self.path or "standard input")

    def _raw_blocks(self) -> Iterator[bytes]:
        with naming(self.name), ExitStack() as files:
            stored: Any = files.enter_context(self.path.open("rb")) if self.path else sys.stdin.buffer
            read = stored.read1
            if is_compressed(self.name):
                read = files.enter_context(through_codec(stored, self.name, "rb")).read
            done = 0
            # read1 gives what a pipe has so far, so a line is answered without waiting for the next.
            while block := read(_BLOCK_BYTES):
                position = stored.tell() if stored.seekable() else done + len(block)
                self.advance(position - done)
                done = position
                yield block

    def _utf8_blocks(self) -> Iterator[bytes]:
        if codecs.lookup(self.encoding).name in ("utf-8", "utf-8-sig"):
            return self._raw_blocks()
        return map(str.encode, codecs.iterdecode(self._raw_blocks(), self.encoding))

    def _whole_lines(self) -> Iterator[bytes]:
        unfinished = bytearray()
        for block in self._utf8_blocks():
            cut = (block.rfind(b"\n") + 1) or (block.rfind(b"\r", 0, -1) + 1)
            if cut:
                yield b"".join([unfinished, memoryview(block)[:cut]])
                unfinished = bytearray()
            unfinished += memoryview(block)[cut:]
            if len(unfinished) > MAX_LINE_BYTES:
                raise VwsError(f"{self.name} has a line of more than {MAX_LINE_BYTES >> 20} MiB")
        if unfinished:
            yield bytes(unfinished)

    def line_blocks(self) -> Iterator[bytes]:
        """Only the last may lack its line break. A BOM is dropped."""
        from ..kernel.calls import is_utf8

        done = 0
        try:
            for block in self._whole_lines():
                if not is_utf8(block):
                    block.decode()  # Raises, and says where.
                if done == 0 and 4 * block.count(0) > len(block):
                    raise UnicodeError  # UTF-16 can pass for UTF-8 that is full of NULs.
                yield block if done else block.removeprefix(codecs.BOM_UTF8)
                done += len(block)
        except UnicodeError as error:
            done += getattr(error, "start", 0)
            raise VwsError(
                f"{self.name} is not {self.encoding} text near byte {done:,}. Name its encoding with --encoding"
            ) from error
