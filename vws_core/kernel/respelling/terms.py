"""Rewrites a chunk's folded code points as index terms, each followed by a space, ready to be segmented.

Two markers guide the segmenter and are dropped afterwards. A comma stands for any punctuation, so that no word crosses
it. Tabs make a hashtag or a slug a line of its own, so that its lack of diacritics is noticed among accented text.
"""

from ..compiling import inlined, stage
from ..intrinsics import Buffer, as_int
from .tones import is_tone, is_vietnamese_only, place_tone
from .unicode_forms import ASCII_LIMIT, DIGIT, LETTER, MARK, SIGN, kind_of
from .unspaced import ALPHABET, EDGE, FOREIGN, MAX_RUN_LETTERS, find_pieces, unit_of_whole

SPACE, COMMA, TAB = b" ,\t"
_A, _ZERO, _NINE, _DOT, _HYPHEN, _APOSTROPHE, _HASH = b"a09.-'#"
_LETTERS_OF_A_WORD = 3  # `tet2024` is two terms, and `h5n1` and `50kg` are one each.
_STRETCHED = 3  # So many of one letter, as in `quaaa`, are emphasis and not syllables.
_HYPHENS_OF_A_SLUG = 2


@inlined
def most_term_codes(count: int) -> int:
    """A sign becomes at most a comma and a space, and a letter gains at most a space on each side."""
    return 3 * count + 4


@inlined
def is_plain_digit(code: int) -> bool:
    return _ZERO <= code <= _NINE


@inlined
def _kind_at(codes: Buffer, index: int, count: int) -> int:
    return kind_of(codes[index]) if 0 <= index < count else SIGN


@stage
def _is_run_together(
    codes: Buffer, start: int, end: int, search: Buffer, trie: Buffer, costs: Buffer, kept: Buffer
) -> bool:
    """Whether a run of letters and marks is to be split. `kept` is a trie of the user's words."""
    count = 0
    repeats = 0
    is_vietnamese = False
    search.tones_before[0] = 0
    for index in range(start, end):
        code = as_int(codes[index])
        if kind_of(code) == MARK:
            search.tones_before[count] += is_tone(code)
            is_vietnamese |= is_vietnamese_only(code)
            continue
        letter = code - _A
        is_repeat = count > 0 and letter == search.letter[count - 1]
        repeats = repeats + 1 if is_repeat else 1
        if not 0 <= letter < ALPHABET or count == MAX_RUN_LETTERS or repeats == _STRETCHED:
            return False
        search.letter[count] = letter
        search.tones_before[count + 1] = search.tones_before[count]
        count += 1
    tones = search.tones_before[count]
    unit = unit_of_whole(search, count, trie)
    is_syllable = unit > FOREIGN
    is_foreign_word = unit == FOREIGN and not is_vietnamese
    if (is_syllable or is_foreign_word) and tones <= 1:
        return False
    is_user_word = unit_of_whole(search, count, kept) != EDGE
    if is_user_word:
        return False
    return find_pieces(search, count, trie, costs)


@stage
def _write_letters(
    codes: Buffer, start: int, end: int, search: Buffer, is_split: bool, is_ascii: bool, terms: Buffer, size: int
) -> int:
    piece_start = size
    letters = 0
    for index in range(start, end):
        if kind_of(codes[index]) == LETTER:
            if is_split and letters and search.starts_piece[letters]:
                place_tone(terms, piece_start, size)
                terms[size] = SPACE
                size += 1
                piece_start = size
            letters += 1
        elif is_ascii and terms[size - 1] < ASCII_LIMIT:
            continue  # Other scripts keep their marks, which are parts of their letters.
        terms[size] = codes[index]
        size += 1
    place_tone(terms, piece_start, size)
    return size


@stage
def _end_term(terms: Buffer, size: int, is_punctuation: bool) -> int:
    is_in_term = terms[size - 1] != SPACE and terms[size - 1] != COMMA and terms[size - 1] != TAB
    has_comma = terms[size - 1] == COMMA or (terms[size - 1] == SPACE and terms[size - 2] == COMMA)
    if is_punctuation and not has_comma:
        terms[size] = COMMA
        size += 1
    if is_in_term:
        terms[size] = SPACE
        size += 1
    return size


@inlined
def _is_inside_number(codes: Buffer, index: int, count: int) -> bool:
    """Whether a sign is like those of `1.000` and `2,5`."""
    if not (0 < index < count - 1 and (codes[index] == _DOT or codes[index] == COMMA)):
        return False
    return is_plain_digit(codes[index - 1]) and is_plain_digit(codes[index + 1])


@stage
def write_terms(
    codes: Buffer, count: int, is_ascii: bool, search: Buffer, trie: Buffer, costs: Buffer, kept: Buffer, terms: Buffer
) -> tuple[int, int]:
    """Gives where in `terms` they start and end."""
    terms[0] = TAB
    size = 1
    stands_alone = count > 0 and codes[0] == _HASH
    hyphens = 0
    index = 0
    while index < count:
        code = codes[index]
        kind = kind_of(code)
        following = index + 1
        if kind == LETTER:
            letters = 1
            while _kind_at(codes, following, count) == LETTER or _kind_at(codes, following, count) == MARK:
                letters += kind_of(codes[following]) == LETTER
                following += 1
            if letters >= _LETTERS_OF_A_WORD and kind_of(terms[size - 1]) == DIGIT:
                size = _end_term(terms, size, False)
            is_split = _is_run_together(codes, index, following, search, trie, costs, kept)
            stands_alone |= is_split
            size = _write_letters(codes, index, following, search, is_split, is_ascii, terms, size)
            if letters >= _LETTERS_OF_A_WORD and _kind_at(codes, following, count) == DIGIT:
                size = _end_term(terms, size, False)
        elif kind == DIGIT or _is_inside_number(codes, index, count):
            terms[size] = code
            size += 1
        elif kind == SIGN:
            is_inner = _kind_at(codes, index - 1, count) != SIGN and _kind_at(codes, following, count) != SIGN
            is_hyphen = is_inner and code == _HYPHEN
            hyphens += is_hyphen
            if not (is_inner and code == _APOSTROPHE):
                size = _end_term(terms, size, not (is_hyphen or code == SPACE))
        index = following
    size = _end_term(terms, size, False)
    if not stands_alone and hyphens < _HYPHENS_OF_A_SLUG:
        return 1, size
    terms[size] = TAB
    return 0, size + 1
