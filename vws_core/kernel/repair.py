"""Rules that follow the classifier: the poster's two, ours, and the weighing of a user's dictionary."""

from ..model.layout import (
    ALLUPPER,
    CASELESS,
    CLASS_MASK,
    EDGE,
    FAMILY_NAME,
    FIRST_NAME_CLASS,
    FIRST_WORD_CLASS,
    LOWER,
    SCALE,
    UPPER,
    VIETNAMESE,
    WORD,
    PairClass,
)
from .compiling import inlined, stage
from .intrinsics import (
    Buffer,
    bit_length,
    first_bits,
    match_64_bytes,
    match_64_integers,
    trailing_zeros,
    unchecked,
    without_lowest_bit,
)
from .match import fix_word, match_phrases, word_lengths_from
from .spelling import IN_ENGLISH
from .state import (
    BY_CLASSIFIER,
    BY_DICTIONARY,
    BY_ENGLISH,
    BY_FOUR_SYLLABLES,
    BY_LOW_CONFIDENCE,
    BY_QUERY,
    BY_THREE_SYLLABLES,
    BY_TWO_NAMES,
)

_AT_TIMES_A_NAME = PairClass.AT_TIMES_A_NAME.value
_A_NAME = PairClass.A_NAME.value
_SELDOM_A_WORD = PairClass.SELDOM_A_WORD.value
_THREE_SYLLABLE_WORD = 1 << 2
_FOUR_SYLLABLE_WORD = 1 << 3
_SHORTEST_NAME = 2
_LONGEST_NAME = 3  # One that opens with a family name may have a syllable more.
_HEADS_AT_ONCE = 59  # So that a word's gaps, and those on both sides, fit in 64 bits.
# The log-odds that being in the user's dictionary adds to a word, for each gap inside it.
DICTIONARY_EVIDENCE = 6 * SCALE


@stage
def verify_low_confidence(work: Buffer, plan: Buffer, first: int, stop: int) -> None:
    """An unsure gap between two separators joins exactly when its pair is in the dictionary.

    Of two such gaps in a row, whose pairs both are, the likelier joins.
    """
    scores = unchecked(work.score)
    joined = unchecked(work.joined)
    lowest = plan.unsure_from + 1
    highest = plan.unsure_to - 1
    if highest < lowest:
        return
    for block in range(first, stop - 1, 64):
        unsure = first_bits(match_64_integers(scores, block, lowest, highest - lowest), stop - 1 - block)
        while unsure:
            gap = block + trailing_zeros(unsure)
            unsure = without_lowest_bit(unsure)
            if not (joined[gap - 1] or joined[gap + 1] or work.stage[gap]):
                yields = work.pair[gap + 1] & WORD != 0 and scores[gap + 1] > scores[gap] and not joined[gap + 2]
                joined[gap] = work.pair[gap] & WORD != 0 and not yields
                work.stage[gap] = BY_LOW_CONFIDENCE


@inlined
def _heads_of_words(work: Buffer, length: int, block: int, stop: int) -> int:
    """Bit n says that a word of exactly so many syllables starts at token `block + n`."""
    joins = match_64_bytes(work.joined, block - 1, 1, 0)
    heads = ~joins & ~joins >> length
    for inner_gap in range(1, length):
        heads &= joins >> inner_gap
    return first_bits(heads, min(_HEADS_AT_ONCE, stop - block))


@inlined
def _is_name(work: Buffer, head: int, adapts: bool) -> bool:
    if work.type[head] == CASELESS:
        return work.syllable[head] & CLASS_MASK >= FIRST_NAME_CLASS
    if adapts and work.syllable[head] & FAMILY_NAME and work.syllable[head + 1] & CLASS_MASK >= FIRST_NAME_CLASS:
        return True  # Even if typed as `Trần văn nam`.
    return UPPER <= work.type[head] <= ALLUPPER and UPPER <= work.type[head + 1] <= ALLUPPER


@inlined
def _verify_word(work: Buffer, head: int, adapts: bool) -> None:
    if (
        work.words_from[head] & _THREE_SYLLABLE_WORD
        or work.stage[head] != BY_CLASSIFIER
        or _is_name(work, head, adapts)
    ):
        return
    left = work.pair[head] & WORD != 0
    right = work.pair[head + 1] & WORD != 0
    work.joined[head] = left and (not right or work.score[head] >= work.score[head + 1])
    work.joined[head + 1] = right and not work.joined[head]
    work.stage[head] = work.stage[head + 1] = BY_THREE_SYLLABLES


@stage
def verify_three_syllables(work: Buffer, plan: Buffer, first: int, stop: int) -> None:
    """A three-syllable word that is no name and not in the dictionary keeps only its better pair, if any."""
    for block in range(first, stop, _HEADS_AT_ONCE):
        heads = _heads_of_words(work, 3, block, stop)
        while heads:
            _verify_word(work, block + trailing_zeros(heads), plan.adapts_to_spelling != 0)
            heads = without_lowest_bit(heads)


@stage
def verify_four_syllables(work: Buffer, first: int, stop: int) -> None:
    """Two words that a third spans, as `giải pháp hóa` does in `giải pháp hóa đơn`, stay two."""
    for block in range(first, stop, _HEADS_AT_ONCE):
        heads = _heads_of_words(work, 4, block, stop)
        while heads:
            head = block + trailing_zeros(heads)
            heads = without_lowest_bit(heads)
            is_plain = work.type[head + 3] == LOWER or (work.type[head] == CASELESS and not _is_name(work, head, True))
            is_two = work.pair[head] & work.pair[head + 2] & WORD and not work.words_from[head] & _FOUR_SYLLABLE_WORD
            if is_plain and is_two and not work.syllable[head] & FAMILY_NAME:
                work.joined[head + 1] = False
                work.stage[head + 1] = BY_FOUR_SYLLABLES


@inlined
def _part_names_from(work: Buffer, head: int) -> None:
    last = head
    while work.joined[last] and work.kind[last] == UPPER | VIETNAMESE:
        last += 1
    if work.joined[last] or work.kind[last] != UPPER | VIETNAMESE or work.type[head] != UPPER:
        return
    if bit_length(work.words_from[head]) == last - head + 1:
        return  # The lexicon has it, as it has `Nam Kỳ Khởi Nghĩa`.
    while True:
        longest = _LONGEST_NAME + (work.syllable[head] & FAMILY_NAME != 0)
        if last - head < longest:
            return
        cut = head + _SHORTEST_NAME - 1
        for gap in range(cut + 1, min(head + longest, last - _SHORTEST_NAME + 1)):
            if work.score[gap] < work.score[cut]:
                cut = gap
        work.joined[cut] = False
        work.stage[cut] = BY_TWO_NAMES
        head = cut + 1


@stage
def part_names(work: Buffer, first: int, stop: int) -> None:
    """Vietnamese capitals that are too many for one name, as in `Thu Hà Ngọc Anh`, part at their weakest gap."""
    for block in range(first, stop, _HEADS_AT_ONCE):
        joins = match_64_bytes(work.joined, block - 1, 1, 0)
        heads = first_bits(~joins & joins >> 1 & joins >> 2 & joins >> 3, min(_HEADS_AT_ONCE, stop - block))
        while heads:
            _part_names_from(work, block + trailing_zeros(heads))
            heads = without_lowest_bit(heads)


@stage
def join_queries(work: Buffer, first: int, stop: int) -> None:
    """A line of two syllables is a search or a label. If they can be a word or a name, they are one."""
    for block in range(first, stop - 1, _HEADS_AT_ONCE):
        edges = match_64_bytes(work.type, block - 1, EDGE, 0)
        gaps = first_bits(edges & ~edges >> 1 & ~edges >> 2 & edges >> 3, min(_HEADS_AT_ONCE, stop - 1 - block))
        while gaps:
            gap = block + trailing_zeros(gaps)
            gaps = without_lowest_bit(gaps)
            pair_class = work.pair[gap] & CLASS_MASK
            can_be_word = pair_class >= _AT_TIMES_A_NAME and pair_class != _SELDOM_A_WORD
            is_name = pair_class == _A_NAME and work.kind[gap + 1] == UPPER | VIETNAMESE  # Such as `Long An`.
            is_english = work.english[gap] and work.english[gap + 1] and not is_name
            if can_be_word and not (is_english or work.joined[gap]):
                work.joined[gap] = True
                work.stage[gap] = BY_QUERY


@stage
def keep_english_apart(work: Buffer, first: int, stop: int) -> None:
    """In English, only capitals join: they are names."""
    for block in range(first, stop - 1, 63):
        english = match_64_bytes(work.english, block, IN_ENGLISH, 0)
        joins = first_bits(english & english >> 1 & match_64_bytes(work.joined, block, 1, 0), min(63, stop - 1 - block))
        while joins:
            gap = block + trailing_zeros(joins)
            joins = without_lowest_bit(joins)
            if not (work.type[gap] == UPPER and UPPER <= work.type[gap + 1] <= ALLUPPER):
                work.joined[gap] = False
                work.stage[gap] = BY_ENGLISH


@inlined
def _is_worth_adopting(work: Buffer, head: int, last: int, is_believed: bool) -> bool:
    """Whether the evidence outweighs the splits inside the word and the joins across its two ends."""
    splits = cost = 0
    for gap in range(head, last):
        if not work.joined[gap]:
            splits += 1
            cost += max(0, -work.score[gap])
    # A list of terms overrules the splits, unless the model knows the word, or a word that it would cut through.
    is_pair = last == head + 1
    is_known = is_pair and work.was_word[head] != 0
    cuts_a_word = (work.joined[head - 1] & work.was_word[head - 1]) | (work.joined[last] & work.was_word[last]) != 0
    if is_believed and is_pair and cuts_a_word:
        return False
    if is_believed and not (is_known or cuts_a_word):
        cost = 0
    for gap in (head - 1, last):
        if work.joined[gap]:
            cost += DICTIONARY_EVIDENCE // 2 + max(0, work.score[gap])
    return splits > 0 and cost < DICTIONARY_EVIDENCE * (last - head)


@stage
def adopt_dictionary_words(work: Buffer, dictionary: Buffer, is_believed: bool, first: int, stop: int) -> None:
    """From the left, takes the longest word of the dictionary that the classifier does not firmly reject."""
    joined = unchecked(work.joined)
    pairs = unchecked(work.pair)
    was_word = unchecked(work.was_word)
    # Matching overwrites the model's pairs. A general dictionary has no news of one that the model has seen as a word.
    for gap in range(first, stop - 1):
        is_word = pairs[gap] & WORD != 0
        was_word[gap] = is_word if is_believed else is_word | (pairs[gap] & CLASS_MASK >= FIRST_WORD_CLASS)
    match_phrases(work, dictionary, first, stop)
    free = first
    for head in range(first, stop - 1):
        is_pair_settled = (joined[head] != 0) | ((was_word[head] != 0) & (not is_believed))
        lengths = word_lengths_from(work, head) & ~(2 * is_pair_settled)
        while lengths and head >= free:
            last = head + bit_length(lengths) - 1
            lengths ^= 1 << last - head
            if _is_worth_adopting(work, head, last, is_believed):
                fix_word(work, head, last, BY_DICTIONARY)
                free = last + 1
