"""Segmented text of one or more corpora, in pieces small enough to stay in the processor's cache."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..batches import all_rows
from ..formats.gold import unlabelled
from ..kernel.calls import Rows, Tokens, scan
from ..kernel.folding import SYMBOL
from ..kernel.tables import extend_all
from ..segmenter import Segmenter

_PIECE_BYTES = 1 << 20
_BASE = 0x9E3779B97F4A7C15
# Over bytes: a word such as `học_sinh`, with a diacritic. Identifiers have none, and hashtags and URLs start otherwise.
_LETTER, _DIACRITIC = r"[A-Za-z\x80-\xff]", r"[\xc3-\xc6\xcc\xe1]"
_JOINED_WORD = rf'(?:^|[\s("])(?:{_LETTER}|_)*?(?:{_DIACRITIC}{_LETTER}*_{_LETTER}|{_LETTER}_{_LETTER}*{_DIACRITIC})'
# A row is already segmented if it has such a word for every so many bytes. Segmented prose has one for every 30 or so.
_MOST_BYTES_PER_JOINED_WORD = 200


@dataclass(frozen=True)
class Passage:
    tokens: Tokens
    joined: np.ndarray
    row_corpora: np.ndarray
    """The id of each row's corpus."""
    written: np.ndarray
    """The bytes that the tokens index, with their underscores if they are labelled."""
    is_labelled: bool

    @cached_property
    def keys(self) -> np.ndarray:
        return np.ascontiguousarray(self.tokens.key)

    @cached_property
    def is_syllable(self) -> np.ndarray:
        return np.asarray(self.tokens.type != SYMBOL)

    @cached_property
    def is_gap(self) -> np.ndarray:
        """Whether each token could be joined to the next."""
        return np.asarray(self.is_syllable & np.roll(self.is_syllable & ~self.tokens.records["starts_line"], -1))

    @cached_property
    def corpora(self) -> np.ndarray:
        """The id of each token's corpus."""
        if (self.row_corpora == self.row_corpora[0]).all():
            return np.broadcast_to(self.row_corpora[0], len(self.tokens))
        return np.repeat(self.row_corpora, np.diff(self.tokens.row_offsets))

    @cached_property
    def long_words(self) -> tuple[np.ndarray, np.ndarray]:
        """The first and the last token of each word of two or more syllables."""
        edges = np.flatnonzero(np.diff(self.joined, prepend=False))
        return edges[0::2], edges[1::2]

    def hashes(self, firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
        """What `Dictionary.hashes` gives for the same runs of two or more syllables."""
        hashes = extend_all(extend_all(0, self.keys[firsts]), self.keys[firsts + 1])
        longer, place = np.flatnonzero(lasts - firsts > 1), 2
        while len(longer):
            hashes[longer] = extend_all(hashes[longer], self.keys[firsts[longer] + place])
            longer, place = longer[lasts[longer] - firsts[longer] > place], place + 1
        return hashes

    def run_hashes(self, firsts: np.ndarray) -> np.ndarray:
        """For the tokens from each of `firsts` up to the next."""
        return extend_all(0, np.add.reduceat(self.keys, firsts))

    def spellings(self, firsts: np.ndarray, lasts: np.ndarray) -> pa.Array:
        """The bytes of runs of tokens, as written."""
        starts, ends = self.tokens.start[firsts], self.tokens.end[lasts]
        offsets = np.append(0, np.cumsum(ends - starts))
        data = self.written[np.repeat(starts - offsets[:-1], ends - starts) + np.arange(offsets[-1])]
        return _binary_array(Rows(data, offsets))

    def spelling_hashes(self, firsts: np.ndarray, lasts: np.ndarray) -> np.ndarray:
        """Equal for equal `spellings`, and far quicker than copying them out."""
        origin, running, inverse_powers = self._rolling_hash
        starts, ends = self.tokens.start[firsts] - origin, self.tokens.end[lasts] - origin
        return extend_all(0, (running[ends] - running[starts]) * inverse_powers[starts])

    @cached_property
    def _rolling_hash(self) -> tuple[int, np.ndarray, np.ndarray]:
        origin = int(self.tokens.start[0])
        data = self.written[origin : self.tokens.end[-1]]
        powers, inverse_powers = _powers(max(len(data), 2 * _PIECE_BYTES))
        return origin, np.append(0, np.cumsum(data * powers[: len(data)])), inverse_powers


@lru_cache(maxsize=1)
def _powers(count: int) -> tuple[np.ndarray, np.ndarray]:
    """Of the hash's base, and of its inverse, modulo 2 ** 64."""
    up, down = (np.cumprod(np.full(count, pow(_BASE, sign, 1 << 64), np.uint64)) for sign in (1, -1))
    return up.view(np.int64), down.view(np.int64)


def segmented(texts: Any, corpora: np.ndarray, segmenter: Segmenter) -> Iterator[Passage]:
    """Text with the segmenter's words. A row that is already segmented counts as its raw text."""
    for piece, piece_corpora in _pieces(all_rows(texts), corpora):
        if len(tokens := segmenter.analyze(_binary_array(_unsegmented(piece)))):
            written = np.frombuffer(tokens.data, np.uint8)
            yield Passage(tokens, np.ascontiguousarray(tokens.joined), piece_corpora, written, False)


def labelled(texts: Any, corpora: np.ndarray) -> Iterator[Passage]:
    """Underscore text, with its own words."""
    for piece, piece_corpora in _pieces(all_rows(texts), corpora):
        written = bytes(memoryview(piece.data)[piece.offsets[0] : piece.offsets[-1]])
        raw = unlabelled(written.decode(errors="surrogateescape")).encode(errors="surrogateescape")
        rows, data = Rows(raw, piece.offsets - piece.offsets[0]), np.frombuffer(written + b" ", np.uint8)
        if len(tokens := scan(rows)):
            passage = Passage(tokens, data[tokens.end] == ord("_"), piece_corpora, data, True)
            yield replace(passage, joined=passage.joined & passage.is_gap)


def _unsegmented(rows: Rows) -> Rows:
    """The scanner takes `học_sinh` for an identifier, so segmented text would be counted without its longer words."""
    data, offsets = (
        np.frombuffer(rows.data, np.uint8)[rows.offsets[0] : rows.offsets[-1]],
        rows.offsets - rows.offsets[0],
    )
    underscores = np.flatnonzero(data == ord("_"))
    if not len(underscores):
        return rows
    counts, least = np.diff(np.searchsorted(underscores, offsets)), np.diff(offsets) / _MOST_BYTES_PER_JOINED_WORD
    is_segmented = counts >= least
    suspects = _binary_array(rows).filter(is_segmented)
    words = pc.count_substring_regex(suspects, _JOINED_WORD).to_numpy()
    is_segmented[is_segmented] = words >= least[is_segmented]
    raw = data.copy()
    raw[underscores[np.repeat(is_segmented, counts)]] = ord(" ")
    return Rows(raw, offsets)


def _binary_array(rows: Rows) -> pa.Array:
    buffers = [None, pa.py_buffer(rows.offsets), pa.py_buffer(rows.data)]
    return pa.Array.from_buffers(pa.large_binary(), len(rows.offsets) - 1, buffers)


def _pieces(rows: Rows, corpora: np.ndarray) -> Iterator[tuple[Rows, np.ndarray]]:
    offsets = rows.offsets
    long_rows = np.flatnonzero(np.diff(offsets) > _PIECE_BYTES)
    cuts = np.array([cut for row in long_rows.tolist() for cut in _cuts(rows, row)], np.int64)
    places = np.searchsorted(offsets, cuts)
    offsets, corpora = np.insert(offsets, places, cuts), np.insert(corpora, places, corpora[places - 1])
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
        length = next((found + len(sign) for sign in (b"\n", b". ", b" ") if (found := window.rfind(sign)) >= 0), 0)
        position += length or len(window)
        if length:
            yield position
