"""Each corpus's dictionary: chosen once, stored with the output, and kept until someone asks otherwise."""

import hashlib
import json
import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any

from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from vws_core import Dictionary
from vws_core.selection.choose import NONE_OFFERED, Choice
from vws_core.selection.customise import Edits
from vws_core.spark.choosing.distributed import choose_dictionaries
from vws_core.spark.segmenting.gold import read_gold, require_gold_for_some
from vws_core.spark.segmenting.resources import Resources
from vws_core.spark.settings import Settings
from vws_core.spark.table.publishing import Output
from vws_core.spark.table.reading import literal

_AGAIN = "--choose-again chooses again, and segments a corpus anew if its dictionary then changes"
_LISTS = "dictionaries"
_MOST_STEM_CHARACTERS = 60
_FINGERPRINT_DIGITS_IN_NAME = 12
_STORED_LIST = re.compile(rf"[\w-]+-[0-9a-f]{{{_FINGERPRINT_DIGITS_IN_NAME}}}\.txt(\.tmp|\.new)?")


@dataclass(frozen=True)
class ChoiceRecord:
    """A corpus's dictionary, and what it was chosen from. The state holds its fields."""

    method: str  # fingerprint of the settings that steer the choice
    candidates: str  # fingerprint of all candidates
    report: dict[str, Any]
    name: str | None = None
    fingerprint: str | None = None  # of the dictionary as used, after any customisation
    source: str | None = None  # fingerprint of the chosen candidate
    word_list: str | None = None  # its path under OUTPUT/_vws
    stamp: list[int] | None = None  # that file's size and time, by which an edit shows
    awaits_text: bool = False  # nothing was chosen, as the corpus had no text yet


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]


class Choices:
    def __init__(self, spark: SparkSession, settings: Settings, resources: Resources, output: Output) -> None:
        self._settings = settings
        self._request = resources.request(settings)
        self._output = output
        self._gold = read_gold(spark, settings) if settings.gold else None
        self._sources = {name: words.fingerprint for name, words in resources.candidates.items()}
        self._offer = fingerprint(self._sources)
        self._records = {corpus: ChoiceRecord(**fields) for corpus, fields in output.state.choices.items()}
        self._is_saved = True
        # By fingerprint. A customised dictionary may be empty, which no file can be.
        self._loaded = {words.fingerprint: words for words in (Dictionary(), *resources.candidates.values())}
        self._stamps: dict[str, list[int]] = {}  # of the lists that this run has stored
        self._fresh: set[str] = set()
        self._better: dict[str, str | None] = {}
        self.is_needed = bool(resources.candidates or settings.customize or settings.save_sets)

    def is_current(self, corpus: str, used: str | None) -> bool:
        """Whether text segmented with the dictionary whose fingerprint is `used` may stand."""
        return self._used_by(corpus) == used and (not self.is_needed or self._is_settled(corpus))

    def settled(self) -> set[str]:
        records = self._records.items() if self.is_needed else ()
        return {corpus for corpus, record in records if self._is_settled(corpus) and not record.awaits_text}

    def note_use(self, corpus: str) -> str | None:
        """Return the fingerprint of the dictionary with which the corpus was just segmented."""
        if self.is_needed and not self._is_settled(corpus):
            report = {"reason": "It has had no text to choose by.", "candidates": {}}
            self._remember(corpus, ChoiceRecord(self._method(corpus), self._offer, report, awaits_text=True))
            self._fresh.add(corpus)
        return self._used_by(corpus)

    def follow_edits(self) -> None:
        """A stored list that a person has edited is used as it now stands."""
        if not self.is_needed:
            return
        entries = (self._output.meta / _LISTS).entries()
        stamps = {f"{_LISTS}/{entry.name}": [entry.size, entry.modified] for entry in entries}
        for corpus, record in self._records.items():
            stamp = stamps.get(record.word_list or "", record.stamp)
            if stamp == record.stamp:
                continue
            if record.stamp is not None or record.fingerprint != Dictionary().fingerprint:
                record = replace(record, fingerprint=self._load(record).fingerprint)
            self._remember(corpus, replace(record, stamp=stamp))

    def choose(self, texts: DataFrame, check_rows: Callable[[int], None]) -> None:
        """Choose for the corpora in `texts` that are not settled."""
        # An edit to the chosen word list is followed, and is no occasion to switch to another.
        edited = {
            corpus: record
            for corpus, record in self._records.items()
            if record.name and self._stands(corpus) and not self._is_settled(corpus)
        }
        pinned = {**self._settings.pinned, **{corpus: str(record.name) for corpus, record in edited.items()}}
        request = replace(self._request, pinned=pinned, edits=self._edits())
        unsettled = _only_where(texts, self.settled(), are_wanted=False)
        chosen = choose_dictionaries(unsettled, request, self._gold, self._settings.save_sets, check_rows=check_rows)
        for corpus, choice in chosen.items():
            record = self._stored(choice, corpus)
            if earlier := edited.get(corpus):
                report = record.report | {"reason": earlier.report["reason"]}
                record = replace(record, report=report, candidates=earlier.candidates)
            self._remember(corpus, record)
            self._fresh.add(corpus)

    def require_gold_in_use(self) -> None:
        if self._gold is not None:
            require_gold_for_some(self._records.keys(), self._gold)

    def reviewable(self) -> set[str]:
        """The corpora whose earlier choice new text could call into question."""
        return self.settled() - self._fresh - self._settings.pinned.keys() if self._sources else set()

    def review(self, new_texts: DataFrame, check_rows: Callable[[int], None]) -> None:
        """Note what would be chosen for tonight's text alone. No dictionary changes."""
        texts = _only_where(new_texts, self.reviewable(), are_wanted=True)
        request = replace(self._request, customize=False)
        for corpus, choice in choose_dictionaries(texts, request, self._gold, check_rows=check_rows).items():
            if choice.name != self._records[corpus].name:
                self._better[corpus] = choice.name

    def dictionary(self, corpus: str) -> Dictionary | None:
        used = self._used_by(corpus)
        if used is None:
            return None
        if used not in self._loaded:
            self._loaded[used] = self._load(self._records[corpus])
        return self._loaded[used]

    def forget_all_but(self, corpora: Collection[str]) -> None:
        """Drop the other corpora's choices, and every stored list that is not in use, since those quote their text."""
        for corpus in self._records.keys() - corpora:
            del self._records[corpus]
            del self._output.state.choices[corpus]
            self._is_saved = False
        self.save()
        in_use = {record.word_list for record in self._records.values()}
        folder = self._output.meta / _LISTS
        for entry in folder.entries():
            if _STORED_LIST.fullmatch(entry.name) and f"{_LISTS}/{entry.name}" not in in_use:
                (folder / entry.name).delete()

    def save(self) -> None:
        if not self._is_saved:
            self._output.save()
            self._is_saved = True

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

    def _remember(self, corpus: str, record: ChoiceRecord) -> None:
        self._records[corpus] = record
        self._output.state.choices[corpus] = vars(record)
        self._is_saved = False

    def _edits(self) -> dict[str, Edits]:
        """What people have changed in the stored lists of the corpora that may now be customised again."""
        edits = {}
        for corpus, record in self._records.items():
            if self._settings.customize and record.word_list and not self._is_settled(corpus):
                file = self._output.meta / record.word_list
                edits[corpus] = Edits.in_word_list(file.read_whole() or b"", str(file))
        return edits

    def _load(self, record: ChoiceRecord) -> Dictionary:
        file = self._output.meta / str(record.word_list)
        words = Dictionary.from_bytes(file.read_named(), record.name or "", str(file))
        return self._loaded.setdefault(words.fingerprint, words)

    def _stored(self, choice: Choice, corpus: str) -> ChoiceRecord:
        source = self._sources.get(choice.name or "")
        record = ChoiceRecord(self._method(corpus), self._offer, choice.report, choice.name, source=source)
        words = choice.dictionary
        if words is None:
            return record
        owner = corpus if choice.word_list is not None else str(choice.name)
        stem = re.sub(r"[^A-Za-z0-9_-]+", "-", owner)[:_MOST_STEM_CHARACTERS].strip("_-") or "words"
        # Two corpora with the same words must not share a customised list, which quotes the text.
        identity = words.fingerprint if choice.word_list is None else fingerprint(corpus, words.fingerprint)
        path = f"{_LISTS}/{stem}-{identity[:_FINGERPRINT_DIGITS_IN_NAME]}.txt"
        if path not in self._stamps:
            self._output.write_meta(path, choice.word_list or words.to_bytes())
            (entry,) = (self._output.meta / path).entries()
            self._stamps[path] = [entry.size, entry.modified]
        self._loaded[words.fingerprint] = words
        return replace(record, fingerprint=words.fingerprint, word_list=path, stamp=self._stamps[path])

    def _used_by(self, corpus: str) -> str | None:
        record = self._records.get(corpus) if self.is_needed else None
        return record.fingerprint if record else None

    def _stands(self, corpus: str) -> bool:
        """Whether the corpus's choice of a candidate holds."""
        if corpus not in self._records or (self._settings.choose_again and corpus not in self._fresh):
            return False
        return self._records[corpus].method == self._method(corpus)

    def _is_settled(self, corpus: str) -> bool:
        if not self._stands(corpus):
            return False
        record = self._records[corpus]
        return self._sources.get(record.name or "", record.source) == record.source

    def _method(self, corpus: str) -> str:
        settings = self._settings
        steering = (settings.algorithm, settings.select, settings.customize, settings.pinned.get(corpus))
        return fingerprint(*steering, bool(settings.gold), bool(settings.dictionaries))


def _only_where(texts: DataFrame, corpora: Collection[str], are_wanted: bool) -> DataFrame:
    """The text of these corpora alone, or of all others. The rest is made null, so that its rows are still counted."""
    is_one_of_them = F.array_contains(literal(sorted(corpora), "string"), F.col("corpus"))
    return texts.withColumn("text", F.when(is_one_of_them == are_wanted, F.col("text")))
