"""What the kernel is to do."""

import copy

import numpy as np

from ..pipeline import segment_rows
from ..respelling.calls import Respeller
from ..sentences import split_rows
from ..state import PLAN


class Plan:
    """What the kernel is to do, and with which tables. With no steps it only scans."""

    def __init__(self, **settings: int) -> None:
        self._record = np.zeros(1, PLAN)
        self._tables: list[np.ndarray] = []
        self.address = self._record.ctypes.data
        self.respeller: Respeller | None = None
        self.entry_point = segment_rows
        self.set(**settings)

    def for_sentences(self) -> "Plan":
        """A plan whose forms hold sentences in place of words. It shares what the scanner remembers for this one."""
        plan = copy.copy(self)
        plan.entry_point = split_rows
        return plan

    def with_respeller(self, respeller: Respeller) -> "Plan":
        """The same plan, for which the form TOKENS means the respeller's style."""
        plan = copy.copy(self)
        plan.respeller = respeller
        return plan

    def set(self, **settings: int) -> None:
        for name, value in settings.items():
            self._record[name] = value

    def use(self, spelling: int, **tables: np.ndarray) -> None:
        for name, table in tables.items():
            self._tables.append(table)  # The record holds only its address.
            self._record[name][0, spelling] = table.ctypes.data
