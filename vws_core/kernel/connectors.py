"""Whether a sign between two runs of letters makes one token of them, and where a number is glued to a word."""

from itertools import product

from ..model.layout import ALLUPPER, LOWER, NUMBER, OTHER, TYPE_MASK, UPPER, VIETNAMESE
from . import characters as ch
from . import signs
from .addresses import domains, is_ending, leads_to_ending
from .characters import base_of, class_of, visible
from .compiling import inlined, rule
from .folding import fold, is_among, tone_in
from .intrinsics import Buffer
from .word_sets import has_diacritics, is_letter, is_shorter, is_syllable, key_of, word_set

_Y = key_of("y")
_NO = key_of("no")
_ACUTE = 1

# Those that keep their full stop. None is also a syllable.
_abbreviations = word_set(
    "gs pgs ts tskh ths bs bsck ds ks kts ls cn mr mrs ms dr prof jr sr st ph tp tx tt th tr nxb ltd inc corp vs etc"
)
# Units that are spelt like syllables, and that stay on their number.
_units = word_set("min sec bit gam lit met ram rom rem cap top gen")
# And units that are not, which a hyphen parts from the next number in `10 kg-20 kg`.
_range_units = word_set("kg mg km cm mm ml ha tr usd vnd")

# Loanwords are written with simple syllables: one vowel, and no tone but the acute that a final stop needs.
_LOAN_ONSETS = ["", *"b c đ g gh k l m n p ph r s t v x".split()]
_OPEN = product(_LOAN_ONSETS, "aeêioôơu")
_CLOSED = product(_LOAN_ONSETS, "aăâeêioôơu", ("n", "m", "ng", "\u0301c", "\u0301p", "\u0301t"))
_OTHERS = "dôn dun héc giắc banh tinh lanh moóc phích tua may boong rập"
_open_in_loans = word_set(" ".join([*map("".join, _OPEN), "dơ de xy"]))
_closed_in_loans = word_set(" ".join([*map("".join, _CLOSED), _OTHERS]))
_never_in_loans = word_set("xe sân dân nông công văn tư lâm tâm ngân")
# Two closed syllables are too often Vietnamese, so they make a loanword only if one of them is among these.
_marks_of_loans = word_set(
    "vắc xin ăng ten rôn bon nít tông phích banh bin véc men ping pong xơn tơn mét lít gam níc xít rút mít síp "
    "cốp tốp két pót ét"
)


@rule
def is_abbreviation(key: int, kind: int) -> bool:
    return (is_letter(key) and kind & TYPE_MASK == UPPER) or is_among(_abbreviations(), key)


@rule
def _dot_joins(left: int, left_kind: int, right: int, right_kind: int, leads_on: bool) -> bool:
    """Tells `TP.HCM`, `Q.1`, `V.League` and `example.com` from a missing space after a full stop."""
    left_type = left_kind & TYPE_MASK
    right_type = right_kind & TYPE_MASK
    if is_ending(right):
        if right_type == LOWER:
            return not has_diacritics(left) or not right_kind & VIETNAMESE
        is_name = right_type == ALLUPPER or not is_syllable(left, left_kind)
        is_name &= left_type != NUMBER and not has_diacritics(left)
        if is_name and (is_among(domains(), right) or not right_kind & VIETNAMESE):
            return True
    if leads_on and not has_diacritics(left) and not has_diacritics(right) and right_type != UPPER:
        return True
    if is_syllable(right, right_kind):
        return False
    if is_letter(left):
        return right_type != UPPER or left_type == UPPER or is_abbreviation(right, right_kind)
    if is_abbreviation(left, left_kind):
        return right_type != UPPER or is_abbreviation(right, right_kind)
    if is_syllable(left, left_kind):
        if left_type != UPPER or has_diacritics(left) or has_diacritics(right):
            return False
        return right_type == LOWER or (left == _NO and right_type == NUMBER)
    if left_type == NUMBER:
        return right_type == LOWER and is_letter(right)
    if right_type == LOWER:
        return not has_diacritics(left) and not has_diacritics(right)
    return right_type != UPPER or (left_type != LOWER and is_shorter(left, 4) and is_letter(right))


@rule
def _suits_loanword(key: int) -> bool:
    if is_among(_never_in_loans(), key):
        return False
    return is_among(_open_in_loans(), key) or is_among(_closed_in_loans(), key)


@rule
def _is_loanword(left: int, right: int) -> bool:
    """Whether two syllables sound like `mô-đun` or `vắc-xin`."""
    if not (_suits_loanword(left) and _suits_loanword(right)):
        return False
    has_open_syllable = is_among(_open_in_loans(), left) or is_among(_open_in_loans(), right)
    return has_open_syllable or is_among(_marks_of_loans(), left) or is_among(_marks_of_loans(), right)


@rule
def _is_plainly_a_word(key: int, kind: int) -> bool:
    """Whether a syllable is too Vietnamese to be part of a foreign word or a code."""
    return is_syllable(key, kind) and has_diacritics(key) and not _suits_loanword(key)


@rule
def _hyphen_joins(left: int, left_kind: int, right: int, right_kind: int, has_third_part: bool) -> bool:
    """Tells loanwords such as `Lê-nin` and `ki-lô` from two words, as in `sản xuất-kinh doanh`."""
    left_type = left_kind & TYPE_MASK
    right_type = right_kind & TYPE_MASK
    left_is_syllable = is_syllable(left, left_kind) or (left == _Y and has_diacritics(right))
    right_is_syllable = is_syllable(right, right_kind) or right == _Y
    if left_is_syllable and right_is_syllable:
        if right_type == UPPER:
            return False
        if left_type == UPPER:
            return has_third_part or tone_in(right) == 0 or _suits_loanword(right)
        if has_third_part:
            return tone_in(left) <= _ACUTE and tone_in(right) <= _ACUTE
        is_plain = not has_diacritics(left) and not has_diacritics(right)
        may_be_english = is_plain and is_shorter(left, 4) and is_shorter(right, 4) and right != _Y
        return may_be_english or _is_loanword(left, right)
    if left_is_syllable and (right_type == NUMBER or right_type == OTHER):
        return not (has_diacritics(left) or (left_type == LOWER and not is_among(_units(), left)))
    if left_type == LOWER and right_type == NUMBER and is_among(_range_units(), left):
        return False
    if left_type == NUMBER:
        return not (right_kind & VIETNAMESE and tone_in(right) > 0)
    if has_third_part or is_letter(left) or is_letter(right) or (has_diacritics(left) and has_diacritics(right)):
        return True
    if left_type == UPPER and right_type == LOWER and is_shorter(left, 4) and not left_is_syllable:
        return True  # A transcribed name, such as `Bru-nây`.
    return not (_is_plainly_a_word(left, left_kind) or _is_plainly_a_word(right, right_kind))


@inlined
def _is_word_beside_code(key: int, kind: int) -> bool:
    return is_syllable(key, kind) and (kind & TYPE_MASK != ALLUPPER or has_diacritics(key))


@rule
def connects(text: Buffer, sign: int, left_span: tuple[int, int], right_span: tuple[int, int], end: int) -> bool:
    """Whether a sign between two runs, not both digits at the join, makes one token of them."""
    if sign == signs.COMMA or sign == signs.COLON or sign == signs.QUESTION:
        return False
    left, left_kind = fold(text, left_span[0], left_span[1])
    right, right_kind = fold(text, right_span[0], right_span[1])
    after, beyond = visible(text, right_span[1], end)
    goes_on = signs.is_wordlike(visible(text, beyond, end)[0])
    if sign == signs.DOT:
        is_plain = not has_diacritics(left) and not has_diacritics(right)
        is_country = right_kind & TYPE_MASK == LOWER and is_shorter(right, 3)
        if is_plain and is_country and goes_on and base_of(after) == signs.SLASH:
            return True  # A short link, such as `youtu.be/a`.
        return _dot_joins(left, left_kind, right, right_kind, leads_to_ending(text, right_span[1], end))
    if sign == signs.HYPHEN:
        has_third_part = goes_on and base_of(after) == signs.HYPHEN
        is_in_name = not has_diacritics(left) or right_kind & TYPE_MASK == LOWER
        if is_in_name and leads_to_ending(text, right_span[1], end):
            return True
        return _hyphen_joins(left, left_kind, right, right_kind, has_third_part)
    if sign == signs.APOSTROPHE or sign == signs.DEGREE:
        return True
    if sign == signs.CARET:
        return right_kind == NUMBER and not is_syllable(left, left_kind)
    if sign == signs.AMPERSAND and left_kind & TYPE_MASK == ALLUPPER:
        return True
    return not (_is_word_beside_code(left, left_kind) or _is_word_beside_code(right, right_kind))


@rule
def _piece_end(text: Buffer, start: int, end: int) -> tuple[int, int]:
    """The end of a run of letters alone, or of one other character, and the class of what it starts with."""
    first, position = visible(text, start, end)
    while class_of(first) > ch.DIGIT:
        character, following = visible(text, position, end)
        if class_of(character) <= ch.DIGIT and class_of(character) != ch.MARK:
            break
        position = following
    return position, class_of(first)


@rule
def end_before_glue(text: Buffer, start: int, end: int) -> int:
    """Shortens a token such as `100khách` or `lớp5` to its number or its word. `5kg` and `H5N1` stay whole."""
    position = start
    follows_digit = has_letters = False
    while position < end:
        piece_end, piece_class = _piece_end(text, position, end)
        if piece_class > ch.DIGIT:
            key, kind = fold(text, position, piece_end)
            is_word = is_syllable(key, kind) and has_diacritics(key)
            if is_syllable(key, kind) and piece_end == end and not has_letters and kind & TYPE_MASK == LOWER:
                is_word |= not is_shorter(key, 3) and not is_among(_units(), key)
            if is_word and follows_digit:
                return position
            if is_word and position == start and class_of(visible(text, piece_end, end)[0]) == ch.DIGIT:
                return piece_end
            has_letters = True
        follows_digit = piece_class == ch.DIGIT
        position = piece_end
    return end
