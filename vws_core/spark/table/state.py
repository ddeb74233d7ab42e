"""What an output remembers between runs, stored as OUTPUT/_vws/state.json."""

import json
from dataclasses import dataclass, field
from typing import Any

from vws_core.errors import VwsError
from vws_core.spark.table.identity import Content
from vws_core.spark.table.records import Record, SourceFile

FORMAT = 2
_SCHEMA_FIELDS = ("columns", "written_columns")


@dataclass
class Commitment:
    """A committed change to a partition whose files may not all be in place yet."""

    partition: str
    staged: str | None  # the folder with its new files, as a path from the output
    dropped: list[str] | None  # the files that go; None in format 1, which did not say
    before: Record | None  # to go back to, should the staged files be lost


@dataclass
class State:
    layout: list[str] | None = None  # the partition columns, in order
    partitions: dict[str, Record] = field(default_factory=dict)
    is_streamed: bool = False  # a stream has published rows here
    commitments: list[Commitment] = field(default_factory=list)
    choices: dict[str, Any] = field(default_factory=dict)  # the transform's own notes, by corpus
    stored_format: int = FORMAT

    def to_bytes(self) -> bytes:
        schemas: dict[str, int] = {}  # Most partitions have the same columns, so each schema is written once.

        def packed(record: Record | None) -> dict[str, Any] | None:
            if record is None:
                return None
            numbers = {name: schemas.setdefault(getattr(record, name), len(schemas)) for name in _SCHEMA_FIELDS}
            return vars(record) | numbers

        stored = {
            "format": FORMAT,
            "layout": self.layout,
            "is_streamed": self.is_streamed,
            "partitions": {name: packed(record) for name, record in self.partitions.items()},
            "commitments": [vars(each) | {"before": packed(each.before)} for each in self.commitments],
            "choices": self.choices,
        }
        return json.dumps(stored | {"schemas": list(schemas)}, separators=(",", ":")).encode()

    @classmethod
    def from_bytes(cls, data: bytes, name: str, work_folder: str) -> "State":
        """`work_folder` is the path from the output to the folder beside it, where format 1 staged everything."""
        try:
            stored = json.loads(data)
            if stored["format"] == 1:
                return _from_format_1(stored, work_folder)
            if stored["format"] <= FORMAT:
                return _from_format_2(stored)
        except (ValueError, LookupError, TypeError, AttributeError):
            raise VwsError(f"{name} is damaged; restore it, or write to a new output") from None
        raise VwsError(f"{name} was written by a later release of vws; upgrade vws")


def _from_format_2(stored: dict[str, Any]) -> State:
    def unpacked(record: dict[str, Any]) -> Record:
        schemas = {name: stored["schemas"][record[name]] for name in _SCHEMA_FIELDS}
        sources = {name: [_source(*source) for source in record[name]] for name in ("sources", "departed")}
        fields: dict[str, Any] = {**record, **schemas, **sources}
        return Record(**fields)

    return State(
        layout=stored["layout"],
        partitions={name: unpacked(record) for name, record in stored["partitions"].items()},
        is_streamed=stored["is_streamed"],
        commitments=[
            Commitment(**(each | {"before": each["before"] and unpacked(each["before"])}))
            for each in stored["commitments"]
        ],
        choices=stored["choices"],
    )


def _source(name: str, size: int, modified: int, content: list[Any]) -> SourceFile:
    rows, checksum, witnesses = content
    return SourceFile(name, size, modified, Content(rows, checksum, tuple(witnesses)))


def _from_format_1(stored: dict[str, Any], work_folder: str) -> State:
    def source(name: str, stamp: str) -> SourceFile:
        size, modified = stamp.split()
        return SourceFile(name, int(size), int(modified), Content(checksum=None))

    partitions = {
        name: Record(
            sources=[source(file, stamp) for file, stamp in record["inputs"].items()],
            outputs=record["outputs"],
            making={"recipe": record["recipe"], "dictionaries": record["dictionaries"]},
        )
        for name, record in stored["partitions"].items()
    }
    return State(
        layout=stored["layout"],
        partitions=partitions,
        is_streamed=any(record["streamed"] for record in stored["partitions"].values()),
        commitments=[
            Commitment(move["partition"], f"{work_folder}/{move['staged']}", None, None) for move in stored["moves"]
        ],
        choices=stored["choices"],
        stored_format=1,
    )
