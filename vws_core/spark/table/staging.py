"""Where new files wait until they are committed: a folder that protects them just as their partition would.

A file gets its group, its ACL and its encryption when it is created, and keeps them when it is moved. So the folder
lies inside the output, below the folders that decide those, under a name that Spark and pyarrow skip. DuckDB's
`**/*.parquet` skips nothing, so on a local disk the folder lies beside the output where it can, under copies of
those folders.
"""

import itertools
import os
from collections.abc import Hashable, Iterable
from contextlib import suppress
from typing import NamedTuple

from vws_core.spark.storage.local import LocalLocation
from vws_core.spark.storage.location import Location, MissingError, StorageError

INSIDE = "_vws-work"
_PARENT = "../"


class Guard(NamedTuple):
    """A folder on the way to a partition whose protection differs from that of the folder above it."""

    folder: Location
    protection: Hashable


class Stagings:
    def __init__(self, root: Location, run: str) -> None:
        self._root = root
        self._names = (f"{run}-{number}" for number in itertools.count())
        self._protections: dict[str, Hashable] = {}
        self._used: dict[str, Location] = {}
        # The dot hides it from readers of the parent folder, even if the name holds "=".
        self.path_beside = f"{_PARENT}.{root.name}.vws-work"

    @property
    def beside(self) -> Location | None:
        return self.at(self.path_beside) if self._root.parent is not None else None

    def at(self, path: str) -> Location:
        """A folder from its path in the state."""
        if path.startswith(_PARENT):
            return next(self._root.ancestors()) / path.removeprefix(_PARENT)
        return self._root / path

    def path_of(self, folder: Location) -> str:
        if self._root.contains(folder):
            return self._root.path_to(folder)
        return _PARENT + next(self._root.ancestors()).path_to(folder)

    def protections_of(self, partition: str) -> tuple[Hashable, ...]:
        """Equal for partitions that can share a staging folder."""
        return tuple(guard.protection for guard in self._guards(partition))

    def new(self, partition: str) -> Location:
        guards = self._guards(partition)
        if isinstance(self._root, LocalLocation) and self.beside is not None:
            with suppress(StorageError):
                return self._new_beside(guards)
        work = (guards[-1].folder if guards else self._root) / INSIDE
        self._used[work.uri] = work
        folder = work / next(self._names)
        if not folder.is_object_store:
            folder.make_folder()
        return folder

    def _new_beside(self, guards: list[Guard]) -> Location:
        work = self.beside
        assert isinstance(work, LocalLocation)
        work.make_folder()
        if work.path.is_symlink() or work.protection().owner != os.geteuid():
            raise StorageError(f"{work} is another user's")
        self._used[work.uri] = work
        folder = work / next(self._names)
        for guard in guards:
            assert isinstance(guard.folder, LocalLocation)
            if guard.folder.protection().device != work.protection().device:
                raise StorageError(f"{guard.folder} is on another disk")
            folder.make_folder()
            folder.protect_like(guard.folder)
            folder = folder / "in"
        # A bind mount or an encrypted folder shows only in that nothing can be moved into it.
        probe = guards[-1].folder / INSIDE
        assert isinstance(probe, LocalLocation)
        self._used[probe.uri] = probe
        probe.make_folder()
        folder.make_folder()
        folder.rename(probe / next(self._names))
        probe.delete()
        folder.make_folder()
        return folder

    def _guards(self, partition: str) -> list[Guard]:
        if self._root.is_object_store:
            return []
        guards: list[Guard] = []
        names = partition.split("/") if partition else []
        for depth in range(len(names) + 1):
            folder = self._root / "/".join(names[:depth])
            if folder.uri not in self._protections:
                try:
                    self._protections[folder.uri] = folder.protection()
                except MissingError:
                    break
            if not guards or self._protections[folder.uri] != guards[-1].protection:
                guards.append(Guard(folder, self._protections[folder.uri]))
        return guards

    def sweep(self, leftovers: Iterable[Location] = ()) -> None:
        """Delete this run's folders and these, none of which a saved state may still need."""
        for folder in (*self._used.values(), *leftovers):
            folder.delete()
        self._used = {}
        self._protections = {}


def protect_as_created(staging: Location, folders: Iterable[Location]) -> None:
    """Give Spark's local files the access that they would have had if Hadoop had not set its own."""
    if not isinstance(staging, LocalLocation):
        return
    model_folder = staging / "model"
    model_file = model_folder / "file"
    model_file.write(b"")
    for folder in folders:
        assert isinstance(folder, LocalLocation)
        folder.protect_like(model_folder)
        for entry in folder.entries():
            (folder / entry.name).protect_like(model_file)
