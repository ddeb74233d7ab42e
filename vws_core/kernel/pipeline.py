"""Runs the stages over rows of text, a line at a time. These are the kernel's two entry points."""

from numba import types

from . import emit
from .compiling import entry_point, stage
from .features import TRAITS, write_traits
from .folding import SYMBOL
from .intrinsics import Buffer, as_int, copy_bytes, int64_at, unchecked
from .match import fix_long_words, fix_user_words, match_backward, match_forward, match_phrases, mix_keys
from .repair import adopt_dictionary_words, keep_english_apart, verify_low_confidence, verify_three_syllables
from .scan import scan_line
from .score import look_up_syllables, score_gaps
from .spelling import assign_types, find_bare_gaps, find_english
from .state import (
    ACCENTED,
    BACKWARD,
    BARE,
    CLASSIFY,
    FIRST,
    FORWARD,
    LANES,
    LONG_WORDS,
    POST,
    WINDOW,
    as_plan,
    as_workspace,
)

_TAB = ord("\t")
_TRAIT_COUNT = len(TRAITS)
# Decisions this near the end of a full window lack their right context, so the next window makes them again.
_WINDOW_OVERLAP = 128

_ADDRESS = types.int64  # A record takes two microseconds to unbox, its address none.
_TEXT = types.Bytes(types.uint8, 1, "C")  # Any buffer unboxes as this type.
_INTEGERS = types.int64[::1]


@stage
def _classify(work: Buffer, plan: Buffer, spelling: int, stop: int, has_english: bool) -> None:
    candidates = match_phrases(work, int64_at(plan.phrases[spelling]), stop)
    score_gaps(work, plan, spelling, stop)
    if plan.steps & LONG_WORDS:
        fix_long_words(work, candidates)
    if plan.steps & POST:
        verify_low_confidence(work, plan, stop)
        verify_three_syllables(work, stop)
    if has_english:
        keep_english_apart(work, stop)
    if plan.dictionary[spelling]:
        adopt_dictionary_words(work, int64_at(plan.dictionary[spelling]), stop)


@stage
def _save_decisions(work: Buffer, stop: int) -> None:
    for gap in range(FIRST, stop):
        work.saved_joined[gap], work.saved_stage[gap] = work.joined[gap], work.stage[gap]
        work.saved_score[gap] = work.score[gap]


@stage
def _restore_accented_gaps(work: Buffer, stop: int) -> None:
    """Where both spellings claim a syllable for different words, the one with diacritics knows better."""
    for gap in range(FIRST, stop):
        if not work.is_bare[gap]:
            if work.saved_joined[gap] and not work.joined[gap]:
                work.joined[gap - 1] &= not work.is_bare[gap - 1]
                work.joined[gap + 1] &= not work.is_bare[gap + 1]
            work.joined[gap], work.stage[gap] = work.saved_joined[gap], work.saved_stage[gap]
            work.score[gap] = work.saved_score[gap]


@stage
def _classify_each_spelling(work: Buffer, plan: Buffer, stop: int) -> bool:
    """Gaps in text without diacritics are decided by the BARE weights, others by the ACCENTED ones."""
    assign_types(work, stop, plan.adapts_to_spelling != 0)
    has_english = plan.adapts_to_spelling != 0 and find_english(work, stop)
    bare_gaps = 0
    for spelling in range(2):
        if spelling == BARE:
            mix_keys(work, stop, spelling)
            look_up_syllables(work, int64_at(plan.syllables[spelling]), stop)
        elif plan.adapts_to_spelling:
            bare_gaps = find_bare_gaps(work, stop)
        is_mixed = 0 < bare_gaps < stop - FIRST
        if spelling == BARE or is_mixed or not bare_gaps:
            _classify(work, plan, spelling, stop, has_english)
        if not bare_gaps:
            return False
        if is_mixed and spelling == ACCENTED:
            _save_decisions(work, stop)
        elif is_mixed:
            _restore_accented_gaps(work, stop)
    return True


@stage
def _decide_gaps(work: Buffer, plan: Buffer, stop: int) -> bool:
    """Fills `joined`, and says whether any of the line lacks its diacritics."""
    kinds, joined, scores = unchecked(work.kind), unchecked(work.joined), unchecked(work.score)
    has_bare = False
    mix_keys(work, stop, as_int(ACCENTED))
    if plan.steps & CLASSIFY:
        has_bare = _classify_each_spelling(work, plan, stop)
    else:
        for gap in range(FIRST, stop):
            joined[gap] = scores[gap] = 0
        if plan.steps & (FORWARD | BACKWARD):
            candidates = match_phrases(work, int64_at(plan.dictionary[ACCENTED]), stop)
            if plan.steps & FORWARD:
                match_forward(work, stop)
            else:
                match_backward(work, candidates, stop)
    for gap in range(FIRST, stop - 1):
        joined[gap] &= (kinds[gap] != SYMBOL) & (kinds[gap + 1] != SYMBOL)
    if plan.user_words[ACCENTED]:
        if has_bare:
            mix_keys(work, stop, as_int(ACCENTED))
        fix_user_words(work, int64_at(plan.user_words[ACCENTED]), stop)
    return has_bare


@stage
def _window_cut(work: Buffer) -> int:
    """The token that opens the next window: the one after the last symbol, or failing that the last word."""
    latest = FIRST + WINDOW - _WINDOW_OVERLAP
    cut = latest
    for index in range(FIRST + WINDOW // 2, latest):
        is_better = work.kind[index - 1] == SYMBOL or cut == latest or work.kind[cut - 1] != SYMBOL
        if is_better and not work.joined[index - 1]:
            cut = index
    work.joined[cut - 1] = False
    return cut


@entry_point(_ADDRESS, _ADDRESS, types.int64, _TEXT, _INTEGERS, types.uint8[::1], _INTEGERS, _INTEGERS)
def segment_rows(
    work_at: int,
    plan_at: int,
    form: int,
    data: Buffer,
    offsets: Buffer,
    out: Buffer,
    marks: Buffer,
    row_ends: Buffer,
) -> int:
    """Writes bytes to `out` and integers to `marks`. Each row's end, and the result, count what `form` is made of."""
    work, plan = as_workspace(work_at), as_plan(plan_at)
    text, readable = unchecked(data), len(data)
    size = count = written = 0
    for row in range(len(offsets) - 1):
        position, end = offsets[row], min(offsets[row + 1], readable)
        characters, trailing_space = 0, False
        while position < end:
            stop, break_start, following = scan_line(work, plan, text, position, end, readable)
            has_bare = stop > FIRST and _decide_gaps(work, plan, stop)
            if break_start == following < end:
                stop = _window_cut(work)
                break_start = following = work.start[stop]

            if form == emit.INLINE:
                size = emit.emit_inline(work, stop, text, position, following, unchecked(out), size)
            elif form == emit.TOKENS:
                size = emit.emit_tokens(work, stop, text, readable, unchecked(out), size)
                trailing_space |= stop > FIRST
                if following > break_start and text[break_start] != _TAB:
                    copy_bytes(out, size - trailing_space, text, break_start, following - break_start)
                    size, trailing_space = size - trailing_space + following - break_start, False
            elif form == emit.SPANS:
                span = position, following, readable
                characters, count = emit.emit_spans(work, stop, text, span, characters, unchecked(marks), count)
            elif form == emit.ANALYSIS:
                count = emit.emit_analysis(work, stop, has_bare, marks, count)
            else:
                size, count = emit.emit_words(
                    work, stop, text, readable, unchecked(out), size, unchecked(marks), count, form
                )
            position = following
        size -= trailing_space
        written = row_ends[row] = size if form <= emit.LINES else count
    return written


@entry_point(
    _ADDRESS, _ADDRESS, types.int64, _INTEGERS, _TEXT, _INTEGERS, _INTEGERS, types.int32[:, ::1]
)  # fmt: skip
def describe_gaps(
    work_at: int,
    plan_at: int,
    spelling: int,
    keys: Buffer,
    kinds: Buffer,
    lines: Buffer,
    gaps: Buffer,
    out: Buffer,
) -> int:
    """Writes the traits of the given gaps, which rise, exactly as the classifier sees them, then the score."""
    work, plan = as_workspace(work_at), as_plan(plan_at)
    done = 0
    for line in range(len(lines) - 1):
        shift, stop = FIRST - lines[line], FIRST + lines[line + 1] - lines[line]
        if done == len(gaps) or gaps[done] >= lines[line + 1]:
            continue
        for index in range(FIRST, stop):
            work.key[index], work.kind[index] = keys[index - shift], kinds[index - shift]
        mix_keys(work, stop, spelling)
        assign_types(work, stop, plan.adapts_to_spelling != 0)
        look_up_syllables(work, int64_at(plan.syllables[spelling]), stop)
        match_phrases(work, int64_at(plan.phrases[spelling]), stop)
        score_gaps(work, plan, spelling, stop)
        while done < len(gaps) and gaps[done] < lines[line + 1]:
            write_traits(work, gaps[done] + shift)
            for place in range(_TRAIT_COUNT):
                out[done, place] = work.lanes[place * LANES]
            out[done, _TRAIT_COUNT] = work.score[gaps[done] + shift]
            done += 1
    return done
