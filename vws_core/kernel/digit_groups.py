"""Joins the groups of a number written as `1 250 000`, whatever the algorithm."""

from ..model.layout import NUMBER, OTHER, SYMBOL
from .characters import base_of, decode
from .compiling import inlined, rule
from .folding import is_among
from .intrinsics import Buffer, first_bits, match_64_bytes, trailing_zeros, without_lowest_bit
from .signs import HYPHEN, PLUS, SIGNS_NUMBER, has_role
from .state import BLOCK, BY_TOKEN_RULES, BY_USER, FIRST
from .word_sets import word_set

_GROUP_DIGITS = 3
_ZERO, _NINE, _SPACE = b"09 "
_VIETNAM = 84  # Its code in telephone numbers.
_HOTLINES = (1800, 1900)
_LONGEST_VALUE = 5  # Bytes, enough to tell those from any other number.
_LONGEST_SPACE = 3  # Bytes, of a thin or a no-break space.

# The number after one of these names something, so that in `tháng 5 200 người` there are two numbers.
_labels = word_set("ngày tháng quí lớp khối quận phường phòng tầng điều khoản chương trang bài câu thứ tuyến size top")


@inlined
def _digits_from(text: Buffer, start: int, end: int) -> int:
    position = start
    while position < end and _ZERO <= text[position] <= _NINE:
        position += 1
    return position - start


@inlined
def _leading_digits(work: Buffer, text: Buffer, token: int) -> int:
    return _digits_from(text, work.start[token], work.end[token])


@inlined
def _is_all_digits(work: Buffer, text: Buffer, token: int) -> bool:
    return _leading_digits(work, text, token) == work.end[token] - work.start[token]


@rule
def _is_followed_by_group(work: Buffer, text: Buffer, token: int) -> bool:
    """Whether one space and three digits follow. The last group may go on, as in `50 000đ`."""
    if work.kind[token + 1] < NUMBER or work.kind[token + 1] >= SYMBOL or work.stage[token] == BY_USER:
        return False
    width = work.start[token + 1] - work.end[token]
    is_one_space = width == 1 or (1 < width <= _LONGEST_SPACE and text[work.end[token]] != _SPACE)
    return is_one_space and _leading_digits(work, text, token + 1) == _GROUP_DIGITS


@rule
def _value(work: Buffer, text: Buffer, token: int) -> int:
    """The number that a short token's digits make."""
    value = 0
    for position in range(work.start[token], min(work.end[token], work.start[token] + _LONGEST_VALUE)):
        if _ZERO <= text[position] <= _NINE:
            value = 10 * value + text[position] - _ZERO
    return value


@rule
def _ends_in_hundreds(work: Buffer, text: Buffer, token: int) -> bool:
    """Whether the groups after a token end in `00`, as sums of money do and telephone numbers seldom do."""
    while _is_followed_by_group(work, text, token):
        token += 1
    last_digit = work.start[token] + _GROUP_DIGITS - 1
    return text[last_digit] == _ZERO and text[last_digit - 1] == _ZERO


@rule
def _opens_telephone(work: Buffer, text: Buffer, token: int, next_digits: int) -> bool:
    """Whether a token is like the `090`, the `+84` or the `1900` before the groups of a telephone number."""
    start = work.start[token]
    if work.end[token] - start == 1:
        return False
    if text[start] == _ZERO or text[start] == PLUS:
        return True
    return next_digits == _GROUP_DIGITS and _value(work, text, token) in _HOTLINES


@rule
def _opens_number(work: Buffer, text: Buffer, token: int) -> bool:
    start = work.start[token]
    first, after_first = decode(text, start, work.end[token])
    is_signed = has_role(first, SIGNS_NUMBER)
    if is_signed:
        start = after_first
    digits = work.end[token] - start
    if not 0 < digits <= _GROUP_DIGITS or _digits_from(text, start, work.end[token]) < digits or text[start] == _ZERO:
        return False
    if base_of(first) == PLUS:
        return _value(work, text, token) != _VIETNAM and _ends_in_hundreds(work, text, token)
    if is_signed:
        return True
    is_round = text[work.start[token + 1]] == _ZERO  # No number starts so, and so this is a group.
    before = token - 1
    if before >= FIRST and NUMBER <= work.kind[before] <= SYMBOL:
        is_list = work.kind[before] == NUMBER and not is_round
        return not (is_list or _opens_telephone(work, text, before, digits))
    return is_round or before < FIRST or not is_among(_labels(), work.key[before])


@inlined
def _before_numbers(work: Buffer, block: int) -> int:
    """Bit n says that token `block + n` may hold a number, and that the next may be a group. `-5` is a SYMBOL."""
    may_hold = match_64_bytes(work.kind, block, NUMBER, 0) | match_64_bytes(work.kind, block, SYMBOL, 0)
    return may_hold & match_64_bytes(work.kind, block + 1, NUMBER, OTHER - NUMBER)


@rule
def join_digit_groups(work: Buffer, text: Buffer, stop: int) -> None:
    last_joined = 0
    for block in range(FIRST, stop, BLOCK):
        numbers = first_bits(_before_numbers(work, block), stop - block)
        while numbers:
            token = block + trailing_zeros(numbers)
            numbers = without_lowest_bit(numbers)
            if not _is_followed_by_group(work, text, token):
                continue
            # In `5 000-10 000`, one token closes a number and opens the next.
            is_range = text[min(work.start[token] + _GROUP_DIGITS, work.end[token] - 1)] == HYPHEN
            goes_on = last_joined == token - 1 and (is_range or _is_all_digits(work, text, token))
            if goes_on or _opens_number(work, text, token):
                work.joined[token] = True
                work.stage[token] = BY_TOKEN_RULES
                last_joined = token
