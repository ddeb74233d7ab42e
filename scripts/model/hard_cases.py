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
_RARE_FAMILIES = (
    "Âu Bạch Bế Biện Cấn Chế Chử Cù Danh Diệp Dư Đàm Đậu Đồng Giang Giáp Hàn Hứa Khuất Khúc Khương Kim Lâm Liêu Lò Lục "
    "Lữ Lường Ma Mã Ninh Nông Phí Phó Quàng Sầm Sơn Sùng Tăng Thạch Thân Thiều Tiêu Trầm Từ Ung Vàng Vi Viên Vy Giàng"
)
_TITLES = "Ông Bà Anh Chị Cô Chú Cụ Em Bác Cậu Thầy Dì Bé"
_PLACE = re.compile(rf" (?:tỉnh|huyện|thành_phố|quận|xã|nước|ở|tại) ({_NAME})")
_FOREIGNER = "[A-Z][a-z]{3,}_[A-Z][a-z]{4,}"
_FULL_NAME = rf"(?:{_FAMILY})(?:_{_SYLLABLE}){{1,3}}|{_FOREIGNER}"
_PERSON = re.compile(rf" (\w+) ({_FULL_NAME})\b((?: \w+){{0,3}})")
_TITLED_NAME = re.compile(rf" ([^\W\d_{_CAPITALS}]+ {_NAME}(?: \w+){{0,3}})")
_OPENING_TITLE = re.compile(rf"(?:(?<=\n)|(?<=[.!?:–-] ))({_TITLES.replace(' ', '|')})_({_NAME})")
_PLACE_THEN_PERSON = re.compile(rf"(?<= )({_SYLLABLE}_{_SYLLABLE})_((?:{_FAMILY})(?:_{_SYLLABLE}){{1,3}})\b")
_OFFICES = "Chủ_tịch Thủ_tướng Tổng_thống Bí_thư Đại_sứ tỉnh huyện Công_an Ngoại_trưởng người của UBND"
_FOREIGN_BODY = re.compile(r" (?:hãng|công_ty|tập_đoàn|đội|của|tại|ở) ([A-Z]{2,6}|[A-Z][a-z]{5,})(?= [a-z]|[,.])")
_FOREIGN_PLACE = re.compile(r" (?:tại|ở|nước) ([A-Z][a-z]{3,})(?= [a-z]|[,.])")
_POSTS = "Giám_đốc Chủ_tịch trưởng viên diện của thủ"
_OFTEN, _VERY_OFTEN = 5, 30
_LINES_OF_EACH_KIND = 12000


def _part_names(text: str, places: Counter[str]) -> str:
    """The labelling tool joins most runs of capitals: a place and a person, or a title that opens a sentence."""
    mid_sentence = Counter(re.findall(rf"(?<=[a-y] ){_NAME}", text))
    text = _OPENING_TITLE.sub(lambda m: m[0] if mid_sentence[m[0]] >= _VERY_OFTEN else f"{m[1]} {m[2]}", text)
    return _PLACE_THEN_PERSON.sub(lambda m: f"{m[1]} {m[2]}" if places[m[1]] >= _OFTEN else m[0], text)


def _new_names(people: list[str], draw: random.Random) -> Iterator[str]:
    """Vietnamese names of three and four syllables, recombined from real ones."""
    names = [name.split("_") for name in people if name.count("_") == 2]
    families = f"{FAMILY_NAMES} {_RARE_FAMILIES}".split()
    while True:
        one, two, three = draw.choices(names, k=3)
        family = draw.choice([one[0], draw.choice(families)])
        yield "_".join([family, *draw.choice([[], [], [], [], [two[0]], [one[1]], ["Thị"]]), two[1], three[2]])


def _common(names: Counter[str], least: int, draw: random.Random) -> Iterator[str]:
    """Draws from the names seen so often, with the commonest less to the fore than they are."""
    common = [name for name, count in names.items() if count >= least and name.count("_") < 3]
    return iter(draw.choices(common, [names[name] ** 0.5 for name in common], k=_LINES_OF_EACH_KIND))


def with_hard_cases(sentences: Sequence[str]) -> list[str]:
    """Adds lines with two names in a row, with unseen names, and with a common noun and a name at the start."""
    text, draw = "\n".join(sentences), random.Random(0)
    places = Counter(_PLACE.findall(text))
    text = _part_names(text, places)

    mentions = sorted(set(_PERSON.findall(text)))
    people = sorted({person for _, person, _ in mentions})
    new_names, foreigners = _new_names(people, draw), [name for name in people if re.fullmatch(_FOREIGNER, name)]
    lines = [f"{line[0].upper()}{line[1:]} ." for line in draw.sample(_TITLED_NAME.findall(text), _LINES_OF_EACH_KIND)]
    for place, other_place, body, country in zip(
        _common(places, _OFTEN, draw),
        _common(places, _OFTEN, draw),
        _common(Counter(_FOREIGN_BODY.findall(text)), 1, draw),
        _common(Counter(_FOREIGN_PLACE.findall(text)), 2 * _OFTEN, draw),
        strict=True,
    ):
        (before, person, _), title = draw.choice(mentions), draw.choice(_TITLES.split())
        openings = [
            f"{draw.choice(_OFFICES.split())} {place} {person}",
            f"{draw.choice(_OFFICES.split())} {other_place} {next(new_names)}",
            f"{draw.choice(_POSTS.split())} {body} {next(new_names)}",
            f"{draw.choice(_OFFICES.split())} {country} {draw.choice(foreigners)}",
            f"{draw.choice([before, title.lower(), ''])} {next(new_names)}".lstrip(),
            f"{title} {next(new_names).rsplit('_', 1)[1]}",
            f"{draw.choice([title, f'Còn {title.lower()}'])} {'_'.join(next(new_names).split('_')[-2:])}",
        ]
        lines += [f"{opening}{draw.choice(mentions)[2]} ." for opening in openings]
    draw.shuffle(lines)
    return text.split("\n") + lines
