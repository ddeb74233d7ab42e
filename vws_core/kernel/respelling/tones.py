"""Moves tone marks among decomposed code points, since `hòa` and `hoà` are one syllable."""

from ..compiling import inlined, stage
from ..intrinsics import Buffer
from .unicode_forms import ASCII_LIMIT, LETTER, MARK, STROKE, kind_of

_ACUTE, _GRAVE, _TILDE, _HOOK, _DOT_BELOW = map(ord, "\u0301\u0300\u0303\u0309\u0323")
_CIRCUMFLEX, _BREVE, _HORN = map(ord, "\u0302\u0306\u031b")
_A, _E, _G, _I, _O, _Q, _U, _Y = b"aegioquy"
_LOWER_CASE_BIT = 0x20
_MOST_CODES_OF_A_SYLLABLE = 12


@inlined
def is_tone(code: int) -> bool:
    return code == _ACUTE or code == _GRAVE or code == _TILDE or code == _HOOK or code == _DOT_BELOW


@inlined
def is_vietnamese_only(code: int) -> bool:
    """Whether this is a mark that the languages which Vietnamese text quotes do not have."""
    return code == _HOOK or code == _DOT_BELOW or code == _HORN or code == _BREVE or code == STROKE


@inlined
def _is_vowel(code: int) -> bool:
    return code == _A or code == _E or code == _I or code == _O or code == _U or code == _Y


@inlined
def _takes_tone_second(first: int, second: int) -> bool:
    """Whether two lower-case letters are `oa`, `oe` or `uy`."""
    return (first == _O and (second == _A or second == _E)) or (first == _U and second == _Y)


@stage
def move_final_tones(codes: Buffer, count: int) -> None:
    """Turns a final `òa`, `òe` or `ùy`, in any tone and case, into `oà`, `oè` or `uỳ`."""
    for index in range(1, count - 1):
        tone = codes[index]
        if is_tone(tone) and _takes_tone_second(codes[index - 1] | _LOWER_CASE_BIT, codes[index + 1] | _LOWER_CASE_BIT):
            goes_on = index + 2 < count and (kind_of(codes[index + 2]) == LETTER or kind_of(codes[index + 2]) == MARK)
            if not goes_on:
                codes[index] = codes[index + 1]
                codes[index + 1] = tone


@inlined
def _tone_bearer(codes: Buffer, start: int, end: int) -> int:
    """The place of the vowel that takes the tone, among toneless codes, or -1 if they are no syllable."""
    first = start
    while first < end and not _is_vowel(codes[first]):
        first += 1
    if first == end:
        return -1
    # In `qua` and `gia` the first vowel belongs to the consonant.
    if first == start + 1 and first + 1 < end and _is_vowel(codes[first + 1]):
        is_qu = codes[start] == _Q and codes[first] == _U
        is_gi = codes[start] == _G and codes[first] == _I
        if is_qu or is_gi:
            first += 1
    stop = first
    modified = -1
    while stop < end and (_is_vowel(codes[stop]) or kind_of(codes[stop]) == MARK):
        if not _is_vowel(codes[stop]):
            modified = stop
        stop += 1
    for index in range(stop, end):
        if _is_vowel(codes[index]):
            return -1
    if modified >= 0:
        return modified
    is_stretched = stop - first > 1 and codes[stop - 1] == codes[stop - 2] and codes[stop - 1] != _O
    if is_stretched:  # As in `quáaa`, but not `xoóng`.
        return -1
    if stop < end or stop - first == 1:
        return stop - 1
    if stop - first == 2 and not _takes_tone_second(codes[first], codes[first + 1]):
        return first
    return first + 1


@inlined
def _move(codes: Buffer, origin: int, target: int) -> None:
    code = codes[origin]
    step = 1 if target > origin else -1
    for index in range(origin, target, step):
        codes[index] = codes[index + step]
    codes[target] = code


@stage
def place_tone(codes: Buffer, start: int, end: int) -> None:
    """Puts the one tone of a lower-case syllable where PhoBERT's spelling has it, wherever it was typed."""
    if end - start > _MOST_CODES_OF_A_SYLLABLE:
        return
    tone_at = -1
    for index in range(start, end):
        code = codes[index]
        if is_tone(code) and tone_at < 0:
            tone_at = index
        elif code >= ASCII_LIMIT and not (code == _CIRCUMFLEX or code == _BREVE or code == _HORN or code == STROKE):
            return
    if tone_at < 0:
        return
    _move(codes, tone_at, end - 1)
    bearer = _tone_bearer(codes, start, end - 1)
    _move(codes, end - 1, tone_at if bearer < 0 else bearer + 1)
