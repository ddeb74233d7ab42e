"""The logistic-regression gap classifier. A score is the log-odds of joining, times SCALE."""

from .compiling import stage
from .features import PAIR_ROW, PAIR_TRAITS, SYLLABLE_ROW, SYLLABLE_TRAITS, gap_traits, weight_indexes
from .folding import CASELESS, SYMBOL
from .intrinsics import Buffer, choose, int16_at, unchecked
from .state import BY_CLASSIFIER, FIRST
from .tables import extend, find

SCALE = 256
# The score of a gap beside a symbol or at the end of a line.
NEVER = -(1 << 20)
_SYLLABLES, _PAIRS = len(SYLLABLE_TRAITS), len(PAIR_TRAITS)


@stage
def look_up_syllables(work: Buffer, syllables: Buffer, stop: int) -> None:
    mixed, types = unchecked(work.mixed), unchecked(work.type)
    rows, payloads = unchecked(work.syllable_slot), unchecked(work.syllable)
    for index in range(FIRST, stop):
        slot = find(syllables, extend(0, mixed[index]))
        rows[index], payloads[index] = 2 * slot + (types[index] == CASELESS), syllables[slot]
    rows[stop] = rows[stop + 1] = payloads[stop] = payloads[stop + 1] = 0


@stage
def score_gaps(work: Buffer, plan: Buffer, spelling: int, stop: int) -> None:
    syllable_weights, pair_weights = (
        int16_at(plan.syllable_weights[spelling]),
        int16_at(plan.pair_weights[spelling]),
    )
    trait_weights = int16_at(plan.trait_weights[spelling])
    types, scores = unchecked(work.type), unchecked(work.score)
    joined, stages = unchecked(work.joined), unchecked(work.stage)
    for gap in range(FIRST, stop - 1):
        traits = gap_traits(work, gap)
        score = 0
        for place in range(_SYLLABLES):
            score += syllable_weights[traits[place] * SYLLABLE_ROW + place]
        for place in range(_PAIRS):
            score += pair_weights[traits[_SYLLABLES + place] * PAIR_ROW + place]
        for index in weight_indexes(traits):
            score += trait_weights[index]
        score = choose((types[gap] == SYMBOL) | (types[gap + 1] == SYMBOL), NEVER, score)
        scores[gap], joined[gap], stages[gap] = score, score > 0, BY_CLASSIFIER
    scores[FIRST - 1] = scores[stop - 1] = NEVER
    joined[stop - 1] = joined[stop] = False
    stages[stop - 1] = BY_CLASSIFIER
