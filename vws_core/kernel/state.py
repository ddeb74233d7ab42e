"""The two records that every stage shares: a Segmenter's plan, and a thread's workspace."""

import math

import numba
import numpy as np

from ..model.features import TABLES, TRAITS
from ..model.layout import BARE, REACH
from .intrinsics import address_as

# A longer line is segmented a window at a time, so memory does not grow with it.
WINDOW = 16384
# Tokens sit at FIRST and after. Each line lies between blank neighbours, so that features need no edge cases.
BLANKS = REACH
FIRST = 2 * REACH
# Lines are gathered up to this many tokens and decided together, since starting each stage costs as much as a
# dozen tokens do. More would not stay in the nearest cache.
GROUP_TOKENS = 384
# The scanner reads this many bytes before it checks again whether the window is full.
STRETCH_BYTES = 2048
MAX_LINE_TOKENS = WINDOW + STRETCH_BYTES + 1
# Loops read a column, or the text, this many elements at a time: as many as an integer has bits.
BLOCK = 64
# A column holds a group, the longest line that can close it, and the two blocks that a loop may touch past those.
# It is a whole number of blocks, so that every column starts on a cache line.
_MOST_TOKENS = FIRST + GROUP_TOKENS + MAX_LINE_TOKENS + BLANKS
_PLACES = (math.ceil(_MOST_TOKENS / BLOCK) + 2) * BLOCK
# A chunk is the text between two spaces. Those shorter than this are remembered.
CHUNK_BYTES = 16
REMEMBERED_TOKENS = 1 << 16
# Each byte of a stretch may end a chunk. The scanner adds two closing ends, and writes up to a block too many.
_MOST_CHUNKS = STRETCH_BYTES + BLOCK + 8
RECORD = 4  # The integers in each entry of the scanner's lists.
# How many gaps share one vector operation.
LANES = 16

MIXED = BARE + 1  # The spelling of a line that needs both of a model's classifiers.

# Steps of a plan. An algorithm is a sum of them.
FORWARD, BACKWARD, LONG_WORDS, CLASSIFY, POST = (1 << n for n in range(5))

# What decided a gap.
STAGE_NAMES = (
    "classifier",
    "token rules",
    "longest matching",
    "post: low confidence",
    "post: three syllables",
    "English",
    "dictionary",
    "user words",
    "post: four syllables",
    "post: misspelling",
    "post: query",
    "post: two names",
)
BY_CLASSIFIER, BY_TOKEN_RULES, BY_MATCHING, BY_LOW_CONFIDENCE, BY_THREE_SYLLABLES = range(5)
BY_ENGLISH, BY_DICTIONARY, BY_USER, BY_FOUR_SYLLABLES, BY_MISSPELLING, BY_QUERY, BY_TWO_NAMES = range(5, 12)

# Tables are given by address, for ACCENTED and for BARE; 0 means none.
PLAN = np.dtype(
    [
        ("steps", np.int64),
        ("adapts_to_spelling", np.int64),
        ("believes_dictionary", np.int64),
        ("unsure_from", np.int64),
        ("unsure_to", np.int64),
        # Random, and one for each syllable table, so that what is remembered for one model never serves another.
        ("salt", np.int64),
        ("user_words", np.int64, 2),
        ("dictionary", np.int64, 2),
        ("syllables", np.int64, 2),
        ("phrases", np.int64, 2),
        ("syllable_weights", np.int64, 2),
        ("trait_weights", np.int64, 2),
        # For misspelt words, and only for ACCENTED.
        ("spellings", np.int64, 2),
        ("slip_costs", np.int64, 2),
        ("words_by_sound", np.int64, 2),
        ("sound_starts", np.int64, 2),
        ("lone_weights", np.int64, 2),
        ("syllable_summaries", np.int64, 2),
        ("most_by_sound", np.int64, 2),
    ]
)

# Its tokens run from `first` to `stop`. Its bytes start at `start`, and those of its break end at `end`.
LINE = np.dtype([(name, np.int64) for name in ("first", "stop", "start", "break_start", "end", "ends_row", "spelling")])


def _columns(element: type, *names: str) -> list[tuple[str, type, int]]:
    return [(name, element, _PLACES) for name in names]


# Gap i lies after token i, and pair i is tokens i and i + 1.
WORKSPACE = np.dtype(
    [
        ("remembered", np.int64, RECORD * REMEMBERED_TOKENS),
        ("chunk_end", np.int64, _MOST_CHUNKS),
        ("probe", np.int64, RECORD * _MOST_CHUNKS),
        ("fresh", np.int64, RECORD * (STRETCH_BYTES + 2)),
        ("lines", LINE, GROUP_TOKENS // BLANKS),
        ("table_indexes", np.int32, len(TABLES) * BLOCK),
        # What the scanner finds: a token's bytes, its key, and its syllable's number and payload in the model.
        *_columns(np.int64, "start", "end", "key"),
        *_columns(np.int32, "syllable_number"),
        *_columns(np.uint8, "kind", "syllable"),
        # How the line is spelt.
        *_columns(np.uint8, "type", "is_bare", "english"),
        # Matching: each pair's entry in a table, and the longer words that start at, end at or span a token.
        *_columns(np.int64, "mixed", "hashed", "home", "pair_weights", "words_from", "words_to"),
        *_columns(np.int32, "pair_row"),
        *_columns(np.uint16, "longer"),
        *_columns(np.uint8, "pair", "sure_length", "was_word"),
        # Scoring and deciding. A line that is read in both spellings saves what the first reading decided.
        *_columns(np.int32, "syllable_row", "score", "saved_score"),
        *_columns(np.uint8, "echo", "joined", "stage", "saved_joined", "saved_stage"),
        # Any stage's list of the tokens or gaps that it must look at more closely.
        *_columns(np.int32, "candidate"),
    ],
    align=True,
)

assert all(trait.column in (WORKSPACE.names or ()) for trait in TRAITS.values()), "a trait names no column"

as_plan = address_as(numba.from_dtype(PLAN))
as_workspace = address_as(numba.from_dtype(WORKSPACE))
