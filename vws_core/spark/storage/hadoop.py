"""HDFS, object stores and every other file system that Hadoop opens, through Spark's JVM."""

import re
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Self

from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

from vws_core.spark.storage.location import Entry, Location, MissingError, RefusedError, StorageError, Tree, retried

_OBJECT_STORES = ("s3", "s3a", "s3n", "gs", "oss", "cosn", "obs", "wasb", "wasbs")
_NEEDS_NO_ESCAPES = re.compile(r"[A-Za-z0-9_=.:/-]+")
_MISSING_ERRORS = ("FileNotFoundException", "NoSuchFileException")
_LASTING_ERRORS = ("AccessControlException", "AccessDeniedException", "BlockMissingException", "ChecksumException")


class Jvm:
    """What we use of the JVM, found once: each dot of a class's name is a round trip.

    PySpark has no public way to Hadoop's file systems, so pyproject.toml bounds its version.
    """

    def __init__(self, spark: SparkSession) -> None:
        self._spark = spark
        classes: Any = spark._jvm
        self.classes = classes
        self.path = classes.org.apache.hadoop.fs.Path

    def file_system(self, path: Any) -> Any:
        return path.getFileSystem(self._spark._jsparkSession.sessionState().newHadoopConf())

    def escaped(self, uri: str) -> str:
        """As Spark's _metadata.file_path spells it."""
        if _NEEDS_NO_ESCAPES.fullmatch(uri):  # That spares most files the round trips.
            return uri
        return str(self.path(uri).toUri().toString())

    def spells_unicode(self) -> bool:
        """Whether the JVM was started in a locale that can spell any local file's name."""
        return bool(self.classes.System.getProperty("sun.jnu.encoding") == "UTF-8")


class HadoopLocation(Location):
    def __init__(self, uri: str, file_system: Any, jvm: Jvm) -> None:
        self.uri = uri
        self.is_object_store = uri.partition(":")[0] in _OBJECT_STORES
        self._fs = file_system
        self._jvm = jvm

    @classmethod
    def of(cls, jvm: Jvm, name: str) -> Self:
        with _explained(f"cannot open {name}"):
            path = jvm.path(name)
            if not path.toUri().getPath():  # Hadoop takes s3a://bucket for the user's home in it.
                path = jvm.path(f"{name}/")
            file_system = jvm.file_system(path)
            return cls(file_system.makeQualified(path).toString(), file_system, jvm)

    def __truediv__(self, relative: str) -> Self:
        return self._at(f"{self.uri.rstrip('/')}/{relative}") if relative else self

    @property
    def parent(self) -> Self | None:
        parent = self._path.getParent()
        return None if parent is None else self._at(parent.toString())

    def exists(self) -> bool:
        return bool(self._ask(f"cannot look for {self}", lambda: self._fs.exists(self._path)))

    def is_file(self) -> bool:
        return bool(self._ask(f"cannot look for {self}", lambda: self._fs.isFile(self._path)))

    def entries(self) -> list[Entry]:
        def list_once() -> list[Entry]:
            return sorted(_entry(status.getPath().getName(), status) for status in self._fs.listStatus(self._path))

        try:
            return self._ask(f"cannot list {self}", list_once)
        except MissingError:
            return []

    def walk(self, enters: Callable[[str], bool]) -> Tree:
        if not self.is_object_store:
            return super().walk(enters)
        try:
            files = self._ask(f"cannot list {self}", self._all_files)
        except MissingError:
            return Tree()
        return Tree(sorted({_outermost_unentered(file, enters) for file in files}))

    def _all_files(self) -> list[Entry]:
        """One request gives a thousand files from any depth, where each folder would cost one."""
        prefix = f"{self.uri.rstrip('/')}/"
        statuses = self._fs.listFiles(self._path, True)
        files = []
        while statuses.hasNext():
            status = statuses.next()
            files.append(_entry(status.getPath().toString().removeprefix(prefix), status))
        return files

    def read(self, start: int = 0) -> bytes:
        def read_once() -> bytes:
            with _closing(self._fs.open(self._path)) as stream:
                stream.seek(start)
                return bytes(stream.readAllBytes())

        return self._ask(f"cannot read {self}", read_once)

    def read_through(self) -> None:
        with _explained(f"cannot read {self}"), _closing(self._fs.open(self._path)) as stream:
            stream.transferTo(self._jvm.classes.java.io.OutputStream.nullOutputStream())

    def write(self, data: bytes) -> None:
        def write_once() -> None:
            with _closing(self._fs.create(self._path, True)) as stream:
                stream.write(data)

        self._ask(f"cannot write {self}", write_once)

    def write_whole(self, data: bytes) -> None:
        """A rename here does not replace a file, so the content waits as NAME.new while the old file goes."""
        self._settle()
        if self.is_object_store:
            self.write(data)
            return
        draft = self._at(f"{self.uri}.tmp")
        draft.write(data)
        draft.rename(self._waiting)
        self._settle()

    def read_whole(self) -> bytes | None:
        try:
            return self._waiting.read()
        except MissingError:
            return super().read_whole()

    def _settle(self) -> None:
        if self._waiting.exists():
            self.delete()
            self._waiting.rename(self)

    def make_folder(self) -> None:
        self._insist(f"cannot create {self}", lambda: self._fs.mkdirs(self._path))

    def rename(self, target: Self) -> None:
        self._insist(f"cannot move {self} to {target}", lambda: self._fs.rename(self._path, target._path))

    def delete(self) -> None:
        self._insist(f"cannot delete {self}", lambda: self._fs.delete(self._path, True) or not self.exists())

    def delete_if_empty(self) -> None:
        if self.parent is not None:
            with suppress(Py4JJavaError):
                self._fs.delete(self._path, False)

    def sync(self) -> None:
        """These file systems keep a closed file on several machines."""

    def protection(self) -> Hashable:
        def describe() -> Hashable:
            status = self._fs.getFileStatus(self._path)
            acl = self._fs.getAclStatus(self._path).getEntries().toString() if status.hasAcl() else None
            # Each encryption zone has a trash folder of its own, which so names the zone.
            zone = self._fs.getTrashRoot(self._path).toString() if status.isEncrypted() else None
            return status.getOwner(), status.getGroup(), status.getPermission().toShort(), acl, zone

        return self._ask(f"cannot read the permissions of {self}", describe)

    @staticmethod
    def _ask(failure: str, operation: Callable[[], Any]) -> Any:
        """For an operation that is safe to repeat."""

        def ask_once() -> Any:
            with _explained(failure):
                return operation()

        return retried(ask_once)

    @staticmethod
    def _insist(failure: str, operation: Callable[[], bool]) -> None:
        """For an operation that may fail by returning false."""
        with _explained(failure):
            if not operation():
                raise StorageError(failure)

    def _at(self, uri: str) -> Self:
        return type(self)(uri, self._fs, self._jvm)

    @property
    def _waiting(self) -> Self:
        return self._at(f"{self.uri}.new")

    @property
    def _path(self) -> Any:
        return self._jvm.path(self.uri)


def cause_of(error: Exception) -> str:
    """The first line of the innermost cause of an error from the JVM."""
    cause = getattr(error, "java_exception", None) or getattr(error, "_origin", None)
    if cause is None:
        return _first_line(str(error))
    while cause.getCause() is not None:
        cause = cause.getCause()
    return _first_line(str(cause.getMessage() or cause.toString()))


def _first_line(text: str) -> str:
    return text.strip().partition("\n")[0]


def _entry(name: str, status: Any) -> Entry:
    if status.isDirectory():
        return Entry(name, True)
    return Entry(name, False, status.getLen(), status.getModificationTime())


def _outermost_unentered(file: Entry, enters: Callable[[str], bool]) -> Entry:
    """The file itself, or the folder at which a walk would have stopped short of it."""
    folders = file.name.split("/")[:-1]
    for depth, folder in enumerate(folders, 1):
        if not enters(folder):
            return Entry("/".join(folders[:depth]), True)
    return file


@contextmanager
def _closing(stream: Any) -> Iterator[Any]:
    try:
        yield stream
    finally:
        stream.close()


@contextmanager
def _explained(failure: str) -> Iterator[None]:
    try:
        yield
    except Py4JJavaError as error:
        message = f"{failure}: {cause_of(error)}"
        kind = error.java_exception.getClass().getSimpleName()
        if kind in _MISSING_ERRORS:
            raise MissingError(message) from None
        if kind in _LASTING_ERRORS:
            raise RefusedError(message) from None
        raise StorageError(message) from None
    except PySparkException as error:
        raise StorageError(f"{failure}: {cause_of(error)}") from None
