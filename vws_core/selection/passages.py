"""Segmented text of one or more corpora, in pieces small enough to stay in the processor's cache."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from ..batches import all_rows
from ..gold import unlabelled
from ..kernel.calls import Rows, Tokens, scan
from ..kernel.folding import SYMBOL
from ..kernel.tables import extend_all
from ..segmenter import Segmenter

_PIECE_BYTES = 1 << 20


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

    def spellings(self, firsts: np.ndarray, lasts: np.ndarray) -> pa.Array:
        """The bytes of runs of tokens, as written."""
        starts, ends = self.tokens.start[firsts], self.tokens.end[lasts]
        runs = pa.LargeListViewArray.from_arrays(starts, ends - starts, pa.array(self.written))
        buffers = [None, pa.py_buffer(np.append(0, np.cumsum(ends - starts))), runs.flatten().buffers()[1]]
        return pa.Array.from_buffers(pa.large_binary(), len(starts), buffers)


def segmented(texts: Any, corpora: np.ndarray, segmenter: Segmenter) -> Iterator[Passage]:
    """Raw text, with the segmenter's words."""
    for piece, piece_corpora in _pieces(all_rows(texts), corpora):
        buffers = [None, pa.py_buffer(piece.offsets), pa.py_buffer(piece.data)]
        tokens = segmenter.analyze(pa.Array.from_buffers(pa.large_binary(), len(piece_corpora), buffers))
        written = np.frombuffer(tokens.data, np.uint8)
        yield Passage(tokens, np.ascontiguousarray(tokens.joined), piece_corpora, written, False)


def labelled(texts: Any, corpora: np.ndarray) -> Iterator[Passage]:
    """Underscore text, with its own words."""
    for piece, piece_corpora in _pieces(all_rows(texts), corpora):
        written = bytes(memoryview(piece.data)[piece.offsets[0] : piece.offsets[-1]])
        raw = unlabelled(written.decode(errors="surrogateescape")).encode(errors="surrogateescape")
        tokens = scan(Rows(raw, piece.offsets - piece.offsets[0]))
        data = np.frombuffer(written + b" ", np.uint8)
        is_syllable, starts_line = tokens.type != SYMBOL, tokens.records["starts_line"]
        joined = (data[tokens.end] == ord("_")) & is_syllable & np.roll(is_syllable & ~starts_line, -1)
        yield Passage(tokens, joined, piece_corpora, data, True)


def _pieces(rows: Rows, corpora: np.ndarray) -> Iterator[tuple[Rows, np.ndarray]]:
    offsets = rows.offsets
    long_rows = np.flatnonzero(np.diff(offsets) > _PIECE_BYTES)
    cuts = np.array([cut for row in long_rows for cut in _cuts(rows, row)], np.int64)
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
        length = next(
            (found + len(sign) for sign in (b"\n", b". ", b" ") if (found := window.rfind(sign)) >= 0), 0
        )
        position += length or len(window)
        if length:
            yield position
