"""File access through Hadoop's FileSystem, so that any path that Spark reads works here too."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from py4j.protocol import Py4JJavaError
from pyspark.errors.exceptions.captured import CapturedException
from pyspark.sql import SparkSession

from vws_core.errors import VwsError
from vws_core.formats.files import decompress
from vws_core.formats.folders import is_hidden


class StorageError(VwsError):
    """The file system refused an operation."""


class LocaleError(VwsError):
    """The JVM was started in a locale that cannot spell a file's name."""


class Entry(NamedTuple):
    name: str
    is_folder: bool
    size: int
    modified: int


class Location:
    """A file or a folder on one of Hadoop's file systems. `location / "name"` is a child."""

    def __init__(self, uri: str, file_system: Any, java: "_Java") -> None:
        self.uri = uri
        self._fs = file_system
        self._java = java

    @classmethod
    def of(cls, spark: SparkSession, path: str) -> "Location":
        java = _Java(spark)
        with _explained(f"cannot open {path}"):
            hadoop_path = java.path(path)
            file_system = hadoop_path.getFileSystem(spark._jsparkSession.sessionState().newHadoopConf())
            uri = file_system.makeQualified(hadoop_path).toString()
        if uri.startswith("file:"):
            # The raw file system keeps no .crc files, which go stale when another tool edits a file.
            uri, file_system = f"file:{os.path.realpath(uri.removeprefix('file:'))}", file_system.getRaw()
        return cls(uri, file_system, java)

    def __truediv__(self, relative: str) -> "Location":
        return Location(f"{self.uri.rstrip('/')}/{relative}", self._fs, self._java) if relative else self

    def __str__(self) -> str:
        return self.uri.removeprefix("file:")

    @property
    def name(self) -> str:
        return self.uri.rpartition("/")[2]

    @property
    def parent(self) -> "Location":
        parent = self._path.getParent()
        if parent is None:
            raise VwsError(f"{self} is the root of its file system; use a folder inside it")
        return Location(parent.toString(), self._fs, self._java)

    @property
    def escaped_uri(self) -> str:
        """As Spark's _metadata.file_path spells it."""
        return str(self._path.toUri().toString())

    @property
    def local(self) -> Path | None:
        return Path(str(self)) if self.uri.startswith("file:") else None

    def contains(self, other: "Location") -> bool:
        return f"{other.uri}/".startswith(f"{self.uri.rstrip('/')}/")

    def exists(self) -> bool:
        with _explained(f"cannot look for {self}"):
            return bool(self._fs.exists(self._path))

    def is_file(self) -> bool:
        with _explained(f"cannot look for {self}"):
            return bool(self._fs.isFile(self._path))

    def entries(self) -> list[Entry]:
        """The children of a folder, by name. A file lists itself, and a missing folder is empty."""
        try:
            if self.local:
                return sorted(self._local_entries(self.local))
            with _explained(f"cannot list {self}"):
                return sorted(
                    Entry(s.getPath().getName(), s.isDirectory(), s.getLen(), s.getModificationTime())
                    for s in self._fs.listStatus(self._path)
                )
        except FileNotFoundError:
            return []
        except (OSError, StorageError) as error:
            if self.exists():
                raise StorageError(f"cannot list {self}: {error}") from None
            return []

    def _local_entries(self, folder: Path) -> Iterator[Entry]:
        # Hadoop's local listing silently leaves out names that the JVM's locale cannot spell.
        for path in [folder] if folder.is_file() else folder.iterdir():
            if not (str(path).isascii() or self._java.spells_unicode):
                raise LocaleError(f"the JVM's locale cannot spell {path}; start the job with LC_ALL=C.UTF-8")
            try:
                status = path.stat()
            except FileNotFoundError:
                continue
            yield Entry(path.name, path.is_dir(), status.st_size, status.st_mtime_ns // 1_000_000)

    def walk(self) -> Iterator[Entry]:
        """The files that count, at any depth below this folder, named by their relative paths."""
        for entry in self.entries():
            if is_hidden(entry.name):
                continue
            if entry.is_folder:
                for inner in (self / entry.name).walk():
                    yield inner._replace(name=f"{entry.name}/{inner.name}")
            else:
                yield entry

    def read(self, start: int = 0) -> bytes:
        with _explained(f"cannot read {self}"):
            if self.local:  # A round trip to the JVM costs more than reading a footer.
                with self.local.open("rb") as file:
                    file.seek(start)
                    return file.read()
            stream = self._fs.open(self._path)
            try:
                stream.seek(start)
                return bytes(stream.readAllBytes())
            finally:
                stream.close()

    def read_named(self) -> bytes:
        """Read and decompress a file that the user named, whose absence is no fault of the storage."""
        if not self.is_file():
            raise VwsError(f"{self} is not a file" if self.exists() else f"{self} does not exist")
        return decompress(self.read(), str(self))

    def write(self, data: bytes) -> None:
        with _explained(f"cannot write {self}"):
            if self.local:  # Hadoop empties the file and then forks chmod, so it stays empty for long.
                self.local.parent.mkdir(parents=True, exist_ok=True)
                self.local.write_bytes(data)
                return
            stream = self._fs.create(self._path, True)
            try:
                stream.write(data)
            finally:
                stream.close()

    def write_whole(self, data: bytes) -> None:
        """Write so that, after a kill at any moment, `read_whole` gives the old content or the new."""
        draft, complete = self._suffixed(".tmp"), self._suffixed(".new")
        draft.write(data)
        if self.local:
            draft.rename(self)
            return
        # Elsewhere a rename does not replace a file.
        self._settle()
        draft.rename(complete)
        self._settle()

    def read_whole(self) -> bytes | None:
        return next((file.read() for file in (self._suffixed(".new"), self) if file.exists()), None)

    def _settle(self) -> None:
        if self._suffixed(".new").exists():
            self.delete()
            self._suffixed(".new").rename(self)

    def make_folder(self) -> None:
        self._insist(f"cannot create {self}", lambda: self._fs.mkdirs(self._path))

    def rename(self, target: "Location") -> None:
        self._insist(f"cannot move {self} to {target}", lambda: self._fs.rename(self._path, target._path))

    def copy(self, target: "Location") -> None:
        copy = self._java.file_util.copy
        self._insist(
            f"cannot copy {self} to {target}",
            lambda: copy(self._fs, self._path, target._fs, target._path, False, self._fs.getConf()),
        )

    def copy_permissions(self, target: "Location") -> None:
        with _explained(f"cannot set the permissions of {target}"):
            if self.local and target.local:
                shutil.copymode(self.local, target.local)
            else:
                target._fs.setPermission(target._path, self._fs.getFileStatus(self._path).getPermission())

    def delete(self) -> None:
        self._insist(f"cannot delete {self}", lambda: self._fs.delete(self._path, True) or not self.exists())

    def delete_if_empty(self) -> None:
        with suppress(OSError, Py4JJavaError):
            if self.local:
                self.local.rmdir()  # Hadoop looks and then deletes, and so may take a newcomer's file along.
            else:
                self._fs.delete(self._path, False)

    @staticmethod
    def _insist(failure: str, operation: Callable[[], bool]) -> None:
        with _explained(failure):
            if not operation():
                raise StorageError(failure)

    def _suffixed(self, suffix: str) -> "Location":
        return Location(self.uri + suffix, self._fs, self._java)

    @property
    def _path(self) -> Any:
        return self._java.path(self.uri)


class _Java:
    """JVM classes, found once: each dot of a class's name is a round trip."""

    def __init__(self, spark: SparkSession) -> None:
        jvm: Any = spark._jvm
        self.path = jvm.org.apache.hadoop.fs.Path
        self.file_util = jvm.org.apache.hadoop.fs.FileUtil
        self.spells_unicode = jvm.System.getProperty("sun.jnu.encoding") == "UTF-8"


def cause_of(error: Exception) -> str:
    """The first line of the innermost cause of an error from the JVM."""
    cause = getattr(error, "java_exception", None) or getattr(error, "_origin", None)
    if cause is None:
        return str(error).strip().partition("\n")[0]
    while cause.getCause() is not None:
        cause = cause.getCause()
    return str(cause.getMessage() or cause.toString()).strip().partition("\n")[0]


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except (Py4JJavaError, CapturedException) as error:
        raise StorageError(f"{failure}: {cause_of(error)}") from None
    except ConnectionError:  # The JVM has gone, which is no fault of the storage.
        raise
    except OSError as error:
        raise StorageError(f"{failure}: {error.strerror}") from None
