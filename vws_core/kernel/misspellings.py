"""Joins two lone syllables that are likelier to be a misspelt word, such as `điên thoại`, than two words."""

from ..model.layout import ACCENTED, CASELESS, EDGE, LOWER, PART_BITS, PARTS, SOUND_BITS, SYLLABLE_BITS, SYMBOL, UPPER
from .compiling import inlined, stage
from .folding import tone_in, toneless
from .intrinsics import (
    Buffer,
    first_bits,
    int16_at,
    int32_at,
    int64_at,
    match_64_bytes,
    trailing_zeros,
    unchecked,
    without_lowest_bit,
)
from .state import BY_MISSPELLING
from .tables import BUCKET, PAYLOAD, extend, find, mix

_GAPS_AT_ONCE = 61  # So that the gaps and tokens on both sides fit in 64 bits.


@inlined
def _sound_and_parts(spellings: Buffer, key: int) -> tuple[int, int]:
    """The sound is 0 for a token that is no way to type a syllable."""
    slot = find(spellings, extend(0, mix(toneless(key))))
    return spellings[slot] & PAYLOAD, spellings[slot + BUCKET] | tone_in(key) & PARTS - 1


@inlined
def _lone_weight(work: Buffer, lone_weights: Buffer, token: int) -> int:
    return lone_weights[find(lone_weights, extend(0, unchecked(work.mixed)[token]))] & PAYLOAD


@inlined
def _cost_of_typing(costs: Buffer, meant: int, typed: int, lone_weight: int) -> int:
    """A slip that gives a common lone word is seldom a slip, so that weight counts once more."""
    cost = 0
    for place in range(0, SYLLABLE_BITS, PART_BITS):
        cost += costs[(meant >> place & PARTS - 1) * PARTS + (typed >> place & PARTS - 1)]
    return cost + lone_weight * (cost > 0)


@stage
def _is_misspelt_word(work: Buffer, plan: Buffer, gap: int) -> bool:
    """Whether some word that sounds like the pair outweighs its slips and the two lone syllables."""
    spellings = int64_at(plan.spellings[ACCENTED])
    left_sound, left_parts = _sound_and_parts(spellings, unchecked(work.key)[gap])
    right_sound, right_parts = _sound_and_parts(spellings, unchecked(work.key)[gap + 1])
    starts = int32_at(plan.sound_starts[ACCENTED])
    sound = left_sound << SOUND_BITS | right_sound
    if starts[sound] == starts[sound + 1]:
        return False

    left_alone = _lone_weight(work, int64_at(plan.lone_weights[ACCENTED]), gap)
    right_alone = _lone_weight(work, int64_at(plan.lone_weights[ACCENTED]), gap + 1)
    words = int64_at(plan.words_by_sound[ACCENTED])
    costs = int16_at(plan.slip_costs[ACCENTED])
    for word in range(starts[sound], starts[sound + 1]):
        lead = words[2 * word] - left_alone - right_alone
        if lead <= min(left_alone, right_alone):
            return False  # The words after this one are rarer still.
        meant = words[2 * word + 1]
        lead -= _cost_of_typing(costs, meant, left_parts, left_alone)
        lead -= _cost_of_typing(costs, meant >> SYLLABLE_BITS, right_parts, right_alone)
        if lead > 0 and meant != left_parts | right_parts << SYLLABLE_BITS:
            return True
    return False


@inlined
def _could_be_misspelt(work: Buffer, plan: Buffer, gap: int) -> bool:
    """A quick bound that rules out most pairs, from what the scanner has already looked up."""
    summaries = int16_at(plan.syllable_summaries[ACCENTED])
    left = 2 * unchecked(work.syllable_slot)[gap]
    right = 2 * unchecked(work.syllable_slot)[gap + 1]
    most = int16_at(plan.most_by_sound[ACCENTED])[summaries[left] << SOUND_BITS | summaries[right]]
    left_alone = summaries[left + 1]
    right_alone = summaries[right + 1]
    return most > left_alone + right_alone + min(left_alone, right_alone)


@inlined
def _candidates(work: Buffer, block: int) -> int:
    """Bit n says that gap `block + n` parts two lone syllables that are no name, and that the model never met."""
    is_split = match_64_bytes(work.joined, block - 1, 0, 0)
    are_lone = is_split & is_split >> 1 & is_split >> 2
    is_small = match_64_bytes(work.type, block, LOWER, 0) | match_64_bytes(work.type, block, CASELESS, 0)
    after_stop = match_64_bytes(work.type, block - 1, SYMBOL, 0) | match_64_bytes(work.type, block - 1, EDGE, 0)
    opens_sentence = match_64_bytes(work.type, block, UPPER, 0) & after_stop
    return are_lone & (is_small | opens_sentence) & is_small >> 1 & match_64_bytes(work.pair, block, 0, 0)


@inlined
def _likely_among(work: Buffer, plan: Buffer, block: int, candidates: int) -> int:
    """A loop of its own with no branch inside, so that the CPU overlaps its cache misses."""
    likely = 0
    while candidates:
        place = trailing_zeros(candidates)
        candidates = without_lowest_bit(candidates)
        likely |= _could_be_misspelt(work, plan, block + place) << place
    return likely


@stage
def join_misspelt_words(work: Buffer, plan: Buffer, first: int, stop: int) -> None:
    """Goes from the left, so a syllable that two misspelt words could hold goes to the first."""
    joined = unchecked(work.joined)
    for block in range(first, stop - 1, _GAPS_AT_ONCE):
        candidates = first_bits(_candidates(work, block), min(_GAPS_AT_ONCE, stop - 1 - block))
        gaps = _likely_among(work, plan, block, candidates)
        while gaps:
            gap = block + trailing_zeros(gaps)
            gaps = without_lowest_bit(gaps)
            if unchecked(work.pair_row)[gap] == 0 and not joined[gap - 1] and _is_misspelt_word(work, plan, gap):
                joined[gap] = True
                work.stage[gap] = BY_MISSPELLING
