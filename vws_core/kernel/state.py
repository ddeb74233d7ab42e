"""The two records that every stage shares: a Segmenter's plan, and a thread's workspace."""

import numba
import numpy as np

from .intrinsics import address_as

# A longer line is segmented a window at a time, so memory does not grow with it.
WINDOW = 16384
MAX_WORD_SYLLABLES = 63
# Tokens sit at FIRST and after. Each line lies between blank neighbours, so that features need no edge cases.
FIRST, BLANKS = 4, 2
# Lines are gathered up to this many tokens and decided together, since starting each stage costs as much as a
# dozen tokens do. More would not stay in the nearest cache.
GROUP_TOKENS = 384
# The scanner reads this many bytes before it checks again whether the window is full.
STRETCH_BYTES = 2048
MAX_LINE_TOKENS = WINDOW + STRETCH_BYTES + 1
_PLACES = FIRST + GROUP_TOKENS + MAX_LINE_TOKENS + 187
# A chunk is the text between two spaces. Those shorter than this are remembered.
CHUNK_BYTES = 16
REMEMBERED_TOKENS = 1 << 16
# How many gaps share one vector operation.
LANES = 16

# The two spellings that a model has weights for.
ACCENTED, BARE = 0, 1
MIXED = 2  # A line that needs both.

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
)
BY_CLASSIFIER, BY_TOKEN_RULES, BY_MATCHING, BY_LOW_CONFIDENCE, BY_THREE_SYLLABLES = range(5)
BY_ENGLISH, BY_DICTIONARY, BY_USER, BY_FOUR_SYLLABLES = range(5, 9)

# Tables are given by address, for ACCENTED and for BARE; 0 means none.
PLAN = np.dtype(
    [
        ("steps", np.int64),
        ("adapts_to_spelling", np.int64),
        ("unsure_from", np.int64),
        ("unsure_to", np.int64),
        # Random, and one for each syllable table, so that what is remembered for one model never serves another.
        ("salt", np.int64),
        ("user_words", np.int64, 2),
        ("dictionary", np.int64, 2),
        ("syllables", np.int64, 2),
        ("phrases", np.int64, 2),
        ("syllable_weights", np.int64, 2),
        ("pair_weights", np.int64, 2),
        ("trait_weights", np.int64, 2),
    ]
)

# Its tokens run from `first` to `stop`. Its bytes start at `start`, and those of its break end at `end`.
LINE = np.dtype([(name, np.int64) for name in ("first", "stop", "start", "break_start", "end", "ends_row", "spelling")])

# Gap i lies after token i, and pair i is tokens i and i + 1.
WORKSPACE = np.dtype(
    [
        ("remembered", np.int64, 4 * REMEMBERED_TOKENS),
        ("chunk_end", np.int64, STRETCH_BYTES + 72),
        ("probe", np.int64, 4 * (STRETCH_BYTES + 72)),
        ("fresh", np.int64, 4 * (STRETCH_BYTES + 2)),
        ("lines", LINE, GROUP_TOKENS // BLANKS),
        ("lanes", np.int32, 40 * LANES),
        *(
            (name, np.int64, _PLACES)
            for name in ("start", "end", "key", "mixed", "hashed", "home", "words_from", "words_to")
        ),
        *(
            (name, np.int32, _PLACES)
            for name in ("syllable_slot", "syllable_row", "pair_row", "candidate", "score", "saved_score")
        ),
        *(
            (name, np.uint8, _PLACES)
            for name in (
                "kind",
                "type",
                "syllable",
                "pair",
                "echo",
                "has_diacritic",
                "is_bare",
                "sure_length",
                "settled",
                "english",
            )
        ),
        ("longer", np.uint16, _PLACES),
        *((name, np.uint8, _PLACES) for name in ("joined", "stage", "saved_joined", "saved_stage")),
    ],
    align=True,
)

as_plan = address_as(numba.from_dtype(PLAN))
as_workspace = address_as(numba.from_dtype(WORKSPACE))
