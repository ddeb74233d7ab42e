"""vws on Spark: `segment`, `words`, `register` and the pyspark.ml stages `WordSegmenter` and `CorpusSegmenter`.

The sub-packages make up the jobs; docs/architecture.md maps them.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vws_core.spark.functions import register, segment, words
    from vws_core.spark.ml import CorpusSegmenter, CorpusSegmenterModel, WordSegmenter
    from vws_core.spark.nightly import run_job

__all__ = ["CorpusSegmenter", "CorpusSegmenterModel", "WordSegmenter", "register", "run_job", "segment", "words"]
_MODULES = {"CorpusSegmenter": "ml", "CorpusSegmenterModel": "ml", "WordSegmenter": "ml", "run_job": "nightly"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the jobs can show their help without pyspark.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES.get(name, 'functions')}"), name)
