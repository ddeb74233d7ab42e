"""Reports tokens and gaps as NumPy columns, for training, counting and explaining."""

from dataclasses import dataclass

import numpy as np

from ...model.features import TRAITS
from ...model.layout import TYPE_MASK
from ..emit import ANALYSIS, ANALYSIS_FIELDS, STAGE_SHIFT
from ..intrinsics import Buffer
from ..pipeline import describe_gaps
from ..state import MAX_LINE_TOKENS
from .buffers import Rows, this_thread
from .plans import Plan
from .running import run

TOKEN = np.dtype(
    [
        ("key", "<i8"),
        ("start", "<i8"),
        ("end", "<i8"),
        ("stage_and_kind", "u1"),
        ("joined", "?"),
        ("is_bare", "?"),
        ("starts_line", "?"),
        ("score", "<i4"),
    ]
)


@dataclass(frozen=True)
class Tokens:
    """Every token of some rows, as NumPy columns. The gap that a column describes is the one after the token."""

    records: np.ndarray
    row_offsets: np.ndarray
    """Row r holds the tokens from row_offsets[r] up to row_offsets[r + 1]."""
    data: Buffer
    """The UTF-8 that `start` and `end` index."""

    def __len__(self) -> int:
        return len(self.records)

    @property
    def key(self) -> np.ndarray:
        """Equal for tokens that fold to the same syllable."""
        return self.records["key"]

    @property
    def start(self) -> np.ndarray:
        return self.records["start"]

    @property
    def end(self) -> np.ndarray:
        return self.records["end"]

    @property
    def kind(self) -> np.ndarray:
        return self.records["stage_and_kind"] & (1 << STAGE_SHIFT) - 1

    @property
    def type(self) -> np.ndarray:
        """An index into `layout.TYPE_NAMES`."""
        return self.records["stage_and_kind"] & TYPE_MASK

    @property
    def stage(self) -> np.ndarray:
        """An index into `state.STAGE_NAMES`."""
        return self.records["stage_and_kind"] >> STAGE_SHIFT

    @property
    def joined(self) -> np.ndarray:
        return self.records["joined"]

    @property
    def score(self) -> np.ndarray:
        """The classifier's log-odds of joining, times `layout.SCALE`."""
        return self.records["score"]

    @property
    def line_offsets(self) -> np.ndarray:
        return np.append(np.flatnonzero(self.records["starts_line"]), len(self))

    def spelling(self, first: int, last: int | None = None) -> str:
        """The text from one token to another, as written."""
        end = self.end[first if last is None else last]
        return str(memoryview(self.data)[self.start[first] : end], "utf-8", "replace")


def analyze(plan: Plan, rows: Rows) -> Tokens:
    outputs = [run(plan, ANALYSIS, piece) for piece in rows.pieces()]
    marks = outputs[0].marks if len(outputs) == 1 else np.concatenate([output.marks for output in outputs])
    counts = np.concatenate([[0], *(np.diff(output.row_offsets) for output in outputs)])
    return Tokens(marks.view(TOKEN), np.cumsum(counts) // ANALYSIS_FIELDS, rows.data)


def scan(rows: Rows) -> Tokens:
    """Tokens alone, with no gap joined."""
    return analyze(Plan(), rows)


def describe(
    plan: Plan, spelling: int, keys: np.ndarray, kinds: np.ndarray, lines: np.ndarray, gaps: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The TRAITS and the score of some gaps among scanned tokens. `gaps` must rise, and end no line."""
    keys, lines, gaps = (np.ascontiguousarray(array, np.int64) for array in (keys, lines, gaps))
    if np.diff(lines).max(initial=0) > MAX_LINE_TOKENS or (np.diff(gaps) < 0).any() or lines[-1] > len(keys):
        raise ValueError("these are not the scanner's lines and gaps")
    out = np.empty((len(gaps), len(TRAITS) + 1), np.int32)
    kinds = np.ascontiguousarray(kinds, np.uint8)
    describe_gaps.run(this_thread.work, plan.address, spelling, keys, kinds, lines, gaps, out)
    return out[:, :-1], out[:, -1]
