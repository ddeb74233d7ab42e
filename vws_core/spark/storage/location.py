"""What the jobs need of a file system, and what is built on that alike for all of them."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Self, TypeVar

from vws_core.errors import VwsError
from vws_core.formats.files import decompress

T = TypeVar("T")

RETRY_PAUSES = (0.5, 3.0)
"""The seconds to wait before the second and the third try of something that may have failed in passing."""


class StorageError(VwsError):
    """The file system failed, perhaps only for the moment."""


class RefusedError(StorageError):
    """One file is missing, forbidden or lost, so that trying again will not help."""


class MissingError(RefusedError):
    """There is no such file."""


class Entry(NamedTuple):
    name: str
    is_folder: bool
    size: int = 0
    modified: int = 0  # in milliseconds
    fault: str = ""  # why nothing more can be told about it


@dataclass
class Tree:
    """What lies below a folder, named by relative paths."""

    entries: list[Entry] = field(default_factory=list)  # files, and folders that were not entered
    faults: dict[str, str] = field(default_factory=dict)  # why a link or a folder could not be followed


def retried(operation: Callable[[], T]) -> T:
    for pause in RETRY_PAUSES:
        try:
            return operation()
        except RefusedError:
            raise
        except StorageError:
            time.sleep(pause)
    return operation()


class Location(ABC):
    """A file or a folder. `location / "name"` is a child."""

    uri: str
    is_object_store = False
    """Whether folders are only prefixes of names, so that a rename is a copy and a write is atomic."""

    @abstractmethod
    def __truediv__(self, relative: str) -> Self: ...

    @property
    @abstractmethod
    def parent(self) -> Self | None:
        """None for the root of a file system."""

    @abstractmethod
    def exists(self) -> bool: ...

    @abstractmethod
    def is_file(self) -> bool: ...

    @abstractmethod
    def entries(self) -> list[Entry]:
        """The children of a folder, by name. A file lists itself, and a missing folder is empty."""

    @abstractmethod
    def read(self, start: int = 0) -> bytes: ...

    @abstractmethod
    def read_through(self) -> None:
        """Read every byte and keep none, to learn whether the storage can serve them."""

    @abstractmethod
    def write(self, data: bytes) -> None: ...

    @abstractmethod
    def write_whole(self, data: bytes) -> None:
        """Write so that, after a kill at any moment, `read_whole` gives the old content or the new."""

    @abstractmethod
    def make_folder(self) -> None: ...

    @abstractmethod
    def rename(self, target: Self) -> None: ...

    @abstractmethod
    def delete(self) -> None:
        """Delete a file, or a folder with all that it holds. It need not exist."""

    @abstractmethod
    def delete_if_empty(self) -> None: ...

    @abstractmethod
    def sync(self) -> None:
        """Make a file's bytes, or a folder's list of names, outlast a loss of power."""

    @abstractmethod
    def protection(self) -> Hashable:
        """Equal for two folders that admit the same users, and that protect new files alike."""

    def __str__(self) -> str:
        return self.uri.removeprefix("file:")

    @property
    def name(self) -> str:
        return self.uri.rpartition("/")[2]

    def ancestors(self) -> Iterator[Self]:
        """The folders above this one, nearest first."""
        folder = self.parent
        while folder is not None:
            yield folder
            folder = folder.parent

    def contains(self, other: "Location") -> bool:
        return f"{other.uri}/".startswith(f"{self.uri.rstrip('/')}/")

    def path_to(self, inner: "Location") -> str:
        return inner.uri.removeprefix(self.uri).lstrip("/")

    def walk(self, enters: Callable[[str], bool]) -> Tree:
        """List this folder, and each folder below it whose name `enters` accepts."""
        tree = Tree()
        waiting = [""]
        while waiting:
            folder = waiting.pop()
            try:
                children = (self / folder).entries()
            except RefusedError as error:
                tree.faults[folder] = str(error)
                continue
            for child in children:
                path = f"{folder}/{child.name}" if folder else child.name
                if child.fault:
                    tree.faults[path] = child.fault
                elif child.is_folder and enters(child.name):
                    waiting.append(path)
                else:
                    tree.entries.append(Entry(path, child.is_folder, child.size, child.modified))
        return tree

    def read_whole(self) -> bytes | None:
        """What `write_whole` last wrote, if anything."""
        try:
            return self.read()
        except MissingError:
            return None

    def read_named(self) -> bytes:
        """Read and decompress a file that the user named, whose absence is no fault of the storage."""
        if self.is_file():
            return decompress(self.read(), str(self))
        if self.exists():
            raise VwsError(f"{self} is not a file")
        raise VwsError(f"{self} does not exist")
