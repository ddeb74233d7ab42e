"""Whether a mark among a line's scanned tokens ends a sentence.

The scanner keeps `TP.`, `PGS.TS.` and `1.000` whole, so most free full stops are real ones.
"""

from ..model.layout import ALLUPPER, EDGE, LOWER, NUMBER, SYMBOL, TYPE_MASK, UPPER, VIETNAMESE
from . import characters as ch
from . import signs
from .addresses import read_word
from .characters import base_of, class_of
from .compiling import inlined, rule
from .folding import is_among
from .intrinsics import Buffer
from .signs import COLON, DOT, QUOTE, has_role
from .state import FIRST
from .word_sets import is_letter, is_shorter, key_of, word_set

# No rule looks further than so many tokens from a mark, apart from the closing signs right after it.
CONTEXT = 16
_LONGEST_NOTE = 6  # Tokens, as in `[cần dẫn nguồn]`.
_LONGEST_SPEECH_TAG = 7
_LONGEST_LIST_NUMBER = 5  # Bytes.
_LONGEST_ITEM_NUMBER = 2
_ONE, _SMALL_A = b"1a"
_V, _ETC, _BR, _SUP, _NO, _TR = map(key_of, ("v", "etc", "br", "sup", "no", "tr"))
_DAGGER, _NO_BREAK_SPACE = map(ord, "†\xa0")

_roman_numerals = word_set("i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx")
# What a heading holds before its number. A label of two syllables is listed by its last.
_labels = word_set(
    "điều chương mục phần câu bài hình bảng bước khoản tiết tập lục đồ dụ hỏi ảnh cách mẫu dạng nghĩa lí hợp số "
    "biểu đề ngày tuần án mẹo tắc huống "
    "dieu chuong muc phan cau bai hinh bang buoc figure fig table step chapter"
)
_label_openings = word_set("phụ biểu sơ bản ví thí câu bài hình định trường mẫu tiểu phương chuyên chủ qui nguyên tình")
# Abbreviations that the scanner leaves without their full stop, since they are seldom written with one.
_before_names = word_set(
    "nsưt nsnd ngưt ngnd ttưt ttnd kp hlv gv gvc ncs lm đđ ht pv btv mc cty mt gen đh cđ gđ tgđ pgđ bv"
)
_before_numbers = word_set(
    "vol no nos pp p q f kp đt sđt đc tel fax ext fig eq art sec ch chap ed al approx ca ql tl stk mst ref sect iss "
    "jan feb mar apr aug sep sept oct nov dec"
)
_districts = word_set("p q h x f t")
_prepositions = word_set("ở tại thuộc")
# A capital after one of these is a label, as in `vitamin C.`, and not an initial.
_before_letters = word_set(
    "vitamin cúm gan nhóm loại hạng khối bảng quí kỉ độ tia máu chương phần mục lục thứ khóa cấp án khu lô dãy tòa "
    "nhà cổng lớp chữ điểm bằng size type series gen hệ vùng đoạn chiến"
)
# Common first words, which are no names.
_openers = word_set(
    "tuy nhưng song còn và vì bởi nếu khi sau trước trong ngoài hiện đây đó điều việc các những một mỗi nhiều "
    "tôi chúng họ nó do vậy thế nhờ để với từ đến tới qua cũng đồng ngày hôm nay cuối tất không có được cụ năm"
)
_openers_before_names = word_set("ông bà theo tại ở nhưng còn khi nếu")
_interjections = word_set("ôi ối ồ ô a á ái ơ chao chà ủa ơi hỡi yahoo")
_speech_verbs = word_set("nói hỏi đáp kêu bảo thét quát hét reo than thốt lời giục gắt thầm bẩm")


@rule
def opening(work: Buffer, text: Buffer, token: int) -> int:
    """A symbol's first character, or 0 for any other token."""
    if token < FIRST or work.kind[token] != SYMBOL:
        return 0
    return ch.decode(text, work.start[token], work.end[token])[0]


@inlined
def _sign(work: Buffer, text: Buffer, token: int) -> int:
    return base_of(opening(work, text, token))


@inlined
def _type(work: Buffer, token: int) -> int:
    return work.kind[token] & TYPE_MASK if token >= FIRST else EDGE


@inlined
def _is_capitalised(work: Buffer, token: int) -> bool:
    return UPPER <= _type(work, token) <= ALLUPPER


@inlined
def _is_glued(work: Buffer, token: int) -> bool:
    return work.end[token - 1] == work.start[token]


@rule
def _is_in(words: Buffer, work: Buffer, token: int) -> bool:
    return token >= FIRST and is_among(words, work.key[token])


@rule
def is_stop(work: Buffer, text: Buffer, token: int) -> bool:
    """Whether a token is made of `.`, `!`, `?` or `…`."""
    if not has_role(opening(work, text, token), signs.STOPS):
        return False
    return work.end[token] - work.start[token] == 1 or class_of(_second(work, text, token)) < ch.DIGIT


@rule
def _second(work: Buffer, text: Buffer, token: int) -> int:
    position = ch.decode(text, work.start[token], work.end[token])[1]
    return ch.visible(text, position, work.end[token])[0]


@rule
def _is_emoticon(work: Buffer, text: Buffer, token: int) -> bool:
    eyes = _sign(work, text, token)
    if not (eyes == COLON or eyes == signs.EQUALS or eyes == signs.LESS or eyes == signs.CARET):
        return False
    second = _second(work, text, token)
    is_operator = base_of(second) == signs.GREATER or base_of(second) == signs.EQUALS
    return class_of(second) != ch.END and not is_operator


@rule
def _closing_token(work: Buffer, text: Buffer, token: int, closer: int) -> int:
    """The token that closes a short note or tag, or 0."""
    for later in range(token + 1, token + _LONGEST_NOTE):
        if work.kind[later] == EDGE:
            break
        if _sign(work, text, later) == closer:
            return later
    return 0


@rule
def _trailing_end(work: Buffer, text: Buffer, token: int, in_quotes: bool) -> int:
    """If a token opens what belongs to the stop before it, such as a quote or a footnote, the last token of that."""
    character = opening(work, text, token)
    sign = base_of(character)
    if character == 0:
        return 0
    if is_stop(work, text, token) or has_role(character, signs.CLOSES_SPEECH) or class_of(character) == ch.EMOJI:
        return token
    if sign == signs.LESS and (_sign(work, text, token + 1) == signs.SLASH or work.key[token + 1] == _BR):
        return _closing_token(work, text, token, signs.GREATER)
    if sign == signs.LESS and work.key[token + 1] == _SUP and work.kind[token + 2] != EDGE:
        closing_tag = _closing_token(work, text, token + 2, signs.LESS)
        return closing_tag and _closing_token(work, text, closing_tag, signs.GREATER)
    if sign == signs.LEFT_PARENTHESIS and _is_glued(work, token) and work.kind[token + 1] == NUMBER:
        return token + 2 if _sign(work, text, token + 2) == signs.RIGHT_PARENTHESIS else 0
    if _is_emoticon(work, text, token):
        return token
    if sign == QUOTE and in_quotes:
        return token
    if sign == signs.LEFT_BRACKET:
        closer = _closing_token(work, text, token, signs.RIGHT_BRACKET)
        is_link = closer and _sign(work, text, closer + 1) == signs.LEFT_PARENTHESIS
        is_note = _is_glued(work, token) or (closer == token + 2 and work.kind[token + 1] == NUMBER)
        return closer if is_note and not is_link else 0
    is_markup = has_role(character, signs.CLOSES_MARKUP)
    is_footnote = has_role(character, signs.RAISED_DIGIT) or sign == _DAGGER
    opens_next = _type(work, token + 1) < SYMBOL and _is_glued(work, token + 1)
    if _is_glued(work, token) and (is_footnote or sign == _NO_BREAK_SPACE or (is_markup and not opens_next)):
        return token
    return 0


@rule
def last_of_ending(work: Buffer, text: Buffer, mark: int, in_quotes: bool) -> tuple[int, bool, bool]:
    """The last token that goes with a mark, whether a quote or a bracket closes there, and `in_quotes` after it."""
    last = mark
    closes_speech = False
    while True:
        trailing = _trailing_end(work, text, last + 1, in_quotes)
        if not trailing:
            return last, closes_speech, in_quotes
        character = opening(work, text, last + 1)
        is_quote = base_of(character) == QUOTE or base_of(character) == signs.APOSTROPHE
        closes_speech |= is_quote or has_role(character, signs.CLOSES_SPEECH)
        in_quotes &= base_of(character) != QUOTE
        last = trailing


@rule
def _is_list_number(work: Buffer, text: Buffer, token: int) -> bool:
    if _type(work, token) == NUMBER:
        return work.end[token] - work.start[token] <= _LONGEST_LIST_NUMBER
    return token >= FIRST and (is_letter(work.key[token]) or _is_in(_roman_numerals(), work, token))


@rule
def _opens_sentence(work: Buffer, text: Buffer, token: int, sentence_start: int) -> bool:
    """Whether nothing but bullets and markup stands before a token in its sentence."""
    for earlier in range(token - 1, max(token - CONTEXT, FIRST - 1), -1):
        if work.start[earlier] < sentence_start:
            return True
        is_tag_name = _sign(work, text, earlier - 1) == signs.LESS
        if work.kind[earlier] != SYMBOL and not is_tag_name:
            return False
    return token - CONTEXT < FIRST


@rule
def _numbers_heading(work: Buffer, text: Buffer, number: int, sentence_start: int) -> bool:
    """Whether a number opens its sentence, alone or as in `Điều 5` and `Phụ lục 2`."""
    if _opens_sentence(work, text, number, sentence_start):
        return True
    label = number - 1
    if not _is_in(_labels(), work, label):
        return False
    if _is_in(_label_openings(), work, label - 1):
        label -= 1
    return _opens_sentence(work, text, label, sentence_start)


@rule
def item_number(work: Buffer, text: Buffer, mark: int, expected: int) -> int:
    """For a list inside a sentence, as in `gồm: 1. Đơn; 2. Ảnh`: the byte that numbers the item at a mark, or 0."""
    number = mark - 1
    if number < FIRST or _sign(work, text, mark) != DOT or not _is_list_number(work, text, number):
        return 0
    byte = text[work.end[number] - 1]
    is_short = work.end[number] - work.start[number] == 1
    before = _sign(work, text, number - 1)
    opens_list = before == COLON and (byte == _ONE or byte == _SMALL_A)
    goes_on = before == signs.SEMICOLON and (
        expected != 0 or work.end[number] - work.start[number] <= _LONGEST_ITEM_NUMBER
    )
    return byte if goes_on or (is_short and (opens_list or byte == expected)) else 0


@rule
def _is_opener(work: Buffer, token: int) -> bool:
    """Whether a word surely opens a sentence. `Tuy nhiên` does, but `Tuy Hòa` is a name."""
    if _type(work, token) != UPPER:
        return False
    if _is_in(_openers_before_names(), work, token):
        return True
    return _is_in(_openers(), work, token) and not _is_capitalised(work, token + 1)


@rule
def _is_abbreviated(work: Buffer, text: Buffer, word: int, following: int) -> bool:
    """Whether the full stop after a word only shortens it, as in `Vol. 14` and `NSƯT. Lê Hà`."""
    if word < FIRST or not _is_glued(work, word + 1):
        return False
    if _type(work, following) == NUMBER or _sign(work, text, following) == signs.PLUS:
        is_syllable = work.kind[word] == LOWER | VIETNAMESE and work.key[word] == _NO
        return _is_in(_before_numbers(), work, word) and not is_syllable
    if _sign(work, text, following) == signs.LEFT_PARENTHESIS:
        return _is_in(_before_numbers(), work, word) and not work.kind[word] & VIETNAMESE
    if not _is_capitalised(work, following) or _is_opener(work, following):
        return False
    if _is_in(_districts(), work, word):
        return _type(work, word - 1) >= SYMBOL or _is_in(_prepositions(), work, word - 1)
    is_name = _is_capitalised(work, following + 1) or not work.kind[following] & VIETNAMESE
    return _is_in(_before_names(), work, word) and _is_capitalised(work, word) and is_name


@rule
def _is_speech_tag(work: Buffer, text: Buffer, first: int, closes_speech: bool) -> bool:
    """Whether the words after a dash say who spoke, as in `"Về thôi!" - anh nói`."""
    if _type(work, first) == LOWER or (closes_speech and _is_capitalised(work, first)):
        return True
    for token in range(first, first + _LONGEST_SPEECH_TAG):
        if _type(work, token) == SYMBOL or _type(work, token) == EDGE:
            break
        if token > first and _is_in(_speech_verbs(), work, token):
            return True
    return False


@rule
def stop_ends_sentence(work: Buffer, text: Buffer, mark: int, last: int, closes_speech: bool, start: int) -> bool:
    """For a free `.`, `!`, `?` or `…`. `last` and `closes_speech` are from `last_of_ending`."""
    following = last + 1
    sign = _sign(work, text, mark)
    is_full_stop = sign == DOT and class_of(_second(work, text, mark)) == ch.END
    is_ellipsis = sign == signs.ELLIPSIS or (sign == DOT and not is_full_stop)
    if has_role(opening(work, text, mark - 1), signs.OPENS) or work.start[mark] <= start:
        return False
    if is_full_stop and not closes_speech:
        if _is_list_number(work, text, mark - 1) and _numbers_heading(work, text, mark - 1, start):
            return False
        if last == mark and _is_abbreviated(work, text, mark - 1, following):
            return False

    next_character = opening(work, text, following)
    next_sign = base_of(next_character)
    if next_sign == signs.COMMA or next_sign == signs.SEMICOLON or next_sign == COLON:
        return False
    if has_role(next_character, signs.DASH) and (closes_speech or not is_full_stop):
        return not _is_speech_tag(work, text, following + 1, closes_speech)
    if not _starts_small(work, text, following):
        return True
    if closes_speech or is_ellipsis:
        return False
    if is_full_stop:
        return True
    is_code = _is_glued(work, following) and not work.kind[following] & VIETNAMESE
    return not (is_code or (sign == signs.EXCLAMATION and _is_in(_interjections(), work, mark - 1)))


@rule
def _starts_small(work: Buffer, text: Buffer, token: int) -> bool:
    if work.kind[token] == EDGE:
        return False
    return class_of(ch.decode(text, work.start[token], work.end[token])[0]) == ch.LOWERCASE


@rule
def abbreviation_ends_sentence(work: Buffer, text: Buffer, token: int, last: int, start: int) -> bool:
    """For a token that holds its full stop, as `TP.`, `C.` and `v.v.` do."""
    following = last + 1
    key, kind, word_end = read_word(text, work.start[token], work.end[token])
    is_one_word = word_end == work.end[token] - 1
    if key == _ETC or (key == _V and not is_one_word and work.end[token] - work.start[token] == len("v.v.")):
        return _type(work, following) <= NUMBER and not _starts_small(work, text, following)
    if not _is_capitalised(work, following) or _numbers_heading(work, text, token, start):
        return False
    if key == _TR and kind == LOWER and _type(work, token - 1) == NUMBER:
        return True  # A price in millions, and not a page.
    if _is_opener(work, following):
        return _sign(work, text, token - 1) != COLON and _sign(work, text, token - 1) != signs.SEMICOLON
    if not (is_one_word and is_shorter(key, 2) and kind & TYPE_MASK == UPPER):
        return False
    is_sentence_case = work.kind[following] & VIETNAMESE and _type(work, following + 1) == LOWER
    if _is_in(_before_letters(), work, token - 1):
        return work.kind[following] & VIETNAMESE != 0 and (is_sentence_case or not is_among(_districts(), key))
    return is_sentence_case and _type(work, token - 1) == LOWER and not is_among(_districts(), key)
