"""What a model is: its `layout`, its `features`, a `classifier` for each spelling, and its `file`."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .file import Model

__all__ = ["Model"]


def __getattr__(name: str) -> Any:
    # The kernel imports the layout, and a Model imports the kernel, so Model must wait until it is asked for.
    if name == "Model":
        from .file import Model

        return Model
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
