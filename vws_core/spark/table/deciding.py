"""The rule for one partition: which published rows stay, and which arrived rows are new."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import NamedTuple

from vws_core.spark.table.changes import Change, is_witnessed
from vws_core.spark.table.identity import Content, total
from vws_core.spark.table.records import Failure, File, Record, SourceFile

ASK = "ask"
ADD = "add"
SKIP = "skip"

NEW = "new"
NEW_FILES = "new files"
INPUT_CHANGED = "input changed"
PRUNED = "pruned"

# A stream cannot read a large partition again for each new file. Past this, it goes by witnesses and names.
_MOST_COMPARED_PER_NEW_BYTE = 64
_LEAST_COST_OF_A_FILE = 1 << 20  # in bytes

_BY_NAME = attrgetter("name")

_DAMAGED = (
    "the partition's output is damaged, and it held rows that are no longer in the input; restore its files, or pass "
    "{} to rebuild it from the input that is left"
)
_SAME_OR_NEW = (
    "{:,} of the new rows equal published rows whose files are gone, and no column tells whether they are the same "
    "rows; pass --repeats skip if they are, or --repeats add if they are not"
)
_OVERWRITTEN = (
    "it was overwritten, and its old rows cannot be told from those of deleted files, which are kept; pass --prune "
    "to remove both, or --repeats skip to keep both"
)
_REPLACED_OR_DELETED = (
    "the partition's files are all new, and hold its old rows but for those of {}; pass --prune if that file was "
    "replaced, or --repeats skip to keep its rows"
)


@dataclass(frozen=True)
class Rules:
    is_streaming: bool = False  # this run is a stream
    is_streamed: bool = False  # a stream has written this output
    prune: bool = False
    force: bool = False
    repeats: str = ASK

    @property
    def keeps_rows(self) -> bool:
        """A stream's input is a landing folder, so files that leave it take no rows along."""
        return self.is_streaming or self.is_streamed

    @property
    def mirrors_input(self) -> bool:
        return self.prune and (self.force or not self.keeps_rows)

    @property
    def pruning_flags(self) -> str:
        return "--prune --force" if self.keeps_rows else "--prune"


class SharedRows(NamedTuple):
    """What the arrived files share with the published rows that no file accounts for."""

    rows: int = 0
    checksum: int = 0
    is_keyed: bool = False  # the columns beside the text tell all arrived rows apart, so that none match by chance


@dataclass(frozen=True)
class Task:
    """Rows to write: those of `files`, and those of `carried` that the `subtracted` files lack."""

    partition: str
    reason: str
    files: list[File]
    base: Record  # the part of the published partition that stays as it is
    departed: list[SourceFile] = field(default_factory=list)
    carried: list[File] = field(default_factory=list)
    subtracted: list[File] = field(default_factory=list)
    carried_rows: int = 0
    removed_rows: int = 0

    @property
    def appends(self) -> bool:
        return bool(self.base.outputs)

    @property
    def removes_partition(self) -> bool:
        return not self.files and not self.carried

    @property
    def has_new_rows(self) -> bool:
        return self.reason in (NEW, NEW_FILES, INPUT_CHANGED)

    def record(self, contents: Mapping[File, Content], outputs: Mapping[str, int]) -> Record:
        """The partition once the task's rows are published in these files."""
        added = [SourceFile.of(file, contents[file]) for file in self.files]
        return replace(
            self.base,
            sources=sorted(self.base.sources + added, key=_BY_NAME),
            departed=self.departed,
            outputs={**self.base.outputs, **outputs},
            rows=self.base.rows + self.carried_rows + sum(source.content.rows for source in added),
        )


class UndecidedError(Exception):
    def __init__(self, file: File, reason: str) -> None:
        self.failure = Failure(file, reason)


def needs_comparing(change: Change, rules: Rules) -> bool:
    """Whether the arrived rows must be compared with the published ones."""
    if not change.arrived or change.orphans <= 0 or not change.comparable:
        return False
    cost = sum(max(size, _LEAST_COST_OF_A_FILE) for size in change.record.outputs.values())
    earned = max(sum(file.size for file in change.arrived), _LEAST_COST_OF_A_FILE)
    if cost <= _MOST_COMPARED_PER_NEW_BYTE * earned or not rules.is_streaming:
        return True
    if any(not source.content.witnesses for source in change.vanished):
        return True
    names = {file.name for file in change.arrived}
    stamps = {file.stamp for file in change.arrived}
    seen = change.seen
    return any(
        source.name in names or source.stamp in stamps or not seen.isdisjoint(source.content.witnesses)
        for source in change.absent
    )


def decide(change: Change, overlap: SharedRows, rules: Rules, is_damaged: bool, outdated: str | None) -> Task | Record:
    """A task, or the partition's record where no row needs writing."""
    returned = _returned_sources(change, overlap)
    gone = _without(change.absent, returned)
    matched = overlap.rows
    left = change.orphans - matched
    if left > 0 and is_damaged and not rules.mirrors_input:
        raise UndecidedError(File(change.partition, "", is_output=True), _DAMAGED.format(rules.pruning_flags))
    drops = left > 0 and (
        rules.mirrors_input or (not rules.keeps_rows and _is_replaced(change, returned, matched, rules))
    )
    if matched and not (returned or drops or overlap.is_keyed or rules.mirrors_input):
        if rules.repeats == ASK:
            raise UndecidedError(change.comparable[0], _SAME_OR_NEW.format(matched))
        if rules.repeats == ADD:
            matched = 0
            left = change.orphans
    kept = 0 if drops else max(left, 0)
    departed = gone if kept else []

    anew = _reason_to_write_anew(change, rules, drops, is_damaged, outdated)
    if anew is None and not _brings_rows(change, matched):
        arrived = [SourceFile.of(file, change.sightings[file].content) for file in change.arrived]
        sources = sorted([*change.staying.values(), *arrived], key=_BY_NAME)
        return replace(change.record, sources=sources, departed=departed)
    reason = anew or (NEW_FILES if change.record.outputs else NEW)
    # The batch job keeps a partition in few files, unless that would take carrying rows over.
    if anew is None and not matched and (rules.is_streaming or kept):
        base = replace(change.record, sources=list(change.staying.values()))
        return Task(change.partition, reason, change.arrived, base, departed)
    task = Task(change.partition, reason, [*change.staying, *change.arrived], Record(), removed_rows=left * drops)
    if not kept:
        return task
    return replace(
        task,
        departed=departed,
        carried=change.record.output_files(change.partition),
        subtracted=[*change.staying, *change.moved_out, *(change.comparable if matched else ())],
        carried_rows=kept,
    )


def _returned_sources(change: Change, overlap: SharedRows) -> list[SourceFile]:
    """The absent files that the matched rows make up whole, as after a compaction. Empty if there are none such."""
    if not overlap.rows:
        return []
    if overlap.rows == change.orphans:
        return change.absent
    seen = change.seen
    stamps = {file.stamp for file in change.arrived}
    witnessed = [source for source in change.absent if is_witnessed(source, seen) or source.stamp in stamps]
    unknown = [source for source in change.vanished if not source.content.witnesses and source.stamp not in stamps]
    for sources in (witnessed, witnessed + unknown, change.vanished):
        whole = total(source.content for source in sources)
        if whole.rows == overlap.rows and whole.checksum in (overlap.checksum, None):
            return sources
    return []


def _is_replaced(change: Change, returned: list[SourceFile], matched: int, rules: Rules) -> bool:
    """Whether the rows that the input no longer holds were replaced, and not merely deleted."""
    lost = _with_rows(_without(change.vanished, returned))
    if not change.arrived or not lost:
        return False
    is_edited = matched > 0 and not returned  # Part of some file has come back.
    has_old_files = bool(returned or _with_rows(change.staying.values()))
    if change.is_all_rewritten and (is_edited or not has_old_files):
        return True
    arrived = {file.name: file for file in change.arrived}
    overwritten = [arrived[source.name] for source in lost if source.name in arrived]
    just_deleted = [source for source in lost if source.name not in arrived]
    if overwritten and not just_deleted and not _with_rows(_without(change.departed, returned)):
        return True
    if rules.repeats == ASK and overwritten:
        raise UndecidedError(overwritten[0], _OVERWRITTEN)
    if rules.repeats == ASK and change.is_all_rewritten and _brings_rows(change, matched):
        raise UndecidedError(change.arrived[0], _REPLACED_OR_DELETED.format(just_deleted[0].name))
    return False


def _reason_to_write_anew(
    change: Change, rules: Rules, drops: bool, is_damaged: bool, outdated: str | None
) -> str | None:
    if drops:
        return INPUT_CHANGED if change.arrived else PRUNED
    if change.moved_out:
        return "files moved away"
    if not change.record.outputs:
        return None
    if rules.mirrors_input and not change.staying and not change.arrived:
        return PRUNED  # Even if it has no rows.
    if rules.force:
        return "forced"
    return "output damaged" if is_damaged else outdated


def _brings_rows(change: Change, matched: int) -> bool:
    if not change.record.outputs:
        return bool(change.arrived)
    return sum(change.sightings[file].content.rows for file in change.arrived) > matched


def _with_rows(sources: Iterable[SourceFile]) -> list[SourceFile]:
    return [source for source in sources if source.content.key != Content().key]


def _without(sources: list[SourceFile], others: list[SourceFile]) -> list[SourceFile]:
    unwanted = set(others)
    return [source for source in sources if source not in unwanted]
