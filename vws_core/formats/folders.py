"""Which files of a folder count, and what they name. The command and the Spark jobs follow the same rules."""

from collections.abc import Iterable
from pathlib import Path
from urllib.parse import unquote

from ..errors import VwsError
from .files import naming, plain_stem

# What Hadoop calls a file that it is still copying, and a folder on S3.
_COPY_MARKERS = ("._COPYING_", "_$folder$")
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def is_hidden(name: str) -> bool:
    """Whether readers of a folder skip this name: Spark's rule, and files that are still being written."""
    if name.startswith(".") or name.endswith(_COPY_MARKERS):
        return True
    is_partition = "=" in name  # Such as `_source=a` or `site=a.tmp`.
    return not is_partition and (name.startswith("_") or name.endswith(".tmp"))


def names_by_stem(names: Iterable[str], folder: str, what: str) -> dict[str, str]:
    """From the names of a folder's files: those that count, each under the dictionary or corpus that it names."""
    found: dict[str, str] = {}
    for name in sorted(names):
        if is_hidden(name):
            continue
        stem = plain_stem(name)
        if stem in found:
            raise VwsError(f"{found[stem]} and {name} in {folder} would both be named {stem!r}")
        found[stem] = name
    if not found:
        raise VwsError(f"there are no {what} in {folder}")
    return found


def files_by_stem(place: Path, what: str) -> dict[str, Path]:
    """One local file, or those directly in a folder, each under the name that it gives."""
    if not place.is_dir():
        return {plain_stem(place): place}
    with naming(place):
        names = [file.name for file in place.iterdir() if file.is_file()]
    return {stem: place / name for stem, name in names_by_stem(names, str(place), what).items()}


def files_under(place: Path) -> list[Path]:
    """One local file, or those that count at any depth of a folder, in the order of their paths."""
    if not place.is_dir():
        return [place]
    with naming(place):
        files = _walk(place)
    if not files:
        raise VwsError(f"there are no files in {place}")
    return files


def _walk(folder: Path) -> list[Path]:
    """Unlike `rglob`, this follows links and fails on a folder that it may not read, so no file is left out."""
    files = []
    for entry in sorted(folder.iterdir()):
        if is_hidden(entry.name):
            continue
        if entry.is_dir():
            files += _walk(entry)
        else:
            files.append(entry)
    return files


def partitions_of(file: Path, place: Path) -> dict[str, str | None]:
    """The columns that folders such as `corpus=news/`, between the place that was named and a file, stand for."""
    columns: dict[str, str | None] = {}
    for folder in file.relative_to(place).parts[:-1]:
        name, equals, value = folder.partition("=")
        if name and equals:
            columns[unquote(name)] = None if value == _NULL_PARTITION else unquote(value)
    return columns
