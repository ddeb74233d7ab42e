"""Where an emoticon, an arrow, an emoji or a run of one sign ends."""

from ..model.layout import EDGE, SYMBOL, VIETNAMESE
from . import characters as ch
from . import signs
from .addresses import read_word
from .characters import base_of, class_of, visible
from .compiling import rule
from .folding import is_among
from .intrinsics import Buffer
from .signs import COLON, EQUALS, GREATER, HYPHEN, LESS, has_role
from .word_sets import is_letter, word_set

_THREE, _V = b"3v"
_FIRST_FLAG_LETTER = 0x1F1E6
_LAST_FLAG_LETTER = 0x1F1FF
_JOINER = 0x200D

# After these, `:3` and `:D` are faces even with no space before them.
_exclamations = word_set(
    "quá lắm nha nhé nhe nhá nè nhỉ ạ ơi à luôn thôi đi mà rồi vậy thế đó đấy chứ ghê thật nhiều vui ơn bạn ok "
    "hi hihi haha hehe hì kkk lol thanks"
)
# Before these, the 3 of `<3` and `:3` is a number.
_measures = word_set(
    "tuổi tháng năm tuần ngày giờ tiếng phút giây lần người điểm sao độ triệu tỉ nghìn ngàn đồng mét lít tấn cái chiếc "
    "hộp gói viên chai bộ con cuốn lớp tầng bước từ kí phần tuoi thang ngay phut trieu kg g mg km m cm mm ml l h s gb "
    "mb usd mmol"
)
# After these, `<3` compares.
_quantities = word_set("x y n p điểm tuổi trẻ lượng số độ")


@rule
def _is_plain_text(eyes: int, mouth: int, before: tuple[int, int], next_word: int) -> bool:
    """Whether a face with a letter or a digit for a mouth is something else, as in `Đáp án:D` and `<3 tuổi`."""
    key, kind = before
    if base_of(mouth) == _THREE and is_among(_measures(), next_word):
        return True
    if eyes == LESS and is_among(_quantities(), key):
        return True
    if kind == EDGE or kind == SYMBOL or is_among(_exclamations(), key):
        return False
    if eyes == LESS:
        return is_letter(key) or not kind & VIETNAMESE
    return base_of(mouth) != _V or class_of(mouth) == ch.UPPERCASE


@rule
def emoticon_end(text: Buffer, first: int, position: int, end: int, before: tuple[int, int]) -> int:
    """The end of `:))`, `;-)`, `<3` or `^_^`, or 0. `before` is as for `read_token`."""
    eyes = base_of(first)
    mouth, position = visible(text, position, end)
    if (eyes == signs.CARET or eyes == HYPHEN) and base_of(mouth) == signs.UNDERSCORE:
        second_eye, position = visible(text, position, end)
        return position if second_eye == first else 0
    if eyes == COLON or eyes == signs.SEMICOLON or eyes == EQUALS:
        if base_of(mouth) == HYPHEN or (eyes == COLON and has_role(mouth, signs.NOSE)):
            mouth, position = visible(text, position, end)
        if not has_role(mouth, signs.MOUTH) or ch.tone_of(mouth) or ch.modifier_of(mouth):
            return 0
        if eyes != COLON and class_of(mouth) != ch.SIGN:
            return 0
    elif eyes != LESS or base_of(mouth) != _THREE:
        return 0
    character, following = visible(text, position, end)
    while character == mouth and class_of(mouth) == ch.SIGN:
        position = following
        character, following = visible(text, position, end)
    continues_number = class_of(mouth) == ch.DIGIT and class_of(visible(text, following, end)[0]) == ch.DIGIT
    if class_of(character) == ch.SIGN and (continues_number or has_role(character, signs.FOLLOWS_NUMBER)):
        return 0
    # `:)cảm ơn` smiles, but `:(xem` opens a bracket and `:Dân` starts a word.
    if class_of(character) >= ch.MARK and not has_role(mouth, signs.CLOSES):
        return 0
    if class_of(mouth) != ch.SIGN:
        next_word = read_word(text, following, end)[0] if class_of(character) == ch.SPACE else 0
        if _is_plain_text(eyes, mouth, before, next_word):
            return 0
    return position


@rule
def operator_end(text: Buffer, first: int, position: int, end: int) -> int:
    """The end of an arrow such as `->`, `==>` or `<=>`, or of `<=` or `>=`. Otherwise 0."""
    opening = base_of(first)
    character, following = visible(text, position, end)
    if opening == LESS or opening == GREATER:
        if base_of(character) != EQUALS:
            return 0
        after, beyond = visible(text, following, end)
        if has_role(after, signs.OPENS | signs.CLOSES):
            return 0  # It is the eyes of `=))`.
        return beyond if opening == LESS and base_of(after) == GREATER else following
    if opening != HYPHEN and opening != EQUALS:
        return 0
    while character == first:
        character, following = visible(text, following, end)
    return following if base_of(character) == GREATER else 0


@rule
def sign_end(text: Buffer, first: int, position: int, end: int) -> int:
    """Takes marks, the rest of an emoji sequence or flag, and repeats such as `...`."""
    needs_partner = _FIRST_FLAG_LETTER <= base_of(first) <= _LAST_FLAG_LETTER
    after_joiner = False
    cursor = position
    while True:
        character, cursor = ch.decode(text, cursor, end)
        character_class = class_of(character)
        if character_class != ch.INVISIBLE:
            is_partner = needs_partner and _FIRST_FLAG_LETTER <= base_of(character) <= _LAST_FLAG_LETTER
            is_joined = after_joiner and character_class == ch.EMOJI and class_of(first) == ch.EMOJI
            is_repeat = character == first and has_role(first, signs.REPEATS)
            is_footnote = has_role(character, signs.RAISED_DIGIT) and has_role(first, signs.RAISED_DIGIT)
            if not (character_class == ch.MARK or is_partner or is_joined or is_repeat or is_footnote):
                return position
            position = cursor
            needs_partner = False
        after_joiner = base_of(character) == _JOINER
