"""Compression, which a file's ending names."""

import bz2
import gzip
import lzma
import re
import sys
import zlib
from collections.abc import Callable
from pathlib import PurePath
from typing import IO, Any, Literal

from ..errors import VwsError

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

Mode = Literal["rb", "wb"]

ERRORS = (EOFError, lzma.LZMAError, zlib.error, zstd.ZstdError)
"""What damaged data raises, besides `OSError`."""

_GZIP_LEVEL = 6  # As the gzip command has it. Python's 9 is far slower, and saves little.


def _gzip(file: IO[bytes], mode: Mode) -> gzip.GzipFile:
    # With no name and no time in its header, the same text gives the same bytes.
    return gzip.GzipFile(filename="", mode=mode, compresslevel=_GZIP_LEVEL, fileobj=file, mtime=0)


def _zstd(file: IO[bytes], mode: Mode) -> zstd.ZstdFile:
    if mode == "wb":
        return zstd.ZstdFile(file, mode, options={zstd.CompressionParameter.checksum_flag: 1})
    # Large dumps are often made with `zstd --long`, whose window is past the default limit.
    window = zstd.DecompressionParameter.window_log_max
    return zstd.ZstdFile(file, mode, options={window: window.bounds()[1]})


_CODECS: dict[str, Callable[[IO[bytes], Mode], Any]] = {
    ".gz": _gzip,
    ".bz2": bz2.BZ2File,
    ".xz": lzma.LZMAFile,
    ".zst": _zstd,
    ".zstd": _zstd,
}
# How the data of each ending begins.
_SIGNATURES = {
    ".gz": re.compile(rb"\x1f\x8b\x08"),
    ".bz2": re.compile(rb"BZh[1-9]1AY&SY"),
    ".xz": re.compile(rb"\xfd7zXZ\x00"),
    ".zst": re.compile(rb"\x28\xb5\x2f\xfd"),
}
_ZIP_SIGNATURE = b"PK\x03\x04"


def refuse_compressed(start: bytes, name: str) -> None:
    """For data that should be text by now. Without this, the error would blame its encoding."""
    for ending, signature in _SIGNATURES.items():
        if signature.match(start):
            raise VwsError(f"{name} is compressed. Decompress it, or give it as a file whose name ends in {ending}")
    if start.startswith(_ZIP_SIGNATURE):
        raise VwsError(f"{name} is a ZIP archive or an Office file. Unpack it, or save it as text or CSV")


def is_compressed(name: str | PurePath) -> bool:
    return PurePath(name).suffix.lower() in _CODECS


def through_codec(file: IO[bytes], name: str | PurePath, mode: Mode) -> IO[bytes]:
    """The file as plain bytes: itself, unless its name says that it is compressed."""
    if not is_compressed(name):
        return file
    return _CODECS[PurePath(name).suffix.lower()](file, mode)
