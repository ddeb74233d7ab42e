"""Plain text, a block of lines at a time. It needs no Arrow, so that a pipe gets its first answer soon."""

from collections.abc import Iterable, Iterator

from ..errors import VwsError
from .columns import INVALID_TEXT
from .sources import NAME_THE_ENCODING, Source, count_line_breaks, is_utf8


def text_blocks(sources: Iterable[Source]) -> Iterator[bytes]:
    """Whole lines of valid UTF-8. Each file starts on a line of its own."""
    is_mid_line = False
    for source in sources:
        first_line = 1
        for block in source.line_blocks():
            if not is_utf8(block):
                line = first_line + list(map(is_utf8, block.splitlines())).index(False)
                raise VwsError(f"{source.name}, line {line}: {INVALID_TEXT}. {NAME_THE_ENCODING}")
            yield b"\n" + block if is_mid_line else block
            is_mid_line = not block.endswith((b"\n", b"\r"))
            first_line += count_line_breaks(block)
