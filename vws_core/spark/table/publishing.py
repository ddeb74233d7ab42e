"""The output table: claiming it, and changing it so that a kill at any moment loses nothing.

The state is saved with the changes that remain to be made. That save is the commit: a run that finds such changes
makes them first.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

from vws_core.errors import VwsError
from vws_core.formats.folders import is_hidden
from vws_core.spark.storage.location import Location, RefusedError, StorageError, Tree
from vws_core.spark.table.lease import Lease
from vws_core.spark.table.listing import LOST_AND_FOUND, last_name, walk_all
from vws_core.spark.table.moving import move_in, names_in
from vws_core.spark.table.records import Record
from vws_core.spark.table.staging import INSIDE, Stagings
from vws_core.spark.table.state import FORMAT, Commitment, State

META = "_vws"
_STATE = "state.json"
_SPARKS_FILE = re.compile(r"part-\d+-[-0-9a-f]{36}.*")


class Staged(NamedTuple):
    record: Record | None  # None to remove the partition
    folder: Location | None  # with the files that the record adds


class Output:
    def __init__(self, root: Location) -> None:
        self.root = root
        self.meta = root / META
        self._lease = Lease(self.meta / "leases", str(root))
        self.stagings = Stagings(root, self._lease.run)
        self.state = State()
        self.is_established = False  # It has a saved state.
        self._is_settled = False  # No saved state needs the staged files.

    def inspect(self) -> None:
        """Read the state, changing nothing, and refuse an output that is not ours."""
        if self.root.is_file():
            raise VwsError(f"the output {self.root} is a file, not a folder")
        file = self.meta / _STATE
        data = file.read_whole()
        if data is not None:
            self.state = State.from_bytes(data, str(file), self.stagings.path_beside)
            self.is_established = True
            return
        for entry in self._walk().entries:
            name = last_name(entry.name)
            if not is_hidden(name) and name != LOST_AND_FOUND:
                raise VwsError(
                    f"the output {self.root} holds {entry.name!r}, and no {META}/{_STATE} says that vws "
                    "wrote it; choose a new or empty folder"
                )

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Hold the output against other runs, having first finished or dropped a dead run's work."""
        is_new = not self.root.exists() and not self._restore_retired_table()
        if not is_new and not self.meta.exists():
            self.inspect()  # Before anything is written into a folder that may be somebody else's.
        with ExitStack() as on_exit:
            if is_new:
                on_exit.callback(self.root.delete_if_empty)
            on_exit.callback(self.meta.delete_if_empty)
            self._lease.acquire()
            on_exit.callback(self._lease.release)
            on_exit.callback(self._sweep)
            self.inspect()
            if self.state.commitments:
                self._keep_commitments()
            self._is_settled = True
            self._sweep_dead_runs()
            yield

    def visible_files(self, folders: Iterable[str]) -> dict[str, dict[str, int]]:
        """By partition, the size of each file that readers see. `folders` is as for listing the input."""
        tree = self._walk(folders)
        for reason in tree.faults.values():
            raise StorageError(f"cannot list the output {self.root}: {reason}")
        files: dict[str, dict[str, int]] = defaultdict(dict)
        for entry in tree.entries:
            partition, _, name = entry.name.rpartition("/")
            if not entry.is_folder and not is_hidden(name):
                files[partition][name] = entry.size
        return dict(files)

    def write_meta(self, name: str, data: bytes) -> None:
        self._lease.check()
        (self.meta / name).write_whole(data)

    def save(self) -> None:
        self.write_meta(_STATE, self.state.to_bytes())
        self.is_established = True

    def publish(self, changes: Mapping[str, Staged]) -> None:
        """Commit the state with these changes, and make them."""
        if not changes:
            self._sweep()
            return
        self._is_settled = False
        for partition, (record, folder) in changes.items():
            before = self.state.partitions.pop(partition, None)
            if record is not None:
                self.state.partitions[partition] = record
            outputs = record.outputs if record else {}
            dropped = [name for name in before.outputs if name not in outputs] if before else []
            if folder is not None or dropped:
                staged = None if folder is None else self.stagings.path_of(folder)
                self.state.commitments.append(Commitment(partition, staged, dropped, before))
        self.save()
        if self.state.commitments:
            self._keep_commitments()
        self._is_settled = True
        self._sweep()

    def _keep_commitments(self) -> None:
        for commitment in self.state.commitments:
            self._lease.check()
            self._keep(commitment)
        self.state.commitments = []
        self.save()

    def _keep(self, commitment: Commitment) -> None:
        partition = commitment.partition
        target = self.root / partition
        present = names_in(target)
        record = self.state.partitions.get(partition)
        wanted = set(record.outputs) if record else set()
        if commitment.dropped is None:
            dropped = {name for name in present - wanted if _SPARKS_FILE.fullmatch(name)}
        else:
            dropped = present.intersection(commitment.dropped)
        incoming = wanted - present - set(commitment.before.outputs if commitment.before else ())
        staged = None if commitment.staged is None else self.stagings.at(commitment.staged)
        if record is not None and incoming and not incoming <= names_in(staged):
            self.state.partitions[partition] = _after_lost_staging(commitment, record, present, dropped)
            return
        move_in(staged, target, sorted(incoming), sorted(dropped))
        if record is None:
            for folder in (target, *target.ancestors())[: partition.count("/") + bool(partition)]:
                folder.delete_if_empty()

    def _walk(self, folders: Iterable[str] = ("",)) -> Tree:
        return walk_all(self.root, folders, lambda name: "=" in name and not is_hidden(name))

    def _sweep(self) -> None:
        if self._is_settled:
            self._lease.check()
            self.stagings.sweep()

    def _sweep_dead_runs(self) -> None:
        entries = self._walk().entries
        self.stagings.sweep(self.root / entry.name for entry in entries if last_name(entry.name) == INSIDE)
        beside = self.stagings.beside
        # Format 1 staged there on every file system.
        if beside is not None and (self.root.uri.startswith("file:") or self.state.stored_format < FORMAT):
            with suppress(StorageError):  # The job needs no rights there.
                beside.delete()

    def _restore_retired_table(self) -> bool:
        """Under format 1, a run could die with an unpartitioned output, state and all, moved aside."""
        if self.stagings.beside is not None:
            retired = self.stagings.beside / "retired/table"
            with suppress(RefusedError):
                if retired.exists():
                    retired.rename(self.root)
                    return True
        return False


def _after_lost_staging(commitment: Commitment, record: Record, present: set[str], dropped: set[str]) -> Record:
    """Somebody deleted the staged files of a killed run. Go back if nothing has moved yet."""
    before = commitment.before
    if before is not None and present & (before.outputs.keys() | record.outputs.keys()) == before.outputs.keys():
        return before
    # Planning finds the partition damaged. Its old files stay on record, so that a rebuild removes them.
    return replace(record, outputs=record.outputs | dict.fromkeys(dropped, 0))
