"""Reading and writing local files, with errors that name them."""

import bz2
import gzip
import lzma
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath
from typing import IO, Any

from ..errors import VwsError

COMPRESSIONS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


def _uncompressed(name: str | PurePath) -> PurePath:
    path = PurePath(name)
    return path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path


def plain_stem(name: str | PurePath) -> str:
    """What a file names a dictionary or a corpus: `a` for `a.txt.gz`."""
    return _uncompressed(name).stem


def plain_suffix(name: str | PurePath) -> str:
    """The ending that says what a file holds: `.txt` for `a.txt.gz`."""
    return _uncompressed(name).suffix.lower()


@contextmanager
def naming(name: str | os.PathLike[str]) -> Iterator[None]:
    """Turns a failure to read or write into an error that names the file."""
    try:
        yield
    except BrokenPipeError:
        raise
    except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
        raise VwsError(f"{name}: {getattr(error, 'strerror', None) or error}") from error


def open_binary(path: Path) -> IO[bytes]:
    """Decompresses by the file's ending."""
    return COMPRESSIONS.get(path.suffix.lower(), open)(path, "rb")


def read_bytes(path: str | os.PathLike[str]) -> bytes:
    with naming(path), open_binary(Path(path)) as file:
        return file.read()


def decode(data: bytes, name: str) -> str:
    """UTF-8 without its BOM."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise VwsError(f"{name}, line {line}: not UTF-8 text. Save the file as UTF-8") from error
    if "\0" in text:
        raise VwsError(f"{name} holds NUL bytes, so it is UTF-16 or not text. Save the file as UTF-8")
    return text


def read_text(path: str | os.PathLike[str]) -> str:
    return decode(read_bytes(path), os.fspath(path))


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete. It is compressed by its ending."""
    is_device = path.exists() and not path.is_file()
    target = path if is_device else path.resolve()
    partial = target if is_device else target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        with naming(path):
            with COMPRESSIONS.get(path.suffix.lower(), open)(partial, "wb") as file:
                if target.is_file():
                    partial.chmod(target.stat().st_mode)
                yield file
            if not is_device:
                partial.replace(target)
    finally:
        if not is_device and partial.exists():
            partial.unlink()
