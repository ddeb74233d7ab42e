"""Deciding what a partition needs, from its listing and from the record of how it was made."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from vws_core.spark.input.listing import InputFile
from vws_core.spark.input.reading import Failure
from vws_core.spark.output.state import PartitionRecord

NEW, LATE_FILES, INPUT_CHANGED = "new", "new files", "input changed"
_CHANGED_TOO_LATE = (
    "it changed after its rows were published, and its partition cannot be rebuilt because other input files are "
    "gone; give it a new name to add its rows"
)
_CANNOT_FORCE = (
    "--force would lose the rows that a stream published from this partition's deleted input files; to give those "
    "up, delete its output folder"
)


@dataclass(frozen=True)
class Task:
    partition: str
    files: Sequence[InputFile]
    reason: str
    appends: bool = False  # adds to the partition's files, rather than replacing them

    @property
    def has_new_text(self) -> bool:
        return self.reason in (NEW, LATE_FILES, INPUT_CHANGED)


@dataclass(frozen=True)
class Planner:
    recipe: str
    is_current: Callable[[str, str | None], bool]  # whether a corpus still has the dictionary so fingerprinted
    streaming: bool
    force: bool

    def plan(
        self, files: Sequence[InputFile], record: PartitionRecord | None, outputs: dict[str, int]
    ) -> tuple[Task | None, list[Failure]]:
        partition = files[0].partition
        if record is None:
            if outputs:
                return None, [Failure.of(files[0], "its output folder holds files that vws did not write")]
            return Task(partition, files, NEW, appends=self.streaming), []

        late = [file for file in files if file.name not in record.inputs]
        changed = [file for file in files if record.inputs.get(file.name, file.stamp) != file.stamp]
        some_are_gone = len(files) - len(late) < len(record.inputs)
        addition = Task(partition, late, LATE_FILES, appends=True) if late else None
        if some_are_gone and outputs and (self.streaming or record.streamed):
            # Replacing the partition would lose the rows of input files that have been cleared away.
            failures = [Failure.of(file, _CHANGED_TOO_LATE) for file in changed]
            return addition, failures + [Failure.of(files[0], _CANNOT_FORCE)] * self.force

        reasons = {
            "forced": self.force,
            INPUT_CHANGED: changed or some_are_gone,
            "model or settings changed": record.recipe != self.recipe,
            "output damaged": record.outputs != outputs,
            LATE_FILES: late and not self.streaming,
            "dictionary changed": not all(self.is_current(*used) for used in record.dictionaries.items()),
        }
        for reason, holds in reasons.items():
            if holds:
                return Task(partition, files, reason), []
        return addition, []
