"""Makes Numba optimise an entry point and all its stages once, together.

Left to itself, Numba optimises every function along with all that it calls, and again for each constant argument.
That more than doubles the wait, since rules run deep. This extends its internals, so Numba's version is pinned.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numba
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _StageLibrary(JITCodeLibrary):  # type: ignore[misc]
    """Keeps a stage's own code for entry points to link. It makes no machine code, since Python never calls it."""

    codegen = SimpleNamespace(set_env=lambda name, environment: None)

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class _UninlinedLibrary(_StageLibrary):
    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration:
                function.attributes.add("noinline")
        super().add_ir_module(module)


class _EntryLibrary(JITCodeLibrary):  # type: ignore[misc]
    def finalize(self) -> None:
        callees_first: dict[Any, None] = {}

        def visit(library: Any) -> None:
            if library is self or isinstance(library, _StageLibrary):
                for callee in library._linking_libraries:
                    if callee not in callees_first:
                        visit(callee)
                        callees_first[callee] = None

        visit(self)
        # The linker takes only functions that something already calls.
        self._linking_libraries = list(reversed(callees_first))
        super().finalize()


def _compiler_with(library_class: Any) -> Any:
    class CompilerWithLibrary(Compiler):  # type: ignore[misc]
        def compile_extra(self, function: Callable[..., Any]) -> Any:
            self.state.library = library_class(self.state.targetctx.codegen(), function.__qualname__)
            self.state.library.enable_object_caching()
            return super().compile_extra(function)

    return CompilerWithLibrary


ENTRY_COMPILER = _compiler_with(_EntryLibrary)


def compile_stage(function: Callable[..., Any], may_inline: bool = True, **options: Any) -> Any:
    """Like `numba.njit`, for a function that only compiled code calls. An option left out is the caller's."""
    compiler = _compiler_with(_StageLibrary if may_inline else _UninlinedLibrary)
    dispatcher = numba.njit(no_cpython_wrapper=True, pipeline_class=compiler, **options)(function)
    template_for = dispatcher.get_call_template
    dispatcher.get_call_template = lambda types, named: template_for(tuple(map(numba.types.unliteral, types)), named)
    return dispatcher
