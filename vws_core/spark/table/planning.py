"""What each partition needs, by one rule for both jobs. Nothing here does any I/O.

No run removes a published row or adds one twice, unless its input was replaced or the user asked. Where that
cannot be told, the partition fails, with the flag that settles it.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

from vws_core.spark.table.changes import (
    Change,
    Move,
    Sighting,
    by_name,
    find_moves,
    repeated_files,
    settle_renames,
)
from vws_core.spark.table.deciding import ADD, SKIP, Rules, SharedRows, Task, UndecidedError, decide, needs_comparing
from vws_core.spark.table.identity import Content
from vws_core.spark.table.records import Failure, File, Record, SourceFile

_REPEATS = (
    "it repeats the rows of {}, which is still in the input; delete one of the two, or pass --repeats add to "
    "publish both"
)
_MOVED_OR_NEW = (
    "it has the same rows as {}, which has left the input; pass --repeats skip if it was moved, or --repeats add "
    "to keep its rows in both partitions"
)
_MOVED_FROM_AFAR = "it was moved from {}, whose partition this run leaves out"
_MOVE_FAILED = "it was moved from {}, and its rows cannot follow until both partitions are sound"
_UNREAD = Sighting(Content())


@dataclass(frozen=True)
class Situation:
    inputs: Mapping[str, Sequence[File]]  # by partition, with an empty list where all are gone
    records: Mapping[str, Record]
    wanted: Collection[str]  # the partitions to bring up to date; any others can only be where a file came from
    damaged: Collection[str] = ()  # some recorded output file is missing, altered or unreadable
    cleared: Collection[str] = ()  # the user has deleted the output folder, and so given its rows up
    outdated: Mapping[str, str] = field(default_factory=dict)  # why a partition must be written anew
    faulty: Collection[File] = ()  # files that cannot be used


class Question(NamedTuple):
    """How many of the `arrived` rows are `published` ones, not counting those that the `held` files account for?"""

    published: list[File]
    held: list[File]
    arrived: list[File]


class Inspector(Protocol):
    """Answers what listings cannot. Each call covers many partitions, so that it can be one Spark job."""

    def complete(self, changes: Sequence[Change]) -> dict[str, Record]:
        """The records, with the rows and columns that job state format 1 did not hold."""

    def survey(self, files: Sequence[File], witnesses: Collection[int]) -> dict[File, Sighting]: ...

    def compare(self, questions: Mapping[str, Question]) -> dict[str, SharedRows]: ...


@dataclass
class UpdatePlan:
    tasks: dict[str, Task] = field(default_factory=dict)
    notes: dict[str, Record] = field(default_factory=dict)  # new records for partitions whose rows stay as they are
    failures: list[Failure] = field(default_factory=list)


def plan(situation: Situation, rules: Rules, inspector: Inspector) -> UpdatePlan:
    failures: list[Failure] = []
    stopped = set() if rules.is_streaming else {file.partition for file in situation.faulty if not file.is_output}
    while True:
        attempt = _Attempt(situation, rules, inspector, stopped)
        result = attempt.run()
        if not attempt.broken_moves:
            result.failures += failures
            return result
        # Rows must leave one partition in the very commit that adds them to the other, or else do neither.
        for move, reason in attempt.broken_moves:
            failures.append(Failure(move.file, reason.format(f"{move.origin.partition}/{move.source.name}")))
            ends = {move.file.partition, move.origin.partition}
            failures += [failure for failure in result.failures if failure.file.partition in ends]
            stopped |= ends


class _Attempt:
    def __init__(self, situation: Situation, rules: Rules, inspector: Inspector, stopped: Collection[str]) -> None:
        self._situation = situation
        self._rules = rules
        self._inspector = inspector
        self._open = {name for name in situation.wanted if name not in stopped}
        self._plan = UpdatePlan()
        self.broken_moves: list[tuple[Move, str]] = []

    def run(self) -> UpdatePlan:
        changes = self._changes()
        self._survey(changes)
        for partition in self._open:
            if changes[partition].arrived and changes[partition].vanished:
                settle_renames(changes[partition])
        moves = self._follow_moves(changes)
        active = [changes[partition] for partition in sorted(self._open)]
        for change in active:
            self._hold_repeats(change)
        active = [change for change in active if change.partition in self._open]
        overlaps = self._compare(active)
        for change in active:
            self._decide(change, overlaps.get(change.partition, SharedRows()))
        self.broken_moves += [(move, _MOVE_FAILED) for move in moves if not self._is_made(move)]
        return self._plan

    def _changes(self) -> dict[str, Change]:
        records = self._situation.records
        changes = {name: self._change(name, records.get(name, Record())) for name in self._situation.inputs}
        incomplete = [
            changes[name]
            for name in self._open
            if name in records and not records[name].is_complete and self._may_need_work(changes[name])
        ]
        if incomplete:
            for name, record in self._inspector.complete(incomplete).items():
                changes[name] = self._change(name, record)
        return changes

    def _change(self, partition: str, record: Record) -> Change:
        change = by_name(partition, record, self._situation.inputs[partition])
        is_open = partition in self._open
        change.arrived = [file for file in change.arrived if is_open and file not in self._situation.faulty]
        return change

    def _may_need_work(self, change: Change) -> bool:
        is_due = change.partition in self._situation.damaged or change.partition in self._situation.outdated
        return bool(change.arrived or change.vanished or is_due or self._rules.force)

    def _survey(self, changes: Mapping[str, Change]) -> None:
        """Read the arrived files that could hold published rows. A new partition's seldom can."""
        absent_sizes = {source.size for change in changes.values() for source in change.absent}
        curious = []
        for change in changes.values():
            change.sightings = dict.fromkeys(change.arrived, _UNREAD)
            has_history = change.partition in self._situation.records
            if change.arrived and (has_history or any(file.size in absent_sizes for file in change.arrived)):
                curious.append(change)
        if not curious:
            return
        self._sum_up_old_sources(curious)
        sources = (source for change in curious for source in (*change.staying.values(), *change.absent))
        witnesses = {witness for source in sources for witness in source.content.witnesses}
        arrived = [file for change in curious for file in change.arrived]
        for file, sighting in self._inspector.survey(arrived, witnesses).items():
            changes[file.partition].sightings[file] = sighting

    def _sum_up_old_sources(self, changes: Sequence[Change]) -> None:
        unsummed = {
            file: change
            for change in changes
            for file, source in change.staying.items()
            if source.content.checksum is None and file not in self._situation.faulty
        }
        if unsummed:
            for file, sighting in self._inspector.survey(list(unsummed), ()).items():
                unsummed[file].staying[file] = SourceFile.of(file, sighting.content)

    def _follow_moves(self, changes: Mapping[str, Change]) -> list[Move]:
        followed = []
        for move in list(find_moves(changes)):
            # A landing folder may get the same rows again just as their earlier file is cleared away.
            is_doubtful = self._rules.keeps_rows and move.file.stamp != move.source.stamp
            if is_doubtful and self._rules.repeats == ADD:
                continue
            if is_doubtful and self._rules.repeats != SKIP:
                self.broken_moves.append((move, _MOVED_OR_NEW))
            elif move.origin.partition not in self._situation.wanted:
                self.broken_moves.append((move, _MOVED_FROM_AFAR))
            else:
                move.origin.give_up(move, changes[move.file.partition].sightings[move.file].content.rows)
                followed.append(move)
        return followed

    def _hold_repeats(self, change: Change) -> None:
        if self._rules.repeats == ADD or not change.arrived:
            return
        held = repeated_files(change)
        self._plan.failures += [Failure(file, _REPEATS.format(source.name)) for file, source in held.items()]
        change.arrived = [file for file in change.arrived if file not in held]
        if held and not self._rules.is_streaming:
            self._open.remove(change.partition)

    def _compare(self, changes: Sequence[Change]) -> dict[str, SharedRows]:
        questions = {
            change.partition: Question(
                published=change.record.output_files(change.partition),
                held=[*change.staying, *change.moved_out],
                arrived=change.comparable,
            )
            for change in changes
            if change.partition not in self._situation.damaged and needs_comparing(change, self._rules)
        }
        faulty = self._situation.faulty
        for partition, question in list(questions.items()):
            if any(file in faulty for file in question.held):
                self._open.remove(partition)
                del questions[partition]
        return self._inspector.compare(questions) if questions else {}

    def _decide(self, change: Change, overlap: SharedRows) -> None:
        situation = self._situation
        partition = change.partition
        if partition not in self._open:
            return
        rules = self._rules
        if partition in situation.cleared:
            rules = replace(rules, prune=True, is_streamed=False, is_streaming=False)
        try:
            verdict = decide(change, overlap, rules, partition in situation.damaged, situation.outdated.get(partition))
        except UndecidedError as doubt:
            self._plan.failures.append(doubt.failure)
            return
        if isinstance(verdict, Task):
            if not any(file in situation.faulty for file in verdict.files):
                self._plan.tasks[partition] = verdict
        elif verdict != situation.records.get(partition, Record()):
            self._plan.notes[partition] = verdict

    def _is_made(self, move: Move) -> bool:
        if move.origin.partition not in self._plan.tasks:
            return False
        partition = move.file.partition
        if partition in self._plan.tasks:
            return move.file in self._plan.tasks[partition].files
        sources = self._plan.notes.get(partition, Record()).sources
        return any(source.name == move.file.name for source in sources)
