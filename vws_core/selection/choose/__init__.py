"""Decides each corpus's dictionary."""

from .corpus import Choice, choose, decide, require_labels
from .reason import NONE_OFFERED

__all__ = ["NONE_OFFERED", "Choice", "choose", "decide", "require_labels"]
