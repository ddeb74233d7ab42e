"""Joins the groups of a number written as `1 250 000`, whatever the algorithm."""

from ..model.layout import NUMBER, SYMBOL
from .compiling import inlined, rule
from .folding import is_among
from .intrinsics import Buffer, first_bits, match_64_bytes, trailing_zeros, without_lowest_bit
from .signs import HYPHEN, PLUS
from .state import BLOCK, BY_TOKEN_RULES, BY_USER, FIRST
from .word_sets import word_set

_GROUP_DIGITS = 3
_ZERO, _NINE, _SPACE = b"09 "
_LONGEST_SPACE = 3  # Bytes, of a thin or a no-break space.

# The number after one of these names something, so that in `tháng 5 200 người` there are two numbers.
_labels = word_set("ngày tháng quí lớp khối quận phường phòng tầng điều khoản chương trang bài câu thứ tuyến size top")


@inlined
def _leading_digits(work: Buffer, text: Buffer, token: int) -> int:
    position = work.start[token]
    while position < work.end[token] and _ZERO <= text[position] <= _NINE:
        position += 1
    return position - work.start[token]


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
def _opens_number(work: Buffer, text: Buffer, token: int) -> bool:
    if not _is_all_digits(work, text, token) or text[work.start[token]] == _ZERO:
        return False
    if work.end[token] - work.start[token] > _GROUP_DIGITS:
        return False
    is_round = text[work.start[token + 1]] == _ZERO  # No number starts so, and so this is a group.
    before = token - 1
    if before >= FIRST and NUMBER <= work.kind[before] <= SYMBOL:
        sign = text[work.start[before]]
        is_telephone = sign == _ZERO or sign == PLUS
        is_list = work.kind[before] == NUMBER and not is_round
        return not (is_list or (is_telephone and work.end[before] - work.start[before] > 1))
    return is_round or before < FIRST or not is_among(_labels(), work.key[before])


@rule
def join_digit_groups(work: Buffer, text: Buffer, stop: int) -> None:
    last_joined = 0
    for block in range(FIRST, stop, BLOCK):
        numbers = first_bits(match_64_bytes(work.kind, block, NUMBER, 0), stop - block)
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
