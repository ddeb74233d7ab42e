"""What each sign can do in a token, and runs of letters between signs."""

import numpy as np

from . import characters as ch
from .characters import base_of, class_of
from .compiling import inlined, rule
from .intrinsics import Buffer, constant

DOT, COMMA, COLON, SEMICOLON, QUESTION, EXCLAMATION = b".,:;?!"
SLASH, HYPHEN, PLUS, EQUALS, LESS, GREATER, CARET = b"/-+=<>^"
AT, HASH, PERCENT, UNDERSCORE, APOSTROPHE, AMPERSAND, QUOTE = b"@#%_'&\""
LEFT_PARENTHESIS, RIGHT_PARENTHESIS, LEFT_BRACKET, RIGHT_BRACKET = b"()[]"
DEGREE, RAISED_ZERO, ELLIPSIS = map(ord, "°⁰…")

_signs_by_role: dict[int, str] = {}


def _role(signs: str) -> int:
    bit = 1 << len(_signs_by_role)
    _signs_by_role[bit] = signs
    return bit


IN_EMAIL = _role("._+-%")
ENDS_URL = _role('<>"`“”‘«»…\xa0')
ENDS_HOST = _role(",;(|")
TRAILS_URL = _role(".,;:!?'*([{")
OPENS = _role("([{")
CLOSES = _role(")]}")
REPEATS = _role(".!?-=*~^#+…")
NOSE = _role("-'")
MOUTH = _role(")(dpv3")
CONNECTS = _role(".,:/-+'&°%#^?")
RAISED_DIGIT = _role("⁰¹²³⁴⁵⁶⁷⁸⁹")
IN_FORMULA = _role("⁺⁻₀₁₂₃₄₅₆₇₈₉₊₋")
FOLLOWS_NUMBER = _role("°%‰℃℉")
SIGNS_NUMBER = _role("+-−")
STOPS = _role(".!?…。！？")
CLOSES_SPEECH = _role("”’»)]}")
CLOSES_MARKUP = _role("*_~`\"'")
DASH = _role("-–—")


@constant
def _roles() -> np.ndarray:
    roles = np.zeros(ord(max("".join(_signs_by_role.values()))) + 1, np.uint32)
    for role, signs in _signs_by_role.items():
        roles[[ord(sign) for sign in signs]] |= role
    return roles


@inlined
def has_role(character: int, role: int) -> bool:
    return base_of(character) < len(_roles()) and _roles()[base_of(character)] & role != 0


@inlined
def is_wordlike(character: int) -> bool:
    return class_of(character) >= ch.DIGIT or base_of(character) == UNDERSCORE


@rule
def read_run(text: Buffer, position: int, end: int) -> tuple[int, int, bool]:
    """Reads letters, digits and underscores. Gives their end, the last one, and whether any was an underscore.

    Underscores at the end close Markdown's emphasis, and are left out, unless the run opened with one.
    """
    keeps_underscores = base_of(ch.visible(text, position, end)[0]) == UNDERSCORE
    last = 0
    saw_underscore = is_underscored = False
    cursor = position
    while True:
        character, cursor = ch.decode(text, cursor, end)
        saw_underscore |= base_of(character) == UNDERSCORE
        if class_of(character) >= ch.MARK or (keeps_underscores and base_of(character) == UNDERSCORE):
            position = cursor
            is_underscored = saw_underscore
            if class_of(character) != ch.MARK:
                last = character
        elif class_of(character) != ch.INVISIBLE and base_of(character) != UNDERSCORE:
            return position, last, is_underscored
