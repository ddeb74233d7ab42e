"""Which candidate wins, given each one's figures."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

Figures = Mapping[str, float]
# In F1 points: the lead that is clearly better, and the most that a chosen dictionary may seem to cost.
CLEAR_LEAD = 0.2
_HARMLESS = 0.05
_CLEARLY_BETTER_FIT = 1.05


@dataclass(frozen=True)
class Ranking:
    figures: Mapping[str, Figures]
    """By candidate. They hold `gain` only if the candidates were checked on the sample."""
    measure: str
    """The overlap ratio to go by: rsor or sor."""
    yielding: Collection[str] = ()
    """The general dictionaries, where they are to give way to a list of the corpus's terms."""

    def winner(self) -> str | None:
        """None stands for no dictionary."""
        return self._best(list(self.figures))

    def best_first(self, chosen: str | None) -> list[str]:
        """Every candidate, in the order in which they would be chosen."""
        left = [name for name in self.figures if name != chosen]
        order = [] if chosen is None else [chosen]
        while left:
            best = self._best(left) or self.highest("gain", left)
            left.remove(best)
            order.append(best)
        return order

    def highest(self, measure: str, names: Collection[str]) -> str:
        """Ties go to the higher RSOR, then to the first name."""
        return min(names, key=lambda name: (-self.figures[name][measure], -self.figures[name]["rsor"], name))

    def is_of_use(self, name: str) -> bool:
        figures = self.figures[name]
        return figures["gain"] >= -_HARMLESS and (figures["gain"] > 0 or figures["coverage"] > 0)

    def _best(self, names: list[str]) -> str | None:
        if not names:
            return None
        if "gain" not in self.figures[names[0]]:
            return self.highest(self.measure, names)
        useful = [name for name in names if self.is_of_use(name)]
        best = self._best_checked(useful)
        if best is None or best not in self.yielding:
            return best
        rivals = [name for name in useful if name not in self.yielding and self._is_more_apt(name, best)]
        return self._best_checked(rivals) or best

    def _is_more_apt(self, terms: str, general: str) -> bool:
        """Whether the corpus uses a larger share of the list of terms, or the list does more for it."""
        its = self.figures[terms]
        other = self.figures[general]
        return its["dor"] > other["dor"] or its["gain"] > max(0, other["gain"])

    def _best_checked(self, names: list[str]) -> str | None:
        """RSOR's first stands, unless another gains clearly more, or as much with a clearly better fit."""
        if not names:
            return None
        most = max(self.figures[name]["gain"] for name in names)
        names = [name for name in names if self.figures[name]["gain"] >= most - CLEAR_LEAD]
        first = self.highest("rsor", names)
        fittest = self.highest("fit", names)
        is_better = self.figures[fittest]["fit"] > _CLEARLY_BETTER_FIT * self.figures[first]["fit"]
        return fittest if is_better else first
