"""The table of tokens, and of the words that they make, which training and selection both read."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa

from ..formats.gold import unlabelled
from ..kernel.calls import Rows, Tokens, scan
from ..model.layout import SYMBOL, TYPE_MASK
from .phrases import Phrases, hash_runs, places_of_runs


@dataclass(frozen=True)
class LabelledTokens:
    """One entry a token. `joined` and `is_gap` describe the gap after it, as labels or a segmenter decided."""

    keys: np.ndarray
    kinds: np.ndarray
    joined: np.ndarray
    starts_line: np.ndarray
    starts: np.ndarray
    ends: np.ndarray
    text: np.ndarray
    """The bytes that `starts` and `ends` index, as written."""

    @classmethod
    def from_segmenter(cls, tokens: Tokens) -> Self:
        """From what `Segmenter.analyze` gives."""
        return cls(
            keys=np.ascontiguousarray(tokens.key),
            kinds=tokens.kind,
            joined=np.ascontiguousarray(tokens.joined),
            starts_line=np.ascontiguousarray(tokens.records["starts_line"]),
            starts=tokens.start,
            ends=tokens.end,
            text=np.frombuffer(tokens.data, np.uint8),
        )

    @classmethod
    def from_underscores(cls, rows: Rows) -> tuple[Self, np.ndarray]:
        """From text such as `học_sinh`. Also gives the number of tokens before each row, and after the last."""
        written = bytes(memoryview(rows.data)[rows.offsets[0] : rows.offsets[-1]])
        raw = unlabelled(written.decode(errors="surrogateescape")).encode(errors="surrogateescape")
        scanned = scan(Rows(raw, rows.offsets - rows.offsets[0]))
        tokens = cls.from_segmenter(scanned)
        text = np.frombuffer(written + b" ", np.uint8)  # So that a byte follows the last token too.
        joined = (text[tokens.ends] == ord("_")) & tokens.is_gap
        return replace(tokens, joined=joined, text=text), scanned.row_offsets

    def __len__(self) -> int:
        return len(self.keys)

    @cached_property
    def types(self) -> np.ndarray:
        return self.kinds & TYPE_MASK

    @cached_property
    def is_syllable(self) -> np.ndarray:
        return np.asarray(self.types != SYMBOL)

    @cached_property
    def has_next(self) -> np.ndarray:
        return ~np.roll(self.starts_line, -1)

    @cached_property
    def is_gap(self) -> np.ndarray:
        """Where a segmenter decides: inside a line, and beside no symbol."""
        return self.has_next & self.is_syllable & np.roll(self.is_syllable, -1)

    @cached_property
    def lines(self) -> np.ndarray:
        """The first token of each line, and then the number of tokens."""
        return np.append(np.flatnonzero(self.starts_line), len(self))

    @cached_property
    def opens_word(self) -> np.ndarray:
        return ~np.roll(self.joined, 1)

    @cached_property
    def word_lengths(self) -> np.ndarray:
        """At the first token of each word its length, elsewhere 0."""
        firsts = np.flatnonzero(self.opens_word)
        lengths = np.zeros(len(self), np.int32)
        lengths[firsts] = np.diff(firsts, append=len(self))
        return lengths

    @cached_property
    def long_words(self) -> tuple[np.ndarray, np.ndarray]:
        """The first and the last token of each word of two or more syllables."""
        edges = np.flatnonzero(np.diff(self.joined, prepend=False))
        return edges[0::2], edges[1::2]

    def select(self, chosen_lines: np.ndarray) -> Self:
        """The lines that a mask picks."""
        kept = np.repeat(chosen_lines, np.diff(self.lines))
        columns = (column.name for column in fields(LabelledTokens) if column.name != "text")
        return replace(self, **{name: getattr(self, name)[kept] for name in columns})

    def hashes(self, firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
        """What `Dictionary.hashes` gives for the same runs of tokens."""
        return hash_runs(self.keys, firsts, lasts - firsts + 1)

    def phrases_at(self, firsts: np.ndarray, length: int) -> Phrases:
        keys = self.keys[firsts[:, None] + np.arange(length)]
        return Phrases(keys.ravel(), np.full(len(firsts), length, np.uint8))

    def spelling(self, first: int, length: int) -> str:
        return self.text[self.starts[first] : self.ends[first + length - 1]].tobytes().decode(errors="replace")

    def slices(self, firsts: np.ndarray, lasts: np.ndarray) -> pa.Array:
        """The bytes of runs of tokens, as written."""
        starts = self.starts[firsts]
        ends = self.ends[lasts]
        if len(starts) and (starts[1:] >= ends[:-1]).all():
            # Runs in order are every other item of an Arrow array, and Arrow copies far quicker than NumPy gathers.
            bounds = np.stack([starts, ends], axis=1).ravel()
            return binary_array(Rows(self.text, bounds)).take(np.arange(0, len(bounds), 2))
        sizes = ends - starts
        offsets = np.append(0, np.cumsum(sizes))
        return binary_array(Rows(self.text[places_of_runs(starts, sizes)], offsets))


def binary_array(rows: Rows) -> pa.Array:
    buffers = [None, pa.py_buffer(rows.offsets), pa.py_buffer(rows.data)]
    return pa.Array.from_buffers(pa.large_binary(), len(rows.offsets) - 1, buffers)
