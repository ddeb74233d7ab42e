"""Says why a candidate won, in terms of what was counted. Only labels measure F1."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ..request import Request
from .winner import CLEAR_LEAD, Ranking

NONE_OFFERED = "No dictionaries were offered."


@dataclass(frozen=True)
class Reasons:
    ranking: Ranking
    request: Request
    check: Mapping[str, Any] | None
    """What `Check.report` gave, if the candidates were checked."""
    has_labels: bool

    def for_winner(self, winner: str | None) -> str:
        figures = self.ranking.figures
        if not figures:
            return NONE_OFFERED
        measure = self.ranking.measure
        first = self.ranking.highest(measure, figures)
        lead = f"{first} has the highest {measure.upper()} ({figures[first][measure]:.3f})"
        if self.check is None:
            return f"{lead}."
        if winner is None:
            nearest = self.ranking.highest("gain", figures)
            return f"No dictionary helps. The nearest, {nearest}, {self._effect(nearest)}."
        if winner == first:
            return f"{lead}, and nothing does clearly better. It {self._effect(winner)}."
        return f"{winner} {self._effect(winner)}. {lead}, but {self._shortcoming(first, winner)}."

    def _shortcoming(self, loser: str, winner: str) -> str:
        its = self.ranking.figures[loser]
        best = self.ranking.figures[winner]
        if not self.ranking.is_of_use(loser) or best["gain"] - its["gain"] > CLEAR_LEAD:
            return self._effect(loser)
        if loser in self.ranking.yielding and winner not in self.ranking.yielding:
            return "is a general dictionary, which gives way to a list of the corpus's terms"
        if best["fit"] > its["fit"]:
            return f"fits the corpus's words less well ({its['fit']:.3f} against {best['fit']:.3f})"
        return self._effect(loser)

    def _effect(self, name: str) -> str:
        assert self.check is not None
        its = self.ranking.figures[name]
        without = "no dictionary" if self.request.uses_classifier else "the model's lexicon"
        if self.has_labels:
            return (
                f"scores {its['f1']:.2f} F1 against the labels ({without}: {self.check['f1_without_dictionary']:.2f})"
            )
        words = f"{self.check['words']:,} words"
        if not self.request.uses_classifier:
            plain = self.check["differences_without_dictionary"]
            return f"differs from the model on {its['differences']:,} of the sample's {words} ({without}: {plain:,})"
        if not its["changes"]:
            return f"changes none of the sample's {words}"
        changes = f"makes {its['changes']:,} change{'s' * (its['changes'] > 1)} in the sample's {words}"
        if its["gain"] < 0:
            return f"{changes}, and too many of its entries are unlikely to be words"
        return f"{changes}, joining words that the model splits"
