"""A pyspark.ml stage. Saved, it carries its model and dictionary, so it loads on any machine.

Saved pipelines record this module's path and the class's name, so neither may change.
"""

import os
from typing import Any, Self

from pyspark.ml import Transformer
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.param.shared import HasInputCol, HasOutputCol
from pyspark.ml.util import DefaultParamsReadable, DefaultParamsReader, DefaultParamsWriter, MLWritable
from pyspark.sql import DataFrame, SparkSession

from vws_core import Dictionary, Model, Segmenter, VwsError
from vws_core.spark.functions import segment, words
from vws_core.spark.storage import locate

_FILE_PARAMS = ("dictionary", "model")


def _param(name: str, about: str, converter: Any = TypeConverters.toString) -> "Param[Any]":
    return Param(Params._dummy(), name, about, converter)


class WordSegmenter(Transformer, HasInputCol, HasOutputCol, DefaultParamsReadable["WordSegmenter"], MLWritable):
    """Adds the segmented string or, with `asWords=True`, the array of words that CountVectorizer takes."""

    asWords = _param("asWords", "give an array of words, not a string", TypeConverters.toBoolean)
    algorithm = _param("algorithm", "how to segment")
    style = _param("style", "the string's style: inline or tokens")
    userWords = _param("userWords", "words that always win", TypeConverters.toListString)
    dictionary = _param("dictionary", "the path or URI of a word list", os.fspath)
    model = _param("model", "the path or URI of a model", os.fspath)

    def __init__(self, **params: Any) -> None:
        super().__init__()
        self._contents: dict[str, bytes] = {}  # by the path that a parameter holds
        self._setDefault(inputCol="text", outputCol="segmented", asWords=False, userWords=[])
        self._setDefault(algorithm="hybrid", style="inline", dictionary="", model="")
        self.setParams(**params)

    def setParams(self, **params: Any) -> Self:
        for name in params:
            if not self.hasParam(name):
                known = ", ".join(param.name for param in self.params)
                raise VwsError(f"WordSegmenter has no parameter {name!r}; it has {known}")
        return self._set(**{name: value for name, value in params.items() if value is not None})

    def setInputCol(self, value: str) -> Self:
        return self._set(inputCol=value)

    def setOutputCol(self, value: str) -> Self:
        return self._set(outputCol=value)

    def write(self) -> "_Writer":
        return _Writer(self)

    @classmethod
    def read(cls) -> "_Reader":
        return _Reader(cls)

    def _transform(self, dataset: DataFrame) -> DataFrame:
        text, name, get = self.getInputCol(), self.getOutputCol(), self.getOrDefault
        if name.lower() in map(str.lower, dataset.columns):
            raise VwsError(f"the column {name!r} already exists; set another outputCol")
        files = self._files(dataset.sparkSession)
        segmenter = Segmenter(
            get("algorithm"),
            Dictionary.from_bytes(files["dictionary"], get("dictionary")) if "dictionary" in files else None,
            get("userWords"),
            Model.from_bytes(files["model"], get("model")) if "model" in files else None,
        )
        result = words(text, segmenter) if get("asWords") else segment(text, segmenter, style=get("style"))
        return dataset.withColumn(name, result)

    def _files(self, spark: SparkSession) -> dict[str, bytes]:
        paths = {name: path for name in _FILE_PARAMS if (path := self.getOrDefault(name))}
        for path in set(paths.values()) - self._contents.keys():
            self._contents[path] = locate(spark, path).read_named()
        return {name: self._contents[path] for name, path in paths.items()}


class _Writer(DefaultParamsWriter):
    instance: WordSegmenter

    def saveImpl(self, path: str) -> None:
        files = self.instance._files(self.sparkSession)
        super().saveImpl(path)
        for name, data in files.items():
            (locate(self.sparkSession, path) / name).write(data)


class _Reader(DefaultParamsReader[WordSegmenter]):
    def load(self, path: str) -> WordSegmenter:
        stage = super().load(path)
        for name in _FILE_PARAMS:
            if original := stage.getOrDefault(name):
                stage._contents[original] = (locate(self.sparkSession, path) / name).read_named()
        return stage
