"""Segmented text of one or more corpora, in pieces small enough to stay in the processor's cache."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pyarrow.compute as pc

from ...batches import all_rows
from ...kernel.calls import Rows, scan
from ...segmenter import Segmenter
from ...text.phrases import scrambled
from ...text.tokens import LabelledTokens, binary_array

_PIECE_BYTES = 1 << 20
_BASE = 0x9E3779B97F4A7C15
# Over bytes: a word such as `học_sinh`, with a diacritic. Identifiers have none, and hashtags and URLs start otherwise.
_LETTER = r"[A-Za-z\x80-\xff]"
_DIACRITIC = r"[\xc3-\xc6\xcc\xe1]"
_JOINED_WORD = rf'(?:^|[\s("])(?:{_LETTER}|_)*?(?:{_DIACRITIC}{_LETTER}*_{_LETTER}|{_LETTER}_{_LETTER}*{_DIACRITIC})'
# A row is already segmented if it has such a word for every so many bytes. Segmented prose has one for every 30 or so.
_MOST_BYTES_PER_JOINED_WORD = 200


@dataclass(frozen=True)
class Passage:
    tokens: LabelledTokens
    corpora: np.ndarray
    """The id of each token's corpus."""
    is_labelled: bool
    """Whether labels drew the words, rather than the model."""

    @classmethod
    def of(
        cls, tokens: LabelledTokens, row_offsets: np.ndarray, row_corpora: np.ndarray, is_labelled: bool
    ) -> "Passage":
        if (row_corpora == row_corpora[0]).all():
            return cls(tokens, np.broadcast_to(row_corpora[0], len(tokens)), is_labelled)
        return cls(tokens, np.repeat(row_corpora, np.diff(row_offsets)), is_labelled)

    @property
    def is_one_corpus(self) -> bool:
        return self.corpora.strides == (0,)

    def line_hashes(self, firsts: np.ndarray) -> np.ndarray:
        """For the tokens from each of `firsts` up to the next, whatever their order."""
        return scrambled(np.add.reduceat(self.tokens.keys, firsts))

    def spelling_hashes(self, firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
        """Equal for runs that are written alike, and far quicker than copying them out."""
        origin, running, inverse_powers = self._rolling_hash
        starts = self.tokens.starts[firsts] - origin
        ends = self.tokens.ends[lasts] - origin
        return scrambled((running[ends] - running[starts]) * inverse_powers[starts])

    @cached_property
    def _rolling_hash(self) -> tuple[int, np.ndarray, np.ndarray]:
        origin = int(self.tokens.starts[0])
        data = self.tokens.text[origin : self.tokens.ends[-1]]
        powers, inverse_powers = _powers(max(len(data), 2 * _PIECE_BYTES))
        return origin, np.append(0, np.cumsum(data * powers[: len(data)])), inverse_powers


@lru_cache(maxsize=1)
def _powers(count: int) -> tuple[np.ndarray, np.ndarray]:
    """Of the hash's base, and of its inverse, modulo 2 ** 64."""
    inverse = pow(_BASE, -1, 1 << 64)
    powers = np.cumprod(np.full(count, _BASE, np.uint64))
    inverse_powers = np.cumprod(np.full(count, inverse, np.uint64))
    return powers.view(np.int64), inverse_powers.view(np.int64)


def segmented(texts: Any, corpora: np.ndarray, segmenter: Segmenter | None) -> Iterator[Passage]:
    """Text with the segmenter's words, or with none joined. A row that is already segmented counts as its raw text."""
    for piece, piece_corpora in _pieces(all_rows(texts), corpora):
        raw = _unsegmented(piece)
        analysis = scan(raw) if segmenter is None else segmenter.analyze(binary_array(raw))
        if len(analysis):
            yield Passage.of(LabelledTokens.from_segmenter(analysis), analysis.row_offsets, piece_corpora, False)


def labelled(texts: Any, corpora: np.ndarray) -> Iterator[Passage]:
    """Underscore text, with its own words."""
    for piece, piece_corpora in _pieces(all_rows(texts), corpora):
        tokens, row_offsets = LabelledTokens.from_underscores(piece)
        if len(tokens):
            yield Passage.of(tokens, row_offsets, piece_corpora, True)


def _unsegmented(rows: Rows) -> Rows:
    """The scanner takes `học_sinh` for an identifier, so segmented text would be counted without its longer words."""
    data = np.frombuffer(rows.data, np.uint8)[rows.offsets[0] : rows.offsets[-1]]
    offsets = rows.offsets - rows.offsets[0]
    underscores = np.flatnonzero(data == ord("_"))
    if not len(underscores):
        return rows
    counts = np.diff(np.searchsorted(underscores, offsets))
    least = np.diff(offsets) / _MOST_BYTES_PER_JOINED_WORD
    is_segmented = counts >= least
    suspects = binary_array(rows).filter(is_segmented)
    words = pc.count_substring_regex(suspects, _JOINED_WORD).to_numpy()
    is_segmented[is_segmented] = words >= least[is_segmented]
    raw = data.copy()
    raw[underscores[np.repeat(is_segmented, counts)]] = ord(" ")
    return Rows(raw, offsets)


def _pieces(rows: Rows, corpora: np.ndarray) -> Iterator[tuple[Rows, np.ndarray]]:
    offsets = rows.offsets
    long_rows = np.flatnonzero(np.diff(offsets) > _PIECE_BYTES)
    cuts = np.array([cut for row in long_rows.tolist() for cut in _cuts(rows, row)], np.int64)
    places = np.searchsorted(offsets, cuts)
    offsets = np.insert(offsets, places, cuts)
    corpora = np.insert(corpora, places, corpora[places - 1])
    first = 0
    for piece in Rows(rows.data, offsets).pieces(_PIECE_BYTES):
        stop = first + len(piece.offsets) - 1
        if piece.size:
            yield piece, corpora[first:stop]
        first = stop


def _cuts(rows: Rows, row: int) -> Iterator[int]:
    """Where a long row ends its pieces: after a line, or failing that a sentence or a syllable."""
    position, end = rows.offsets[row : row + 2].tolist()
    while end - position > _PIECE_BYTES:
        window = bytes(memoryview(rows.data)[position : position + _PIECE_BYTES])
        length = _last_break(window)
        position += length or len(window)
        if length:
            yield position


def _last_break(window: bytes) -> int:
    """The place after the last break of the best kind, or 0 if there is none."""
    for sign in (b"\n", b". ", b" "):
        if sign in window:
            return window.rindex(sign) + len(sign)
    return 0
