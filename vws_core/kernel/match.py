"""Finds the dictionary's words in a line, and picks among them: MM, RMM, the poster's LM, and user words."""

from .compiling import inlined, stage
from .folding import CASELESS, LOWER, OTHER, bare
from .intrinsics import Buffer, bit_length, choose, unchecked
from .state import BARE, BY_MATCHING, BY_USER, FIRST
from .tables import PAYLOAD, extend, find, mix

# A phrase's payload. Only a model's phrases have a class, or are SURE enough for LM to overrule the classifier.
CLASS_MASK, WORD, PREFIX, SURE = 15, 16, 32, 64
LONG_WORD_CLASSES = 8


@stage
def mix_keys(work: Buffer, stop: int, spelling: int) -> None:
    keys, mixed = unchecked(work.key), unchecked(work.mixed)
    for index in range(FIRST, stop):
        mixed[index] = mix(choose(spelling == BARE, bare(keys[index]), keys[index]))


@stage
def _follow_prefix(work: Buffer, phrases: Buffer, first: int, stop: int) -> None:
    """Notes each phrase of three or more syllables that starts at `first`."""
    mixed, inside = unchecked(work.mixed), unchecked(work.inside)
    after, before = unchecked(work.after), unchecked(work.before)
    hashed = extend(extend(0, mixed[first]), mixed[first + 1])
    for last in range(first + 2, stop):
        hashed = extend(hashed, mixed[last])
        payload = phrases[find(phrases, hashed)] & PAYLOAD
        if not payload:
            return
        if payload & WORD:
            work.words_from[first] |= 1 << last - first
            work.words_to[last] |= 1 << last - first
        if payload & SURE:
            work.sure_length[first] = last - first + 1
        strength = payload & LONG_WORD_CLASSES - 1
        before[first - 1], after[last] = max(before[first - 1], strength), max(after[last], strength)
        for gap in range(first, last):
            inside[gap] = max(inside[gap], strength)
        if not payload & PREFIX:
            return


@stage
def match_phrases(work: Buffer, phrases: Buffer, stop: int) -> int:
    """Looks up every pair, and follows the few that start something longer. Gives how many those are.

    Bit n of `words_from[i]` and `words_to[i]` says that a word of n + 1 tokens starts or ends at token i.
    """
    mixed, slots, pairs = unchecked(work.mixed), unchecked(work.pair_slot), unchecked(work.pair)
    words_from, words_to = unchecked(work.words_from), unchecked(work.words_to)
    inside, after, before = unchecked(work.inside), unchecked(work.after), unchecked(work.before)
    sure_length, candidates = unchecked(work.sure_length), unchecked(work.candidate)
    count = 0
    words_to[FIRST] = 0
    for index in range(FIRST, stop):
        slot = choose(index + 1 < stop, find(phrases, extend(extend(0, mixed[index]), mixed[index + 1])), 0)
        payload = phrases[slot] & PAYLOAD
        slots[index], pairs[index] = slot, payload
        words_from[index] = words_to[index + 1] = 2 * (payload & WORD != 0)
        inside[index] = after[index] = before[index] = sure_length[index] = 0
        candidates[count] = index
        count += payload & PREFIX != 0
    slots[stop] = pairs[stop] = pairs[stop + 1] = 0
    for candidate in range(count):
        _follow_prefix(work, phrases, candidates[candidate], stop)
    return count


@inlined
def fix_word(work: Buffer, first: int, last: int, decider: int) -> None:
    """Joins the gaps inside a word and splits those on both sides."""
    for gap in range(first - 1, last + 1):
        work.joined[gap], work.stage[gap] = first <= gap < last, decider


@stage
def match_forward(work: Buffer, stop: int) -> None:
    """MM: from the left, take the longest word that starts here."""
    words_from, joined, stages = unchecked(work.words_from), unchecked(work.joined), unchecked(work.stage)
    remaining = 0
    for index in range(FIRST, stop):
        remaining = choose(remaining > 0, remaining, bit_length(words_from[index] | 1)) - 1
        joined[index], stages[index] = remaining > 0, BY_MATCHING


@stage
def match_backward(work: Buffer, stop: int) -> None:
    """RMM: from the right, take the longest word that ends here."""
    words_to, joined, stages = unchecked(work.words_to), unchecked(work.joined), unchecked(work.stage)
    remaining = 0
    for index in range(stop - 1, FIRST - 1, -1):
        joined[index], stages[index] = remaining > 0, BY_MATCHING
        remaining = choose(remaining > 0, remaining, bit_length(words_to[index] | 1)) - 1


@stage
def fix_long_words(work: Buffer, candidates: int) -> None:
    """The poster's LM: from the left, long words that hold a LOWER syllable and no OTHER overrule the classifier."""
    free = FIRST
    for candidate in range(candidates):
        first = work.candidate[candidate]
        stop = first + work.sure_length[first]
        if stop > first >= free:
            has_lower = has_other = False
            for index in range(first, stop):
                has_lower |= work.type[index] == LOWER or work.type[index] == CASELESS
                has_other |= work.type[index] == OTHER
            if has_lower and not has_other:
                fix_word(work, first, stop - 1, BY_MATCHING)
                free = stop


@stage
def fix_user_words(work: Buffer, user_words: Buffer, stop: int) -> None:
    """From the left, the longest user word overrules everything. It may be one token, or hold punctuation."""
    mixed = unchecked(work.mixed)
    first = FIRST
    while first < stop:
        hashed, last = 0, first - 1
        for index in range(first, stop):
            hashed = extend(hashed, mixed[index])
            payload = user_words[find(user_words, hashed)]
            if payload & WORD:
                last = index
            if not payload & PREFIX:
                break
        if last >= first:
            fix_word(work, first, last, BY_USER)
        first = max(first, last) + 1
