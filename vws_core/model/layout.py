"""The numbers on which the kernel, the trainer and model files agree: the window, the bit fields and the classes.

Stored models depend on all of them, so a change here needs a new format version and a migration in `file.py`.
"""

from enum import IntEnum

import numpy as np

# The window. A gap lies between tokens 0 and 1, and the classifier sees the tokens from -REACH to REACH.
REACH = 2
PAIR_REACH = 2
SYLLABLE_PLACES = range(-REACH, REACH + 1)
PAIR_PLACES = range(-PAIR_REACH, PAIR_REACH)  # Pair n is tokens n and n + 1.
# A row holds one weight for each place. A syllable's is padded to a power of two, so that it spans no cache lines.
SYLLABLE_ROW = 1 << (len(SYLLABLE_PLACES) - 1).bit_length()
PAIR_ROW = len(PAIR_PLACES)

# A weight or a score is log-odds times SCALE.
SCALE = 256
WEIGHT = np.iinfo(np.int16)
MAX_WORD_SYLLABLES = 63  # The lengths of the words that start at a token are the bits of one integer.

# The two spellings that a model has weights for.
ACCENTED, BARE = range(2)

# The poster's five types. SYMBOL is the part of OTHER that never joins a word: punctuation, URLs, emoji.
# The classifier also sees CASELESS, for a syllable whose case says nothing, and EDGE beyond the line.
TYPE_NAMES = ("LOWER", "UPPER", "ALLUPPER", "NUMBER", "OTHER", "SYMBOL", "CASELESS", "EDGE")
LOWER, UPPER, ALLUPPER, NUMBER, OTHER, SYMBOL, CASELESS, EDGE = range(len(TYPE_NAMES))
TYPE_BITS = 3
TYPE_MASK = (1 << TYPE_BITS) - 1
# A token's kind is its type, plus this flag if it is spelt like a Vietnamese syllable.
VIETNAMESE = 1 << TYPE_BITS

# A token's key holds its letters, then their modifiers, then the tone. A token that does not fit is HASHED.
MAX_PACKED_LETTERS = 8
LETTER_BITS = 5
MODIFIER_BITS = 2
MODIFIERS_SHIFT = MAX_PACKED_LETTERS * LETTER_BITS
TONE_SHIFT = MODIFIERS_SHIFT + MAX_PACKED_LETTERS * MODIFIER_BITS
LETTER_MASK = (1 << LETTER_BITS) - 1
ALL_LETTERS = (1 << MODIFIERS_SHIFT) - 1
ALL_BUT_TONE = (1 << TONE_SHIFT) - 1
HASHED = -(1 << 63)
FIRST_LETTER = LETTER_MASK | HASHED

# A payload is the byte that a table holds beside a syllable or a phrase. Its low bits are a class.
PAYLOAD_BITS = 8
CLASS_BITS = 4
CLASS_MASK = (1 << CLASS_BITS) - 1

# The rest of a syllable's payload: whether it is a family name, and how strongly its plain spelling suggests lost
# diacritics. That evidence is the natural log of how much commoner it becomes when a corpus is stripped.
FAMILY_NAME = 1 << CLASS_BITS
EVIDENCE_SHIFT = CLASS_BITS + 1
MAX_EVIDENCE = 7
ENGLISH_EVIDENCE = 1  # Marks an English word instead.

# The rest of a phrase's payload.
WORD = 1 << CLASS_BITS
BOND_SHIFT = CLASS_BITS + 1  # How strongly the syllables of a pair attract each other.
BOND_BITS = 2
SURE = 1 << 6  # Longest matching may overrule the classifier. A pair is never SURE, so its bond reuses this bit.
PREFIX = 1 << 7  # A longer phrase starts so.

# For each gap the kernel notes the class of the strongest long phrase that spans it, ends at it, and starts at it.
LONG_CLASS_BITS = 3
LONG_CLASS_MASK = (1 << LONG_CLASS_BITS) - 1
INSIDE, AFTER, BEFORE = range(0, 3 * LONG_CLASS_BITS, LONG_CLASS_BITS)

# And these bits: its two tokens are equal, they start with the same letter, and the first is CASELESS.
REPEATED_BIT, ALLITERATES_BIT, CASELESS_BIT = range(3)

# For misspelt words a syllable is four numbered parts, a byte each: its tone, onset, vowel and coda. Its sound is a
# number that it shares with all that it can be mistaken for. Their weights are log-odds times MISSPELLING_SCALE.
PART_BITS = 8
PARTS = 1 << PART_BITS
SYLLABLE_BITS = 4 * PART_BITS
SOUND_BITS = PAYLOAD_BITS
MISSPELLING_SCALE = 16


class _Class(IntEnum):
    @property
    def label(self) -> str:
        return self.name.lower().replace("_mid_", " mid-").replace("_", " ")


class SyllableClass(_Class):
    """How freely a syllable stands alone or, if it is ever capitalised, where it stands in names."""

    UNKNOWN = 0
    BOUND = 1
    SELDOM_ALONE = 2
    FREE = 3
    AT_TIMES_CAPITAL = 4
    OFTEN_CAPITAL = 5
    MOSTLY_CAPITAL = 6
    ALWAYS_CAPITAL = 7
    AT_TIMES_ENDS_NAMES = 8
    OFTEN_ENDS_NAMES = 9
    MOSTLY_ENDS_NAMES = 10
    AT_TIMES_MID_NAME = 11
    OFTEN_MID_NAME = 12
    AT_TIMES_OPENS_NAMES = 13
    OFTEN_OPENS_NAMES = 14
    MOSTLY_OPENS_NAMES = 15


class PairClass(_Class):
    """How often two syllables are joined, and as what."""

    UNKNOWN = 0
    SPLIT = 1
    OFTEN_SEEN_SPLIT = 2
    SELDOM_IN_A_WORD = 3
    AT_TIMES_IN_A_WORD = 4
    MOSTLY_IN_A_WORD = 5
    SELDOM_A_NAME = 6
    AT_TIMES_A_NAME = 7
    A_RARE_NAME = 8
    A_NAME = 9
    SELDOM_A_WORD = 10
    AT_TIMES_A_WORD = 11
    OFTEN_A_WORD = 12
    MOSTLY_A_WORD = 13
    A_RARE_WORD = 14
    A_WORD = 15


class LongClass(_Class):
    """How often three or more syllables are one word."""

    NEVER_A_WORD = 0
    AT_TIMES_A_NAME = 1
    A_NAME = 2
    SELDOM_A_WORD = 3
    AT_TIMES_A_WORD = 4
    MOSTLY_A_WORD = 5
    A_WORD = 6


# Syllables from this class up often stand in names, and pairs from this one up were seen as whole words.
FIRST_NAME_CLASS = SyllableClass.MOSTLY_CAPITAL.value
FIRST_WORD_CLASS = PairClass.SELDOM_A_NAME.value


def bare_keys(keys: np.ndarray) -> np.ndarray:
    """The keys of the same tokens without diacritics."""
    return np.where(keys < 0, keys, keys & ALL_LETTERS)


def toneless_keys(keys: np.ndarray) -> np.ndarray:
    return np.where(keys < 0, keys, keys & ALL_BUT_TONE)


def describe_layout() -> dict[str, object]:
    """What a model file records, so that it is never read with another window or other classes."""
    return {
        "reach": REACH,
        "pair_reach": PAIR_REACH,
        "scale": SCALE,
        "misspelling_scale": MISSPELLING_SCALE,
        "key_shifts": [LETTER_BITS, MODIFIERS_SHIFT, TONE_SHIFT],
        "class_bits": CLASS_BITS,
        "types": list(TYPE_NAMES),
        "classes": [[member.name for member in classes] for classes in (SyllableClass, PairClass, LongClass)],
    }


assert PAIR_REACH <= REACH, "a pair's tokens must be in the window"
assert PAIR_ROW * WEIGHT.bits == 64, "a pair's row is one value of the kernel's table"
assert len(TYPE_NAMES) <= 1 << TYPE_BITS
assert max(SyllableClass) <= CLASS_MASK and max(PairClass) <= CLASS_MASK and max(LongClass) <= LONG_CLASS_MASK
assert MAX_EVIDENCE << EVIDENCE_SHIFT < 1 << PAYLOAD_BITS
assert 1 << BOND_SHIFT + BOND_BITS <= PREFIX < 1 << PAYLOAD_BITS
