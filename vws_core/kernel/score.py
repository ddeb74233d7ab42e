"""The logistic-regression gap classifier. A score is the log-odds of joining, times SCALE."""

from ..model.features import TABLES
from ..model.layout import (
    ALLITERATES_BIT,
    CASELESS,
    CASELESS_BIT,
    EDGE,
    FIRST_LETTER,
    REPEATED_BIT,
    SYLLABLE_ROW,
    SYMBOL,
)
from .compiling import inlined, stage
from .intrinsics import Buffer, choose, clear, int16_at, prefetch, unchecked
from .state import LANES
from .tables import extend, find
from .vectors import ROWS_AT_ONCE, add_rows, write_table_indexes

# The score of a gap beside a symbol or at the end of a line.
NEVER = -(1 << 20)
_TABLES = len(TABLES)


@stage
def look_up_syllables(work: Buffer, syllables: Buffer, first: int, stop: int) -> None:
    """The scanner does this for text as written. This is for other spellings of it."""
    mixed = unchecked(work.mixed)
    slots = unchecked(work.syllable_slot)
    payloads = unchecked(work.syllable)
    for index in range(first, stop):
        slots[index] = find(syllables, extend(0, mixed[index]))
        payloads[index] = syllables[slots[index]]


@inlined
def _add_rows(work: Buffer, syllable_weights: Buffer, pair_weights: Buffer, first: int, stop: int) -> None:
    rows = unchecked(work.syllable_row)
    for index in range(first, stop):
        rows[index] = 2 * unchecked(work.syllable_slot)[index] + (unchecked(work.type)[index] == CASELESS)
    for index in range(first, stop):
        prefetch(syllable_weights, rows[index] * SYLLABLE_ROW)
    clear(work.syllable_row, stop, ROWS_AT_ONCE)
    clear(work.pair_row, stop, ROWS_AT_ONCE)
    add_rows(work, syllable_weights, pair_weights, first, stop)


@inlined
def _add_templates(work: Buffer, trait_weights: Buffer, first: int, stop: int) -> None:
    keys = unchecked(work.key)
    types = unchecked(work.type)
    echoes = unchecked(work.echo)
    mixed = unchecked(work.mixed)
    lanes = unchecked(work.lanes)
    scores = unchecked(work.score)
    for gap in range(first, stop):
        is_repeated = mixed[gap] == mixed[gap + 1]  # In the spelling that is being read.
        alliterates = (keys[gap] ^ keys[gap + 1]) & FIRST_LETTER == 0
        is_caseless = types[gap] == CASELESS
        echoes[gap] = is_repeated << REPEATED_BIT | alliterates << ALLITERATES_BIT | is_caseless << CASELESS_BIT
    for block in range(first, stop - 1, LANES):
        write_table_indexes(work, block)
        for lane in range(min(LANES, stop - 1 - block)):
            score = scores[block + lane]
            for table in range(_TABLES):
                score += trait_weights[lanes[table * LANES + lane]]
            scores[block + lane] = score


@inlined
def _stands_apart(token_type: int) -> bool:
    return (token_type == SYMBOL) | (token_type == EDGE)


@stage
def score_gaps(work: Buffer, plan: Buffer, spelling: int, first: int, stop: int) -> None:
    _add_rows(work, int16_at(plan.syllable_weights[spelling]), int16_at(plan.pair_weights[spelling]), first, stop)
    _add_templates(work, int16_at(plan.trait_weights[spelling]), first, stop)
    types = unchecked(work.type)
    scores = unchecked(work.score)
    joined = unchecked(work.joined)
    for gap in range(first, stop):
        is_barred = _stands_apart(types[gap]) | _stands_apart(types[gap + 1])
        scores[gap] = choose(is_barred, NEVER, scores[gap])
        joined[gap] = scores[gap] > 0
    scores[first - 1] = NEVER
    clear(work.stage, first, stop - first)
