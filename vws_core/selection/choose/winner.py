"""Which candidate wins, given each one's figures, and why."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..check import SELF_AGREEMENT
from ..request import Request

Figures = dict[str, float]
NONE_OFFERED = "No dictionaries were offered."
# In F1 points: the lead that is clearly better, and the most that a chosen dictionary may seem to cost.
_CLEAR_LEAD, _HARMLESS = 0.2, 0.05
_CLEARLY_BETTER_FIT = 1.05


@dataclass(frozen=True)
class Ranking:
    figures: Mapping[str, Figures]
    """By candidate. They hold `gain` only if the candidates were checked on the sample."""
    request: Request
    has_labels: bool

    def choose(self, pinned: str | None) -> tuple[str | None, str]:
        """The winner, or None for no dictionary, and the reason."""
        if pinned is not None:
            return pinned, f"The corpus is pinned to {pinned}."
        if not self.figures:
            return None, NONE_OFFERED
        measure = self._overlap_measure
        first = self._highest(measure, list(self.figures))
        lead = f"{first} has the highest {measure.upper()} ({self.figures[first][measure]:.3f})"
        if self.request.select != "auto":
            return first, f"{lead}."
        winner = self._winner([name for name in self.figures if self._is_of_use(name)])
        if winner == first:
            return first, f"{lead}, and nothing is clearly better on the sample, where it {self._effect(first)}."
        if winner is None:
            nearest = self._highest("gain", list(self.figures))
            others = "" if nearest == first else f"; the best, {nearest}, {self._effect(nearest)}"
            return None, f"No dictionary helps. {lead}, but on the sample it {self._effect(first)}{others}."
        loser, best = self.figures[first], self.figures[winner]
        if self._is_of_use(first) and best["gain"] - loser["gain"] <= _CLEAR_LEAD and best["fit"] > loser["fit"]:
            return winner, (
                f"{lead}, but {winner} fits the corpus's words better ({best['fit']:.3f} against "
                f"{loser['fit']:.3f}), and on the sample it {self._effect(winner)}."
            )
        effects = f"on the sample it {self._effect(first)}, while {winner} {self._effect(winner)}"
        return winner, f"{lead}, but {effects}."

    def best_first(self, chosen: str | None) -> list[str]:
        """Every candidate, in the order in which they would be chosen."""
        left = [name for name in self.figures if name != chosen]
        order = [] if chosen is None else [chosen]
        while left:
            if "gain" in self.figures[left[0]]:
                best = self._winner([name for name in left if self._is_of_use(name)]) or self._highest("gain", left)
            else:
                best = self._highest(self._overlap_measure, left)
            left.remove(best)
            order.append(best)
        return order

    @property
    def _overlap_measure(self) -> str:
        return "sor" if self.request.select == "sor" else "rsor"

    def _highest(self, measure: str, names: list[str]) -> str:
        """Ties go to the higher RSOR, then to the first name."""
        return min(names, key=lambda name: (-self.figures[name][measure], -self.figures[name]["rsor"], name))

    def _is_of_use(self, name: str) -> bool:
        figures = self.figures[name]
        return figures["gain"] >= -_HARMLESS and (figures["gain"] > 0 or figures["coverage"] > 0)

    def _winner(self, names: list[str]) -> str | None:
        """RSOR's first stands, unless another gains clearly more, or as much with a clearly better fit."""
        if not names:
            return None
        most = max(self.figures[name]["gain"] for name in names)
        names = [name for name in names if self.figures[name]["gain"] >= most - _CLEAR_LEAD]
        first, fittest = self._highest("rsor", names), self._highest("fit", names)
        is_better = self.figures[fittest]["fit"] > _CLEARLY_BETTER_FIT * self.figures[first]["fit"]
        return fittest if is_better else first

    def _effect(self, name: str) -> str:
        f1, gain = self.figures[name]["f1"], self.figures[name]["gain"]
        without = "no dictionary" if self.request.uses_classifier else "the model's lexicon"
        if self.has_labels:
            return f"scores {f1:.2f} F1 against the labels ({without}: {f1 - gain:.2f})"
        if not self.request.uses_classifier:
            return f"agrees with the model at {f1:.2f} F1 ({without}: {f1 - gain + SELF_AGREEMENT:.2f})"
        if abs(gain) < 0.005:
            return "makes next to no difference" if f1 < 100 else "changes no word"
        if gain < 0:
            return f"could cost {-gain:.2f} F1, by joining phrases that are unlikely to be words"
        return f"gains an estimated {gain:.2f} F1, from words that the model lacks"
