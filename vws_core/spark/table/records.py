"""The plain values that planning works on: files, and the record of how each partition was made."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from vws_core.spark.table.identity import Content


class File(NamedTuple):
    partition: str  # such as "corpus=news/date=2026-01-01", or "" in an unpartitioned table
    name: str  # its path within the partition
    size: int = 0
    modified: int = 0
    is_output: bool = False

    @property
    def path(self) -> str:
        return f"{self.partition}/{self.name}".strip("/")

    @property
    def stamp(self) -> tuple[int, int]:
        """While its name and this stay the same, a file is taken to be unchanged and is not read."""
        return self.size, self.modified


class SourceFile(NamedTuple):
    """An input file whose rows are published."""

    name: str
    size: int
    modified: int
    content: Content

    @classmethod
    def of(cls, file: File, content: Content) -> "SourceFile":
        return cls(file.name, file.size, file.modified, content)

    @property
    def stamp(self) -> tuple[int, int]:
        return self.size, self.modified


class Failure(NamedTuple):
    file: File
    reason: str


@dataclass(frozen=True)
class Record:
    """A published partition. It holds every row of its `sources`, and may hold more whose files are gone."""

    sources: list[SourceFile] = field(default_factory=list)
    departed: list[SourceFile] = field(default_factory=list)  # deleted from the input, and their rows kept
    outputs: dict[str, int] = field(default_factory=dict)  # the size of each file that the job wrote
    rows: int = 0
    columns: str = ""  # the input's schema as JSON, where `void` is the type of what held only nulls
    written_columns: str = ""  # the same with a type in place of each `void`, as the files have it
    added_columns: list[str] = field(default_factory=list)
    making: dict[str, Any] = field(default_factory=dict)  # the transform's own notes

    @property
    def is_complete(self) -> bool:
        """Job state format 1 held no rows or columns. They are read from footers when first needed."""
        return bool(self.columns)

    @property
    def kept_rows(self) -> int:
        """The rows that no input file holds any longer."""
        return self.rows - sum(source.content.rows for source in self.sources)

    def output_files(self, partition: str) -> list[File]:
        return [File(partition, name, size, is_output=True) for name, size in self.outputs.items()]
