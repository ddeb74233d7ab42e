"""Where a URL, an e-mail address or a handle ends, even if the next word follows with no space."""

from ..model.layout import LOWER, TYPE_MASK, UPPER
from . import characters as ch
from . import signs
from .characters import base_of, class_of, visible
from .compiling import rule
from .folding import fold, fold_from, is_among
from .intrinsics import Buffer, as_int
from .signs import DOT, HYPHEN, SLASH, UNDERSCORE, has_role, is_wordlike, read_run
from .word_sets import has_diacritics, is_shorter, is_syllable, key_of, word_set

WWW = key_of("www")
_MAX_LOCAL_PART = 64  # The longest that RFC 5321 allows before the @.
_LABELS_AHEAD = 4

domains = word_set("com net org vn edu gov info biz io")
# Further endings of hosts and files. Those that are also syllables are too often the next word.
endings = word_set(
    "app dev xyz tv fm us uk jp kr cn fr ru sg gg id bat bin doc docx xls xlsx ppt pptx pdf txt csv jpg jpeg png "
    "svg webp wav avi mov zip rar gz exe dll apk iso py js jsx ts tsx rs rb sh cpp java php asp aspx htm html css json "
    "xml yml yaml toml ini cfg conf md sql log vue gif"
)


@rule
def read_word(text: Buffer, position: int, end: int) -> tuple[int, int, int]:
    """The key, the kind and the end of the letters and digits at a position."""
    return fold_from(text, position, end, as_int(ch.MARK))


@rule
def is_ending(key: int) -> bool:
    return is_among(domains(), key) or is_among(endings(), key)


@rule
def leads_to_ending(text: Buffer, position: int, end: int) -> bool:
    """Whether the next few labels make a host's or a file's name of what came before, as `.edu.vn` does."""
    for _ in range(_LABELS_AHEAD):
        sign, start = visible(text, position, end)
        if base_of(sign) != DOT and base_of(sign) != HYPHEN:
            break
        key, kind, position = read_word(text, start, end)
        if position == start or kind & TYPE_MASK == UPPER:
            break
        if base_of(sign) == DOT and is_ending(key):
            return True
    return False


@rule
def opens_url(text: Buffer, position: int, end: int) -> bool:
    """Whether a scheme or `www.` stands here."""
    key, _, position = read_word(text, position, end)
    sign, position = visible(text, position, end)
    second, position = visible(text, position, end)
    if base_of(sign) == DOT:
        return key == WWW and is_wordlike(second)
    return base_of(sign) == signs.COLON and base_of(second) == SLASH == base_of(visible(text, position, end)[0])


@rule
def opens_query(text: Buffer, position: int, end: int) -> bool:
    """Whether a name and `=` stand here."""
    name_end = read_run(text, position, end)[0]
    return name_end > position and base_of(visible(text, name_end, end)[0]) == signs.EQUALS


@rule
def _host_stops_at_dot(text: Buffer, label_start: int, dot: int, following: int, end: int) -> bool:
    """Whether what follows a dot is the next sentence, and not the host's next label."""
    key, kind, word_end = read_word(text, following, end)
    if is_among(domains(), key) or leads_to_ending(text, word_end, end):
        return False
    label = fold(text, label_start, dot)[0]
    if label == WWW:
        return False
    if has_diacritics(key) or kind & TYPE_MASK == UPPER:
        return is_syllable(key, kind) or is_ending(label) or has_diacritics(key)
    is_country = is_shorter(key, 3)
    return is_among(domains(), label) and is_syllable(key, kind) and not is_country


@rule
def _url_stops_at(text: Buffer, sign: int, following: int, end: int, in_host: bool) -> bool:
    """Whether a sentence's punctuation inside a URL is followed by a word or by another URL."""
    is_separator = sign == signs.COMMA or sign == signs.SEMICOLON
    if is_separator and opens_url(text, following, end):
        return True
    key, kind, word_end = read_word(text, following, end)
    after = visible(text, word_end, end)[0]
    goes_on = class_of(after) == ch.SIGN and not has_role(after, signs.TRAILS_URL | signs.CLOSES)
    if goes_on or (sign == signs.COLON and not in_host) or not is_syllable(key, kind):
        return False
    return has_diacritics(key) or kind & TYPE_MASK == UPPER or sign == signs.COMMA or in_host


@rule
def url_end(text: Buffer, start: int, end: int) -> int:
    """Leaves out the sentence's own punctuation, and brackets that the URL did not open."""
    position = cursor = label_start = start
    depth = previous = 0
    in_host = True
    in_code = False  # A code, such as a video's, may end in an underscore. Otherwise that is Markdown's.
    while True:
        character, following = visible(text, cursor, end)
        character_class = class_of(character)
        sign = base_of(character)
        depth += has_role(character, signs.OPENS) - has_role(character, signs.CLOSES)
        if character_class <= ch.CONTROL or character_class == ch.EMOJI or depth < 0:
            return position
        if has_role(character, signs.ENDS_URL) or (in_host and has_role(character, signs.ENDS_HOST)):
            return position
        if not has_role(character, signs.TRAILS_URL):
            if sign != UNDERSCORE or in_code:
                position = following
        elif in_host and sign == DOT:
            if previous == DOT or _host_stops_at_dot(text, label_start, cursor, following, end):
                return position
        elif depth == 0 and _url_stops_at(text, sign, following, end, in_host):
            return position

        if sign == SLASH:
            is_in_scheme = previous == signs.COLON or previous == SLASH
            in_host &= is_in_scheme
        in_host &= sign != signs.QUESTION and sign != signs.HASH
        if sign == SLASH or sign == DOT:
            label_start = following
            in_code = False
        in_code |= character_class == ch.UPPERCASE or character_class == ch.DIGIT
        previous = sign
        cursor = following


@rule
def email_end(text: Buffer, position: int, end: int) -> int:
    """The end of an address whose first run of letters stops at `position`, or 0."""
    character = previous = 0
    for _ in range(_MAX_LOCAL_PART):
        character, position = visible(text, position, end)
        is_ellipsis = character == previous and base_of(character) == DOT
        if is_ellipsis or not (class_of(character) >= ch.MARK or has_role(character, signs.IN_EMAIL)):
            break
        previous = character
    address_end = 0
    if base_of(character) != signs.AT:
        return 0
    while is_wordlike(visible(text, position, end)[0]):
        label_start = position
        address_end = read_run(text, label_start, end)[0]
        character, position = visible(text, address_end, end)
        if base_of(character) == DOT:
            if _host_stops_at_dot(text, label_start, address_end, position, end):
                break
        elif base_of(character) != HYPHEN:
            break
    return address_end


@rule
def handle_end(text: Buffer, position: int, end: int) -> int:
    """Takes the further parts of a handle, such as `@bep.nha`."""
    while True:
        sign, start = visible(text, position, end)
        key, kind, word_end = read_word(text, start, end)
        is_part = word_end > start and kind & TYPE_MASK == LOWER and not has_diacritics(key)
        if not is_part or (base_of(sign) != DOT and base_of(sign) != HYPHEN):
            return position
        position = read_run(text, start, end)[0]
