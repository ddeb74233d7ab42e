"""Vietnamese word segmentation."""

__version__ = "0.1.0"
