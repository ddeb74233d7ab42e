"""Decides every gap of a group of scanned lines, by the steps of a plan."""

from ..model.layout import ACCENTED, BARE, REACH, SYMBOL
from .compiling import rule, stage
from .intrinsics import Buffer, as_int, clear, int64_at, unchecked
from .match import fix_long_words, fix_user_words, match_backward, match_forward, match_phrases, mix_keys
from .misspellings import join_misspelt_words
from .repair import (
    adopt_dictionary_words,
    join_queries,
    keep_english_apart,
    part_names,
    verify_four_syllables,
    verify_low_confidence,
    verify_three_syllables,
)
from .score import look_up_syllables, score_gaps
from .spelling import assign_types, find_english, find_spellings
from .state import BACKWARD, BLANKS, CLASSIFY, FIRST, FORWARD, LONG_WORDS, MIXED, POST


@rule
def _classify(work: Buffer, plan: Buffer, spelling: int, first: int, stop: int) -> None:
    mix_keys(work, first, stop, spelling)
    if spelling == BARE:
        look_up_syllables(work, int64_at(plan.syllables[spelling]), first, stop)
    candidates = match_phrases(work, int64_at(plan.phrases[spelling]), first, stop)
    score_gaps(work, plan, spelling, first, stop)
    if plan.steps & LONG_WORDS:
        fix_long_words(work, candidates)
    if plan.steps & POST:
        verify_low_confidence(work, plan, first, stop)
        verify_three_syllables(work, plan, first, stop)
    if plan.steps & POST and plan.adapts_to_spelling:
        verify_four_syllables(work, first, stop)
        part_names(work, first, stop)
        join_queries(work, first, stop)
    if plan.steps & POST and plan.spellings[spelling]:
        join_misspelt_words(work, plan, first, stop)
    if plan.adapts_to_spelling:
        keep_english_apart(work, first, stop)
    if plan.dictionary[spelling]:
        adopt_dictionary_words(work, int64_at(plan.dictionary[spelling]), plan.believes_dictionary != 0, first, stop)


@stage
def _save_decisions(work: Buffer, first: int, stop: int) -> None:
    for gap in range(first, stop):
        work.saved_joined[gap] = work.joined[gap]
        work.saved_stage[gap] = work.stage[gap]
        work.saved_score[gap] = work.score[gap]


@stage
def _restore_accented_gaps(work: Buffer, first: int, stop: int) -> None:
    """Where both spellings claim a syllable for different words, the one with diacritics knows better."""
    for gap in range(first, stop):
        if not work.is_bare[gap]:
            if work.saved_joined[gap] and not work.joined[gap]:
                work.joined[gap - 1] &= not work.is_bare[gap - 1]
                work.joined[gap + 1] &= not work.is_bare[gap + 1]
            work.joined[gap] = work.saved_joined[gap]
            work.stage[gap] = work.saved_stage[gap]
            work.score[gap] = work.saved_score[gap]


@stage
def _clauses_with_bare_gaps(work: Buffer, first: int, stop: int) -> tuple[int, int]:
    """The tokens that can sway a bare gap. No word crosses a symbol, though the classifier sees a little past one."""
    left = first
    while not work.is_bare[left]:
        left += 1
    while left > first and work.kind[left] != SYMBOL:
        left -= 1
    right = stop
    while not work.is_bare[right - 1]:
        right -= 1
    while right < stop and work.kind[right] != SYMBOL:
        right += 1
    return max(left - REACH, first), min(right + 1 + REACH, stop)


@stage
def _classify_bare_gaps(work: Buffer, plan: Buffer, first: int, stop: int) -> None:
    """Decides them again, in lines that have been decided as ACCENTED and that hold some."""
    left, right = _clauses_with_bare_gaps(work, first, stop)
    _save_decisions(work, first, stop)
    _classify(work, plan, as_int(BARE), left, right)
    _restore_accented_gaps(work, first, stop)


@stage
def _classify_each_spelling(work: Buffer, plan: Buffer, lines: int, stop: int) -> None:
    """Gaps in text without diacritics are decided by the BARE weights, others by the ACCENTED ones."""
    assign_types(work, lines, stop, plan.adapts_to_spelling != 0)
    if plan.adapts_to_spelling:
        find_english(work, stop)
        find_spellings(work, lines)
    first = as_int(FIRST)
    for number in range(lines):
        needed = work.lines[number].spelling
        run_stop = work.lines[number].stop + BLANKS
        if number + 1 < lines and work.lines[number + 1].spelling == needed:
            continue
        _classify(work, plan, ACCENTED if needed == MIXED else needed, first, run_stop)
        if needed == MIXED:
            _classify_bare_gaps(work, plan, first, run_stop)
        first = run_stop


@stage
def decide_gaps(work: Buffer, plan: Buffer, lines: int) -> None:
    """Fills `joined`, `stage`, `score` and `is_bare`."""
    kinds = unchecked(work.kind)
    joined = unchecked(work.joined)
    first = as_int(FIRST)
    stop = work.lines[lines - 1].stop + BLANKS
    clear(work.is_bare, first, stop - first)
    if plan.steps & CLASSIFY:
        _classify_each_spelling(work, plan, lines, stop)
    else:
        clear(work.joined, first, stop - first)
        clear(work.score, first, stop - first)
    if plan.steps & (FORWARD | BACKWARD) or plan.user_words[ACCENTED]:
        mix_keys(work, first, stop, as_int(ACCENTED))
    if plan.steps & (FORWARD | BACKWARD):
        candidates = match_phrases(work, int64_at(plan.dictionary[ACCENTED]), first, stop)
        if plan.steps & FORWARD:
            match_forward(work, stop)
        else:
            match_backward(work, candidates, stop)
    for gap in range(first, stop - 1):
        joined[gap] &= (kinds[gap] != SYMBOL) & (kinds[gap + 1] != SYMBOL)
    if plan.user_words[ACCENTED]:
        fix_user_words(work, int64_at(plan.user_words[ACCENTED]), stop)
