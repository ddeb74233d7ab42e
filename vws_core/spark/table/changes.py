"""How a partition's input differs from its record, told by contents and not by names. Nothing here does any I/O."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from vws_core.spark.table.identity import Content, total
from vws_core.spark.table.records import File, Record, SourceFile


class Sighting(NamedTuple):
    """What reading a file showed."""

    content: Content
    seen: frozenset[int] = frozenset()  # those of the witnesses asked about that it holds


@dataclass
class Change:
    partition: str
    record: Record
    staying: dict[File, SourceFile] = field(default_factory=dict)  # present, and their rows are published
    arrived: list[File] = field(default_factory=list)
    vanished: list[SourceFile] = field(default_factory=list)  # gone since the last run
    departed: list[SourceFile] = field(default_factory=list)  # gone before that
    moved_out: list[File] = field(default_factory=list)  # now in other partitions, where their rows must follow
    sightings: dict[File, Sighting] = field(default_factory=dict)  # of arrived files
    moved_rows: int = 0

    @property
    def absent(self) -> list[SourceFile]:
        return self.vanished + self.departed

    @property
    def orphans(self) -> int:
        """The published rows that no staying or moved file accounts for."""
        held = sum(source.content.rows for source in self.staying.values())
        return self.record.rows - held - self.moved_rows

    @property
    def is_all_rewritten(self) -> bool:
        """Whether no published file is still there as it was. A rename leaves a file's stamp as it was."""
        recorded = {source.stamp for source in self.record.sources}
        return not any(source.content.rows and source.stamp in recorded for source in self.staying.values())

    @property
    def seen(self) -> set[int]:
        return {witness for file in self.arrived for witness in self.sightings[file].seen}

    @property
    def comparable(self) -> list[File]:
        """The arrived files that may bring back published rows.

        A file without witnesses is too small to be known by its rows: one more message that says "ok" is new.
        """
        stamps = {source.stamp for source in self.absent}
        return [file for file in self.arrived if self.sightings[file].content.witnesses or file.stamp in stamps]

    def give_up(self, move: "Move", rows: int) -> None:
        """Let the rows of a file that has moved to another partition follow it."""
        sources = self.vanished if move.source in self.vanished else self.departed
        sources.remove(move.source)
        self.moved_out.append(move.file)
        self.moved_rows += rows


class Move(NamedTuple):
    """An arrived file that has the rows of a file that left another partition."""

    file: File
    origin: Change
    source: SourceFile


def by_name(partition: str, record: Record, files: Iterable[File]) -> Change:
    """The change as names and stamps show it. An overwritten file has both vanished and arrived."""
    change = Change(partition, record, departed=list(record.departed))
    recorded = {source.name: source for source in record.sources}
    for file in files:
        source = recorded.get(file.name)
        if source is not None and source.size == file.size and source.modified == file.modified:
            change.staying[file] = recorded.pop(file.name)
        else:
            change.arrived.append(file)
    change.vanished = list(recorded.values())
    return change


def settle_renames(change: Change) -> None:
    """Count as staying each arrived file that has just the rows of a vanished one, or all that have those of all."""
    vanished = defaultdict(list)
    for source in change.vanished:
        vanished[source.content.key].append(source)
    arrived = []
    for file in change.arrived:
        content = change.sightings[file].content
        if vanished.get(content.key):
            vanished[content.key].pop()
            change.staying[file] = SourceFile.of(file, content)
        else:
            arrived.append(file)
    change.arrived = arrived
    change.vanished = [source for twins in vanished.values() for source in twins]

    contents = {file: change.sightings[file].content for file in arrived}
    gone = total(source.content for source in change.vanished)
    if change.vanished and gone.key == total(contents.values()).key:
        change.staying |= {file: SourceFile.of(file, content) for file, content in contents.items()}
        change.arrived = []
        change.vanished = []


def repeated_files(change: Change) -> dict[File, SourceFile]:
    """The arrived files that must wait because, between them, they repeat a file that is still in the input.

    That is how a compaction, or a rename on an object store, looks before its old files are deleted.
    """
    seen = change.seen
    for source in change.absent:
        seen.difference_update(source.content.witnesses)
    if not seen:
        return {}
    originals = {s.content.key: s for s in change.staying.values() if is_witnessed(s, seen)}
    if not originals:
        return {}
    keys = {file: change.sightings[file].content.key for file in change.arrived}
    if originals.keys() <= set(keys.values()):  # Plain copies need not hold the other files back.
        return {file: originals[key] for file, key in keys.items() if key in originals}
    return dict.fromkeys(change.arrived, next(iter(originals.values())))


def is_witnessed(source: SourceFile, seen: set[int]) -> bool:
    return bool(source.content.witnesses) and seen.issuperset(source.content.witnesses)


def find_moves(changes: Mapping[str, Change]) -> Iterator[Move]:
    absent = defaultdict(list)
    for origin in changes.values():
        for source in origin.vanished:
            absent[source.size].append((origin, source, True))
        for source in origin.departed:
            absent[source.size].append((origin, source, False))
    for change in changes.values():
        for file in change.arrived:
            candidates = absent.get(file.size, [])
            for place, (origin, source, has_just_vanished) in enumerate(candidates):
                if origin is not change and _is_twin(file, change.sightings[file].content, source, has_just_vanished):
                    del candidates[place]
                    yield Move(file, origin, source)
                    break


def _is_twin(file: File, content: Content, source: SourceFile, has_just_vanished: bool) -> bool:
    if source.content.checksum is None:  # Its rows were never summed up.
        return has_just_vanished and (file.name, file.stamp) == (source.name, source.stamp)
    if content.key != source.content.key or not content.rows:
        return False
    return file.stamp == source.stamp or (has_just_vanished and bool(content.witnesses))
