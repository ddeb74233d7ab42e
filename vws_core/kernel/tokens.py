"""Where a token ends. URLs, numbers, codes, abbreviations and emoji stay whole; punctuation stands alone.

Every rule consumes what it reads or looks a bounded way ahead, so time is linear. No rule looks behind, or
past whitespace, which is what lets the scanner remember a token by the bytes up to the next space.
"""

import numpy as np

from ..model.layout import ALLUPPER, LOWER, NUMBER, SYMBOL, TYPE_MASK, UPPER, VIETNAMESE
from . import characters as ch
from .characters import base_of, class_of, visible
from .compiling import inlined, stage
from .folding import bare, fold, fold_from, is_among, key_set, pack, tone_in
from .intrinsics import Buffer, as_int, constant

_DOT, _COMMA, _COLON, _SLASH, _HYPHEN, _PLUS, _AT, _HASH, _PERCENT, _UNDERSCORE = b".,:/-+@#%_"
_APOSTROPHE, _AMPERSAND, _DEGREE, _EQUALS, _LESS, _SEMICOLON, _CARET, _THREE = b"'&\xb0=<;^3"
_WWW = pack("www")
_MAX_LOCAL_PART = 64  # The longest that RFC 5321 allows before the @.
_FIRST_FLAG_LETTER, _LAST_FLAG_LETTER, _JOINER = 0x1F1E6, 0x1F1FF, 0x200D

(_IN_EMAIL, _ENDS_URL, _TRAILS_URL, _OPENS, _CLOSES, _REPEATS, _MOUTH, _CONNECTS) = (1 << n for n in range(8))


@constant
def _roles() -> np.ndarray:
    roles = np.zeros(0x2030, np.uint8)
    for role, signs in {
        _IN_EMAIL: "._+-%",
        _ENDS_URL: '<>"`“”‘«»…',
        _TRAILS_URL: ".,;:!?'*([{",
        _OPENS: "([{",
        _CLOSES: ")]}",
        _REPEATS: ".!?-=*~^#+…",
        _MOUTH: ")(dpv3",
        _CONNECTS: ".,:/-+'&°%#",
    }.items():
        roles[[ord(sign) for sign in signs]] |= role
    return roles


@constant
def _abbreviations() -> np.ndarray:
    """Those that keep their full stop. None is also a syllable."""
    titles = "gs pgs ts tskh ths bs bsck ds ks kts ls cn mr mrs ms dr prof jr sr st"
    return key_set(f"{titles} tp tx tt th tr nxb ltd inc corp vs etc".split())


@constant
def _domains() -> np.ndarray:
    """Common top-level domains and file endings."""
    return key_set("com net org vn bat bin doc docx xls xlsx ppt pptx pdf txt csv jpg png zip py".split())


@inlined
def _has_role(character: int, role: int) -> bool:
    return base_of(character) < len(_roles()) and _roles()[base_of(character)] & role != 0


@inlined
def _is_wordlike(character: int) -> bool:
    return class_of(character) >= ch.DIGIT or base_of(character) == _UNDERSCORE


@stage
def _run_end(text: Buffer, position: int, end: int) -> tuple[int, int, bool]:
    """Reads letters, digits and underscores. Gives their end, the last one, and whether any was an underscore."""
    last, underscored, cursor = 0, False, position
    while True:
        character, cursor = ch.decode(text, cursor, end)
        if _is_wordlike(character):
            last, position = character, cursor
            underscored |= base_of(character) == _UNDERSCORE
        elif class_of(character) == ch.MARK:
            position = cursor
        elif class_of(character) != ch.INVISIBLE:
            return position, last, underscored


@stage
def _url_end(text: Buffer, position: int, end: int) -> int:
    """Leaves out the sentence's own punctuation, and brackets that the URL did not open."""
    cursor, depth = position, 0
    while True:
        character, cursor = visible(text, cursor, end)
        depth += _has_role(character, _OPENS) - _has_role(character, _CLOSES)
        character_class = class_of(character)
        if character_class <= ch.CONTROL or character_class == ch.EMOJI or depth < 0:
            return position
        if _has_role(character, _ENDS_URL):
            return position
        if not _has_role(character, _TRAILS_URL):
            position = cursor


@stage
def _email_end(text: Buffer, position: int, end: int) -> int:
    """The end of an address whose first run of letters stops at `position`, or 0."""
    character = previous = 0
    for _ in range(_MAX_LOCAL_PART):
        character, position = visible(text, position, end)
        is_ellipsis = character == previous and base_of(character) == _DOT
        if is_ellipsis or not (class_of(character) >= ch.MARK or _has_role(character, _IN_EMAIL)):
            break
        previous = character
    address_end = 0
    if base_of(character) != _AT:
        return 0
    while _is_wordlike(visible(text, position, end)[0]):
        address_end = _run_end(text, position, end)[0]
        character, position = visible(text, address_end, end)
        if base_of(character) != _DOT and base_of(character) != _HYPHEN:
            break
    return address_end


@inlined
def _is_letter(key: int) -> bool:
    return key > 0 and key >> 5 & 31 == 0 and tone_in(key) == 0


@inlined
def _is_syllable(key: int, kind: int) -> bool:
    """A lone letter counts as an initial or a label instead."""
    return kind & VIETNAMESE != 0 and not _is_letter(key)


@inlined
def _is_abbreviation(key: int, kind: int) -> bool:
    return (_is_letter(key) and kind & TYPE_MASK == UPPER) or is_among(_abbreviations(), key)


@stage
def _dot_joins(left: int, left_kind: int, right: int, right_kind: int) -> bool:
    """Tells `TP.HCM`, `Q.1`, `v.v` and `example.com` from a missing space after a full stop."""
    left_type, right_type = left_kind & TYPE_MASK, right_kind & TYPE_MASK
    if is_among(_domains(), right) and right_type == LOWER:
        return bare(left) == left or not right_kind & VIETNAMESE
    if _is_syllable(right, right_kind):
        return False
    if _is_abbreviation(left, left_kind) or _is_letter(left):
        return right_type != UPPER or _is_abbreviation(right, right_kind)
    if _is_syllable(left, left_kind):
        return bare(left) == left and right_type == LOWER
    return right_type != UPPER and (left_type != NUMBER or right_type == LOWER)


@stage
def _hyphen_joins(left: int, left_kind: int, right: int, right_kind: int) -> bool:
    """Tells loanwords such as `Lê-nin` and `ki-lô` from two words, as in `kinh tế-xã hội`."""
    if not (_is_syllable(left, left_kind) and _is_syllable(right, right_kind)):
        return not (right_kind & VIETNAMESE and left_kind == NUMBER and tone_in(right) > 0)
    if right_kind & TYPE_MASK == UPPER:
        return False
    # Loanwords take the level tone or the acute.
    return left_kind & TYPE_MASK == UPPER or (tone_in(left) <= 1 and tone_in(right) <= 1)


@stage
def _connects(text: Buffer, sign: int, left_start: int, left_end: int, right_start: int, right_end: int) -> bool:
    """Whether a sign between two runs, not both digits at the join, makes one token of them."""
    if sign == _COMMA or sign == _COLON:
        return False
    left, left_kind = fold(text, left_start, left_end)
    right, right_kind = fold(text, right_start, right_end)
    if sign == _DOT:
        return _dot_joins(left, left_kind, right, right_kind)
    if sign == _HYPHEN:
        return _hyphen_joins(left, left_kind, right, right_kind)
    if sign == _APOSTROPHE or sign == _DEGREE:
        return True
    left_is_word = _is_syllable(left, left_kind) and not (left_kind & TYPE_MASK == ALLUPPER and bare(left) == left)
    right_is_word = _is_syllable(right, right_kind) and not (
        right_kind & TYPE_MASK == ALLUPPER and bare(right) == right
    )
    return not (left_is_word or right_is_word) or (sign == _AMPERSAND and left_kind & TYPE_MASK == ALLUPPER)


@stage
def _word_end(text: Buffer, start: int, end: int) -> tuple[int, bool]:
    """The end of a token that starts with a letter or digit, and whether it must stay out of words."""
    position, last, is_symbol = _run_end(text, start, end)
    character, following = visible(text, position, end)
    if class_of(character) != ch.SIGN:
        return position, is_symbol
    if base_of(character) == _AT or _has_role(character, _IN_EMAIL):
        address_end = _email_end(text, position, end)
        if address_end:
            return address_end, True

    run_start, dots, is_address = start, 0, False
    while _has_role(character, _CONNECTS):
        sign = base_of(character)
        ahead, beyond = visible(text, following, end)
        if sign == _COLON and base_of(ahead) == _SLASH and base_of(visible(text, beyond, end)[0]) == _SLASH:
            return _url_end(text, position, end), True
        if sign == _SLASH and is_address and _is_wordlike(ahead):
            return _url_end(text, position, end), True
        if sign == _PERCENT or sign == _HASH or (sign == _PLUS and base_of(ahead) == _PLUS):
            # Suffixes: 37%, C#, C++.
            if (class_of(last) == ch.DIGIT) != (sign == _PERCENT) or (sign != _PERCENT and position - start > 1):
                break
            position = beyond if sign == _PLUS else following
            character, following = visible(text, position, end)
            is_symbol |= _is_wordlike(character)
            last = 0
            continue
        if not _is_wordlike(ahead):
            break
        right_end, right_last, underscored = _run_end(text, following, end)
        between_digits = class_of(last) == ch.DIGIT and class_of(ahead) == ch.DIGIT
        # Once a token has hyphens, as `ki-lô-mét` does, it keeps the rest of them.
        if not (between_digits or (sign == _HYPHEN and run_start > start and class_of(last) > ch.DIGIT and not dots)):
            if sign == _DOT and position - start == 3 and fold(text, start, position)[0] == _WWW:
                return _url_end(text, position, end), True
            if not _connects(text, sign, run_start, position, following, right_end):
                break
            dots += sign == _DOT
            is_address = sign == _DOT and class_of(ahead) == ch.LOWERCASE and right_end - following > 1
        run_start, position, last = following, right_end, right_last
        is_symbol |= underscored or is_address
        character, following = visible(text, position, end)

    if base_of(character) == _DOT:
        ahead = visible(text, following, end)[0]
        key, kind = fold(text, run_start, position)
        is_whole = run_start == start or dots > 0
        if is_whole and base_of(ahead) != _DOT and (_is_abbreviation(key, kind) or (dots and _is_letter(key))):
            return following, True
    return position, is_symbol


@stage
def _emoticon_end(text: Buffer, first: int, position: int, end: int) -> int:
    """The end of `:))`, `;-)`, `<3` or `^_^`, or 0."""
    eyes = base_of(first)
    mouth, position = visible(text, position, end)
    if (eyes == _CARET or eyes == _HYPHEN) and base_of(mouth) == _UNDERSCORE:
        second_eye, position = visible(text, position, end)
        return position if second_eye == first else 0
    if eyes == _COLON or eyes == _SEMICOLON or eyes == _EQUALS:
        if base_of(mouth) == _HYPHEN:
            mouth, position = visible(text, position, end)
        if not _has_role(mouth, _MOUTH) or ch.tone_of(mouth) or ch.modifier_of(mouth):
            return 0
        if eyes != _COLON and class_of(mouth) != ch.SIGN:
            return 0
    elif eyes != _LESS or base_of(mouth) != _THREE:
        return 0
    character, following = visible(text, position, end)
    while character == mouth and class_of(mouth) == ch.SIGN:
        position = following
        character, following = visible(text, position, end)
    continues_number = class_of(mouth) == ch.DIGIT and class_of(visible(text, following, end)[0]) == ch.DIGIT
    if class_of(character) == ch.SIGN and (continues_number or base_of(character) == _PERCENT):
        return 0
    # `:)cảm ơn` smiles, but `:(xem` opens a bracket and `:Dân` starts a word.
    return 0 if class_of(character) >= ch.MARK and not _has_role(mouth, _CLOSES) else position


@stage
def _sign_end(text: Buffer, first: int, position: int, end: int) -> int:
    """Takes marks, the rest of an emoji sequence or flag, and repeats such as `...`."""
    needs_partner = _FIRST_FLAG_LETTER <= base_of(first) <= _LAST_FLAG_LETTER
    cursor, after_joiner = position, False
    while True:
        character, cursor = ch.decode(text, cursor, end)
        character_class = class_of(character)
        if character_class != ch.INVISIBLE:
            is_partner = needs_partner and _FIRST_FLAG_LETTER <= base_of(character) <= _LAST_FLAG_LETTER
            is_joined = after_joiner and character_class == ch.EMOJI and class_of(first) == ch.EMOJI
            is_repeat = character == first and _has_role(first, _REPEATS)
            if not (character_class == ch.MARK or is_partner or is_joined or is_repeat):
                return position
            position, needs_partner = cursor, False
        after_joiner = base_of(character) == _JOINER


@inlined
def _ends_plainly(text: Buffer, position: int, end: int, key: int, kind: int) -> bool:
    """Whether what follows a run of letters is nothing that a rule could add to it."""
    character, following = ch.decode(text, position, end)
    if class_of(character) != ch.SIGN or not (_has_role(character, _IN_EMAIL | _CONNECTS) or base_of(character) == _AT):
        return True
    if class_of(ch.decode(text, following, end)[0]) > ch.CONTROL:
        return False
    sign = base_of(character)
    return sign == _COMMA or sign == _COLON or (sign == _DOT and not _is_abbreviation(key, kind))


@stage
def read_token(text: Buffer, start: int, end: int) -> tuple[int, int, int]:
    """The end, key and kind of the token at `start`, which must hold a visible character."""
    first, position = ch.decode(text, start, end)
    if class_of(first) >= ch.DIGIT:
        # Most tokens are one run of letters, and need only this one reading.
        key, kind, run_end = fold_from(text, start, end, as_int(ch.MARK))
        if _ends_plainly(text, run_end, end, key, kind):
            return run_end, key, kind
    is_symbol = True
    if _is_wordlike(first):
        position, is_symbol = _word_end(text, start, end)
    elif class_of(first) != ch.CONTROL:
        sign, second = base_of(first), visible(text, position, end)[0]
        is_tag = (sign == _AT or sign == _HASH) and _is_wordlike(second)
        is_signed = (sign == _HYPHEN or sign == _PLUS) and class_of(second) == ch.DIGIT
        if is_tag or is_signed:
            position = _word_end(text, position, end)[0]
        else:
            position = _emoticon_end(text, first, position, end) or _sign_end(text, first, position, end)
    key, kind = fold(text, start, position)
    return position, key, SYMBOL if is_symbol else kind
