"""The local disk, through Python. Hadoop's own local file system hides what it cannot list, and overrides ACLs."""

import ctypes
import errno
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple, Self

from vws_core.spark.storage.location import Entry, Location, MissingError, RefusedError, StorageError, retried

_ACL_ATTRIBUTES = ("system.posix_acl_access", "system.posix_acl_default", "system.nfs4_acl")
_LASTING_ERRORS = (errno.EACCES, errno.EPERM, errno.ELOOP, errno.ENOTDIR, errno.EISDIR, errno.ENAMETOOLONG)
_CHUNK_BYTES = 1 << 20
_NANOSECONDS_A_MILLISECOND = 1_000_000
# Linux's AT_FDCWD and RENAME_EXCHANGE.
_CURRENT_FOLDER = -100
_EXCHANGE = 2


class Protection(NamedTuple):
    device: int
    owner: int
    group: int
    mode: int
    acls: tuple[tuple[str, bytes], ...]


class LocalLocation(Location):
    def __init__(self, path: Path) -> None:
        self.path = path
        self.uri = f"file:{path}"

    def __truediv__(self, relative: str) -> Self:
        return type(self)(self.path / relative)

    @property
    def parent(self) -> Self | None:
        return None if self.path == self.path.parent else type(self)(self.path.parent)

    def exists(self) -> bool:
        with _explained(f"cannot look for {self}"):
            return self.path.exists()

    def is_file(self) -> bool:
        with _explained(f"cannot look for {self}"):
            return self.path.is_file()

    def entries(self) -> list[Entry]:
        return retried(self._entries)

    def _entries(self) -> list[Entry]:
        with _explained(f"cannot list {self}"):
            try:
                with os.scandir(self.path) as children:
                    entries = [_entry(child) for child in children]
            except NotADirectoryError:
                entries = [_entry(self.path)]
            except FileNotFoundError:
                entries = []
                if self.path.is_symlink():
                    raise
        return sorted(entry for entry in entries if entry is not None)

    def read(self, start: int = 0) -> bytes:
        def read_once() -> bytes:
            with _explained(f"cannot read {self}"), self.path.open("rb") as file:
                file.seek(start)
                return file.read()

        return retried(read_once)

    def read_through(self) -> None:
        with _explained(f"cannot read {self}"), self.path.open("rb") as file:
            while file.read(_CHUNK_BYTES):
                pass

    def write(self, data: bytes) -> None:
        with _explained(f"cannot write {self}"):
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.path.write_bytes(data)

    def write_whole(self, data: bytes) -> None:
        draft = type(self)(self.path.with_name(f"{self.name}.tmp"))
        draft.write(data)
        draft.sync()
        draft.rename(self)
        type(self)(self.path.parent).sync()

    def make_folder(self) -> None:
        with _explained(f"cannot create {self}"):
            self.path.mkdir(parents=True, exist_ok=True)

    def rename(self, target: Self) -> None:
        with _explained(f"cannot move {self} to {target}"):
            self.path.replace(target.path)

    def exchange(self, other: Self) -> bool:
        """Swap two folders in one atomic step, if the system can. Neither Hadoop nor Python offers this."""
        if sys.platform != "linux" or other.path.is_symlink():
            return False
        rename = getattr(ctypes.CDLL(None), "renameat2", None)
        if rename is None:
            return False
        first = os.fsencode(self.path)
        second = os.fsencode(other.path)
        return bool(rename(_CURRENT_FOLDER, first, _CURRENT_FOLDER, second, _EXCHANGE) == 0)

    def link(self, target: Self) -> None:
        """Make `target` a second name of this file, or a folder like this one that holds second names."""
        with _explained(f"cannot link {target} to {self}"):
            if self.path.is_symlink() or not self.path.is_dir():
                os.link(self.path, target.path, follow_symlinks=False)
                return
            target.make_folder()
            target.protect_like(self)
            for child in self.path.iterdir():
                (self / child.name).link(target / child.name)
            target.sync()

    def delete(self) -> None:
        with _explained(f"cannot delete {self}"):
            if self.path.is_dir() and not self.path.is_symlink():
                shutil.rmtree(self.path)
            else:
                self.path.unlink(missing_ok=True)

    def delete_if_empty(self) -> None:
        with suppress(OSError):
            self.path.rmdir()

    def sync(self) -> None:
        with _explained(f"cannot sync {self}"):
            descriptor = os.open(self.path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            except OSError as error:
                if error.errno != errno.EINVAL:  # Some network and FUSE file systems cannot sync a folder.
                    raise
            finally:
                os.close(descriptor)

    def protection(self) -> Protection:
        with _explained(f"cannot read the permissions of {self}"):
            status = self.path.stat()
            return Protection(status.st_dev, status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode), self._acls())

    def protect_like(self, model: Self) -> None:
        """Take the model's group, mode and ACLs, and its owner too where this user may give files away."""
        wanted = model.protection()
        present = self.protection()
        if present == wanted:
            return
        with _explained(f"cannot set the permissions of {self}"):
            os.chown(self.path, -1, wanted.group)
            for name in dict(present.acls).keys() - dict(wanted.acls).keys():
                os.removexattr(self.path, name)
            for name, acl in wanted.acls:
                os.setxattr(self.path, name, acl)
            self.path.chmod(wanted.mode)
            with suppress(PermissionError):
                os.chown(self.path, wanted.owner, -1)

    def _acls(self) -> tuple[tuple[str, bytes], ...]:
        if sys.platform != "linux":
            return ()
        try:
            names = os.listxattr(self.path)
        except OSError as error:
            if error.errno == errno.ENOTSUP:
                return ()
            raise
        return tuple((name, os.getxattr(self.path, name)) for name in _ACL_ATTRIBUTES if name in names)


def _entry(child: Path | os.DirEntry[str]) -> Entry | None:
    """None for a file that was deleted a moment ago."""
    try:
        status = child.stat()
    except OSError as error:
        if error.errno == errno.ENOENT and not child.is_symlink():
            return None
        if error.errno == errno.ENOENT:
            return Entry(child.name, False, fault="it is a link that leads nowhere")
        if error.errno in _LASTING_ERRORS:
            return Entry(child.name, False, fault=f"cannot look at it: {error.strerror}")
        raise
    modified = status.st_mtime_ns // _NANOSECONDS_A_MILLISECOND
    return Entry(child.name, stat.S_ISDIR(status.st_mode), status.st_size, modified)


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError as error:
        raise MissingError(f"{failure}: {error.strerror}") from None
    except OSError as error:
        kind = RefusedError if error.errno in _LASTING_ERRORS else StorageError
        raise kind(f"{failure}: {error.strerror}") from None
