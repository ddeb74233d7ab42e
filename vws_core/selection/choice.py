"""The decision for one corpus, and the report that explains it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..dictionary import Dictionary
from ..errors import VwsError
from ..segmenter import Segmenter
from .check import check, lines_to_check
from .counts import LABELLED_WORD, SYLLABLE, WORD
from .customizing import customise
from .overlap import EVERYTHING, fit, ratios
from .ranking import Figures, Ranking
from .request import Request
from .summary import Summary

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


def decide(summary: Summary, request: Request) -> tuple[dict[str, Any], bytes | None]:
    """The corpus's report, with its candidates best first, and its customised word list if one is wanted."""
    has_labels = len(summary.labelled_lines) > 0
    word_kind = LABELLED_WORD if has_labels else WORD
    figures = _overlap_ratios(summary, word_kind, request)
    syllables, words = (summary.overlaps[kind, EVERYTHING] for kind in (SYLLABLE, word_kind))
    report: dict[str, Any] = {
        "statistics": {
            "syllables": syllables.uses,
            "distinct_syllables": syllables.distinct,
            "words": words.uses,
            "distinct_words": words.distinct,
            "words_from": "labels" if has_labels else "model",
        }
    }
    if request.select == "auto" and figures and summary.name not in request.pinned:
        lines = lines_to_check(summary, request)
        trials = check(lines, has_labels, request)
        for candidate, its_figures in figures.items():
            its_figures |= vars(trials[candidate])
        report["check"] = {"lines": len(lines), "f1_without_dictionary": trials[None].f1}

    ranking = Ranking(figures, request, has_labels)
    name, reason = ranking.choose(request.pinned.get(summary.name))
    candidates = {candidate: figures[candidate] for candidate in ranking.best_first(name)}
    report = {"dictionary": name, "reason": reason, "candidates": candidates} | report
    if not request.customize:
        return report | {"sample": _sample(summary, request.segmenters[name], request)}, None

    customised = customise(request.fallback if name is None else request.candidates[name], summary, request.knowledge)
    segmenter = Segmenter(request.algorithm, _used_words(customised.kept | customised.added), model=request.model)
    report |= {"customized": customised.report(), "sample": _sample(summary, segmenter, request)}
    return report, customised.word_list()


def require_labels(corpus: str, report: Mapping[str, Any]) -> None:
    """Raw text, taken for labelled text, would make every dictionary look harmful."""
    if report["statistics"]["words_from"] == "labels" and not report["statistics"]["words"]:
        raise VwsError(f"the labelled text for {corpus} joins no syllables; --gold takes text such as học_sinh")


def _used_words(uses: Mapping[str, int]) -> Dictionary:
    return Dictionary(word for word, count in uses.items() if count)


def _overlap_ratios(summary: Summary, word_kind: int, request: Request) -> dict[str, Figures]:
    figures: dict[str, Figures] = {name: {} for name in request.candidates}
    for kind, measures in ((SYLLABLE, ("rdor", "rcor", "rsor")), (word_kind, ("dor", "cor", "sor"))):
        sizes, corpus = request.vocabularies.sets_of(kind).sizes, summary.overlaps[kind, EVERYTHING]
        for number, name in enumerate(request.candidates):
            shared = summary.overlaps[kind, number]
            figures[name] |= zip(measures, ratios(shared.distinct, sizes[number], corpus.distinct), strict=True)
            if kind == word_kind:
                coverage = shared.uses / max(1, corpus.uses)
                figures[name] |= {"coverage": coverage, "fit": fit(coverage, figures[name]["dor"])}
    return figures


def _sample(summary: Summary, segmenter: Segmenter, request: Request) -> list[str]:
    """A few segmented lines: first those that the dictionary changes."""
    lines = [line.decode(errors="replace") for line in summary.lines[:_LINES_TO_SHOW_FROM].to_pylist()]
    lines = [line[:_SHOWN_CHARACTERS] + "…" * (len(line) > _SHOWN_CHARACTERS) for line in lines]
    pairs = zip(segmenter.segment_batch(lines), request.segmenters[None].segment_batch(lines), strict=True)
    return [line for line, _ in sorted(pairs, key=lambda pair: pair[0] == pair[1])[:_SHOWN_LINES]]
