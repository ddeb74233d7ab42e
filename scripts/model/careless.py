"""Retypes labelled lines as people do in chat, reviews and product titles. The labels stay."""

import random
import re
import unicodedata
from collections.abc import Sequence
from functools import cache

from scripts.corpora import without_diacritics
from vws_core.kernel.characters import TONE_MARKS
from vws_core.training.misspellings import NOTHING, SLIPS, TONES, spellings

# Lone words, and what is typed for them.
_SHORTHAND = {
    "không": "ko ko ko k k kg kh hok hk khum hông hong hem kô k0 khg",
    "được": "đc đc dc dc đk dk duoc",
    "tôi": "t tui toy tớ tao",
    "mình": "mk mik m mìh",
    "bạn": "b bn m mày",
    "anh": "a ah",
    "em": "e",
    "chị": "c cj",
    "gì": "j ji zì",
    "rồi": "r rùi ròi oy",
    "vậy": "v z zậy dzậy vầy dị zị",
    "với": "vs zới",
    "cũng": "cx cg cug",
    "người": "ng ngta mn",
    "biết": "bt bit bik bít",
    "nhưng": "nhg nma nhưg",
    "giờ": "h",
    "trước": "trc",
    "nước": "nc",
    "trong": "trg trog",
    "đang": "đg đag",
    "vợ": "vk",
    "chồng": "ck",
    "quá": "wa wá qá",
    "nhiều": "nhìu nh",
    "muốn": "mún",
    "luôn": "lun ln",
    "thôi": "thui thoy",
    "yêu": "iu",
    "phải": "p pải fai",
    "làm": "lm",
    "chưa": "ch chx",
    "vẫn": "vx",
    "nữa": "nx",
    "thích": "thik",
    "vào": "vô zô",
    "này": "nè ni nì",
    "điện_thoại": "đt dt",
    "sản_phẩm": "sp",
    "nhân_viên": "nv",
    "bác_sĩ": "bs",
    "tài_khoản": "tk",
    "gia_đình": "gđ",
    "như_thế_nào": "ntn",
    "bao_giờ": "bh",
    "bây_giờ": "bh",
    "bình_thường": "bt bth",
    "công_ty": "cty",
    "học_sinh": "hs",
}
_PARTICLES = (
    "nha nhé nhe nhen nè á ạ à ha hả hen nhỉ nhở đó đấy ý í luôn lun ghê hihi haha kkk huhu ko z v ak ah nhá ơi"
)
_SHORTHAND_SHARE = 0.6
_PARTICLE_SHARE = 0.4
_CHANCE_OF_NO_DIACRITICS = 0.04
_CLAUSE_END = re.compile(r" ?[,.!?]+(?= |$)")
_SENTENCE_END = re.compile(r"(?<=\w) ?[,.!?] (\w)")
_SYLLABLE_START = re.compile(r"(?<![^\W_])\w")
_MARK_OF_TONE = dict(zip(TONES, ["", *TONE_MARKS], strict=True))
_LETTERS = re.compile(r"(?<![^\W_])[^\W\d_]+")
_SPELLINGS = spellings()
# In words. Among small letters, fewer capitalised words than this are more likely a name.
_SHORTEST_INNER_TITLE = 3
_LONGEST_TITLE = 8


def in_shorthand(line: str, draw: random.Random) -> str:
    """The line with words cut short, particles after its clauses, and little punctuation."""

    def end_clause(_: re.Match[str]) -> str:
        particle = f" {draw.choice(_PARTICLES.split())}" if draw.random() < _PARTICLE_SHARE else ""
        return particle + draw.choice(["", "", " ,"])

    def shortened(word: str) -> str:
        if word.lower() in _SHORTHAND and draw.random() < _SHORTHAND_SHARE:
            return draw.choice(_SHORTHAND[word.lower()].split())
        return word

    return " ".join(map(shortened, _CLAUSE_END.sub(end_clause, line).split()))


def run_on(line: str) -> str:
    """The line with a capital in place of each stop, as when line breaks are lost."""
    return _SENTENCE_END.sub(lambda match: f" {match[1].upper()}", line)


def _in_title_case(words: Sequence[str]) -> list[str]:
    return [_SYLLABLE_START.sub(lambda match: match[0].upper(), word) for word in words]


def with_title_case(line: str, draw: random.Random) -> str:
    """A few words of the line in Title Case, with or without the words around them."""
    words = line.split()
    first = draw.randrange(len(words))
    length = draw.randint(2, _LONGEST_TITLE)
    title = _in_title_case(words[first : first + length])
    if len(title) < _SHORTEST_INNER_TITLE or draw.random() < 0.5:
        return " ".join([*title, *draw.choice([[], ["."], [",", *words[:3]]])])
    return " ".join([*words[max(0, first - 3) : first], *title, *words[first + length :][:3]])


@cache
def _misspellings_of(syllable: str) -> dict[str, float]:
    """What each single slip makes of a syllable in lower case, and its chance."""
    letters = unicodedata.normalize("NFD", syllable)
    tone = next((tone for tone, mark in _MARK_OF_TONE.items() if mark and mark in letters), TONES[0])
    toneless = unicodedata.normalize("NFC", letters.replace(_MARK_OF_TONE[tone], ""))
    if toneless not in _SPELLINGS:
        return {}
    meant = dict(zip(SLIPS, (tone, *_SPELLINGS[toneless][0]), strict=True))
    found = {without_diacritics(syllable): _CHANCE_OF_NO_DIACRITICS}
    for place, slips in SLIPS.items():
        for (right, wrong), chance in slips.items():
            if right == meant[place]:
                typed = meant | {place: wrong}
                spelt = typed["onset"] + typed["vowel"] + _MARK_OF_TONE[typed["tone"]] + typed["coda"]
                found.setdefault(unicodedata.normalize("NFC", spelt.replace(NOTHING, "")), chance)
    return found


def misspelt(line: str, draw: random.Random, share: float) -> str:
    """The line with a slip in about that share of its syllables."""

    def retype(match: re.Match[str]) -> str:
        ways = _misspellings_of(match[0])
        if not ways or draw.random() >= share:
            return match[0]
        return draw.choices(list(ways), list(ways.values()))[0]

    return _LETTERS.sub(retype, line)


def with_slips(line: str, draw: random.Random, share: float) -> str:
    """As `misspelt`, but a misspelt word may go either way. The classifier need only keep it from its neighbours."""
    words = line.split()
    typed = (misspelt(word, draw, share) for word in words)
    return " ".join(new if new == old else new.replace("_", "~") for old, new in zip(words, typed, strict=True))
