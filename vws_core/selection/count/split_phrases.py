"""What customisation counts over a whole corpus, beside the model's words.

count  for a phrase, how often the model made it a word
split  how often the model did not, where a matcher that was right so far could have taken it
alone  how often a syllable was a word by itself, or a split phrase cut through none of the model's words
lines  a bit for each line where a split phrase stood alone, chosen by the line's hash, so repeats add none
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...kernel.calls import extend_all
from ..overlap import Vocabularies
from .passages import Passage
from .tables import Counted, runs_of, values

Figures = dict[str, np.ndarray]
LEAST_USES_OF_NEW_WORD = 5
LINE_BITS = 63
# This bounds the customised list, and the memory that making it takes.
_MOST_ROWS = 500_000
NO_EVIDENCE = pa.schema(
    [
        *((name, pa.int64()) for name in ("kind", "key", "count", "split", "alone", "lines")),
        ("text", pa.large_binary()),
    ]
).empty_table()


def stands_alone(passage: Passage) -> np.ndarray:
    return np.asarray(~(passage.tokens.joined | np.roll(passage.tokens.joined, 1)))


def split_phrases(passage: Passage, entries: Vocabularies) -> tuple[np.ndarray, np.ndarray, Figures]:
    """The first and last token of each pair and each longer entry that the model split, and their figures."""
    joined, is_gap = passage.tokens.joined, passage.tokens.is_gap
    opens_word, splits_before = ~np.roll(joined, 1), np.append(0, np.cumsum(~joined))
    firsts = lasts = np.flatnonzero(is_gap)
    hashes = extend_all(0, passage.tokens.keys[firsts])
    found = [np.empty((2, 0), np.intp)]
    while len(firsts):
        lasts = lasts + 1
        hashes = extend_all(hashes, passage.tokens.keys[lasts])
        is_split = (splits_before[lasts] > splits_before[firsts]) & (opens_word[firsts] | ~joined[lasts])
        if lasts[0] - firsts[0] > 1:
            is_split &= entries.words.places(hashes) >= 0
        found.append(np.stack([firsts[is_split], lasts[is_split]]))
        goes_on = is_gap[lasts] & (entries.prefixes.places(hashes) >= 0)
        firsts, lasts, hashes = firsts[goes_on], lasts[goes_on], hashes[goes_on]
    firsts, lasts = np.concatenate(found, axis=1)
    alone = opens_word[firsts] & ~joined[lasts]
    bounds = passage.tokens.lines
    line_bits = 1 << (passage.line_hashes(bounds[:-1]) >> 32) % LINE_BITS
    lines = np.repeat(line_bits, np.diff(bounds))[firsts] * alone
    return firsts, lasts, {"count": 0 * firsts, "split": np.ones(len(firsts)), "alone": alone, "lines": lines}


def could_matter(counts: pa.Table, entries: Vocabularies) -> np.ndarray:
    """Which rows of complete counts could change a dictionary."""
    kinds, uses = values(counts, "kind"), values(counts, "count")
    is_entry = entries.words.places(values(counts, "key")) >= 0
    phrase_matters = (uses > 0) | is_entry | (values(counts, "alone") >= LEAST_USES_OF_NEW_WORD)
    return np.where(
        kinds == Counted.SYLLABLE, uses >= LEAST_USES_OF_NEW_WORD, phrase_matters & (kinds != Counted.LABELLED_WORD)
    )


def commonest(tables: list[pa.Table]) -> pa.Table:
    """The most frequent rows of each corpus, in an order that does not depend on the tables'."""
    table = pa.concat_tables(tables)
    rarity = pc.negate(pc.add(table["count"], table["split"]))
    order = np.lexsort([values(table, "key"), values(table, "kind"), rarity.to_numpy(), values(table, "corpus")])
    runs = runs_of(values(table, "corpus")[order])
    return table.take(np.concatenate([order[:0], *(order[start:stop][:_MOST_ROWS] for start, stop in runs)]))
