"""The logistic-regression gap classifier. A score is the log-odds of joining, times SCALE."""

from ..model.layout import CASELESS, EDGE, REACH, SYLLABLE_ROW, SYMBOL
from .compiling import inlined, stage
from .intrinsics import (
    Buffer,
    clear,
    first_bits,
    int16_at,
    match_64_bytes,
    prefetch,
    trailing_zeros,
    unchecked,
    without_lowest_bit,
)
from .state import BLOCK, LANES
from .tables import buckets_of, extend, home_of, payload_and_value
from .vectors import ROWS_AT_ONCE, add_rows, sum_of_templates, write_echoes, write_table_indexes

# The score of a gap beside a symbol or at the end of a line.
NEVER = -(1 << 20)


@stage
def look_up_syllables(work: Buffer, syllables: Buffer, first: int, stop: int) -> None:
    """The scanner does this for text as written. This is for other spellings of it."""
    mixed = unchecked(work.mixed)
    numbers = unchecked(work.syllable_number)
    payloads = unchecked(work.syllable)
    shape = buckets_of(syllables)
    for index in range(first, stop):
        prefetch(syllables, home_of(extend(0, mixed[index]), shape))
    for index in range(first, stop):
        payloads[index], numbers[index] = payload_and_value(syllables, extend(0, mixed[index]))


@inlined
def _add_rows(work: Buffer, syllable_weights: Buffer, first: int, stop: int) -> None:
    rows = unchecked(work.syllable_row)
    for index in range(first, stop):
        # A syllable has two rows, and the second is for where its case says nothing.
        rows[index] = 2 * unchecked(work.syllable_number)[index] + (unchecked(work.type)[index] == CASELESS)
    for index in range(first, stop):
        prefetch(syllable_weights, rows[index] * SYLLABLE_ROW)
    # The sums read past both ends, where another table may have left its rows.
    clear(work.syllable_row, first - REACH, REACH)
    clear(work.pair_weights, first - REACH, REACH)
    clear(work.syllable_row, stop, ROWS_AT_ONCE)
    clear(work.pair_weights, stop, ROWS_AT_ONCE)
    add_rows(work, syllable_weights, first, stop)


@inlined
def _standing_apart(work: Buffer, block: int) -> int:
    """Bit n says that token `block + n` joins nothing."""
    return match_64_bytes(work.type, block, SYMBOL, 0) | match_64_bytes(work.type, block, EDGE, 0)


@inlined
def _add_templates(work: Buffer, trait_weights: Buffer, block: int, count: int) -> None:
    """Among the first `count` gaps of a block, adds the templates to those that may join, and bars the others."""
    scores = unchecked(work.score)
    for lane in range(0, count, LANES):
        write_echoes(work, block + lane)
        write_table_indexes(work, block + lane, lane)
    barred = _standing_apart(work, block) | _standing_apart(work, block + 1)
    open_gaps = first_bits(~barred, count)
    while open_gaps:
        lane = trailing_zeros(open_gaps)
        open_gaps = without_lowest_bit(open_gaps)
        scores[block + lane] += sum_of_templates(work, trait_weights, lane)
    barred = first_bits(barred, count)
    while barred:
        scores[block + trailing_zeros(barred)] = NEVER
        barred = without_lowest_bit(barred)


@stage
def score_gaps(work: Buffer, plan: Buffer, spelling: int, first: int, stop: int) -> None:
    _add_rows(work, int16_at(plan.syllable_weights[spelling]), first, stop)
    for block in range(first, stop, BLOCK):
        _add_templates(work, int16_at(plan.trait_weights[spelling]), block, min(BLOCK, stop - block))
    scores = unchecked(work.score)
    joined = unchecked(work.joined)
    for gap in range(first, stop):
        joined[gap] = scores[gap] > 0
    scores[first - 1] = NEVER
    clear(work.stage, first, stop - first)
