"""Notices where capitals say nothing about names, where diacritics were left out, and English."""

from ..model.layout import (
    ALLUPPER,
    BARE,
    CASELESS,
    EDGE,
    ENGLISH_EVIDENCE,
    EVIDENCE_SHIFT,
    LOWER,
    MAX_EVIDENCE,
    NUMBER,
    SYMBOL,
    TYPE_MASK,
    UPPER,
    VIETNAMESE,
)
from .compiling import inlined, stage
from .folding import bare
from .intrinsics import Buffer, choose, first_bits, match_64_bytes, trailing_zeros, unchecked, without_lowest_bit
from .state import BLANKS, BLOCK, FIRST, MIXED
from .tables import PAYLOAD

# Grades of evidence that diacritics were left out. From _STRONG up a spelling is rare in accented text.
_SOME = 2
_STRONG = 4
_ENOUGH = 7
_PROOF = 10
_LEAST_STRONG = _STRONG << EVIDENCE_SHIFT  # As a payload.
_TOKENS_PER_GRADE = 3  # In a line with accents, each grade of evidence speaks for this many tokens.
_TITLE_RUN = 7
_ENGLISH_RUN = 4
IN_ENGLISH = 2
_QUERY_TOKENS = 3
# Diacritics are often dropped here and there, so evidence this many tokens from a run counts for it.
_NEARBY = 5


@inlined
def _holds_any(column: Buffer, least: int, most: int, first: int, stop: int) -> bool:
    for block in range(first, stop, BLOCK):
        if first_bits(match_64_bytes(column, block, least, most - least), stop - block):
            return True
    return False


@inlined
def _replace_long_runs(column: Buffer, value: int, length: int, stop: int, replacement: int) -> None:
    for block in range(FIRST, stop, BLOCK - length):
        run_starts = members = first_bits(match_64_bytes(column, block, value, 0), min(BLOCK - 1, stop - block))
        for distance in range(1, length):
            run_starts &= members >> distance
        while run_starts:
            member = block + trailing_zeros(run_starts)
            run_starts = without_lowest_bit(run_starts)
            while column[member] == value:  # The blanks after a line end every run.
                column[member] = replacement
                member += 1


@inlined
def _has_both_cases(types: Buffer, first: int, stop: int) -> bool:
    if not _holds_any(types, LOWER, LOWER, first, stop):
        return False
    return _holds_any(types, UPPER, ALLUPPER, first, stop) or _holds_any(types, CASELESS, CASELESS, first, stop)


@stage
def assign_types(work: Buffer, lines: int, stop: int, adapts: bool) -> None:
    """Types are the scanner's, but CASELESS in a line of one case, in shouted syllables and in long titles."""
    kinds = unchecked(work.kind)
    types = unchecked(work.type)
    for index in range(FIRST - BLANKS, FIRST):
        types[index] = EDGE
    for index in range(FIRST, stop):
        is_shouted = kinds[index] == ALLUPPER | VIETNAMESE
        types[index] = choose(adapts & is_shouted, CASELESS, kinds[index] & TYPE_MASK)
    if not adapts:
        return
    for number in range(lines):
        first = work.lines[number].first
        last = work.lines[number].stop
        if not _has_both_cases(types, first, last):
            for index in range(first, last):
                types[index] = choose(types[index] < NUMBER, CASELESS, types[index])
    _replace_long_runs(types, UPPER, _TITLE_RUN, stop, CASELESS)


@stage
def find_english(work: Buffer, stop: int) -> None:
    """Marks runs of four words that are foreign, or English as well as Vietnamese."""
    kinds = unchecked(work.kind)
    payloads = unchecked(work.syllable)
    english = unchecked(work.english)
    for index in range(FIRST, stop):
        english[index] = (kinds[index] < NUMBER) | (payloads[index] >> EVIDENCE_SHIFT == ENGLISH_EVIDENCE)
    _replace_long_runs(english, 1, _ENGLISH_RUN, stop, IN_ENGLISH)


@inlined
def _continues_run(key: int, kind: int) -> bool:
    """Runs of plain syllables end at a diacritic or a foreign word, but not at numbers or punctuation."""
    return ((kind & VIETNAMESE != 0) & (bare(key) == key)) | (kind == NUMBER) | (kind == SYMBOL)


@inlined
def _evidence(payload: int) -> int:
    """A spelling that never stands in accented text is proof alone."""
    evidence = payload >> EVIDENCE_SHIFT
    return choose(evidence == MAX_EVIDENCE, _PROOF, evidence)


@inlined
def _is_doubtful(payloads: Buffer, first: int, stop: int) -> bool:
    """Among accents, one odd spelling in a long line is no reason to read the line twice."""
    total = 0
    for block in range(first, stop, BLOCK):
        strong = first_bits(match_64_bytes(payloads, block, _LEAST_STRONG, PAYLOAD - _LEAST_STRONG), stop - block)
        while strong:
            evidence = _evidence(payloads[block + trailing_zeros(strong)])
            strong = without_lowest_bit(strong)
            if evidence == _PROOF:
                return True
            total += evidence
    return total >= _ENOUGH - 1 and total >= (stop - first) // _TOKENS_PER_GRADE


@inlined
def _is_short_query(kinds: Buffer, first: int, stop: int) -> bool:
    """A few Vietnamese syllables, such as `quang cao`, are too few to hold evidence."""
    return stop - first <= _QUERY_TOKENS and not _holds_any(kinds, 0, VIETNAMESE - 1, first, stop)


@inlined
def _evidence_near(payloads: Buffer, run_start: int, run_stop: int, first: int, stop: int) -> int:
    total = 0
    for near in range(max(run_start - _NEARBY, first), min(run_stop + _NEARBY, stop)):
        total += _evidence(payloads[near])
    return total


@stage
def _mark_bare_runs(work: Buffer, first: int, stop: int) -> int:
    """Counts and marks the gaps that touch a run of syllables stripped of diacritics."""
    keys = unchecked(work.key)
    kinds = unchecked(work.kind)
    payloads = unchecked(work.syllable)
    is_bare = unchecked(work.is_bare)
    run_start = first
    count = 0
    for index in range(first, stop + 1):
        if index < stop and _continues_run(keys[index], kinds[index]):
            continue
        if index > run_start and _evidence_near(payloads, run_start, index, first, stop) >= _ENOUGH:
            for gap in range(max(run_start - 1, first), index):
                is_bare[gap] = True
                count += 1
        run_start = index + 1
    return count


@inlined
def _holds_diacritics(work: Buffer, first: int, stop: int) -> bool:
    for index in range(first, stop):
        key = unchecked(work.key)[index]
        if (unchecked(work.kind)[index] & VIETNAMESE != 0) & (key != bare(key)):
            return True
    return False


@stage
def find_spellings(work: Buffer, lines: int) -> None:
    """Sets each line's spelling, and `is_bare` for each gap."""
    kinds = unchecked(work.kind)
    payloads = unchecked(work.syllable)
    for number in range(lines):
        line = work.lines[number]
        if not _holds_diacritics(work, line.first, line.stop):
            has_evidence = _holds_any(payloads, _SOME << EVIDENCE_SHIFT, PAYLOAD, line.first, line.stop)
            if has_evidence or _is_short_query(kinds, line.first, line.stop):
                line.spelling = BARE
                for gap in range(line.first, line.stop):
                    unchecked(work.is_bare)[gap] = True
        elif _is_doubtful(payloads, line.first, line.stop):
            bare_gaps = _mark_bare_runs(work, line.first, line.stop)
            if bare_gaps >= line.stop - line.first:
                line.spelling = BARE
            elif bare_gaps:
                line.spelling = MIXED
