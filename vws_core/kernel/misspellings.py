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
    prefetch,
    trailing_zeros,
    unchecked,
    without_lowest_bit,
)
from .state import BY_MISSPELLING
from .tables import PAYLOAD, extend, find, mix, payload_and_value

_GAPS_AT_ONCE = 61  # So that the gaps and tokens on both sides fit in 64 bits.
_SUMMARY_FIELDS = 4  # Of 16 bits. The parts fill the last two.
_ALL_PARTS = (1 << SYLLABLE_BITS) - 1


@inlined
def _summary(work: Buffer, plan: Buffer, token: int) -> tuple[int, int, int]:
    """A token's sound, its weight as a lone word, and its parts, by the number that the scanner has looked up."""
    number = unchecked(work.syllable_number)[token]
    fields = int16_at(plan.syllable_summaries[ACCENTED])
    parts = int64_at(plan.syllable_summaries[ACCENTED])[number] >> SYLLABLE_BITS
    return fields[_SUMMARY_FIELDS * number], fields[_SUMMARY_FIELDS * number + 1], parts & _ALL_PARTS


@inlined
def _describe(work: Buffer, plan: Buffer, token: int) -> tuple[int, int, int]:
    """Like `_summary`, also for a syllable that the classifier lacks. The sound is 0 if it cannot be typed so."""
    if unchecked(work.syllable_number)[token]:
        return _summary(work, plan, token)
    key = unchecked(work.key)[token]
    sound, parts = payload_and_value(int64_at(plan.spellings[ACCENTED]), extend(0, mix(toneless(key))))
    lone_weights = int64_at(plan.lone_weights[ACCENTED])
    lone_weight = lone_weights[find(lone_weights, extend(0, mix(key)))] & PAYLOAD
    return sound, lone_weight, parts | tone_in(key) & PARTS - 1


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
    left_sound, left_alone, left_parts = _describe(work, plan, gap)
    right_sound, right_alone, right_parts = _describe(work, plan, gap + 1)
    starts = int32_at(plan.sound_starts[ACCENTED])
    sound = left_sound << SOUND_BITS | right_sound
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
    left_sound, left_alone, _ = _summary(work, plan, gap)
    right_sound, right_alone, _ = _summary(work, plan, gap + 1)
    most = int16_at(plan.most_by_sound[ACCENTED])[left_sound << SOUND_BITS | right_sound]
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
def _list_candidates(work: Buffer, first: int, stop: int) -> int:
    """Fills `work.candidate`, and gives how many."""
    count = 0
    for block in range(first, stop - 1, _GAPS_AT_ONCE):
        candidates = first_bits(_candidates(work, block), min(_GAPS_AT_ONCE, stop - 1 - block))
        while candidates:
            unchecked(work.candidate)[count] = block + trailing_zeros(candidates)
            candidates = without_lowest_bit(candidates)
            count += 1
    return count


@inlined
def _keep_likely(work: Buffer, plan: Buffer, candidates: int) -> int:
    """Thins `work.candidate`, and gives how many are left. Nothing in the first loop waits, so its misses overlap."""
    gaps = unchecked(work.candidate)
    for number in range(candidates):
        gaps[number] *= _could_be_misspelt(work, plan, gaps[number])  # No gap is 0.
    count = 0
    for number in range(candidates):
        gap = gaps[number]
        gaps[count] = gap
        count += gap != 0
    return count


@inlined
def _ask_for_words(work: Buffer, plan: Buffer, gap: int) -> None:
    """Starts to fetch the words that sound like a pair."""
    sound = _summary(work, plan, gap)[0] << SOUND_BITS | _summary(work, plan, gap + 1)[0]
    prefetch(int64_at(plan.words_by_sound[ACCENTED]), 2 * int32_at(plan.sound_starts[ACCENTED])[sound])


@stage
def join_misspelt_words(work: Buffer, plan: Buffer, first: int, stop: int) -> None:
    """Goes from the left, so a syllable that two misspelt words could hold goes to the first."""
    gaps = unchecked(work.candidate)
    count = _keep_likely(work, plan, _list_candidates(work, first, stop))
    for number in range(count):
        _ask_for_words(work, plan, gaps[number])
    for number in range(count):
        gap = gaps[number]
        if work.pair_row[gap] == 0 and not work.joined[gap - 1] and _is_misspelt_word(work, plan, gap):
            work.joined[gap] = True
            work.stage[gap] = BY_MISSPELLING
