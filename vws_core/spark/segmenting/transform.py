"""The transform that the batch and streaming jobs give to the table layer: each row through its corpus's segmenter."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from pyspark import Broadcast
from pyspark.sql import DataFrame, SparkSession

from vws_core.spark.routing import Segmenters
from vws_core.spark.segmenting.choices import Choices, fingerprint
from vws_core.spark.segmenting.resources import Resources
from vws_core.spark.segmenting.tallying import RowCounts, with_segments
from vws_core.spark.segmenting.texts import MAX_ROW_BYTES, Texts
from vws_core.spark.settings import Settings
from vws_core.spark.table.deciding import Task
from vws_core.spark.table.records import Record
from vws_core.spark.table.rows import Group
from vws_core.spark.table.writing import Transformed


class Segmenting:
    """A partition's record notes its `recipe`, a fingerprint of the model and the settings, and its `dictionaries`."""

    def __init__(self, spark: SparkSession, settings: Settings, resources: Resources, choices: Choices) -> None:
        self._spark = spark
        self._settings = settings
        self._resources = resources
        self._choices = choices
        self._recipe = self._recipe_with(resources.model.fingerprint)
        self._broadcasts: dict[str, Broadcast[Any]] = {}
        self.texts = Texts(settings)
        self.misfit = self.texts.misfit
        self.text_paths = self.texts.paths()
        self.added_columns = self.texts.added_columns
        self.long_columns = [name for text in self.texts.columns for name in (text.name, text.output)]

    def made(self, record: Record) -> bool:
        recipe = record.making["recipe"]
        return bool(recipe == self._recipe or recipe in self._recipes_of_format_1)

    def outdates(self, record: Record) -> str | None:
        if not self.made(record):
            return "model or settings changed"
        if not all(self._choices.is_current(*used) for used in dictionaries_of(record).items()):
            return "dictionary changed"
        return None

    def apply(self, rows: DataFrame, group: Group) -> Transformed:
        segmenters = self._ship({self.texts.corpus_of(task.partition) for task in group.tasks})
        rows, tally = with_segments(rows, group, self.texts, segmenters, self._settings.style)
        by_partition: dict[str, dict[str, RowCounts]] = {task.partition: defaultdict(RowCounts) for task in group.tasks}

        def counts_of(task: Task) -> dict[str, RowCounts]:
            if not any(by_partition.values()):
                for (number, corpus), counts in tally().counts.items():
                    by_partition[group.files[number].partition][corpus] += counts
            return dict(by_partition[task.partition])

        def making(task: Task) -> dict[str, Any]:
            used = {corpus: self._choices.note_use(corpus) for corpus in counts_of(task)}
            return {"recipe": self._recipe, "dictionaries": {**used, **dictionaries_of(task.base)}}

        return Transformed(rows, lambda: tally().contents, making, counts_of)

    def _recipe_with(self, model: str) -> str:
        settings = self._settings
        return fingerprint(
            [model, self._resources.user_words.fingerprint],
            [settings.algorithm, settings.style, MAX_ROW_BYTES],
            [settings.text_column, settings.corpus_key, settings.output_column],
        )

    @cached_property
    def _recipes_of_format_1(self) -> set[str]:
        """Job state format 1 knew a model by its bytes, as NumPy wrote them: at the time of the run, or of training."""
        files = (self._resources.model.to_bytes(), self._resources.model_file)
        return {self._recipe_with(hashlib.sha256(file).hexdigest()) for file in files}

    def _ship(self, corpora: set[str | None]) -> Segmenters:
        """Broadcast what these corpora need. None stands for rows that may be of any corpus."""
        settled = self._choices.settled()
        by_corpus = {}
        for corpus in settled if None in corpora else settled & corpora:
            dictionary = self._choices.dictionary(corpus)
            if dictionary is not None:
                by_corpus[corpus] = self._broadcast(dictionary.fingerprint, dictionary)
        model = self._broadcast("model", self._resources.model)
        user_words = self._broadcast("user words", self._resources.user_words)
        return Segmenters(self._settings.algorithm, model, user_words, by_corpus)

    def _broadcast(self, name: str, value: object) -> "Broadcast[Any]":
        if name not in self._broadcasts:
            self._broadcasts[name] = self._spark.sparkContext.broadcast(value)
        return self._broadcasts[name]

    def release(self) -> None:
        """Free the broadcasts, since the session may outlive the job."""
        for broadcast in self._broadcasts.values():
            broadcast.destroy()


def dictionaries_of(record: Record) -> Mapping[str, str | None]:
    """For each corpus in a partition, the fingerprint of the dictionary that it was segmented with."""
    return record.making.get("dictionaries", {})
