"""More examples of what the model-labelled text has too few of, made from its own names and sentences."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from vws_core.training.lexicon import FAMILY_NAMES

_CAPITALS = "".join(letter for letter in map(chr, range(0x1F00)) if letter.isupper())
_SYLLABLE = rf"[{_CAPITALS}][^\W\d_{_CAPITALS}]*"
_NAME = rf"{_SYLLABLE}(?:_{_SYLLABLE})*\b"
_FAMILY = "|".join(FAMILY_NAMES.split())
_TITLES = "Ông Bà Anh Chị Cô Chú Cụ Em Bác Cậu Thầy"
_PLACE = re.compile(rf" (?:tỉnh|huyện|thành_phố|quận|xã|nước|ở|tại) ({_NAME})")
_FULL_NAME = rf"(?:{_FAMILY})(?:_{_SYLLABLE}){{1,3}}|[A-Z][a-z]{{3,}}_[A-Z][a-z]{{4,}}"
_PERSON = re.compile(rf" (\w+) ({_FULL_NAME})\b((?: \w+){{0,3}})")
_TITLED_NAME = re.compile(rf" ([^\W\d_{_CAPITALS}]+ {_NAME}(?: \w+){{0,3}})")
_OPENING_TITLE = re.compile(rf"(?:(?<=\n)|(?<=[.!?:–-] ))({_TITLES.replace(' ', '|')})_({_NAME})")
_PLACE_THEN_PERSON = re.compile(rf"(?<= )({_SYLLABLE}_{_SYLLABLE})_((?:{_FAMILY})(?:_{_SYLLABLE}){{1,3}})\b")
_OFFICES = "Chủ_tịch Thủ_tướng Tổng_thống Bí_thư Đại_sứ tỉnh huyện Công_an Ngoại_trưởng người của UBND"
_OFTEN, _VERY_OFTEN = 5, 30
_LINES_OF_EACH_KIND = 8000


def _part_names(text: str, places: Counter[str]) -> str:
    """The labelling tool joins most runs of capitals: a place and a person, or a title that opens a sentence."""
    mid_sentence = Counter(re.findall(rf"(?<=[a-y] ){_NAME}", text))
    text = _OPENING_TITLE.sub(lambda m: m[0] if mid_sentence[m[0]] >= _VERY_OFTEN else f"{m[1]} {m[2]}", text)
    return _PLACE_THEN_PERSON.sub(lambda m: f"{m[1]} {m[2]}" if places[m[1]] >= _OFTEN else m[0], text)


def _new_names(people: list[str], draw: random.Random) -> Iterator[str]:
    """Vietnamese names of three and four syllables, recombined from real ones."""
    names = [name.split("_") for name in people if name.count("_") == 2]
    while True:
        one, two, three = draw.choices(names, k=3)
        yield "_".join([one[0], *draw.choice([[], [], [], [two[0]], [one[1]]]), two[1], three[2]])


def with_hard_cases(sentences: Sequence[str]) -> list[str]:
    """Adds lines with two names in a row, with unseen names, and with a common noun and a name at the start."""
    text, draw = "\n".join(sentences), random.Random(0)
    places = Counter(_PLACE.findall(text))
    text = _part_names(text, places)

    common_places = [place for place, count in places.items() if count >= _OFTEN and place.count("_") < 3]
    shares = [places[place] ** 0.7 for place in common_places]
    mentions = sorted(set(_PERSON.findall(text)))
    new_names = _new_names(sorted({person for _, person, _ in mentions}), draw)
    lines = [f"{line[0].upper()}{line[1:]} ." for line in draw.sample(_TITLED_NAME.findall(text), _LINES_OF_EACH_KIND)]
    for place in draw.choices(common_places, shares, k=_LINES_OF_EACH_KIND):
        (before, person, rest), (_, _, other_rest) = draw.sample(mentions, 2)
        title, name = draw.choice(_TITLES.split()), next(new_names)
        lines += [
            f"{draw.choice(_OFFICES.split())} {place} {person}{rest} .",
            f"{draw.choice([before, title.lower()])} {name}{other_rest} .",
            f"{title} {name.rsplit('_', 1)[1]}{draw.choice(mentions)[2]} .",
        ]
    draw.shuffle(lines)
    return text.split("\n") + lines
