"""One round of bringing an output up to date with a listing of its input: plan, write, publish."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from vws_core.errors import VwsError
from vws_core.spark.table import parquet
from vws_core.spark.table.changes import by_name
from vws_core.spark.table.deciding import Rules, Task
from vws_core.spark.table.fitting import Fitting, fit_columns
from vws_core.spark.table.inspector import SparkInspector
from vws_core.spark.table.listing import Listing
from vws_core.spark.table.planning import Situation, UpdatePlan, plan
from vws_core.spark.table.publishing import Output, Staged
from vws_core.spark.table.reading import FaultsFoundError, Reader
from vws_core.spark.table.records import Failure, File, Record
from vws_core.spark.table.rows import Group
from vws_core.spark.table.writing import Transform, Written, write

log = logging.getLogger("vws")

T = TypeVar("T")

_RETYPED = "column types changed"
_FOREIGN = "the job has no record of writing it, and its rows might be doubled; move it out of the output"


class Update:
    def __init__(
        self,
        listing: Listing,
        wanted: Callable[[str], bool],
        output: Output,
        reader: Reader,
        transform: Transform,
        rules: Rules,
    ) -> None:
        state = output.state
        if listing.layout is not None and state.partitions and state.layout != listing.layout:
            raise VwsError(
                f"the input is partitioned by {listing.layout or 'nothing'}, but {output.root} by "
                f"{state.layout or 'nothing'}; write to a new output"
            )
        self._listing = listing
        self._output = output
        self._reader = reader
        self._transform = transform
        self._rules = replace(rules, is_streamed=state.is_streamed)
        self._inspector = SparkInspector(reader, transform.text_paths)
        self._inputs: dict[str, list[File]] = {name: [] for name in state.partitions if listing.covers(name)}
        self._inputs |= listing.partitions
        self.wanted = {name for name in self._inputs if wanted(name)}
        self._altered: set[str] = set()
        self._cleared: set[str] = set()
        self._retyped: set[str] = set()
        self._foreign: list[Failure] = []
        self._fitting = Fitting()
        reader.forget_files()
        reader.added_columns = {name: record.added_columns for name, record in state.partitions.items()}
        self._check_output()

    def attempt(self, action: Callable[[UpdatePlan], T]) -> T:
        """Plan, and run `action` on the plan. Whenever either finds faulty files, plan again without them."""
        while True:
            try:
                return action(self._plan())
            except FaultsFoundError:
                continue

    def run(self) -> tuple[UpdatePlan, list[Written]]:
        written: dict[str, Written] = {}

        def write_all(final: UpdatePlan) -> UpdatePlan:
            tasks = [task for task in final.tasks.values() if not task.removes_partition]
            unwritten = [task for task in tasks if not self._is_written(task, written.get(task.partition))]
            if unwritten:
                megabytes = sum(file.size for task in unwritten for file in task.files) / 1e6
                log.info("Partitions to write: %s, from %s MB", f"{len(unwritten):,}", f"{megabytes:,.1f}")
            for group in self._fitting.groups(unwritten, self._output.stagings.protections_of):
                for partition, each in write(group, self._reader, self._transform, self._output.stagings).items():
                    written[partition] = self._described(each, group)
            return final

        final = self.attempt(write_all)
        published = [written[name] for name, task in final.tasks.items() if not task.removes_partition]
        self._publish(final, published)
        return final, published

    def groups(self, tasks: Iterable[Task]) -> list[Group]:
        """Tasks of the latest plan, gathered by their columns."""
        return self._fitting.groups(tasks)

    def failures(self, final: UpdatePlan) -> list[Failure]:
        faults = [Failure(file, reason) for file, reason in self._reader.faults.items()]
        return [*self._listing.unlisted, *self._listing.strays, *self._foreign, *faults, *final.failures]

    def _check_output(self) -> None:
        """Compare the output's files with their records, by name and size."""
        visible = self._output.visible_files(self._listing.folders)
        for partition in self.wanted:
            files = visible.get(partition, {})
            recorded = self._output.state.partitions.get(partition, Record()).outputs
            is_altered = not recorded.items() <= files.items()
            if is_altered:
                self._altered.add(partition)
            if is_altered and not files and not (self._output.root / partition).exists():
                self._cleared.add(partition)
            if is_altered or not recorded:
                names = (name for name in files if name not in recorded and name.endswith(parquet.ENDING))
                self._foreign += [Failure(File(partition, name, is_output=True), _FOREIGN) for name in names]

    def _plan(self) -> UpdatePlan:
        records = self._output.state.partitions
        while True:
            planned = plan(self._situation(), self._rules, self._inspector)
            self._require_same_added_columns(planned)
            known = {name: self._inspector.completed.get(name, record) for name, record in records.items()}
            is_proven = any(map(self._transform.made, records.values()))
            self._fitting = fit_columns(planned.tasks.values(), known, self._reader, self._transform.misfit, is_proven)
            retyped = (self._fitting.retyped & self.wanted) - self._retyped
            if not retyped:
                return planned
            self._retyped |= retyped

    def _situation(self) -> Situation:
        records = self._output.state.partitions
        stopped = {failure.file.partition for failure in self._foreign}
        wanted = {name for name in self.wanted if name not in stopped and not self._listing.is_obscured(name)}
        outdated = dict.fromkeys(self._retyped, _RETYPED)
        for name in wanted:
            # A partition with no input left is written anew only on request.
            if name in records and self._inputs[name] and (reason := self._transform.outdates(records[name])):
                outdated[name] = reason
        damaged = self._altered | {file.partition for file in self._reader.faults if file.is_output}
        return Situation(self._inputs, records, wanted, damaged, self._cleared, outdated, self._reader.faults)

    def _require_same_added_columns(self, planned: UpdatePlan) -> None:
        if self._rules.force:
            return
        for partition in planned.tasks:
            for name in self._reader.added_columns.get(partition, ()):
                if name not in self._transform.added_columns:
                    raise VwsError(
                        f"{self._output.root} has the column {name!r}, which these settings would drop; write to a "
                        "new output, or run the batch job with --force to replace it"
                    )

    def _is_written(self, task: Task, written: Written | None) -> bool:
        if written is None or written.task != task or written.staged.record is None:
            return False
        return written.staged.record.written_columns == self._fitting.written[task.partition].json()

    def _described(self, written: Written, group: Group) -> Written:
        record, folder = written.staged
        assert record is not None
        columns = self._fitting.columns[written.task.partition].json()
        record = replace(record, columns=columns, written_columns=group.schema.json())
        return replace(written, staged=Staged(record, folder))

    def _publish(self, final: UpdatePlan, published: Sequence[Written]) -> None:
        changes = {name: Staged(record, None) for name, record in final.notes.items()}
        changes |= {name: Staged(None, None) for name, task in final.tasks.items() if task.removes_partition}
        changes |= {each.task.partition: each.staged for each in published}
        if published:
            self._output.state.layout = self._listing.layout
            self._output.state.is_streamed |= self._rules.is_streaming
        self._output.publish(changes)


def possible_origins(listing: Listing, records: Mapping[str, Record]) -> set[str]:
    """The partitions, outside a partial listing, from which its new files may have been moved."""
    if "" in listing.folders:
        return set()
    arrived = [
        file
        for partition, files in listing.partitions.items()
        for file in by_name(partition, records.get(partition, Record()), files).arrived
    ]
    stamps = {file.stamp for file in arrived}
    sizes = {size for size, _ in stamps}
    named = {(file.name, file.size) for file in arrived}
    return {
        partition
        for partition, record in records.items()
        if not listing.covers(partition)
        for source in (*record.sources, *record.departed)
        if source.size in sizes and (source.stamp in stamps or (source.name, source.size) in named)
    }
