"""The decision for one corpus, and the report that explains it."""

from dataclasses import dataclass
from typing import Any

from ..dictionary import Dictionary
from .counts import LABELLED_WORD, SYLLABLE, WORD
from .overlap import DISTINCT, ratios
from .request import Request
from .summary import Summary


@dataclass(frozen=True)
class Choice:
    name: str | None
    """The chosen candidate, or None for no dictionary."""
    dictionary: Dictionary | None
    """What to segment with, already customised if that was asked for."""
    report: dict[str, Any]


@dataclass(frozen=True)
class Verdict:
    """A choice as executors send it: with no copy of a candidate."""

    name: str | None
    report: dict[str, Any]
    word_list: bytes | None = None

    def choice(self, request: Request) -> Choice:
        return Choice(self.name, None if self.name is None else request.candidates[self.name], self.report)


def decide(summary: Summary, request: Request) -> Verdict:
    figures = _overlap_ratios(summary, request)
    measure = "sor" if request.select == "sor" else "rsor"
    name = request.pinned.get(summary.name) or max(figures, key=lambda n: figures[n][measure], default=None)
    return Verdict(name, {"dictionary": name, "reason": f"Highest {measure.upper()}.", "candidates": figures})


def _overlap_ratios(summary: Summary, request: Request) -> dict[str, dict[str, float]]:
    word_kind = LABELLED_WORD if len(summary.labelled_lines) else WORD
    figures: dict[str, dict[str, float]] = {name: {} for name in request.candidates}
    for kind, measures in ((SYLLABLE, ("rdor", "rcor", "rsor")), (word_kind, ("dor", "cor", "sor"))):
        sizes, in_corpus = request.vocabularies.sets_of(kind).sizes, summary.overlaps[kind, DISTINCT]
        for number, name in enumerate(request.candidates):
            shared = summary.overlaps[kind, number]
            figures[name] |= zip(measures, ratios(shared, sizes[number], in_corpus), strict=True)
    return figures
