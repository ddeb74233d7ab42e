"""The decision for one corpus, and the report that explains it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pyarrow as pa

from ...dictionary import Dictionary
from ...formats.gold import require_joins
from ...segmenter import Segmenter
from ..check import Check
from ..count.partition import CorpusRows, count_partition, sample_only
from ..count.tables import Counted
from ..count.totals import CorpusTotals, reduce_shards, total_by_corpus
from ..customise import CustomList, Edits, SampleText, customise
from ..overlap import EVERYTHING, fit, ratios
from ..request import Request
from .reason import Reasons
from .winner import Ranking

_SHOWN_LINES = 4
_SHOWN_CHARACTERS = 300
_LINES_TO_SHOW_FROM = 24
_CANDIDATES_WITH_EXAMPLES = 3
_RATIOS_OF_SYLLABLES = ("rdor", "rcor", "rsor")
_RATIOS_OF_WORDS = ("dor", "cor", "sor")


@dataclass(frozen=True)
class Choice:
    name: str | None
    """The chosen candidate, or None for no dictionary."""
    dictionary: Dictionary | None
    """What to segment with, already customised if that was asked for."""
    report: dict[str, Any]
    word_list: bytes | None = None
    """The customised dictionary as a file, with counts."""

    @classmethod
    def of(cls, report: dict[str, Any], word_list: bytes | None, candidates: Mapping[str, Dictionary]) -> "Choice":
        """From what `decide` gives."""
        name = report["dictionary"]
        if word_list is None:
            return cls(name, None if name is None else candidates[name], report)
        has_words = report["customized"]["kept"] + report["customized"]["added"] > 0
        dictionary = Dictionary.from_bytes(word_list, name or "") if has_words else Dictionary()
        return cls(name, dictionary, report, word_list)


def choose(batches: Iterable[CorpusRows], request: Request) -> dict[str, Choice]:
    """On one machine, a choice for each corpus that has syllables. Memory grows with the vocabulary, not the text."""
    parts = reduce_shards([count_partition(batches, request)], request)
    return {
        totals.name: Choice.of(*decide(totals, request), request.candidates)
        for totals in total_by_corpus(parts, request)
        if totals.lines
    }


def customise_only(corpus: str, batches: Iterable[pa.Array], request: Request) -> CustomList | None:
    """The list that `choose` would give one corpus with no choice to make, but no report. None without syllables."""
    sample, syllables = sample_only(batches, request)
    if not syllables:
        return None
    lines = sample["text"].combine_chunks()
    return _customise(corpus, lines, sample["copies"].combine_chunks(), syllables, request.pinned_by_default, request)


def decide(totals: CorpusTotals, request: Request) -> tuple[dict[str, Any], bytes | None]:
    """The corpus's report, with its candidates best first, and its customised word list if one is wanted."""
    report = _rank(totals, request)
    name = report["dictionary"]
    if not request.customize:
        return report | {"sample": _shown_lines(totals, request.segmenters[name], request)}, None
    custom = _customise(totals.name, totals.lines, totals.copies, totals.syllables.uses, name, request)
    segmenter = Segmenter(request.algorithm, Dictionary(custom.words_in_use()), model=request.model)
    report |= {"customized": custom.report(), "sample": _shown_lines(totals, segmenter, request)}
    return report, custom.to_bytes()


def require_labels(corpus: str, report: Mapping[str, Any]) -> None:
    """Raw text, taken for labelled text, would make every dictionary look harmful."""
    if report["statistics"]["words_from"] == "labels":
        require_joins(report["statistics"]["words"], f"the labelled text for {corpus}")


def _rank(totals: CorpusTotals, request: Request) -> dict[str, Any]:
    has_labels = len(totals.labelled_lines) > 0
    word_kind = Counted.LABELLED_WORD if has_labels else Counted.WORD
    figures = {
        name: _overlap_ratios(totals, word_kind, number, request) for number, name in enumerate(request.candidates)
    }
    pinned = request.pinned.get(totals.name, request.pinned_by_default)
    check = Check.of(totals, request) if request.select == "auto" and figures and pinned is None else None
    if check:
        for name, its_figures in figures.items():
            its_figures |= check.figures(name)

    yielding = request.general_lists if check and request.uses_classifier and not has_labels else ()
    ranking = Ranking(figures, "sor" if request.select == "sor" else "rsor", yielding)
    if pinned is None:
        winner = ranking.winner()
        reason = Reasons(ranking, request, check.report() if check else None, has_labels).for_winner(winner)
    else:
        winner = pinned
        reason = f"The corpus is pinned to {pinned}."
    order = ranking.best_first(winner)
    words = totals.overlaps[word_kind, EVERYTHING]
    report: dict[str, Any] = {
        "dictionary": winner,
        "reason": reason,
        "candidates": {name: figures[name] for name in order},
        "rows_counted": totals.rows,
        "statistics": {
            "syllables": totals.syllables.uses,
            "distinct_syllables": totals.syllables.distinct,
            "words": words.uses,
            "distinct_words": words.distinct,
            "words_from": "labels" if has_labels else "model",
        },
    }
    if check:
        examples = {name: check.examples(name) for name in order[:_CANDIDATES_WITH_EXAMPLES]}
        report["check"] = check.report() | {"examples": examples}
    return report


def _overlap_ratios(totals: CorpusTotals, word_kind: Counted, candidate: int, request: Request) -> dict[str, float]:
    figures: dict[str, float] = {}
    for kind, measures in ((Counted.SYLLABLE, _RATIOS_OF_SYLLABLES), (word_kind, _RATIOS_OF_WORDS)):
        in_common = totals.overlaps[kind, candidate].distinct
        in_dictionary = request.vocabularies.sets_of(kind).sizes[candidate]
        in_corpus = totals.overlaps[kind, EVERYTHING].distinct
        figures |= zip(measures, ratios(in_common, in_dictionary, in_corpus), strict=True)
    coverage = totals.overlaps[word_kind, candidate].uses / max(1, totals.overlaps[word_kind, EVERYTHING].uses)
    return figures | {"coverage": coverage, "fit": fit(coverage, figures["dor"])}


def _customise(
    corpus: str, lines: pa.Array, copies: pa.Array, syllables: int, start: str | None, request: Request
) -> CustomList:
    text = SampleText.of(lines, copies.to_numpy(), syllables, request.judge)
    base = request.fallback if start is None else request.candidates[start]
    return customise(base, text, request.known_phrases).with_edits(request.edits.get(corpus, Edits()))


def _shown_lines(totals: CorpusTotals, segmenter: Segmenter, request: Request) -> list[str]:
    """A few segmented lines: first those that the dictionary changes."""
    lines = [line.decode(errors="replace") for line in totals.lines[:_LINES_TO_SHOW_FROM].to_pylist()]
    lines = [line[:_SHOWN_CHARACTERS] + "…" * (len(line) > _SHOWN_CHARACTERS) for line in lines]
    pairs = zip(segmenter.segment_batch(lines), request.segmenters[None].segment_batch(lines), strict=True)
    return [line for line, _ in sorted(pairs, key=lambda pair: pair[0] == pair[1])[:_SHOWN_LINES]]
