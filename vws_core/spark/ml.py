"""The pyspark.ml stages. Saved, each carries its model and dictionaries, so it loads on any machine.

Saved pipelines record this module's path and the classes' names, so neither may change.
"""

import json
import os
from collections.abc import Mapping
from typing import Any, ClassVar, Self

from pyspark.ml import Estimator, Transformer
from pyspark.ml import Model as FittedModel
from pyspark.ml.param import Param, Params, TypeConverters
from pyspark.ml.param.shared import HasInputCol, HasOutputCol
from pyspark.ml.util import MLReadable, MLWritable
from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from vws_core import Dictionary, Model, Segmenter, VwsError, flags
from vws_core.formats.files import plain_stem
from vws_core.selection.choose import Choice
from vws_core.selection.customise import Edits
from vws_core.selection.report.page import render_report
from vws_core.selection.request import Request
from vws_core.spark.choosing.distributed import choose_dictionaries
from vws_core.spark.functions import segment, segment_by_corpus, words
from vws_core.spark.routing import ONLY_CORPUS, Segmenters, corpus_name
from vws_core.spark.shipping import ship
from vws_core.spark.stage_files import StageReader, StageWriter, read_file, read_folder


def _param(name: str, about: str, converter: Any = TypeConverters.toString) -> "Param[Any]":
    return Param(Params._dummy(), name, about, converter)


class _Stage(HasInputCol, HasOutputCol, MLReadable[Any], MLWritable):
    """The parameters that every stage has, and the files that they name."""

    asWords = _param("asWords", "give an array of words, not a string", TypeConverters.toBoolean)
    algorithm = _param("algorithm", "how to segment")
    style = _param("style", "the string's style")
    userWords = _param("userWords", "words that always win", TypeConverters.toListString)
    dictionary = _param("dictionary", "the path or URI of a word list", os.fspath)
    model = _param("model", "the path or URI of a model", os.fspath)

    _DEFAULTS: ClassVar[dict[str, Any]] = {
        "inputCol": "text",
        "outputCol": "segmented",
        "asWords": False,
        "algorithm": "hybrid",
        "style": "inline",
        "userWords": [],
        "dictionary": "",
        "model": "",
    }

    def __init__(self, **params: Any) -> None:
        super().__init__()
        self._contents: dict[str, bytes] = {}  # By the path that a parameter holds.
        self._setDefault(**self._DEFAULTS)
        self.setParams(**params)

    def setParams(self, **params: Any) -> Self:
        for name in params:
            if not self.hasParam(name):
                known = ", ".join(param.name for param in self.params)
                raise VwsError(f"{type(self).__name__} has no parameter {name!r}; it has {known}")
        return self._set(**{name: value for name, value in params.items() if value is not None})

    def setInputCol(self, value: str) -> Self:
        return self._set(inputCol=value)

    def setOutputCol(self, value: str) -> Self:
        return self._set(outputCol=value)

    def write(self) -> StageWriter:
        return StageWriter(self)

    @classmethod
    def read(cls) -> StageReader:
        return StageReader(cls)  # type: ignore[arg-type]

    def files(self, spark: SparkSession) -> dict[str, bytes]:
        """What is saved with the stage, by name."""
        paths = {name: path for name in ("dictionary", "model") if (path := self.getOrDefault(name))}
        for path in set(paths.values()) - self._contents.keys():
            self._contents[path] = read_file(spark, path)
        return {name: self._contents[path] for name, path in paths.items()}

    def restore(self, files: Mapping[str, bytes]) -> None:
        """Takes back what `files` gave."""
        for name in files.keys() & {"dictionary", "model"}:
            self._contents[self.getOrDefault(name)] = files[name]

    def _named_dictionary(self, spark: SparkSession) -> Dictionary | None:
        path = self.getOrDefault("dictionary")
        return Dictionary.from_bytes(_Stage.files(self, spark)["dictionary"], plain_stem(path), path) if path else None

    def _named_model(self, spark: SparkSession) -> Model | None:
        path = self.getOrDefault("model")
        return Model.from_bytes(_Stage.files(self, spark)["model"], path) if path else None

    def _with_result(self, dataset: DataFrame, result: Column) -> DataFrame:
        name = self.getOutputCol()
        if _has_column(dataset, name):
            raise VwsError(f"the column {name!r} already exists; set another outputCol")
        return dataset.withColumn(name, result)


class WordSegmenter(_Stage, Transformer):
    """Adds the segmented string or, with `asWords=True`, the array of words that CountVectorizer takes."""

    def _transform(self, dataset: DataFrame) -> DataFrame:
        spark = dataset.sparkSession
        get = self.getOrDefault
        dictionary = self._named_dictionary(spark)
        segmenter = Segmenter(get("algorithm"), dictionary, get("userWords"), self._named_model(spark))
        text = self.getInputCol()
        result = words(text, segmenter) if get("asWords") else segment(text, segmenter, style=get("style"))
        return self._with_result(dataset, result)


class _CorpusStage(_Stage):
    corpusCol = _param("corpusCol", "the column that names each row's corpus, or '' for one corpus")

    _DEFAULTS: ClassVar[dict[str, Any]] = _Stage._DEFAULTS | {"corpusCol": "corpus"}

    def setCorpusCol(self, value: str) -> Self:
        return self._set(corpusCol=value)

    def _corpus_column(self, dataset: DataFrame) -> str:
        """Empty if the DataFrame is one corpus."""
        name: str = self.getOrDefault("corpusCol")
        if not name or _has_column(dataset, name.strip("`")) or _has_column(dataset, name.partition(".")[0]):
            return name
        if self.isSet("corpusCol"):
            raise VwsError(f"there is no corpus column {name!r}; the columns are {', '.join(dataset.columns)}")
        return ""

    def _corpus_of_row(self, dataset: DataFrame) -> Column:
        name = self._corpus_column(dataset)
        return corpus_name(F.col(name)) if name else F.lit(ONLY_CORPUS)


class CorpusSegmenterModel(_CorpusStage, FittedModel):
    """Segments each row with its corpus's dictionary. `CorpusSegmenter.fit` makes one."""

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self._choices: dict[str, Choice] = {}

    @property
    def choices(self) -> dict[str, str | None]:
        """By corpus, the chosen candidate, or None for no dictionary."""
        return {corpus: choice.name for corpus, choice in self._choices.items()}

    @property
    def report(self) -> dict[str, dict[str, Any]]:
        """By corpus, what the job's report.json holds about its choice."""
        return {corpus: choice.report for corpus, choice in self._choices.items()}

    @property
    def wordLists(self) -> dict[str, str]:
        """By corpus, the text of its customised list."""
        return {corpus: choice.word_list.decode() for corpus, choice in self._choices.items() if choice.word_list}

    def reportPage(self) -> str:
        """The report as an HTML page."""
        return render_report({"corpora": self.report})

    def files(self, spark: SparkSession) -> dict[str, bytes]:
        files = super().files(spark) | {"report": json.dumps(self.report).encode()}
        for corpus, choice in self._choices.items():
            if choice.word_list is not None:
                files[f"customised/{corpus}"] = choice.word_list
            elif choice.dictionary is not None and f"chosen/{choice.name}" not in files:
                files[f"chosen/{choice.name}"] = choice.dictionary.to_bytes()
        return files

    def restore(self, files: Mapping[str, bytes]) -> None:
        super().restore(files)
        chosen = {name: Dictionary.from_bytes(data, name) for name, data in _in_folder(files, "chosen").items()}
        customised = _in_folder(files, "customised")
        for corpus, report in json.loads(files["report"]).items():
            self._choices[corpus] = Choice.of(report, customised.get(corpus), chosen)

    def _transform(self, dataset: DataFrame) -> DataFrame:
        spark = dataset.sparkSession
        get = self.getOrDefault
        flags.ALGORITHM.check(get("algorithm"))
        default = self._named_dictionary(spark)
        used = {default, *(choice.dictionary for choice in self._choices.values())}
        shipped = {words: None if words is None else ship(spark, words) for words in used}
        segmenters = Segmenters(
            get("algorithm"),
            ship(spark, self._named_model(spark)),
            ship(spark, Dictionary(get("userWords"), "userWords")),
            {corpus: shipped[choice.dictionary] for corpus, choice in self._choices.items()},
            shipped[default],
        )
        style = None if get("asWords") else get("style")
        result = segment_by_corpus(self.getInputCol(), self._corpus_of_row(dataset), segmenters, style)
        return self._with_result(dataset, result)


class CorpusSegmenter(_CorpusStage, Estimator[CorpusSegmenterModel]):
    """Chooses or customises a dictionary for each corpus of a DataFrame, in one pass on the executors."""

    dictionaries = _param("dictionaries", "the path or URI of a folder of candidate word lists", os.fspath)
    select = _param("select", "how to choose: auto, rsor or sor")
    customize = _param("customize", "fit each corpus's dictionary to it", TypeConverters.toBoolean)
    pinned = _param("pinned", "by corpus, the name of the candidate that it must use", dict)
    editedLists = _param("editedLists", "a folder of reviewed lists, each named after its corpus", os.fspath)

    _DEFAULTS: ClassVar[dict[str, Any]] = _CorpusStage._DEFAULTS | {
        "dictionaries": "",
        "select": "auto",
        "customize": False,
        "pinned": {},
        "editedLists": "",
    }

    def __init__(self, **params: Any) -> None:
        super().__init__(**params)
        self._saved_candidates: dict[str, dict[str, bytes]] = {}  # By the path that `dictionaries` held.

    def files(self, spark: SparkSession) -> dict[str, bytes]:
        candidates = {f"candidates/{name}": data for name, data in self._candidate_files(spark).items()}
        return super().files(spark) | candidates

    def restore(self, files: Mapping[str, bytes]) -> None:
        super().restore(files)
        self._saved_candidates[self.getOrDefault("dictionaries")] = _in_folder(files, "candidates")

    def _fit(self, dataset: DataFrame) -> CorpusSegmenterModel:
        if dataset.isStreaming:
            raise VwsError(
                "fit needs a batch DataFrame, such as the stream's table so far. The model then takes streams"
            )
        request = self._request(dataset.sparkSession)
        text = F.col(self.getInputCol()).cast("string")
        texts = dataset.select(self._corpus_of_row(dataset).alias("corpus"), text.alias("text"))
        fitted = CorpusSegmenterModel(**{name: self.getOrDefault(name) for name in _Stage._DEFAULTS})
        fitted.setCorpusCol(self._corpus_column(dataset))
        fitted._contents = dict(self._contents)
        fitted._choices = choose_dictionaries(texts, request)
        if not fitted._choices:
            raise VwsError(f"the column {self.getInputCol()!r} holds no text to choose by")
        if strays := request.edits.keys() - fitted._choices.keys():
            raise VwsError(f"the edited list {min(strays)!r} is named after none of the corpora")
        return fitted

    def _request(self, spark: SparkSession) -> Request:
        get = self.getOrDefault
        flags.ALGORITHM.check(get("algorithm"))
        flags.SELECT.check(get("select"))
        flags.STYLE.check(get("style"))
        files = self._candidate_files(spark)
        candidates = {name: Dictionary.from_bytes(data, name, f"the dictionary {name}") for name, data in files.items()}
        default = self._named_dictionary(spark)
        if default and candidates.setdefault(default.name, default).fingerprint != default.fingerprint:
            raise VwsError(f"dictionary and one of dictionaries are both named {default.name!r}, but differ")
        request = Request(
            dict(sorted(candidates.items())),
            self._named_model(spark) or Model.bundled(),
            algorithm=get("algorithm"),
            select=get("select"),
            customize=get("customize"),
            pinned=get("pinned"),
            pinned_by_default=default.name if default is not None and not files else None,
            edits=self._edits(spark),
        )
        request.require_pins_offered()
        return request

    def _candidate_files(self, spark: SparkSession) -> dict[str, bytes]:
        path = self.getOrDefault("dictionaries")
        if not path:
            return {}
        return self._saved_candidates.get(path) or read_folder(spark, path, "dictionaries")

    def _edits(self, spark: SparkSession) -> dict[str, Edits]:
        path = self.getOrDefault("editedLists")
        if not path:
            return {}
        if not self.getOrDefault("customize"):
            raise VwsError("editedLists needs customize=True")
        files = read_folder(spark, path, "edited lists")
        return {corpus: Edits.in_word_list(data, f"the edited list {corpus}") for corpus, data in files.items()}


def _has_column(dataset: DataFrame, name: str) -> bool:
    return name.lower() in map(str.lower, dataset.columns)


def _in_folder(files: Mapping[str, bytes], folder: str) -> dict[str, bytes]:
    prefix = f"{folder}/"
    return {name.removeprefix(prefix): data for name, data in files.items() if name.startswith(prefix)}
