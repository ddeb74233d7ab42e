"""The decision for one corpus, and the report that explains it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ...dictionary import Dictionary
from ...formats.gold import require_joins
from ...segmenter import Segmenter
from ..check import check, lines_to_check
from ..count.partition import CorpusRows, count_partition
from ..count.tables import Counted
from ..count.totals import CorpusTotals, reduce_shards, total_by_corpus
from ..customise.word_list import customise
from ..overlap import EVERYTHING, fit, ratios
from ..request import Request
from .winner import Figures, Ranking

_SHOWN_LINES, _SHOWN_CHARACTERS, _LINES_TO_SHOW_FROM = 4, 300, 24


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
        return cls(
            name,
            Dictionary.from_bytes(word_list, name or "") if has_words else Dictionary(),
            report,
            word_list,
        )


def choose(batches: Iterable[CorpusRows], request: Request) -> dict[str, Choice]:
    """On one machine, a choice for each corpus that has syllables. Memory grows with the vocabulary, not the text."""
    parts = reduce_shards([count_partition(batches, request)], request)
    return {totals.name: Choice.of(*decide(totals, request), request.candidates) for totals in total_by_corpus(parts)}


def decide(totals: CorpusTotals, request: Request) -> tuple[dict[str, Any], bytes | None]:
    """The corpus's report, with its candidates best first, and its customised word list if one is wanted."""
    has_labels = len(totals.labelled_lines) > 0
    word_kind = Counted.LABELLED_WORD if has_labels else Counted.WORD
    figures = _overlap_ratios(totals, word_kind, request)
    syllables, words = (totals.overlaps[kind, EVERYTHING] for kind in (Counted.SYLLABLE, word_kind))
    report: dict[str, Any] = {
        "statistics": {
            "syllables": syllables.uses,
            "distinct_syllables": syllables.distinct,
            "words": words.uses,
            "distinct_words": words.distinct,
            "words_from": "labels" if has_labels else "model",
        }
    }
    if request.select == "auto" and figures and totals.name not in request.pinned:
        lines = lines_to_check(totals, request)
        trials = check(lines, has_labels, request)
        for candidate, its_figures in figures.items():
            its_figures |= vars(trials[candidate])
        report["check"] = {"lines": len(lines), "f1_without_dictionary": trials[None].f1}

    ranking = Ranking(figures, request, has_labels)
    name, reason = ranking.choose(request.pinned.get(totals.name))
    candidates = {candidate: figures[candidate] for candidate in ranking.best_first(name)}
    report = {"dictionary": name, "reason": reason, "candidates": candidates} | report
    if not request.customize:
        return report | {"sample": _sample(totals, request.segmenters[name], request)}, None

    customised = customise(
        request.fallback if name is None else request.candidates[name], totals, request.known_phrases
    )
    segmenter = Segmenter(request.algorithm, _used_words(customised.kept | customised.added), model=request.model)
    report |= {"customized": customised.report(), "sample": _sample(totals, segmenter, request)}
    return report, customised.word_list()


def require_labels(corpus: str, report: Mapping[str, Any]) -> None:
    """Raw text, taken for labelled text, would make every dictionary look harmful."""
    if report["statistics"]["words_from"] == "labels":
        require_joins(report["statistics"]["words"], f"the labelled text for {corpus}")


def _used_words(uses: Mapping[str, int]) -> Dictionary:
    return Dictionary(word for word, count in uses.items() if count)


def _overlap_ratios(totals: CorpusTotals, word_kind: int, request: Request) -> dict[str, Figures]:
    figures: dict[str, Figures] = {name: {} for name in request.candidates}
    for kind, measures in ((Counted.SYLLABLE, ("rdor", "rcor", "rsor")), (word_kind, ("dor", "cor", "sor"))):
        sizes, corpus = request.vocabularies.sets_of(kind).sizes, totals.overlaps[kind, EVERYTHING]
        for number, name in enumerate(request.candidates):
            shared = totals.overlaps[kind, number]
            figures[name] |= zip(measures, ratios(shared.distinct, sizes[number], corpus.distinct), strict=True)
            if kind == word_kind:
                coverage = shared.uses / max(1, corpus.uses)
                figures[name] |= {"coverage": coverage, "fit": fit(coverage, figures[name]["dor"])}
    return figures


def _sample(totals: CorpusTotals, segmenter: Segmenter, request: Request) -> list[str]:
    """A few segmented lines: first those that the dictionary changes."""
    lines = [line.decode(errors="replace") for line in totals.lines[:_LINES_TO_SHOW_FROM].to_pylist()]
    lines = [line[:_SHOWN_CHARACTERS] + "…" * (len(line) > _SHOWN_CHARACTERS) for line in lines]
    pairs = zip(segmenter.segment_batch(lines), request.segmenters[None].segment_batch(lines), strict=True)
    return [line for line, _ in sorted(pairs, key=lambda pair: pair[0] == pair[1])[:_SHOWN_LINES]]
