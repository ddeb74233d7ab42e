"""The one definition of what the classifier sees at a gap, for scoring and for training alike.

A gap lies between tokens 0 and 1. A model's features are templates: conjunctions of the traits below. Traits
that name a syllable or a pair pick a row of weights. All other templates are added up beforehand into a few
dense tables, so a gap costs the same however many templates a model has.
"""

from typing import Any

from numba import types
from numba.extending import intrinsic

from .compiling import inlined
from .folding import CASELESS, FIRST_LETTER, VIETNAMESE
from .intrinsics import Buffer, as_integers, unchecked
from .match import CLASS_MASK, WORD
from .spelling import FAMILY_NAME

SYLLABLE_TRAITS = ("f-2", "f-1", "f0", "f1", "f2")
PAIR_TRAITS = ("f-2_f-1", "f-1_f0", "f0_f1", "f1_f2")
# A syllable has a row for when case means something and one for when it does not.
SYLLABLE_ROW, PAIR_ROW = 8, 4

# Each trait's width in bits, in the order that `gap_traits` gives them.
TRAIT_BITS = {
    **dict.fromkeys(("t-2", "t-1", "t0", "t1", "t2"), 3),  # Syllable types.
    **dict.fromkeys(("name-1", "name0", "name1", "name2"), 4),  # How a syllable is used in names.
    **dict.fromkeys(("pair-1", "pair0", "pair1"), 4),  # How often the pair across a gap is a word.
    **dict.fromkeys(
        ("inside", "after", "before"), 3
    ),  # The strongest longer word around, or next to, the gap.
    **dict.fromkeys(("word-2", "word2"), 1),  # Whether a chain of overlapping words goes on.
    **dict.fromkeys(("vietnamese0", "vietnamese1", "family0", "repeated", "alliterates", "caseless"), 1),
}
TRAITS = (*SYLLABLE_TRAITS, *PAIR_TRAITS, *TRAIT_BITS)

TABLES = (
    ("t-2", "t2", "t-1", "t0", "t1"),
    ("t0", "t1", "family0", "repeated", "alliterates", "vietnamese0", "vietnamese1", "pair0"),
    ("t0", "t1", "pair-1", "pair1", "pair0"),
    ("word-2", "word2", "pair-1", "pair1", "pair0"),
    ("caseless", "inside", "after", "before", "pair0"),
    ("t0", "t1", "name-1", "name0", "name1"),
    ("caseless", "name2", "name0", "name1", "pair0"),
    ("t-1", "t0", "t1", "name0", "pair0"),
)


@inlined
def gap_traits(work: Buffer, gap: int) -> tuple[int, ...]:
    """The values of TRAITS. Syllables and pairs come as their rows, 0 if the model does not know them."""
    rows, pair_rows = unchecked(work.syllable_slot), unchecked(work.pair_slot)
    t, syllable, pair = unchecked(work.type), unchecked(work.syllable), unchecked(work.pair)
    key, kind = unchecked(work.key), unchecked(work.kind)
    difference = key[gap] ^ key[gap + 1]
    # fmt: off
    return as_integers((  # type: ignore[no-any-return]
        rows[gap - 2], rows[gap - 1], rows[gap], rows[gap + 1], rows[gap + 2],
        pair_rows[gap - 2], pair_rows[gap - 1], pair_rows[gap], pair_rows[gap + 1],
        t[gap - 2], t[gap - 1], t[gap], t[gap + 1], t[gap + 2],
        syllable[gap - 1] & CLASS_MASK, syllable[gap] & CLASS_MASK,
        syllable[gap + 1] & CLASS_MASK, syllable[gap + 2] & CLASS_MASK,
        pair[gap - 1] & CLASS_MASK, pair[gap] & CLASS_MASK, pair[gap + 1] & CLASS_MASK,
        unchecked(work.inside)[gap], unchecked(work.after)[gap], unchecked(work.before)[gap],
        pair[gap - 2] & WORD != 0, pair[gap + 2] & WORD != 0,
        kind[gap] & VIETNAMESE != 0, kind[gap + 1] & VIETNAMESE != 0, syllable[gap] & FAMILY_NAME != 0,
        difference == 0, difference & FIRST_LETTER == 0, t[gap] == CASELESS,
    ))
    # fmt: on


@intrinsic
def weight_indexes(typing_context: Any, traits: Any) -> Any:
    """Where a gap's traits fall in each of TABLES, laid end to end. The loops here run while compiling."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        def constant(value: int) -> Any:
            return context.get_constant(types.int64, value)

        indexes, table_start = [], 0
        for axes in TABLES:
            index = constant(0)
            for axis in axes:
                value = builder.extract_value(arguments[0], TRAITS.index(axis))
                index = builder.add(builder.shl(index, constant(TRAIT_BITS[axis])), value)
            indexes.append(builder.add(index, constant(table_start)))
            table_start += 1 << sum(TRAIT_BITS[axis] for axis in axes)
        return context.make_tuple(builder, signature.return_type, indexes)

    return types.UniTuple(types.int64, len(TABLES))(traits), generate
