"""Decides each corpus's dictionary."""

from .corpus import Choice, choose, customise_only, decide, require_labels
from .reason import NONE_OFFERED

__all__ = ["NONE_OFFERED", "Choice", "choose", "customise_only", "decide", "require_labels"]
