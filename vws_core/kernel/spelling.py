"""Notices where capitals say nothing about names, where diacritics were left out, and English."""

from .compiling import inlined, stage
from .folding import ALLUPPER, CASELESS, EDGE, LOWER, NUMBER, SYMBOL, TYPE_MASK, UPPER, VIETNAMESE, bare
from .intrinsics import Buffer, choose, first_bits, match_64_bytes, unchecked
from .state import FIRST

# A syllable's payload: its class, whether it is a family name, and how strongly its plain spelling suggests
# lost diacritics. That is the natural log of how much commoner it becomes when a corpus is stripped.
FAMILY_NAME, EVIDENCE_SHIFT, MAX_EVIDENCE = 16, 5, 7
# Evidence of 1 marks an English word instead. From 4 up a spelling is rare in accented text.
ENGLISH_EVIDENCE, _SOME, _STRONG, _ENOUGH, _PROOF = 1, 2, 4, 7, 10
_TITLE_RUN, _ENGLISH_RUN = 7, 4
IN_ENGLISH = 2
# Diacritics are often dropped here and there, so evidence this many tokens from a run counts for it.
_NEARBY = 5


@inlined
def _may_hold_run(column: Buffer, value: int, length: int, stop: int) -> bool:
    found = 0
    for block in range(FIRST, stop, 64 - length):
        run_starts = members = first_bits(match_64_bytes(column, block, value, 0), min(63, stop - block))
        for distance in range(1, length):
            run_starts &= members >> distance
        found |= run_starts
    return found != 0


@stage
def _replace_long_runs(column: Buffer, value: int, length: int, stop: int, replacement: int) -> None:
    run_start = FIRST
    for index in range(FIRST, stop + 1):
        if index == stop or column[index] != value:
            if index - run_start >= length:
                for member in range(run_start, index):
                    column[member] = replacement
            run_start = index + 1


@stage
def assign_types(work: Buffer, stop: int, adapts: bool) -> None:
    """Types are the scanner's, but CASELESS in a line of one case, in shouted syllables and in long titles."""
    kinds, types = unchecked(work.kind), unchecked(work.type)
    types[FIRST - 2] = types[FIRST - 1] = types[stop] = types[stop + 1] = EDGE
    seen = 0
    for index in range(FIRST, stop):
        token_type = kinds[index] & TYPE_MASK
        types[index] = choose(adapts & (kinds[index] == ALLUPPER | VIETNAMESE), CASELESS, token_type)
        seen |= 1 << token_type
    if not adapts:
        return
    if not (seen & 1 << LOWER and seen & (1 << UPPER | 1 << ALLUPPER)):
        for index in range(FIRST, stop):
            types[index] = choose(types[index] < NUMBER, CASELESS, types[index])
    elif _may_hold_run(types, UPPER, _TITLE_RUN, stop):
        _replace_long_runs(types, UPPER, _TITLE_RUN, stop, CASELESS)


@stage
def find_english(work: Buffer, stop: int) -> bool:
    """Marks runs of four words that are foreign, or English as well as Vietnamese. Says if there are any."""
    kinds, payloads, english = unchecked(work.kind), unchecked(work.syllable), unchecked(work.english)
    for index in range(FIRST, stop):
        english[index] = (kinds[index] < NUMBER) | (payloads[index] >> EVIDENCE_SHIFT == ENGLISH_EVIDENCE)
    if not _may_hold_run(english, 1, _ENGLISH_RUN, stop):
        return False
    _replace_long_runs(english, 1, _ENGLISH_RUN, stop, IN_ENGLISH)
    return True


@inlined
def _continues_run(key: int, kind: int) -> bool:
    """Runs of plain syllables end at a diacritic or a foreign word, but not at numbers or punctuation."""
    return ((kind & VIETNAMESE != 0) & (bare(key) == key)) | (kind == NUMBER) | (kind == SYMBOL)


@inlined
def _evidence(payload: int) -> int:
    """A spelling that never stands in accented text is proof alone."""
    evidence = payload >> EVIDENCE_SHIFT
    return choose(evidence == MAX_EVIDENCE, _PROOF, evidence)


@stage
def find_bare_gaps(work: Buffer, stop: int) -> int:
    """Counts the gaps that touch a run of syllables stripped of diacritics. If any do, `is_bare` marks them."""
    keys, kinds, payloads = unchecked(work.key), unchecked(work.kind), unchecked(work.syllable)
    strong = strongest = diacritics = 0
    for index in range(FIRST, stop):
        evidence = _evidence(payloads[index])
        strong += choose(evidence >= _STRONG, evidence, 0)
        strongest = max(strongest, evidence)
        diacritics |= choose(kinds[index] & VIETNAMESE != 0, keys[index] ^ bare(keys[index]), 0)
    # Among accents, one odd spelling in a long line is no reason to read the line twice.
    is_doubtful = strongest == _PROOF or strong >= max(_ENOUGH - 1, (stop - FIRST) // 3)
    if not (is_doubtful if diacritics else strongest >= _SOME):
        return 0

    is_bare = unchecked(work.is_bare)
    for index in range(FIRST, stop):
        is_bare[index] = diacritics == 0
    if not diacritics:
        return stop - FIRST

    run_start, count = FIRST, 0
    for index in range(FIRST, stop + 1):
        if index < stop and _continues_run(keys[index], kinds[index]):
            continue
        evidence = 0
        for near in range(max(run_start - _NEARBY, FIRST), min(index + _NEARBY, stop) if index > run_start else 0):
            evidence += _evidence(payloads[near])
        for gap in range(max(run_start - 1, FIRST), index if evidence >= _ENOUGH else 0):
            is_bare[gap] = True
            count += 1
        run_start = index + 1
    return count
