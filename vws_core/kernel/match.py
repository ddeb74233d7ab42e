"""Finds the dictionary's words in a line, and picks among them: MM, RMM, Nguyen & Le's LM, and user words."""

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
from .state import BLOCK, BY_MATCHING, BY_USER, FIRST
from .tables import BUCKET, PAYLOAD, buckets_of, extend, find, find_from, home_of, mix

_PAIRS_AHEAD = 32  # A pair's entry is asked for so many lookups before it is read.
_TWO_TOKENS = 1 << 1  # A pair's bit among the lengths of words.


@stage
def mix_keys(work: Buffer, first: int, stop: int, spelling: int) -> None:
    keys = unchecked(work.key)
    mixed = unchecked(work.mixed)
    for index in range(first, stop):
        mixed[index] = mix(choose(spelling == BARE, bare(keys[index]), keys[index]))


@inlined
def _strengthen(work: Buffer, gap: int, first_bit: int, strength: int) -> None:
    """Raises one field of a gap's `longer` to at least `strength`."""
    longer = unchecked(work.longer)
    so_far = longer[gap] >> first_bit & LONG_CLASS_MASK
    longer[gap] += max(0, strength - so_far) << first_bit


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


@inlined
def _look_up_pairs(work: Buffer, phrases: Buffer, first: int, stop: int) -> None:
    mixed = unchecked(work.mixed)
    hashes = unchecked(work.hashed)
    homes = unchecked(work.home)
    shape = buckets_of(phrases)
    last = stop - 1  # It opens no pair.
    for index in range(first, last):
        hashes[index] = extend(extend(0, mixed[index]), mixed[index + 1])
        homes[index] = home_of(hashes[index], shape)
    clear(work.home, last, _PAIRS_AHEAD)
    for index in range(first, min(first + _PAIRS_AHEAD, last)):
        prefetch(phrases, homes[index])
    for index in range(first, last):
        prefetch(phrases, homes[index + _PAIRS_AHEAD])
        slot = find_from(phrases, hashes[index], homes[index])
        payload = phrases[slot]
        unchecked(work.pair_weights)[index] = phrases[slot + BUCKET]  # Only a model's table has them.
        unchecked(work.pair)[index] = payload
        unchecked(work.pair_row)[index] = slot
    work.pair_weights[last] = work.pair[last] = work.pair_row[last] = 0


@inlined
def _list_prefixes(work: Buffer, phrases: Buffer, first: int, stop: int) -> int:
    """Lists in `work.candidate` the pairs that start something longer, and hashes each with its third token."""
    hashes = unchecked(work.hashed)
    homes = unchecked(work.home)
    shape = buckets_of(phrases)
    count = 0
    for block in range(first, stop - 2, BLOCK):
        prefixes = first_bits(match_64_bytes(work.pair, block, PREFIX, PAYLOAD - PREFIX), stop - 2 - block)
        while prefixes:
            head = block + trailing_zeros(prefixes)
            prefixes = without_lowest_bit(prefixes)
            hashes[head] = extend(hashes[head], unchecked(work.mixed)[head + 2])
            homes[head] = home_of(hashes[head], shape)
            prefetch(phrases, homes[head])
            unchecked(work.candidate)[count] = head
            count += 1
    return count


@stage
def match_phrases(work: Buffer, phrases: Buffer, first: int, stop: int) -> int:
    """Looks up every pair, and follows the few that start something longer. Gives how many those candidates are.

    The work is split into short loops, which the CPU overlaps far better than one long one.
    """
    candidates = unchecked(work.candidate)
    _look_up_pairs(work, phrases, first, stop)
    prefixes = _list_prefixes(work, phrases, first, stop)
    clear(work.longer, first, stop - first)
    clear(work.words_from, first, stop - first)
    count = 0
    for number in range(prefixes):
        head = candidates[number]
        candidates[count] = head  # The next one overwrites it, unless its three tokens are found.
        count += find_from(phrases, unchecked(work.hashed)[head], unchecked(work.home)[head]) != 0
    for number in range(count):
        _follow_prefix(work, phrases, candidates[number], stop)
    return count


@inlined
def word_lengths_from(work: Buffer, head: int) -> int:
    """Bit n says that a word of n + 1 tokens starts here."""
    return unchecked(work.words_from)[head] | _TWO_TOKENS * (unchecked(work.pair)[head] & WORD != 0)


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
        lengths = words_to[index] | _TWO_TOKENS * (unchecked(work.pair)[index - 1] & WORD != 0)
        remaining = choose(remaining > 0, remaining, bit_length(lengths | 1)) - 1


@stage
def fix_long_words(work: Buffer, candidates: int) -> None:
    """Nguyen & Le's LM: from the left, long words that hold a LOWER syllable and no OTHER overrule the classifier."""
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
