"""Precision, recall and F1 over words."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Scores:
    """Liu & Wang's N, C and M. Scores add up."""

    gold: int = 0
    correct: int = 0
    mistaken: int = 0

    @classmethod
    def of(cls, expected: np.ndarray, actual: np.ndarray) -> "Scores":
        """From whether each side joins each syllable to the next. Neither joins the last."""
        # Each stretch between two cuts that both sides make holds either one correct word or none.
        shared_cuts = np.flatnonzero(~(expected | actual))
        disputes = np.flatnonzero(expected != actual)
        spoilt_stretches = np.unique(np.searchsorted(shared_cuts, disputes))
        correct = len(shared_cuts) - len(spoilt_stretches)
        given = int(np.count_nonzero(~actual))
        return cls(int(np.count_nonzero(~expected)), correct, given - correct)

    def __add__(self, other: "Scores") -> "Scores":
        return Scores(self.gold + other.gold, self.correct + other.correct, self.mistaken + other.mistaken)

    @property
    def precision(self) -> float:
        return self.correct / max(1, self.correct + self.mistaken)

    @property
    def recall(self) -> float:
        return self.correct / max(1, self.gold)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(1, self.gold + self.correct + self.mistaken)

    @property
    def error_rate(self) -> float:
        return self.mistaken / max(1, self.gold)
