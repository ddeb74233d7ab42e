"""Marks the kernel's functions, and loads or compiles those that Python calls."""

import pickle
import sys
import threading
from collections.abc import Callable
from functools import cache
from typing import Any, TypeVar, cast

import numba
from numba.core.compiler import CompileResult
from numba.core.registry import cpu_target

from . import machine_code
from .linking import ENTRY_COMPILER, compile_stage

F = TypeVar("F", bound=Callable[..., Any])

# The kernel allocates nothing, so it needs no reference counting.
_OPTIONS: dict[str, Any] = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_compiling = threading.Lock()


def stage(function: F) -> F:
    """Marks a function that only other kernel functions call."""
    return cast(F, compile_stage(function, forceinline=False, **_OPTIONS))


def inlined(function: F) -> F:
    """Marks a stage that is small and runs once a token."""
    return cast(F, compile_stage(function, forceinline=True, **_OPTIONS))


def rule(function: F) -> F:
    """Marks a stage that seldom runs. It is never copied into its callers, which keeps compiling short."""
    return cast(F, compile_stage(function, may_inline=False, forceinline=False, **_OPTIONS))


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
                self._compiled = self._read() or self._compile()
                self.run = self._compiled.entry_point

    def _load_and_run(self, *arguments: Any) -> int:
        self.load()
        return self.run(*arguments)

    def _read(self) -> Any:
        code = machine_code.read(self._function.__name__)
        return CompileResult._rebuild(cpu_target.target_context, *pickle.loads(code)) if code else None

    def _compile(self) -> Any:
        with machine_code.turn_to_compile():
            if compiled_meanwhile := self._read():
                return compiled_meanwhile
            if machine_code.is_cache_empty():
                _announce()
            dispatcher = numba.njit(nogil=True, pipeline_class=ENTRY_COMPILER, **_OPTIONS)(self._function)
            dispatcher.compile(self._signature)
            compiled = dispatcher.overloads[self._signature]
            machine_code.write(self._function.__name__, pickle.dumps(compiled._reduce()))
            return compiled


@cache
def _announce() -> None:
    print("vws: compiling for this machine, so the first use of each feature may take half a minute.", file=sys.stderr)


ENTRY_POINTS: list[EntryPoint] = []
"""Of the modules that have been imported."""


def entry_point(*signature: Any) -> Callable[[Callable[..., int]], EntryPoint]:
    def register(function: Callable[..., int]) -> EntryPoint:
        ENTRY_POINTS.append(EntryPoint(function, signature))
        return ENTRY_POINTS[-1]

    return register
