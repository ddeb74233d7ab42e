"""The one definition of what the classifier sees at a gap, for scoring and for training alike.

A gap lies between tokens 0 and 1. A model's features are templates: conjunctions of the traits below. Traits
that name a syllable or a pair pick a row of weights. All other templates are added up beforehand into a few
dense tables, so a gap costs the same however many templates a model has.
"""

from typing import NamedTuple

from .match import AFTER, BEFORE, BOND_SHIFT, INSIDE


class Trait(NamedTuple):
    """Some bits of a workspace column, at a token counted from the gap."""

    column: str
    token: int
    bits: int
    first_bit: int = 0


SYLLABLE_TRAITS = {f"f{i}": Trait("syllable_row", i, 31) for i in range(-2, 3)}
PAIR_TRAITS = {f"f{i}_f{i + 1}": Trait("pair_row", i, 31) for i in range(-2, 2)}
TEMPLATE_TRAITS = {
    **{f"t{i}": Trait("type", i, 3) for i in range(-2, 3)},
    # How freely a syllable stands alone, or where it stands in names.
    **{f"name{i}": Trait("syllable", i, 4) for i in range(-1, 3)},
    # How often the pair across a gap is joined, and as what.
    **{f"pair{i}": Trait("pair", i, 4) for i in range(-1, 2)},
    # Whether it is in the lexicon, which shows chains of overlapping words.
    **{f"word{i}": Trait("pair", i, 1, first_bit=4) for i in range(-2, 3)},
    # How strongly the two syllables of a word attract each other, which settles overlaps.
    **{f"bond{i}": Trait("pair", i, 2, first_bit=BOND_SHIFT) for i in range(-1, 2)},
    # The strongest longer word that spans the gap, ends at it, or starts at it.
    **{name: Trait("longer", 0, 3, bit) for name, bit in (("inside", INSIDE), ("after", AFTER), ("before", BEFORE))},
    **{f"vietnamese{i}": Trait("kind", i, 1, first_bit=3) for i in (0, 1)},
    "family0": Trait("syllable", 0, 1, first_bit=4),
    "repeated": Trait("echo", 0, 1),
    "alliterates": Trait("echo", 0, 1, first_bit=1),
    "caseless": Trait("echo", 0, 1, first_bit=2),
}
TRAITS = SYLLABLE_TRAITS | PAIR_TRAITS | TEMPLATE_TRAITS
SYLLABLE_ROW, PAIR_ROW = 8, 4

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
