"""Where a token ends. URLs, numbers, codes, abbreviations and emoji stay whole; punctuation stands alone.

Every rule consumes what it reads or looks a bounded way ahead, so time is linear. The scanner remembers a token by
the bytes up to the next space, so a rule may look behind, or past whitespace, only where `depends_on_context` says.
"""

from ..model.layout import ALLUPPER, EDGE, LOWER, OTHER, SYMBOL, TYPE_MASK, UPPER
from . import characters as ch
from . import signs
from .addresses import domains, email_end, handle_end, opens_query, opens_url, read_word, url_end
from .characters import base_of, class_of, visible
from .compiling import inlined, rule
from .connectors import connects, end_before_glue, is_abbreviation
from .emoticons import emoticon_end, operator_end, sign_end
from .folding import fold, fold_from, is_among
from .intrinsics import Buffer, as_int
from .signs import AT, COLON, DOT, HASH, HYPHEN, PLUS, UNDERSCORE, has_role, is_wordlike, read_run
from .word_sets import has_diacritics, is_letter, is_shorter, is_syllable, key_of

_NET = key_of("net")
_LONGEST_GLUED = 64  # Bytes. A longer token is a code, whatever it holds.
_LONGEST_EMPHASIS = 256
_SHORTEST_FOOTNOTED = 3  # Letters. A shorter plain word before a raised digit is a unit, as in `Ca²`.
_MAY_EXTEND_RUN = signs.IN_EMAIL | signs.CONNECTS | signs.RAISED_DIGIT | signs.IN_FORMULA | signs.FOLLOWS_NUMBER


@rule
def _suffix_end(text: Buffer, run_start: int, position: int, end: int, last: int) -> int:
    """The end of the sign that belongs to a run in `37%`, `90°`, `C#`, `C++`, `CO₂` and `m²`, or 0."""
    character, following = visible(text, position, end)
    if has_role(character, signs.IN_FORMULA):
        return following
    if has_role(character, signs.FOLLOWS_NUMBER):
        return following if class_of(last) == ch.DIGIT else 0
    if has_role(character, signs.RAISED_DIGIT):
        key, kind = fold(text, run_start, position)
        is_footnote = is_syllable(key, kind) or kind == UPPER
        return 0 if is_footnote and (has_diacritics(key) or not is_shorter(key, _SHORTEST_FOOTNOTED)) else following
    if position - run_start > 1 or class_of(last) <= ch.DIGIT:
        return 0
    if base_of(character) == HASH:
        return following
    second, beyond = visible(text, following, end)
    return beyond if base_of(character) == PLUS == base_of(second) else 0


@rule
def _chemical_group_end(text: Buffer, position: int, end: int) -> int:
    """The end of `(OH)`, from after its first bracket, if a count follows as in `Ca(OH)₂`. Otherwise 0."""
    if class_of(visible(text, position, end)[0]) != ch.UPPERCASE:
        return 0
    position = read_run(text, position, end)[0]
    character, position = visible(text, position, end)
    if has_role(character, signs.IN_FORMULA):
        character, position = visible(text, position, end)
    count = visible(text, position, end)[0]
    is_counted = class_of(count) == ch.DIGIT or has_role(count, signs.IN_FORMULA)
    return position if is_counted and base_of(character) == signs.RIGHT_PARENTHESIS else 0


@rule
def _continues_as_url(text: Buffer, sign: int, following: int, end: int) -> bool:
    """Whether a host's name goes on with a path, a query, a port or a fragment."""
    ahead = visible(text, following, end)[0]
    if sign == signs.QUESTION:
        return opens_query(text, following, end)
    if sign == COLON:
        return class_of(ahead) == ch.DIGIT
    return sign == signs.SLASH or (sign == HASH and is_wordlike(ahead))


@rule
def _word_end(text: Buffer, start: int, end: int) -> tuple[int, bool]:
    """The end of a token that starts with a letter or digit, and whether it must stay out of words."""
    position, last, is_symbol = read_run(text, start, end)
    character, following = visible(text, position, end)
    if class_of(character) != ch.SIGN:
        return position, is_symbol
    if base_of(character) == AT or has_role(character, signs.IN_EMAIL):
        address_end = email_end(text, position, end)
        if address_end:
            return address_end, True

    run_start = start
    has_dots = has_hyphens = is_host = False
    while class_of(character) == ch.SIGN:
        sign = base_of(character)
        if (sign == COLON or sign == DOT) and opens_url(text, run_start, end):
            return url_end(text, run_start, end), True
        if is_host and _continues_as_url(text, sign, following, end):
            return url_end(text, run_start, end), True

        suffix_end = _suffix_end(text, run_start, position, end, last)
        if sign == signs.LEFT_PARENTHESIS and last:
            suffix_end = _chemical_group_end(text, following, end)
        if suffix_end:
            run_start = position = suffix_end
            last = 0
            if class_of(visible(text, position, end)[0]) >= ch.DIGIT:
                key, kind, word_end = read_word(text, position, end)
                if not is_syllable(key, kind) or kind & TYPE_MASK == ALLUPPER:
                    position = word_end
            character, following = visible(text, position, end)
            continue

        ahead = visible(text, following, end)[0]
        if not has_role(character, signs.CONNECTS) or class_of(ahead) < ch.DIGIT:
            break
        right_end, right_last, is_underscored = read_run(text, following, end)
        is_in_number = class_of(last) == ch.DIGIT == class_of(ahead) and sign != HASH and sign != signs.QUESTION
        # Once a token has hyphens, as `ki-lô-mét` does, it keeps the rest of them.
        is_in_chain = sign == HYPHEN and has_hyphens and class_of(last) > ch.DIGIT and not has_dots
        if not (is_in_number or is_in_chain):
            if sign == HASH or sign == signs.PERCENT:
                break
            if not connects(text, sign, (run_start, position), (following, right_end), end):
                break
            has_dots |= sign == DOT
            is_label = class_of(ahead) == ch.LOWERCASE and right_end - following > 1
            is_host = sign == DOT and (is_label or is_among(domains(), fold(text, following, right_end)[0]))
        has_hyphens |= sign == HYPHEN
        is_symbol |= is_underscored or is_host
        run_start = following
        position = right_end
        last = right_last
        character, following = visible(text, position, end)

    if base_of(character) == DOT and base_of(visible(text, following, end)[0]) != DOT:
        key, kind = fold(text, run_start, position)
        is_whole = run_start == start or has_dots
        if is_whole and (is_abbreviation(key, kind) or (has_dots and is_letter(key))):
            return following, True
    return position, is_symbol


@rule
def _is_closed_later(text: Buffer, position: int, end: int) -> bool:
    """Whether the line's next underscore is near, and ends a word."""
    limit = min(end, position + _LONGEST_EMPHASIS)
    previous = 0
    while position < limit:
        character, position = visible(text, position, end)
        if base_of(character) == UNDERSCORE:
            return class_of(previous) != ch.SPACE and class_of(visible(text, position, end)[0]) < ch.DIGIT
        if class_of(character) == ch.BREAK:
            break
        previous = character
    return False


@rule
def _emphasis_end(text: Buffer, start: int, end: int) -> int:
    """The end of the underscores that open `_thông báo_`, or 0 for those of a name such as `_id` or `__init__`."""
    word_start = start
    while word_start < end and text[word_start] == UNDERSCORE:
        word_start += 1
    key, kind, word_end = read_word(text, word_start, end)
    run_end = word_end
    while run_end < end and text[run_end] == UNDERSCORE:
        run_end += 1
    is_closed = run_end > word_end
    if word_end == word_start or (is_closed and is_wordlike(visible(text, run_end, end)[0])):
        return 0
    if kind & TYPE_MASK != LOWER or has_diacritics(key) or opens_url(text, word_start, end):
        return word_start
    if is_closed:
        return word_start if word_start - start == 1 else 0
    return word_start if is_syllable(key, kind) or _is_closed_later(text, word_end, end) else 0


@rule
def _symbol_end(text: Buffer, first: int, position: int, end: int, before: tuple[int, int]) -> int:
    """The end of a token whose first character, which ends at `position`, is a sign."""
    sign = base_of(first)
    second = visible(text, position, end)[0]
    _, kind_before = before
    follows_word = kind_before != EDGE and kind_before != SYMBOL
    if sign == AT and is_wordlike(second):
        return handle_end(text, _word_end(text, position, end)[0], end)
    if sign == HASH and is_wordlike(second):
        return _word_end(text, position, end)[0]
    if has_role(first, signs.SIGNS_NUMBER) and class_of(second) == ch.DIGIT and not follows_word:
        number_end = _word_end(text, position, end)[0]
        return end_before_glue(text, position, number_end) if number_end - position <= _LONGEST_GLUED else number_end
    if class_of(second) >= ch.LOWERCASE:
        key, kind, word_end = read_word(text, position, end)
        if (sign == signs.DEGREE or sign == signs.RAISED_ZERO) and not is_syllable(key, kind):
            return word_end
        if sign == DOT and key == _NET and kind & TYPE_MASK != LOWER and not follows_word:
            return word_end
    return (
        emoticon_end(text, first, position, end, before)
        or operator_end(text, first, position, end)
        or sign_end(text, first, position, end)
    )


@inlined
def depends_on_context(first: int, text: Buffer, position: int, end: int) -> bool:
    """Whether a token may be read otherwise beside other text: `-5`, `:D`, `<3`, `_a` or `.NET`."""
    if class_of(first) != ch.SIGN:
        return False
    sign = base_of(first)
    second = visible(text, position, end)[0]
    if has_role(first, signs.SIGNS_NUMBER) or sign == signs.LESS:
        return class_of(second) == ch.DIGIT
    if sign == UNDERSCORE:
        return True
    if sign == COLON:
        return class_of(second) >= ch.DIGIT or has_role(second, signs.NOSE)
    return sign == DOT and class_of(second) >= ch.LOWERCASE


@inlined
def _ends_plainly(text: Buffer, position: int, end: int, key: int, kind: int) -> bool:
    """Whether what follows a run of letters is nothing that a rule could add to it."""
    character, following = ch.decode(text, position, end)
    sign = base_of(character)
    if class_of(character) != ch.SIGN:
        return True
    if not (has_role(character, _MAY_EXTEND_RUN) or sign == AT or sign == signs.LEFT_PARENTHESIS):
        return True
    if class_of(ch.decode(text, following, end)[0]) > ch.CONTROL:
        return False
    return sign == signs.COMMA or sign == COLON or (sign == DOT and not is_abbreviation(key, kind))


@rule
def read_token(text: Buffer, start: int, end: int, before: tuple[int, int]) -> tuple[int, int, int]:
    """The end, key and kind of the token at `start`, which must hold a visible character.

    `before` is the key and kind of the token before. Its kind is EDGE unless it ends right at `start`.
    """
    first, position = ch.decode(text, start, end)
    is_symbol = True
    if class_of(first) >= ch.DIGIT:
        # Most tokens are one run of letters, and need only this one reading.
        key, kind, run_end = fold_from(text, start, end, as_int(ch.MARK))
        if kind != OTHER and _ends_plainly(text, run_end, end, key, kind):
            return run_end, key, kind
        position, is_symbol = _word_end(text, start, end)
        if not is_symbol and position - start <= _LONGEST_GLUED:
            position = end_before_glue(text, start, position)
    elif base_of(first) == UNDERSCORE:
        position = _emphasis_end(text, start, end) or _word_end(text, start, end)[0]
    elif class_of(first) != ch.CONTROL:
        position = _symbol_end(text, first, position, end, before)
    key, kind = fold(text, start, position)
    return position, key, SYMBOL if is_symbol else kind
