"""Splits letters that are run together, as in `hocsinhgioi`, by a Viterbi search over syllables and foreign words.

A cost is a negative log probability. A piece that is no known word is priced by its sequences of letters, so an
unknown foreign word is cheapest as one piece.
"""

import numpy as np

from ..compiling import inlined, stage
from ..intrinsics import Buffer, as_int, bit_count, first_bits

ALPHABET = 26
COST_OF_A_NAT = 4
# A unit is what a piece counts as: the edge of a run, any foreign word, or one syllable. Common abbreviations and
# shorthand, such as `tp` and `ko`, count as syllables.
EDGE, FOREIGN, FIRST_SYLLABLE = range(3)
MAX_UNITS = 2048
MAX_SYLLABLE_LETTERS = 7
MAX_RUN_LETTERS = 1024

# A trie is an array of nodes, with the root first and each node's children side by side. A node has a bit for each
# letter that it goes on with, its first child's number, the unit that ends there (or EDGE), and a foreign word's cost.
LETTERS, FIRST_CHILD, UNIT, WORD_COST = range(4)
NODE_FIELDS = 4

# The costs are one array of bytes: of each unit after each unit, then of each letter after the three before it.
LETTER_CONTEXT = 3
SYMBOLS = ALPHABET + 1  # 0 is the edge of a word.
LETTER_COSTS_START = MAX_UNITS * MAX_UNITS
COSTS_SIZE = LETTER_COSTS_START + SYMBOLS ** (LETTER_CONTEXT + 1)
_CONTEXTS = SYMBOLS**LETTER_CONTEXT

# Each place in a run keeps the best path for each kind of last piece: slot n for a syllable of n letters, and slot 0
# for a foreign word.
_SLOTS = MAX_SYLLABLE_LETTERS + 1
_FOREIGN_SLOT = 0
_ENTRIES = (MAX_RUN_LETTERS + 1) * _SLOTS
_MAX_UNKNOWN_LETTERS = 20
_LONG_RUN_LETTERS = 12
_LEAST_COST_A_LETTER = 3 * COST_OF_A_NAT // 2  # Few syllables cost less.
_NEVER = 1 << 28
SEARCH = np.dtype(
    [
        ("letter", "u1", MAX_RUN_LETTERS),  # From 0 for `a`.
        ("tones_before", "i4", MAX_RUN_LETTERS + 1),
        ("starts_piece", "u1", MAX_RUN_LETTERS + 1),
        ("cost", "i4", _ENTRIES),
        ("unit", "i4", _ENTRIES),
        ("previous", "i4", _ENTRIES),
    ],
    align=True,
)


@inlined
def _child(trie: Buffer, node: int, letter: int) -> int:
    """The node after a letter, or 0."""
    letters = as_int(trie[node * NODE_FIELDS + LETTERS])
    if not letters >> letter & 1:
        return 0
    return trie[node * NODE_FIELDS + FIRST_CHILD] + bit_count(first_bits(letters, letter))


@stage
def unit_of_whole(search: Buffer, count: int, trie: Buffer) -> int:
    """The unit that all of the letters spell, or EDGE."""
    node = 0
    for index in range(count):
        node = _child(trie, node, as_int(search.letter[index]))
        if not node:
            return EDGE
    return as_int(trie[node * NODE_FIELDS + UNIT])


@inlined
def _best_before(search: Buffer, place: int, unit: int, costs: Buffer) -> tuple[int, int]:
    """The least cost of reaching a place and going on with a unit, and the path's last entry."""
    best = _NEVER
    best_entry = 0
    for entry in range(place * _SLOTS, (place + 1) * _SLOTS):
        if search.cost[entry] < _NEVER:
            cost = search.cost[entry] + costs[search.unit[entry] * MAX_UNITS + unit]
            if cost < best:
                best = cost
                best_entry = entry
    return best, best_entry


@inlined
def _is_promising(search: Buffer, place: int, count: int) -> bool:
    """Whether a path reaches a place, and could still beat taking all of the letters as one foreign word."""
    least = _NEVER
    for entry in range(place * _SLOTS, (place + 1) * _SLOTS):
        least = min(least, search.cost[entry])
    return least + _LEAST_COST_A_LETTER * (count - place) < search.cost[count * _SLOTS + _FOREIGN_SLOT]


@inlined
def _offer(search: Buffer, end: int, slot: int, unit: int, cost: int, previous: int) -> None:
    entry = end * _SLOTS + slot
    if cost < search.cost[entry]:
        search.cost[entry] = cost
        search.unit[entry] = unit
        search.previous[entry] = previous


@inlined
def _try_known_pieces(search: Buffer, start: int, count: int, trie: Buffer, costs: Buffer) -> None:
    """A syllable has at most one tone, and a foreign word has none."""
    node = 0
    for end in range(start + 1, count + 1):
        node = _child(trie, node, as_int(search.letter[end - 1]))
        if not node:
            return
        unit = as_int(trie[node * NODE_FIELDS + UNIT])
        tones = search.tones_before[end] - search.tones_before[start]
        if unit == FOREIGN and tones:
            continue
        if unit != EDGE and tones <= 1:
            cost, previous = _best_before(search, start, unit, costs)
            slot = _FOREIGN_SLOT if unit == FOREIGN else min(end - start, MAX_SYLLABLE_LETTERS)
            _offer(search, end, slot, unit, cost + trie[node * NODE_FIELDS + WORD_COST], previous)


@inlined
def _try_unknown_pieces(search: Buffer, start: int, count: int, costs: Buffer) -> None:
    """These may have one tone, as `Pokémon` and a mistyped syllable do. A short run is one only as a whole."""
    cost, previous = _best_before(search, start, as_int(FOREIGN), costs)
    context = 0
    for end in range(start + 1, min(count, start + _MAX_UNKNOWN_LETTERS) + 1):
        if search.tones_before[end] - search.tones_before[start] > 1:
            return
        sequence = context * SYMBOLS + search.letter[end - 1] + 1
        cost += costs[LETTER_COSTS_START + sequence]
        context = sequence % _CONTEXTS
        if end == count or count >= _LONG_RUN_LETTERS:
            cost_of_ending = costs[LETTER_COSTS_START + context * SYMBOLS]
            _offer(search, end, _FOREIGN_SLOT, FOREIGN, cost + cost_of_ending, previous)


@stage
def find_pieces(search: Buffer, count: int, trie: Buffer, costs: Buffer) -> bool:
    """Whether the letters are several pieces. If so, `starts_piece` says where each begins."""
    for entry in range((count + 1) * _SLOTS):
        search.cost[entry] = _NEVER
    search.cost[0] = 0
    search.unit[0] = EDGE
    for start in range(count):
        search.starts_piece[start] = False
        if _is_promising(search, start, count):
            _try_known_pieces(search, start, count, trie, costs)
            if start == 0 or count >= _LONG_RUN_LETTERS:
                _try_unknown_pieces(search, start, count, costs)
    _, entry = _best_before(search, count, as_int(EDGE), costs)
    syllables = 0
    while entry:
        syllables += search.unit[entry] != FOREIGN
        entry = search.previous[entry]
        search.starts_piece[entry // _SLOTS] = True
    if count >= _LONG_RUN_LETTERS:
        return syllables > 0
    # A foreign word of ordinary length may hold one syllable by chance, as `smartphone` ends in `ne`.
    return syllables > 1
