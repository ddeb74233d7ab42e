"""The one definition of what the classifier sees at a gap, for scoring and for training alike.

A gap lies between tokens 0 and 1. A model's features are templates: conjunctions of the traits below. Traits
that name a syllable or a pair pick a row of weights. All other templates are added up beforehand into a few
dense tables, so a gap costs the same however many templates a model has.
"""

from typing import NamedTuple

from . import layout
from .layout import BOND_BITS, BOND_SHIFT, CLASS_BITS, LONG_CLASS_BITS, TYPE_BITS


class Trait(NamedTuple):
    """Some bits of a workspace column, at a token counted from the gap."""

    column: str
    token: int
    bits: int
    first_bit: int = 0


def _flag(column: str, token: int, flag: int) -> Trait:
    return Trait(column, token, 1, first_bit=flag.bit_length() - 1)


_INDEX_BITS = 31  # The kernel handles traits, and the indexes made of them, as int32.

SYLLABLE_TRAITS = {f"f{i}": Trait("syllable_row", i, _INDEX_BITS) for i in layout.SYLLABLE_PLACES}
PAIR_TRAITS = {f"f{i}_f{i + 1}": Trait("pair_row", i, _INDEX_BITS) for i in layout.PAIR_PLACES}
TEMPLATE_TRAITS = {
    **{f"t{i}": Trait("type", i, TYPE_BITS) for i in layout.SYLLABLE_PLACES},
    # How freely a syllable stands alone, or where it stands in names.
    **{f"name{i}": Trait("syllable", i, CLASS_BITS) for i in range(-1, 3)},
    # How often the pair across a gap is joined, and as what.
    **{f"pair{i}": Trait("pair", i, CLASS_BITS) for i in range(-1, 2)},
    # Whether it is in the lexicon, which shows chains of overlapping words.
    **{f"word{i}": _flag("pair", i, layout.WORD) for i in range(-2, 3)},
    # How strongly the two syllables of a word attract each other, which settles overlaps.
    **{f"bond{i}": Trait("pair", i, BOND_BITS, BOND_SHIFT) for i in range(-1, 2)},
    # The strongest longer word that spans the gap, ends at it, or starts at it.
    "inside": Trait("longer", 0, LONG_CLASS_BITS, layout.INSIDE),
    "after": Trait("longer", 0, LONG_CLASS_BITS, layout.AFTER),
    "before": Trait("longer", 0, LONG_CLASS_BITS, layout.BEFORE),
    **{f"vietnamese{i}": _flag("kind", i, layout.VIETNAMESE) for i in (0, 1)},
    "family0": _flag("syllable", 0, layout.FAMILY_NAME),
    "repeated": Trait("echo", 0, 1, layout.REPEATED_BIT),
    "alliterates": Trait("echo", 0, 1, layout.ALLITERATES_BIT),
    "caseless": Trait("echo", 0, 1, layout.CASELESS_BIT),
}
TRAITS = SYLLABLE_TRAITS | PAIR_TRAITS | TEMPLATE_TRAITS

# The traits that index each dense table. Every template must fit inside one of them.
TABLES = (
    ("t-2", "t2", "t-1", "t0", "t1"),
    ("t0", "t1", "family0", "repeated", "alliterates", "vietnamese0", "vietnamese1", "pair0"),
    ("t0", "t1", "pair-1", "pair1", "pair0"),
    ("caseless", "word-2", "word2", "word-1", "word1", "bond-1", "bond1", "bond0", "word0", "pair0"),
    ("caseless", "inside", "after", "before", "pair0"),
    ("t0", "t1", "name-1", "name0", "name1"),
    ("caseless", "alliterates", "name2", "name0", "name1", "pair0"),
    ("t-1", "t0", "t1", "name0", "pair0"),
    ("t1", "t2", "name-1", "name1", "pair-1"),
)
TABLE_SIZES = tuple(1 << sum(TRAITS[axis].bits for axis in axes) for axes in TABLES)

assert all(abs(trait.token) <= layout.REACH for trait in TRAITS.values()), "a trait lies outside the window"
assert sum(TABLE_SIZES) < 1 << _INDEX_BITS, "the tables are too large to index"
