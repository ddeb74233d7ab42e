"""Vietnamese word segmentation."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import VwsError

if TYPE_CHECKING:
    from .dictionary import Dictionary
    from .model import Model
    from .segmenter import Segmenter

__version__ = "0.3.0"
__all__ = ["Dictionary", "Model", "Segmenter", "VwsError", "__version__"]


def __getattr__(name: str) -> Any:
    # Numba takes a fifth of a second to import, which `vws --help` and the job launcher can do without.
    if name in ("Dictionary", "Model", "Segmenter"):
        return getattr(import_module(f".{name.lower()}", __name__), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
