"""Where compiled code is kept: inside the package, if it was built with some, or else in this machine's cache.

Numba's own cache watches one source file, so it serves stale code when a called function changes, it fails
without a writable folder, and it starts the whole compiler even on a hit. This one does none of those.
"""

import hashlib
import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path

import llvmlite
import numba
from llvmlite import binding
from numba.core.registry import cpu_target

# Everything that the machine code is made from.
_SOURCES = ("kernel", "model/layout.py", "model/features.py")
_SHIPPED_FOLDER = "kernel/compiled"
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_HASH_DIGITS = 16

_V3_FEATURES = "sse3 ssse3 sse4.1 sse4.2 popcnt cx16 sahf avx avx2 bmi bmi2 f16c fma lzcnt movbe xsave".split()
# LLVM's names for levels of processor, the fastest first, each with the features that its code may use.
_LEVELS = {
    "x86-64-v4": [*_V3_FEATURES, "avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl"],
    "x86-64-v3": _V3_FEATURES,
    "generic": [],
}


def _sources_in(path: Traversable) -> Iterator[bytes]:
    if path.name.endswith(".py"):
        yield path.read_bytes()
    elif path.is_dir():
        for child in sorted(path.iterdir(), key=lambda child: child.name):
            yield from _sources_in(child)


@cache
def _fingerprint() -> str:
    """Of all that the code depends on, but for the processor."""
    versions = (numba.__version__, llvmlite.__version__, sys.implementation.cache_tag, numba.config.BOUNDSCHECK)
    digest = hashlib.sha256(repr((binding.get_process_triple(), versions)).encode())
    package = resources.files("vws_core")
    for part in _SOURCES:
        for source in _sources_in(package.joinpath(part)):
            digest.update(source)
    return digest.hexdigest()[:_HASH_DIGITS]


def _compiler_target() -> str:
    """The processor that Numba compiles for here: this machine's, unless its settings name a level."""
    _, name, features = cpu_target.target_context.codegen().magic_tuple()
    if not features:
        return name
    return f"{name}-{hashlib.sha256(features.encode()).hexdigest()[:_HASH_DIGITS]}"


def _levels_that_run_here() -> list[str]:
    if numba.config.CPU_NAME is not None:  # The user has chosen.
        return []
    try:
        features = binding.get_host_cpu_features()
    except RuntimeError:  # LLVM cannot tell on every system.
        features = {}
    return [level for level, needs in _LEVELS.items() if all(features.get(need) for need in needs)]


def file_ending(processor: str | None = None) -> str:
    """What follows a function's name in the name of its file."""
    return f"-{_fingerprint()}-{processor or _compiler_target()}.kernel"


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


def _candidates(function: str) -> Iterator[Traversable]:
    shipped = resources.files("vws_core").joinpath(_SHIPPED_FOLDER)
    for processor in (_compiler_target(), *_levels_that_run_here()):
        yield shipped / f"{function}{file_ending(processor)}"
    for folder in _cache_folders():
        yield folder / f"{function}{file_ending()}"


def read(function: str) -> bytes | None:
    for file in _candidates(function):
        with suppress(OSError):
            stored = file.read_bytes()
            code = stored[_CHECKSUM_BYTES:]
            # Damaged machine code may load, and then give wrong words.
            if stored[:_CHECKSUM_BYTES] == hashlib.sha256(code).digest():
                return code
    return None


def write(function: str, code: bytes) -> None:
    """To the first folder of the cache that allows it, if any does."""
    for folder in _cache_folders():
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            partial = folder / f"{function}.{os.getpid()}.partial"
            partial.write_bytes(hashlib.sha256(code).digest() + code)
            partial.replace(folder / f"{function}{file_ending()}")
            return


def is_cache_empty() -> bool:
    """Whether nothing of this kernel has been compiled on this machine yet."""
    return not any(any(folder.glob(f"*{file_ending()}")) for folder in _cache_folders())


@contextmanager
def turn_to_compile() -> Iterator[None]:
    """Processes that start together, as Spark's workers do, wait for the first and then read its code."""
    with ExitStack() as held:
        for folder in _cache_folders():
            with suppress(OSError, ImportError):
                import fcntl  # Windows has none.

                folder.mkdir(parents=True, exist_ok=True)
                lock = held.enter_context((folder / f"{_compiler_target()}.lock").open("a"))
                fcntl.flock(lock, fcntl.LOCK_EX)
                break
        yield
