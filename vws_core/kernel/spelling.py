"""Notices where capitals say nothing about names, and where diacritics were left out."""

from .compiling import inlined, stage
from .folding import ALLUPPER, CASELESS, EDGE, LOWER, NUMBER, SYMBOL, TYPE_MASK, UPPER, VIETNAMESE, bare
from .intrinsics import Buffer, choose, first_bits, match_64_bytes, unchecked
from .state import FIRST

# A syllable's payload: its class, whether it is a family name, and how strongly its plain spelling suggests
# lost diacritics. That is the natural log of how much commoner it becomes when a corpus is stripped.
FAMILY_NAME, EVIDENCE_SHIFT, MAX_EVIDENCE = 16, 5, 7
_EVIDENCE_AMONG_ACCENTS, _EVIDENCE_ALONE = 10, 2
# Among accents, a line is searched only if two neighbours have this much between them. Few do.
_EVIDENCE_TO_SEARCH = 7
_TITLE_RUN = 7


@inlined
def _may_hold_title(types: Buffer, stop: int) -> bool:
    found = 0
    for block in range(FIRST, stop, 64 - _TITLE_RUN):
        run_starts = capitals = first_bits(match_64_bytes(types, block, UPPER, 0), min(63, stop - block))
        for distance in range(1, _TITLE_RUN):
            run_starts &= capitals >> distance
        found |= run_starts
    return found != 0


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
    elif _may_hold_title(types, stop):
        run_start = FIRST
        for index in range(FIRST, stop + 1):
            if types[index] != UPPER:
                if index - run_start >= _TITLE_RUN:
                    for member in range(run_start, index):
                        types[member] = CASELESS
                run_start = index + 1


@inlined
def _continues_run(key: int, kind: int) -> bool:
    """Runs of plain syllables end at a diacritic or a foreign word, but not at numbers or punctuation."""
    return ((kind & VIETNAMESE != 0) & (bare(key) == key)) | (kind == NUMBER) | (kind == SYMBOL)


@inlined
def _evidence(payload: int) -> int:
    """A spelling that never stands in accented text is proof alone."""
    evidence = payload >> EVIDENCE_SHIFT
    return choose(evidence == MAX_EVIDENCE, _EVIDENCE_AMONG_ACCENTS, evidence)  # type: ignore[no-any-return]


@stage
def find_bare_gaps(work: Buffer, stop: int) -> int:
    """Counts the gaps that touch a run of syllables stripped of diacritics. If any do, `is_bare` marks them."""
    keys, kinds, payloads = unchecked(work.key), unchecked(work.kind), unchecked(work.syllable)
    payloads[stop] = 0
    strongest = diacritics = 0
    for index in range(FIRST, stop):
        strongest = max(
            strongest, (payloads[index] >> EVIDENCE_SHIFT) + (payloads[index + 1] >> EVIDENCE_SHIFT)
        )
        diacritics |= keys[index] ^ bare(keys[index])
    if diacritics and strongest < _EVIDENCE_TO_SEARCH:
        return 0

    needed = _EVIDENCE_AMONG_ACCENTS if diacritics else _EVIDENCE_ALONE
    is_bare = unchecked(work.is_bare)
    run_start, evidence, count = FIRST, 0, 0
    for index in range(FIRST, stop + 1):
        is_bare[index] = False
        if index < stop and _continues_run(keys[index], kinds[index]):
            evidence += _evidence(payloads[index])
            continue
        if evidence >= needed:
            for gap in range(max(run_start - 1, FIRST), index):
                is_bare[gap] = True
            count += index - max(run_start - 1, FIRST)
        run_start, evidence = index + 1, 0
    return count
