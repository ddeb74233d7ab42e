"""The only way into the respelling code. It gives each thread its memory, and each call enough room."""

import threading
from collections.abc import Mapping

import numpy as np

from ..intrinsics import Buffer
from ..memory import table_memory
from . import chunks, unspaced
from .chunks import ASCII_TERMS, PHOBERT, TERMS, respell_rows
from .unspaced import COST_OF_A_NAT, COSTS_SIZE, EDGE, FIRST_SYLLABLE, FOREIGN, LETTER_CONTEXT, MAX_UNITS, SYMBOLS

__all__ = [
    "ASCII_TERMS",
    "COST_OF_A_NAT",
    "EDGE",
    "FIRST_SYLLABLE",
    "FOREIGN",
    "LETTER_CONTEXT",
    "MAX_UNITS",
    "PHOBERT",
    "SYMBOLS",
    "TERMS",
    "Respeller",
    "build_trie",
    "drop_markers",
]

_FIRST_SCRATCH_CODES = 1 << 14
_GROWTH = 4
_REUSED_BYTES = 1 << 20


def build_trie(words: Mapping[str, tuple[int, int]]) -> np.ndarray:
    """From words of the letters a to z, each with its unit and its cost."""
    prefixes = {word[:length] for word in words for length in range(1, len(word) + 1)}
    # By length and then by spelling, the children of a node lie side by side.
    in_order = sorted({"", *prefixes}, key=lambda prefix: (len(prefix), prefix))
    nodes = {prefix: number for number, prefix in enumerate(in_order)}
    trie = np.zeros((len(nodes), unspaced.NODE_FIELDS), np.int32)
    for prefix, number in reversed(nodes.items()):
        if prefix:
            parent = trie[nodes[prefix[:-1]]]
            parent[unspaced.LETTERS] |= 1 << (ord(prefix[-1]) - ord("a"))
            parent[unspaced.FIRST_CHILD] = number
        trie[number, [unspaced.UNIT, unspaced.WORD_COST]] = words.get(prefix, (EDGE, 0))
    return trie


class Respeller(threading.local):
    """Respells rows in one style. Each thread that uses it remembers the chunks that it has seen.

    Terms need the `trie` and `costs` of `unspaced`. `kept` is a trie of words that are never split.
    """

    def __init__(
        self,
        style: int,
        trie: np.ndarray | None = None,
        costs: np.ndarray | None = None,
        kept: np.ndarray | None = None,
    ) -> None:
        memory = {
            chunks.REMEMBERED: table_memory(chunks.REMEMBERED_FIELDS, np.int64),
            chunks.CHUNKS: np.zeros(chunks.CHUNKS_FIELDS, np.int64),
        }
        if style != PHOBERT:
            if trie is None or costs is None or costs.size != COSTS_SIZE:
                raise ValueError("terms need the splitter's tables")
            memory[chunks.SEARCH_SPACE] = np.zeros(1, unspaced.SEARCH)
            memory[chunks.TRIE] = np.ascontiguousarray(trie, np.int32)
            memory[chunks.COSTS] = np.ascontiguousarray(costs, np.uint8)
            memory[chunks.KEPT] = build_trie({}) if kept is None else kept
        self.makes_terms = style != PHOBERT
        self._memory = memory  # The state holds only addresses.
        self._state = np.zeros(chunks.STATE_FIELDS, np.int64)
        self._state[chunks.STYLE] = style
        for field, array in memory.items():
            self._state[field] = array.ctypes.data
        scratch = np.empty(_FIRST_SCRATCH_CODES, np.int32)
        out = np.empty(_REUSED_BYTES, np.uint8)
        offsets_of_one = np.zeros(2, np.int64)
        # Each read of a thread's own attribute costs time, so a call takes all that it needs in one.
        self._for_a_call = (self._state.ctypes.data, scratch, out, offsets_of_one)

    def respell(self, data: Buffer, offsets: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A buffer that begins with the new rows, and their offsets. The thread's next call may overwrite both."""
        state, scratch, out, out_offsets = self._for_a_call
        if len(data) > _REUSED_BYTES // 2:
            room = 2 * (offsets.item(-1) - offsets.item(0))
            if room > len(out):
                out = np.empty(room, np.uint8)
        if len(offsets) != len(out_offsets):
            out_offsets = np.zeros(len(offsets), np.int64)
        # Only rare text needs more room than the first try gives.
        while (written := respell_rows.run(state, data, offsets, scratch, out, out_offsets)) < 0:
            if written == chunks.NO_ROOM_TO_WRITE:
                out = np.empty(len(out) * _GROWTH, np.uint8)
            else:
                scratch = np.empty(len(scratch) * _GROWTH, np.int32)
        return out, out_offsets


def drop_markers(data: Buffer, offsets: np.ndarray, out: np.ndarray, out_offsets: np.ndarray) -> None:
    """Finishes terms that were respelt and then segmented. It may write where `respell` did."""
    if len(out) < offsets.item(-1) or len(out_offsets) != len(offsets):
        raise ValueError("there is no room for the terms")
    chunks.copy_without_markers.run(data, offsets, out, out_offsets)
