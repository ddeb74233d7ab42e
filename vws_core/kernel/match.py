"""Finds the dictionary's words in a line, and picks among them: MM, RMM, the poster's LM, and user words."""

from ..model.layout import AFTER, BARE, BEFORE, CASELESS, INSIDE, LONG_CLASS_MASK, LOWER, OTHER, PREFIX, SURE, WORD
from .compiling import inlined, stage
from .folding import bare
from .intrinsics import (
    Buffer,
    as_int,
    bit_length,
    choose,
    clear,
    first_bits,
    match_64_bytes,
    prefetch,
    trailing_zeros,
    unchecked,
    without_lowest_bit,
)
from .state import BY_MATCHING, BY_USER, FIRST
from .tables import PAYLOAD, buckets_of, extend, find, find_from, home_of, mix


@stage
def mix_keys(work: Buffer, first: int, stop: int, spelling: int) -> None:
    keys = unchecked(work.key)
    mixed = unchecked(work.mixed)
    for index in range(first, stop):
        mixed[index] = mix(choose(spelling == BARE, bare(keys[index]), keys[index]))


@inlined
def _strengthen(work: Buffer, gap: int, first_bit: int, strength: int) -> None:
    longer = unchecked(work.longer)
    longer[gap] += max(0, strength - (longer[gap] >> first_bit & LONG_CLASS_MASK)) << first_bit


@inlined
def _follow_prefix(work: Buffer, phrases: Buffer, head: int, stop: int) -> None:
    """Notes each phrase of three or more syllables that starts at `head`."""
    hashed = unchecked(work.hashed)[head]
    payload = PREFIX
    last = head + 2
    lengths = sure_length = 0
    while payload & PREFIX and last < stop:
        payload = phrases[find(phrases, hashed)]
        lengths |= (payload & WORD != 0) << last - head
        sure_length = choose(payload & SURE != 0, last - head + 1, sure_length)
        strength = payload & LONG_CLASS_MASK
        if strength:
            _strengthen(work, head - 1, BEFORE, strength)
            _strengthen(work, last, AFTER, strength)
            for gap in range(head, last):
                _strengthen(work, gap, INSIDE, strength)
        last += 1
        hashed = extend(hashed, unchecked(work.mixed)[last])
    work.words_from[head] = lengths
    work.sure_length[head] = sure_length


@stage
def match_phrases(work: Buffer, phrases: Buffer, first: int, stop: int) -> int:
    """Looks up every pair, and follows the few that start something longer. Gives how many those candidates are.

    The work is split into short loops, which the CPU overlaps far better than one long one.
    """
    mixed = unchecked(work.mixed)
    hashes = unchecked(work.hashed)
    homes = unchecked(work.home)
    rows = unchecked(work.pair_row)
    pairs = unchecked(work.pair)
    candidates = unchecked(work.candidate)
    shape = buckets_of(phrases)
    for index in range(first, stop - 1):
        hashes[index] = extend(extend(0, mixed[index]), mixed[index + 1])
        homes[index] = home_of(hashes[index], shape)
    for index in range(first, stop - 1):
        prefetch(phrases, homes[index])
    clear(work.longer, first, stop - first)
    clear(work.words_from, first, stop - first)
    for index in range(first, stop - 1):
        slot = find_from(phrases, hashes[index], homes[index])
        rows[index] = slot
        pairs[index] = phrases[slot]
    rows[stop - 1] = pairs[stop - 1] = 0

    prefixed = count = 0
    for block in range(first, stop - 2, 64):
        prefixes = first_bits(match_64_bytes(pairs, block, PREFIX, PAYLOAD - PREFIX), stop - 2 - block)
        while prefixes:
            head = candidates[prefixed] = block + trailing_zeros(prefixes)
            hashes[head] = extend(hashes[head], mixed[head + 2])
            homes[head] = home_of(hashes[head], shape)
            prefetch(phrases, homes[head])
            prefixes = without_lowest_bit(prefixes)
            prefixed = prefixed + 1
    for candidate in range(prefixed):
        head = candidates[count] = candidates[candidate]
        count += find_from(phrases, hashes[head], homes[head]) != 0
    for candidate in range(count):
        _follow_prefix(work, phrases, candidates[candidate], stop)
    return count


@inlined
def word_lengths_from(work: Buffer, head: int) -> int:
    """Bit n says that a word of n + 1 tokens starts here."""
    return unchecked(work.words_from)[head] | 2 * (unchecked(work.pair)[head] & WORD != 0)


@inlined
def fix_word(work: Buffer, head: int, last: int, decider: int) -> None:
    """Joins the gaps inside a word and splits those on both sides."""
    for gap in range(head - 1, last + 1):
        work.joined[gap] = head <= gap < last
        work.stage[gap] = decider


@stage
def match_forward(work: Buffer, stop: int) -> None:
    """MM: from the left, take the longest word that starts here."""
    joined = unchecked(work.joined)
    stages = unchecked(work.stage)
    remaining = 0
    for index in range(FIRST, stop):
        remaining = choose(remaining > 0, remaining, bit_length(word_lengths_from(work, index) | 1)) - 1
        joined[index] = remaining > 0
        stages[index] = BY_MATCHING


@stage
def match_backward(work: Buffer, candidates: int, stop: int) -> None:
    """RMM: from the right, take the longest word that ends here."""
    words_to = unchecked(work.words_to)
    joined = unchecked(work.joined)
    stages = unchecked(work.stage)
    clear(words_to, FIRST, stop - FIRST)
    for candidate in range(candidates):
        head = work.candidate[candidate]
        for extent in range(bit_length(work.words_from[head])):
            words_to[head + extent] |= work.words_from[head] & 1 << extent
    remaining = 0
    for index in range(stop - 1, FIRST - 1, -1):
        joined[index] = remaining > 0
        stages[index] = BY_MATCHING
        lengths = words_to[index] | 2 * (unchecked(work.pair)[index - 1] & WORD != 0)
        remaining = choose(remaining > 0, remaining, bit_length(lengths | 1)) - 1


@stage
def fix_long_words(work: Buffer, candidates: int) -> None:
    """The poster's LM: from the left, long words that hold a LOWER syllable and no OTHER overrule the classifier."""
    free = FIRST
    for candidate in range(candidates):
        head = work.candidate[candidate]
        stop = head + work.sure_length[head]
        if stop > head >= free:
            has_lower = has_other = False
            for index in range(head, stop):
                has_lower |= work.type[index] == LOWER or work.type[index] == CASELESS
                has_other |= work.type[index] == OTHER
            if has_lower and not has_other:
                fix_word(work, head, stop - 1, BY_MATCHING)
                free = stop


@stage
def fix_user_words(work: Buffer, user_words: Buffer, stop: int) -> None:
    """From the left, the longest user word overrules everything. It may be one token, or hold punctuation."""
    match_phrases(work, user_words, as_int(FIRST), stop)
    mixed = unchecked(work.mixed)
    words_from = unchecked(work.words_from)
    for index in range(FIRST, stop):
        words_from[index] |= user_words[find(user_words, extend(0, mixed[index]))] & WORD != 0
    free = FIRST
    for head in range(FIRST, stop):
        lengths = word_lengths_from(work, head)
        if lengths and head >= free:
            free = head + bit_length(lengths)
            fix_word(work, head, free - 1, BY_USER)
