"""Each corpus's dictionary: chosen once, stored with the output, and kept until someone asks otherwise."""

import json
import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from pyspark.sql import Column, DataFrame, SparkSession
from pyspark.sql import functions as F

from vws_core import Dictionary, VwsError
from vws_core.selection.choose import NONE_OFFERED, Choice
from vws_core.spark.choosing.distributed import choose_dictionaries
from vws_core.spark.input.gold import read_gold, require_gold_for_some
from vws_core.spark.input.resources import Resources
from vws_core.spark.output.publishing import Output
from vws_core.spark.output.state import ChoiceRecord, fingerprint
from vws_core.spark.settings import Settings

_AGAIN = "--choose-again chooses again, and segments a corpus anew if its dictionary then changes"


class Choices:
    def __init__(self, spark: SparkSession, settings: Settings, resources: Resources, output: Output) -> None:
        self._settings = settings
        self._request = resources.request(settings)
        self._output = output
        self._gold = read_gold(spark, settings) if settings.gold else None
        self._sources = {name: words.fingerprint for name, words in resources.candidates.items()}
        self._offer = fingerprint(self._sources)
        # By fingerprint. A customised dictionary may be empty, which no file can be.
        self._loaded = {words.fingerprint: words for words in (Dictionary(), *resources.candidates.values())}
        self._stored: set[str] = set()
        self._fresh: set[str] = set()
        self._better: dict[str, str | None] = {}
        self.is_needed = bool(resources.candidates or settings.customize or settings.save_sets)

    @property
    def _records(self) -> dict[str, ChoiceRecord]:
        return self._output.state.choices

    def is_current(self, corpus: str, used: str | None) -> bool:
        """Whether text segmented with the dictionary whose fingerprint is `used` may stand."""
        return self.used_by(corpus) == used and (not self.is_needed or self._is_settled(corpus))

    def used_by(self, corpus: str) -> str | None:
        record = self._records.get(corpus) if self.is_needed else None
        return record.fingerprint if record else None

    def settled(self) -> set[str]:
        records = self._records.items() if self.is_needed else ()
        return {corpus for corpus, record in records if self._is_settled(corpus) and not record.awaits_text}

    def note_use(self, corpus: str) -> str | None:
        """Return the fingerprint of the dictionary with which the corpus was just segmented."""
        if self.is_needed and not self._is_settled(corpus):
            report = {"reason": "It has had no text to choose by.", "candidates": {}}
            method = self._method(corpus)
            self._records[corpus] = ChoiceRecord(None, None, None, method, None, self._offer, report, True)
            self._fresh.add(corpus)
        return self.used_by(corpus)

    def choose(self, texts: DataFrame) -> None:
        """Choose for the corpora in `texts` that are not settled."""
        pinned = dict(self._settings.pinned)
        # An edit to the chosen word list is followed, and is no occasion to switch to another.
        edited = {
            corpus: record
            for corpus, record in self._records.items()
            if record.name and self._stands(corpus) and not self._is_settled(corpus)
        }
        pinned |= {corpus: str(record.name) for corpus, record in edited.items()}
        unsettled = texts.where(~_is_one_of(self.settled()))
        request = replace(self._request, pinned=pinned)
        for corpus, choice in choose_dictionaries(unsettled, request, self._gold, self._settings.save_sets).items():
            report = choice.report | ({"reason": edited[corpus].report["reason"]} if corpus in edited else {})
            self._records[corpus] = ChoiceRecord(
                name=choice.name,
                fingerprint=None if choice.dictionary is None else choice.dictionary.fingerprint,
                word_list=self._store(choice, corpus),
                method=self._method(corpus),
                source=self._sources.get(choice.name or ""),
                candidates=edited[corpus].candidates if corpus in edited else self._offer,
                report=report,
            )
            self._fresh.add(corpus)

    def require_gold_in_use(self) -> None:
        if self._gold is not None:
            require_gold_for_some(self._records.keys(), self._gold)

    def reviewable(self) -> set[str]:
        """The corpora whose earlier choice new text could call into question."""
        return self.settled() - self._fresh - self._settings.pinned.keys() if self._sources else set()

    def review(self, new_texts: DataFrame) -> None:
        """Note what would be chosen for tonight's text alone. No dictionary changes."""
        texts, request = new_texts.where(_is_one_of(self.reviewable())), replace(self._request, customize=False)
        for corpus, choice in choose_dictionaries(texts, request, self._gold).items():
            if choice.name != self._records[corpus].name:
                self._better[corpus] = choice.name

    def dictionary(self, corpus: str) -> Dictionary | None:
        if (used := self.used_by(corpus)) is None:
            return None
        if used not in self._loaded:
            file = self._output.meta / str(self._records[corpus].word_list)
            words = Dictionary.from_bytes(file.read(), str(file))
            if words.fingerprint != used:
                raise VwsError(
                    f"{file} was edited; to use your version, move it into the --dictionaries folder and "
                    "run with --choose-again"
                )
            self._loaded[used] = words
        return self._loaded[used]

    def describe(self, corpus: str) -> dict[str, Any]:
        record = self._records.get(corpus) if self.is_needed else None
        if record is None:
            reason = "No dictionary has been chosen." if self.is_needed else NONE_OFFERED
            return {"dictionary": None, "reason": reason, "candidates": {}, "word_list": None, "advice": None}
        return record.report | {
            "dictionary": record.name,
            "word_list": record.word_list,
            "chosen_in_this_run": corpus in self._fresh,
            "advice": self._advice(corpus, record),
        }

    def _advice(self, corpus: str, record: ChoiceRecord) -> str | None:
        if corpus in self._better:
            return f"This run's new text alone would get {self._better[corpus] or 'no dictionary'}; {_AGAIN}."
        if record.name and record.name not in self._sources:
            return f"{record.name} is no longer offered, so its stored copy is used; {_AGAIN}."
        if record.candidates != self._offer and corpus not in self._settings.pinned:
            return f"The candidates have changed since the choice; {_AGAIN}."
        return None

    def _store(self, choice: Choice, corpus: str) -> str | None:
        if (words := choice.dictionary) is None:
            return None
        owner = corpus if choice.word_list is not None else str(choice.name)
        stem = re.sub(r"[^A-Za-z0-9_-]+", "-", owner)[:60].strip("_-")
        path = f"dictionaries/{stem or 'words'}-{words.fingerprint[:12]}.txt"
        if path not in self._stored:
            self._output.write_meta(path, choice.word_list or words.to_bytes())
            self._stored.add(path)
        self._loaded[words.fingerprint] = words
        return path

    def _stands(self, corpus: str) -> bool:
        """Whether the corpus's choice of a candidate holds."""
        record, again = self._records.get(corpus), self._settings.choose_again and corpus not in self._fresh
        return record is not None and record.method == self._method(corpus) and not again

    def _is_settled(self, corpus: str) -> bool:
        if not self._stands(corpus):
            return False
        record = self._records[corpus]
        return self._sources.get(record.name or "", record.source) == record.source

    def _method(self, corpus: str) -> str:
        s = self._settings
        return fingerprint(s.algorithm, s.select, s.customize, s.pinned.get(corpus), bool(s.gold), bool(s.dictionaries))


def _is_one_of(corpora: Collection[str]) -> Column:
    # One literal, because each value of a list would be a round trip to the JVM.
    return F.array_contains(F.from_json(F.lit(json.dumps(sorted(corpora))), "array<string>"), F.col("corpus"))
