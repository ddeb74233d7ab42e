"""The model and the public data that the checks share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any

from scripts.corpora import data_path, model_labelled, ud_vtb
from vws_core import Dictionary, Model, Segmenter
from vws_core.evaluation import evaluate
from vws_core.formats.gold import unlabelled
from vws_core.selection.choose import Choice, choose
from vws_core.selection.count.partition import CorpusRows
from vws_core.selection.request import Request

labelled_lines = cache(model_labelled)


@dataclass
class Setup:
    model: Model
    splits: Sequence[str]

    @cached_property
    def seven(self) -> dict[str, Dictionary]:
        return {file.stem: Dictionary.load(file) for file in sorted(data_path("dictionaries").iterdir())}

    @cached_property
    def gold(self) -> list[str]:
        return [line for split in self.splits for line in ud_vtb(split)]

    def f1(self, algorithm: str, dictionary: Dictionary | None) -> float:
        return 100 * evaluate(Segmenter(algorithm, dictionary, model=self.model), self.gold).scores.f1

    def choose(self, labelled: Sequence[str], candidates: Mapping[str, Dictionary], **settings: Any) -> Choice:
        """For the raw text of labelled lines."""
        request = replace(Request(candidates, self.model), **settings)
        return choose([CorpusRows.of("text", map(unlabelled, labelled))], request)["text"]
