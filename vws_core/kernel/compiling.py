"""Compiles the kernel once per machine and keeps the machine code on disk.

Numba's own cache watches one source file, so it serves stale code when a called function changes, it fails
without a writable folder, and it starts the whole compiler even on a hit. This one does none of those.
"""

import hashlib
import os
import pickle
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target

F = TypeVar("F", bound=Callable[..., Any])

# The kernel allocates nothing, so it needs no reference counting.
_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
# Everything that the machine code is made from.
_SOURCES = ("kernel", "model/layout.py", "model/features.py")
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_compiling = threading.Lock()


def stage(function: F) -> F:
    """Marks a function that only other kernel functions call."""
    return cast(F, numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function))


def inlined(function: F) -> F:
    """Marks a stage that is small and runs once a token."""
    return cast(F, numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function))


class EntryPoint:
    """A kernel function that Python calls, through `run`.

    Arguments are not checked against the signature, which saves microseconds a call. Only `kernel.calls` may
    call one.
    """

    def __init__(self, function: Callable[..., int], signature: tuple[Any, ...]) -> None:
        self._function = function
        self._signature = signature
        self._compiled: Any = None
        self.run: Callable[..., int] = self._load_and_run

    def load(self) -> None:
        with _compiling:
            if self._compiled is None:
                name = f"{self._function.__name__}-{_fingerprint()}.kernel"
                self._compiled = _read_cached(name) or self._compile(name)
                self.run = self._compiled.entry_point

    def _load_and_run(self, *arguments: Any) -> int:
        self.load()
        return self.run(*arguments)

    def _compile(self, name: str) -> Any:
        print(f"vws: compiling {self._function.__name__} for this machine (once only)", file=sys.stderr)
        dispatcher = numba.njit(nogil=True, **_OPTIONS)(self._function)
        dispatcher.compile(self._signature)
        compiled = dispatcher.overloads[self._signature]
        _write_cached(name, pickle.dumps(compiled._reduce()))
        return compiled


def entry_point(*signature: Any) -> Callable[[Callable[..., int]], EntryPoint]:
    return lambda function: EntryPoint(function, signature)


def _sources_in(path: Traversable) -> Iterator[bytes]:
    if path.name.endswith(".py"):
        yield path.read_bytes()
    elif path.is_dir():
        for child in sorted(path.iterdir(), key=lambda child: child.name):
            yield from _sources_in(child)


@cache
def _fingerprint() -> str:
    machine = cpu_target.target_context.codegen().magic_tuple()
    versions = (numba.__version__, sys.version_info[:2], numba.config.BOUNDSCHECK)
    digest = hashlib.sha256(repr((machine, versions)).encode())
    package = resources.files("vws_core")
    for part in _SOURCES:
        for source in _sources_in(package.joinpath(part)):
            digest.update(source)
    return digest.hexdigest()[:24]


def _cache_folders() -> Iterator[Path]:
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        yield Path(chosen)
        return
    yield Path(__file__).parent / "__pycache__"
    with suppress(RuntimeError):  # A service account may have no home.
        yield Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "vws"
    with suppress(OSError, AttributeError):
        shared = Path(tempfile.gettempdir()) / f"vws-{os.getuid()}"
        shared.mkdir(mode=0o700, exist_ok=True)
        # The cache is code: never take it from a folder that another user can write.
        if shared.lstat().st_uid == os.getuid() and shared.lstat().st_mode & 0o077 == 0:
            yield shared


def _read_cached(name: str) -> Any:
    for folder in _cache_folders():
        with suppress(OSError):
            stored = (folder / name).read_bytes()
            code = stored[_CHECKSUM_BYTES:]
            # Damaged machine code may load, and then give wrong words.
            if stored[:_CHECKSUM_BYTES] == hashlib.sha256(code).digest():
                return CompileResult._rebuild(cpu_target.target_context, *pickle.loads(code))
    return None


def _write_cached(name: str, code: bytes) -> None:
    for folder in _cache_folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            partial = folder / f"{name}.{os.getpid()}"
            partial.write_bytes(hashlib.sha256(code).digest() + code)
            partial.replace(folder / name)
            return
