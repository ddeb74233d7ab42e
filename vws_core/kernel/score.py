"""The logistic-regression gap classifier. A score is the log-odds of joining, times SCALE."""

from .compiling import inlined, stage
from .features import PAIR_ROW, SYLLABLE_ROW, TABLES, write_table_indexes
from .folding import CASELESS, EDGE, FIRST_LETTER, SYMBOL
from .intrinsics import Buffer, choose, clear, int16_at, prefetch, unchecked
from .state import FIRST, LANES
from .tables import extend, find

SCALE = 256
# The score of a gap beside a symbol or at the end of a line.
NEVER = -(1 << 20)
_TABLES = len(TABLES)


@stage
def look_up_syllables(work: Buffer, syllables: Buffer, stop: int) -> None:
    """The scanner does this for text as written. This is for other spellings of it."""
    mixed, slots, payloads = unchecked(work.mixed), unchecked(work.syllable_slot), unchecked(work.syllable)
    for index in range(FIRST, stop):
        slots[index] = find(syllables, extend(0, mixed[index]))
        payloads[index] = syllables[slots[index]]


@inlined
def _add_rows(work: Buffer, syllable_weights: Buffer, pair_weights: Buffer, stop: int) -> None:
    """Each token reads its two rows once, and adds them to the five gaps that see it."""
    rows, pair_rows, scores = unchecked(work.syllable_row), unchecked(work.pair_row), unchecked(work.score)
    for index in range(FIRST, stop):
        rows[index] = 2 * unchecked(work.syllable_slot)[index] + (unchecked(work.type)[index] == CASELESS)
    rows[stop] = rows[stop + 1] = work.syllable[stop] = work.syllable[stop + 1] = 0
    for index in range(FIRST, stop):
        prefetch(pair_weights, pair_rows[index] * PAIR_ROW)
        prefetch(syllable_weights, rows[index] * SYLLABLE_ROW)
    behind = here = ahead = far_ahead = 0
    for index in range(FIRST - 2, stop + 1):
        row, pair_row = rows[index] * SYLLABLE_ROW, pair_rows[index] * PAIR_ROW
        scores[index - 2] = behind + syllable_weights[row + 4]
        behind = here + syllable_weights[row + 3] + pair_weights[pair_row + 3]
        here = ahead + syllable_weights[row + 2] + pair_weights[pair_row + 2]
        ahead = far_ahead + syllable_weights[row + 1] + pair_weights[pair_row + 1]
        far_ahead = syllable_weights[row] + pair_weights[pair_row]


@inlined
def _add_templates(work: Buffer, trait_weights: Buffer, stop: int) -> None:
    keys, types, echoes = unchecked(work.key), unchecked(work.type), unchecked(work.echo)
    lanes, scores = unchecked(work.lanes), unchecked(work.score)
    for gap in range(FIRST, stop):
        difference = keys[gap] ^ keys[gap + 1]
        echoes[gap] = (difference == 0) | (difference & FIRST_LETTER == 0) << 1 | (types[gap] == CASELESS) << 2
    for first in range(FIRST, stop - 1, LANES):
        write_table_indexes(work, first)
        for lane in range(min(LANES, stop - 1 - first)):
            score = scores[first + lane]
            for table in range(_TABLES):
                score += trait_weights[lanes[table * LANES + lane]]
            scores[first + lane] = score


@stage
def score_gaps(work: Buffer, plan: Buffer, spelling: int, stop: int) -> None:
    _add_rows(work, int16_at(plan.syllable_weights[spelling]), int16_at(plan.pair_weights[spelling]), stop)
    _add_templates(work, int16_at(plan.trait_weights[spelling]), stop)
    types, scores, joined = unchecked(work.type), unchecked(work.score), unchecked(work.joined)
    for gap in range(FIRST, stop):
        is_barred = (types[gap] == SYMBOL) | (types[gap + 1] == SYMBOL) | (types[gap + 1] == EDGE)
        scores[gap] = choose(is_barred, NEVER, scores[gap])
        joined[gap] = scores[gap] > 0
    scores[FIRST - 1], joined[stop] = NEVER, False
    clear(work.stage, FIRST, stop - FIRST)
