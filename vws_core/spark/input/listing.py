"""The input table as files and partitions. Folder names are kept as they are, never parsed into types."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import takewhile
from urllib.parse import unquote

from pyspark.sql import SparkSession

from vws_core.errors import VwsError
from vws_core.spark.files import Entry, Location

NULL_VALUE = "__HIVE_DEFAULT_PARTITION__"
STRAY = "it does not lie under the same partition columns as the other files"
_TRANSACTION_LOGS = {"_delta_log": "a Delta", ".hoodie": "a Hudi"}


@dataclass(frozen=True)
class InputFile:
    location: Location
    partition: str  # such as "corpus=news/date=2026-01-01", or "" in an unpartitioned table
    name: str  # its path within the partition
    size: int
    modified: int

    @property
    def stamp(self) -> str:
        return f"{self.size} {self.modified}"


@dataclass(frozen=True)
class Listing:
    layout: list[str] | None  # the partition columns; None while there is no file to tell from
    partitions: dict[str, list[InputFile]]
    strays: list[InputFile]  # files that lie outside that layout


def list_input(
    spark: SparkSession, root: Location, within: Iterable[str] = ("",), layout: Sequence[str] | None = None
) -> Listing:
    """List the table at `root`, or only its partitions named in `within`.

    Its partition columns are `layout` if that is given, or else those that most files lie under.
    """
    if not root.exists():
        raise VwsError(f"the input {root} does not exist")
    if root.is_file():
        files = [_input_file(root.parent, entry) for entry in root.entries()]
    else:
        files = [
            _input_file(root, entry._replace(name=f"{folder}/{entry.name}".lstrip("/")))
            for folder in within
            for entry in (root / folder).walk()
        ]
        files = _committed(spark, root, files)
    layouts = Counter(tuple(partition_values(file.partition)) for file in files)
    if layout is None:
        layout = max(layouts, key=lambda columns: (layouts[columns], len(columns)), default=None)
    partitions: dict[str, list[InputFile]] = defaultdict(list)
    strays: list[InputFile] = []
    for file in files:
        fits = list(partition_values(file.partition)) == list(layout or ())
        (partitions[file.partition] if fits else strays).append(file)
    return Listing(None if layout is None else list(layout), dict(partitions), strays)


def partition_of(relative_path: str) -> str:
    return "/".join(takewhile(lambda folder: "=" in folder, relative_path.split("/")[:-1]))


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
        return all(any(_fits(values[column], p) for p in wanted[column]) for column in wanted)

    return matches


def _fits(value: str, pattern: str) -> bool:
    value = unicodedata.normalize("NFC", value)
    first, is_range, last = pattern.partition("..")
    if not is_range:
        return value == pattern or fnmatchcase(value, pattern)
    if value.isdecimal() and (first + last).isdecimal():
        return int(first or value) <= int(value) <= int(last or value)
    return value != NULL_VALUE and first <= value <= (last or value)


def _input_file(root: Location, entry: Entry) -> InputFile:
    partition = partition_of(entry.name)
    name = entry.name.removeprefix(partition).lstrip("/")
    return InputFile(root / entry.name, partition, name, entry.size, entry.modified)


def _committed(spark: SparkSession, root: Location, files: list[InputFile]) -> list[InputFile]:
    """Some tables keep dead files beside live ones, and reading both would double rows."""
    for log, kind in _TRANSACTION_LOGS.items():
        if (root / log).exists():
            raise VwsError(f"{root} is {kind} table, not plain Parquet; use vws_core.spark.segment on it")
    if not (root / "_spark_metadata").exists():
        return files
    logged = spark.read.schema("unused int").parquet(root.uri).inputFiles()
    names = {unquote(uri.rpartition("/")[2]) for uri in logged}  # Spark's sink gives each a unique name.
    return [file for file in files if file.location.name in names]
