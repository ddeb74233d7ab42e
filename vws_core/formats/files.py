"""Reading and writing whole files, with errors that name them."""

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from io import BytesIO
from pathlib import Path, PurePath
from typing import IO

from ..errors import VwsError
from . import compression

MIB = 1 << 20
MAX_FILE_BYTES = 512 * MIB
"""The most that a file which is read whole, such as a model or labelled text, may hold once decompressed."""

# These name a file that the shell has opened already, perhaps to append to it.
_STANDARD_STREAMS = {"/dev/stdout": 1, "/dev/stderr": 2}
_DESCRIPTOR_FOLDERS = ("/dev/fd", "/proc/self/fd")
_BITS_OF_ACCESS = 3  # Read, write and execute.


def _uncompressed(name: str | PurePath) -> PurePath:
    path = PurePath(name)
    return path.with_suffix("") if compression.is_compressed(path) else path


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
    except (OSError, *compression.ERRORS) as error:
        reason = getattr(error, "strerror", None) or error
        raise VwsError(f"{name}: {reason}") from error


def _read_whole(stored: IO[bytes], name: str, limit: int) -> bytes:
    """Stops at the limit, since a small compressed file can hold gigabytes."""
    data = BytesIO()
    with compression.through_codec(stored, name, "rb") as file:
        while block := file.read(MIB):
            data.write(block)
            if data.tell() > limit:
                raise VwsError(f"{name} holds more than {limit // MIB} MiB, which is the limit for such a file")
    return data.getvalue()


def decompress(data: bytes, name: str, limit: int = MAX_FILE_BYTES) -> bytes:
    """The contents of a file that was read elsewhere, decompressed if its name says so."""
    with naming(name):
        return _read_whole(BytesIO(data), name, limit)


def read_bytes(path: str | os.PathLike[str], limit: int = MAX_FILE_BYTES) -> bytes:
    """The contents of a local file, decompressed if its name says so."""
    with naming(path), Path(path).open("rb") as stored:
        return _read_whole(stored, os.fspath(path), limit)


def decode(data: bytes, name: str) -> str:
    """UTF-8 without its BOM."""
    compression.refuse_compressed(data, name)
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


def descriptor_of(path: Path) -> int | None:
    """The number of the open file that a name such as `/dev/stdout` stands for."""
    if str(path.parent) in _DESCRIPTOR_FOLDERS and path.name.isdigit():
        return int(path.name)
    return _STANDARD_STREAMS.get(str(path))


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is complete. It is compressed by its ending.

    A device, a pipe or a file that is open already cannot be replaced, so it is written to directly.
    """
    with naming(path), _opened_to_write(path) as stored, compression.through_codec(stored, path, "wb") as file:
        yield file


@contextmanager
def _opened_to_write(path: Path) -> Iterator[IO[bytes]]:
    descriptor = descriptor_of(path)
    if descriptor is not None:
        with os.fdopen(os.dup(descriptor), "wb") as file:
            yield file
    elif path.exists() and not path.is_file():
        with path.open("wb") as file:
            yield file
    else:
        with _written_beside(path.resolve()) as file:
            yield file


@contextmanager
def _written_beside(target: Path) -> Iterator[IO[bytes]]:
    partial = target.with_name(f".vws-{os.urandom(8).hex()}.partial")
    try:
        with partial.open("xb") as file:
            if target.exists():
                _copy_access(target, partial)
            yield file
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)


def _copy_access(old: Path, new: Path) -> None:
    """Gives the new file the old one's owner, group, mode and access list, as far as this user may."""
    status = old.stat()
    mode = stat.S_IMODE(status.st_mode)
    if hasattr(os, "chown"):
        with suppress(OSError):  # Only root may give a file away.
            os.chown(new, status.st_uid, -1)
        try:
            os.chown(new, -1, status.st_gid)
        except OSError:
            # The file has another group now, which must get no more than everyone had.
            everyone_had = (mode & stat.S_IRWXO) << _BITS_OF_ACCESS
            mode &= ~stat.S_IRWXG | everyone_had
    if hasattr(os, "listxattr"):
        with suppress(OSError):  # Not every file system has them.
            for name in os.listxattr(old):
                os.setxattr(new, name, os.getxattr(old, name))
    new.chmod(mode)
