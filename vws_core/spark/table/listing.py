"""A table as files and partitions. Folder names are kept as they are, never parsed into types."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache
from itertools import takewhile
from urllib.parse import unquote

from vws_core.errors import VwsError
from vws_core.formats.folders import is_hidden
from vws_core.spark.storage.location import Location, Tree
from vws_core.spark.table.records import Failure, File
from vws_core.spark.table.table_logs import TableLogs

NULL_VALUE = "__HIVE_DEFAULT_PARTITION__"
LOST_AND_FOUND = "lost+found"  # At the top of a mounted disk, and only for the administrator.
_STRAY = "it does not lie under the same partition columns as the other files"


class NoDataError(VwsError):
    """The partition filter is sound, but nothing fits it."""


@dataclass(frozen=True)
class Listing:
    layout: list[str] | None  # the partition columns; None while there is no file to tell from
    partitions: dict[str, list[File]]
    strays: list[Failure]  # files that lie outside that layout
    unlisted: list[Failure]  # links and folders behind which any number of files may lie
    folders: frozenset[str]  # what was listed, where "" is everything

    def covers(self, partition: str) -> bool:
        return "" in self.folders or partition in self.folders

    def is_obscured(self, partition: str) -> bool:
        """Whether the partition may have files that the listing lacks."""
        for failure in self.unlisted:
            path = failure.file.path
            if failure.file.partition == partition or not path or f"{partition}/".startswith(f"{path}/"):
                return True
        return False


class Input:
    """A folder of Parquet files, or one file."""

    def __init__(self, place: Location) -> None:
        if not place.exists():
            raise VwsError(f"the input {place} does not exist")
        self.place = place
        self.is_one_file = place.is_file()
        self.root = next(place.ancestors()) if self.is_one_file else place
        self._logs = TableLogs(self.root)

    def list(self, folders: Sequence[str] = ("",), layout: Sequence[str] | None = None) -> Listing:
        """List all of it, or only the partitions in `folders`.

        Its partition columns are `layout` if that is given, or else those that most files lie under.
        """
        tree = Tree(self.place.entries()) if self.is_one_file else walk_all(self.root, folders, _is_entered)
        entries = [
            entry
            for entry in self._logs.live_entries(tree)
            if not entry.is_folder and not is_hidden(last_name(entry.name))
        ]
        files = [file_at(entry.name, entry.size, entry.modified) for entry in entries]
        by_partition = defaultdict(list)
        for file in sorted(files):
            by_partition[file.partition].append(file)
        if layout is None:
            layout = _commonest_layout(by_partition)
        partitions = {}
        strays = []
        for partition, its_files in by_partition.items():
            if list(partition_values(partition)) == list(layout or ()):
                partitions[partition] = its_files
            else:
                strays += [Failure(file, _STRAY) for file in its_files]
        faults = {path: reason for path, reason in tree.faults.items() if not is_hidden(last_name(path))}
        unlisted = [Failure(_unlisted_at(path), reason) for path, reason in faults.items()]
        return Listing(None if layout is None else list(layout), partitions, strays, unlisted, frozenset(folders))


def walk_all(root: Location, folders: Iterable[str], enters: Callable[[str], bool]) -> Tree:
    """One tree of what these folders hold, named by paths from the root."""
    tree = Tree()
    for folder in folders:
        inner = (root / folder).walk(enters)
        if not folder:
            return inner
        tree.entries += [entry._replace(name=f"{folder}/{entry.name}") for entry in inner.entries]
        tree.faults |= {f"{folder}/{path}".rstrip("/"): reason for path, reason in inner.faults.items()}
    return tree


def last_name(path: str) -> str:
    return path.rpartition("/")[2]


def file_at(path: str, size: int = 0, modified: int = 0) -> File:
    partition = _partition_of_folder(path.rpartition("/")[0])
    return File(partition, path.removeprefix(partition).lstrip("/"), size, modified)


def partition_values(partition: str) -> dict[str, str]:
    pairs = (folder.partition("=") for folder in partition.split("/") if folder)
    return {unquote(key): unquote(value) or NULL_VALUE for key, _, value in pairs}


def partition_filter(patterns: Sequence[str], layout: Sequence[str]) -> Callable[[str], bool]:
    """A partition must fit every column that the patterns name, each by at least one of its patterns."""
    wanted = defaultdict(list)
    for pattern in patterns:
        column, equals, value = pattern.partition("=")
        if not equals or column not in layout:
            raise VwsError(
                f"--partitions {pattern!r} must be COLUMN=VALUE, COLUMN=GLOB or COLUMN=FIRST..LAST, where "
                f"the input's partition columns are: {', '.join(layout) or 'none'}"
            )
        wanted[column].append(unicodedata.normalize("NFC", value))

    def matches(partition: str) -> bool:
        values = partition_values(partition)
        return all(any(_fits(values[column], pattern) for pattern in wanted[column]) for column in wanted)

    return matches


def _fits(value: str, pattern: str) -> bool:
    value = unicodedata.normalize("NFC", value)
    first, is_range, last = pattern.partition("..")
    if not is_range:
        return value == pattern or fnmatchcase(value, pattern)
    if value.isdecimal() and (first + last).isdecimal():
        return int(first or value) <= int(value) <= int(last or value)
    return value != NULL_VALUE and first <= value <= (last or value)


def _is_entered(folder: str) -> bool:
    return not is_hidden(folder) and folder != LOST_AND_FOUND


def _unlisted_at(path: str) -> File:
    """A name such as date=1 is itself a partition, or the top of several."""
    return file_at(f"{path}/" if "=" in last_name(path) else path)


@lru_cache(maxsize=1024)
def _partition_of_folder(folder: str) -> str:
    return "/".join(takewhile(lambda name: "=" in name, folder.split("/")))


def _commonest_layout(partitions: dict[str, list[File]]) -> tuple[str, ...] | None:
    files: Counter[tuple[str, ...]] = Counter()
    for partition, its_files in partitions.items():
        files[tuple(partition_values(partition))] += len(its_files)
    return max(files, key=lambda columns: (files[columns], len(columns)), default=None)
