"""The output table: claiming it, and publishing partitions so that a kill never leaves one half-replaced.

Spark writes into a work folder beside the output, since DuckDB's `**/*.parquet` would find staged files
anywhere inside it. The state is saved with the moves that remain to be made. That save is the commit: a
run that finds such moves finishes them first.
"""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from vws_core.errors import VwsError
from vws_core.formats.folders import is_hidden
from vws_core.spark.files import Location, StorageError
from vws_core.spark.output.lease import Lease
from vws_core.spark.output.state import Move, State

META = "_vws"


class Output:
    def __init__(self, root: Location) -> None:
        self.root = root
        self.meta = root / META
        # The dot hides it from readers of the parent folder, even if the name holds "=".
        self._work = root.parent / f".{root.name}.vws-work"
        self._lease = Lease(self._work / "leases", str(root))
        self._saved = b""
        self._stagings = 0
        self._is_settled = False
        self.state = State()

    def inspect(self) -> None:
        """Read the state, changing nothing, and refuse an output that is not ours."""
        if self.root.is_file():
            raise VwsError(f"the output {self.root} is a file, not a folder")
        file = self.meta / "state.json"
        if (data := file.read_whole()) is not None:
            self.state, self._saved = State.from_bytes(data, str(file)), data
        elif foreign := [entry.name for entry in self.root.entries() if entry.name != META]:
            raise VwsError(
                f"the output {self.root} holds {foreign[0]!r}, and no {META}/state.json says that vws "
                "wrote it; choose a new or empty folder"
            )

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Hold the output against other runs, having first finished or dropped a dead run's work."""
        if self.root.local and os.path.ismount(self.root.local):
            raise VwsError(f"the output {self.root} is a mount point; use a folder inside it")
        try:
            self._lease.acquire()
        except StorageError as error:
            raise VwsError(f"{error}; the job stages its files beside the output, so must write there") from None
        with ExitStack() as on_exit:
            on_exit.callback(self._work.delete_if_empty)
            on_exit.callback(self._lease.release)
            on_exit.callback(self._sweep)
            if not self.root.exists() and self._retired("").exists():
                self._retired("").rename(self.root)
            self.inspect()
            if self.state.moves:
                self.publish([])
            self._is_settled = True
            self._sweep()
            yield

    def new_staging(self) -> Location:
        self._stagings += 1
        if self._stagings == 1 and self.root.exists():
            with suppress(StorageError):  # Only its owner may, and another user's run may have made it.
                self.root.copy_permissions(self._work)  # Staged text is as private as the output.
        return self._work / f"staged/{self._lease.run}-{self._stagings}"

    def files_of(self, partition: str) -> dict[str, int]:
        return data_files(self.root / partition)

    def write_meta(self, name: str, data: bytes) -> None:
        self._lease.check()
        (self.meta / name).write_whole(data)

    def publish(self, staged: list[tuple[str, Location]]) -> None:
        """Commit the state, and move each staged folder into the partition that the state describes."""
        self._is_settled = False
        self.state.moves += [
            Move(partition, folder.uri.removeprefix(f"{self._work.uri}/")) for partition, folder in staged
        ]
        self._save()
        for move in self.state.moves:
            self._lease.check()
            self._make(move)
        self.state.moves = []
        self._save()
        self._is_settled = True
        self._sweep()

    def remove(self, partition: str) -> None:
        self._lease.check()
        folder = self.root / partition
        if folder.exists():
            self._retire(partition)
        while (folder := folder.parent).uri != self.root.uri:
            folder.delete_if_empty()
        del self.state.partitions[partition]

    def _sweep(self) -> None:
        """Delete what is left in the work folder, unless a saved state may still need it."""
        self._lease.check()
        if self._is_settled:
            (self._work / "staged").delete()
            (self._work / "retired").delete()

    def _save(self) -> None:
        if (data := self.state.to_bytes()) != self._saved:
            self.write_meta("state.json", data)
            self._saved = data

    def _make(self, move: Move) -> None:
        """Idempotent, because a killed run may have made none, part or all of the move."""
        staged, target = self._work / move.staged, self.root / move.partition
        wanted = self.state.partitions[move.partition].outputs.keys()
        present, ready = data_files(target).keys(), data_files(staged).keys()
        if present == wanted or not wanted <= present | ready:
            return  # Done, or the work folder was deleted: planning then finds the partition damaged.
        if not target.exists():
            target.parent.make_folder()
            staged.rename(target)
        elif present and not present & wanted:
            self._swap(staged, move.partition)
        else:  # A stream's new files, or an object store's rename that was cut short.
            for name in wanted - present:
                (staged / name).rename(target / name)
            for name in present - wanted:
                (target / name).delete()

    def _swap(self, staged: Location, partition: str) -> None:
        target = self.root / partition
        target.copy_permissions(staged)
        if not partition:  # An unpartitioned table is replaced whole, so the state must go along.
            for entry in target.entries():
                if is_hidden(entry.name):
                    (staged / entry.name).delete()
                    (target / entry.name).copy(staged / entry.name)
        if not (staged.local and target.local and _exchange(staged.local, target.local)):
            self._retire(partition)
            staged.rename(target)

    def _retire(self, partition: str) -> None:
        retired = self._retired(partition)
        retired.delete()
        retired.parent.make_folder()
        (self.root / partition).rename(retired)

    def _retired(self, partition: str) -> Location:
        return self._work / "retired" / (partition or "table")


def data_files(folder: Location) -> dict[str, int]:
    return {entry.name: entry.size for entry in folder.entries() if not is_hidden(entry.name)}


def _exchange(first: Path, second: Path) -> bool:
    """Swap two folders in one atomic step, if the system can. Neither Hadoop nor Python offers this."""
    a, b = os.fsencode(first), os.fsencode(second)
    current_folder, exchange = -100, 2
    libc = ctypes.CDLL(None) if sys.platform == "linux" else None
    rename = getattr(libc, "renameat2", None)
    return rename is not None and rename(current_folder, a, current_folder, b, exchange) == 0
