"""More examples of the names that the model-labelled text has too few of, made from its own names and sentences."""

import random
import re
from collections import Counter
from collections.abc import Iterator, Sequence

from scripts.corpora import without_diacritics
from vws_core.training.lexicon import FAMILY_NAMES

_RARE_FAMILIES = (
    "Âu Bạch Bế Biện Cấn Chế Chử Cù Danh Diệp Dư Đàm Đậu Đồng Giang Giáp Hàn Hứa Khuất Khúc Khương Kim Lâm Liêu Lò Lục "
    "Lữ Lường Ma Mã Ninh Nông Phí Phó Quàng Sầm Sơn Sùng Tăng Thạch Thân Thiều Tiêu Trầm Từ Ung Vàng Vi Viên Vy Giàng"
)
_COMMONEST_FAMILIES = (
    "Nguyễn Nguyễn Nguyễn Nguyễn Trần Trần Lê Lê Phạm Phạm Hoàng Huỳnh Phan Vũ Võ Đặng Bùi Đỗ Hồ Ngô Dương"
)
# The text's people are mostly men of the past, so these are the names of today.
_GIVEN_NAMES = (
    "An Ánh Bảo Bích Bình Châu Chi Cường Diễm Diệu Dung Dũng Duy Duyên Dương Đạt Đức Giang Hà Hải Hạnh Hào Hằng "
    "Hân Hậu Hiền Hiếu Hoa Hòa Hoài Hoàng Hồng Huệ Hùng Huy Huyền Hưng Hương Hường Khang Khánh Khoa Kiên Kiệt Kiều "
    "Lan Lâm Liên Linh Loan Long Lộc Ly Mai Mạnh Minh My Mỹ Nam Nga Ngân Nghĩa Ngọc Nguyên Nguyệt Nhàn Nhân Nhật Nhi "
    "Nhung Như Oanh Phát Phong Phú Phúc Phương Phượng Quang Quân Quyên Quỳnh Sang Sơn Tài Tâm Tân Thanh Thành Thảo "
    "Thắm Thắng Thiện Thịnh Thu Thúy Thùy Thủy Thư Thương Tiên Tiến Toàn Trang Trâm Trân Trinh Trí Trúc Trung Trường "
    "Tú Tuấn Tùng Tuyền Tuyết Uyên Vân Vi Việt Vinh Vũ Vy Xuân Yến Bin Bi Na Bống Tí Mèo Su Ken Jenny Tony Kelly Anna"
)
_MIDDLE_NAMES = (
    "Bảo Bích Đức Gia Hoài Hoàng Hồng Hữu Khánh Kim Lan Mai Minh Mỹ Ngọc Phương Quang Quốc Quỳnh Thanh Thu Thùy "
    "Tuấn Văn Xuân"
)
_TITLES = "Ông Bà Anh Chị Cô Chú Cụ Em Bác Cậu Thầy Dì Bé"
_BIRTH_ORDERS = "Hai Ba Tư Năm Sáu Bảy Tám Chín Mười Út"  # In the south, these open a familiar name.
_OFFICES = "Chủ_tịch Thủ_tướng Tổng_thống Bí_thư Đại_sứ tỉnh huyện Công_an Ngoại_trưởng người của UBND"
_POSTS = "Giám_đốc Chủ_tịch trưởng viên diện của thủ"

_CAPITALS = "".join(letter for letter in map(chr, range(0x1F00)) if letter.isupper())
_SMALL_LETTER = rf"[^\W\d_{_CAPITALS}]"
_SYLLABLE = rf"[{_CAPITALS}]{_SMALL_LETTER}*"
_NAME = rf"{_SYLLABLE}(?:_{_SYLLABLE})*\b"
_VIETNAMESE_PERSON = rf"(?:{'|'.join(FAMILY_NAMES.split())})(?:_{_SYLLABLE}){{1,3}}"
_FOREIGNER = "[A-Z][a-z]{3,}_[A-Z][a-z]{4,}"
_NEXT_WORDS = r"(?: \w+){0,3}"

FOREIGN_NAME = re.compile(_FOREIGNER)
_PLACE = re.compile(rf" (?:tỉnh|huyện|thành_phố|quận|xã|nước|ở|tại) ({_NAME})")
_PERSON = re.compile(rf" (\w+) ({_VIETNAMESE_PERSON}|{_FOREIGNER})\b({_NEXT_WORDS})")
_WORD_AND_NAME = re.compile(rf" ({_SMALL_LETTER}+ {_NAME}{_NEXT_WORDS})")
_WORD_AND_BRAND = re.compile(rf" ({_SMALL_LETTER}+ [A-Z](?:[A-Z]{{1,5}}|[A-Za-z]{{5,}})\b{_NEXT_WORDS})")
_OPENING_TITLE = re.compile(rf"(?:(?<=\n)|(?<=[.!?:–-] ))({_TITLES.replace(' ', '|')})_({_NAME})")
_PLACE_THEN_PERSON = re.compile(rf"(?<= )({_SYLLABLE}_{_SYLLABLE})_({_VIETNAMESE_PERSON})\b")
_FOREIGN_BODY = re.compile(r" (?:hãng|công_ty|tập_đoàn|đội|của|tại|ở) ([A-Z]{2,6}|[A-Z][a-z]{5,})(?= [a-z]|[,.])")
_FOREIGN_PLACE = re.compile(r" (?:tại|ở|nước) ([A-Z][a-z]{3,})(?= [a-z]|[,.])")

_OFTEN = 5
_VERY_OFTEN = 30
_LINES_OF_EACH_KIND = 12000
_SHARE_WITHOUT_DIACRITICS = 0.25


def with_names_parted(sentences: Sequence[str]) -> list[str]:
    """The labelling tool joins most runs of capitals: a place and a person, or a title that opens a sentence."""
    text = "\n".join(sentences)
    places = Counter(_PLACE.findall(text))
    mid_sentence = Counter(re.findall(rf"(?<=[a-y] ){_NAME}", text))

    def part_title(match: re.Match[str]) -> str:
        return match[0] if mid_sentence[match[0]] >= _VERY_OFTEN else f"{match[1]} {match[2]}"

    def part_place(match: re.Match[str]) -> str:
        return f"{match[1]} {match[2]}" if places[match[1]] >= _OFTEN else match[0]

    return _PLACE_THEN_PERSON.sub(part_place, _OPENING_TITLE.sub(part_title, text)).split("\n")


def _new_names(people: list[str], draw: random.Random) -> Iterator[str]:
    """Vietnamese names of three and four syllables, recombined from real ones."""
    names = [name.split("_") for name in people if name.count("_") == 2]
    families = f"{FAMILY_NAMES} {_RARE_FAMILIES}".split()
    while True:
        one, two, three = draw.choices(names, k=3)
        family = draw.choice([one[0], draw.choice(families)])
        fourth_syllable = draw.choice([[], [], [], [], [two[0]], [one[1]], ["Thị"]])
        yield "_".join([family, *fourth_syllable, two[1], three[2]])


def _common(names: Counter[str], least: int, draw: random.Random) -> list[str]:
    """Draws from the names seen so often, with the commonest less to the fore than they are."""
    common = [name for name, count in names.items() if count >= least and name.count("_") < 3]
    return draw.choices(common, [names[name] ** 0.5 for name in common], k=_LINES_OF_EACH_KIND)


def words_before_names(text: str, draw: random.Random) -> Iterator[str]:
    """Lines that open with an ordinary word, which so has a capital, and go on with a name."""
    for pattern in (_WORD_AND_NAME, _WORD_AND_BRAND):
        phrases = sorted(set(pattern.findall(text)))
        for phrase in draw.choices(phrases, k=_LINES_OF_EACH_KIND):
            yield f"{phrase[0].upper()}{phrase[1:]} ."


def _familiar_name(draw: random.Random) -> str:
    return f"{draw.choice(_BIRTH_ORDERS.split())}_{draw.choice(_GIVEN_NAMES.split())}"


def formal_names(text: str, draw: random.Random) -> Iterator[str]:
    """Lines with two names in a row, with unseen names, and with a title before a name."""
    places = Counter(_PLACE.findall(text))
    mentions = sorted(set(_PERSON.findall(text)))
    people = sorted({person for _, person, _ in mentions})
    foreigners = [name for name in people if FOREIGN_NAME.fullmatch(name)]
    new_names = _new_names(people, draw)
    for place, other_place, body, country in zip(
        _common(places, _OFTEN, draw),
        _common(places, _OFTEN, draw),
        _common(Counter(_FOREIGN_BODY.findall(text)), 1, draw),
        _common(Counter(_FOREIGN_PLACE.findall(text)), 2 * _OFTEN, draw),
        strict=True,
    ):
        word_before, person, _ = draw.choice(mentions)
        title = draw.choice(_TITLES.split())
        openings = [
            f"{draw.choice(_OFFICES.split())} {place} {person}",
            f"{draw.choice(_OFFICES.split())} {other_place} {next(new_names)}",
            f"{draw.choice(_POSTS.split())} {body} {next(new_names)}",
            f"{draw.choice(_OFFICES.split())} {country} {draw.choice(foreigners)}",
            f"{draw.choice([word_before, title.lower(), ''])} {next(new_names)}".lstrip(),
            f"{title} {next(new_names).rsplit('_', 1)[1]}",
            f"{draw.choice([title, f'Còn {title.lower()}'])} {'_'.join(next(new_names).split('_')[-2:])}",
            f"{draw.choice([title, f'với {title.lower()}'])} {_familiar_name(draw)}",
        ]
        for opening in openings:
            *_, words_after = draw.choice(mentions)
            yield f"{opening}{words_after} ."


def _informal_name(draw: random.Random) -> str:
    """A name as social networks show it: often with the given name first, or without diacritics."""
    family = draw.choice(draw.choice([_COMMONEST_FAMILIES, _COMMONEST_FAMILIES, FAMILY_NAMES]).split())
    middle = draw.choice(_MIDDLE_NAMES.split())
    given, other_given = draw.choices(_GIVEN_NAMES.split(), k=2)
    shares = {
        f"{given}_{family}": 35,
        f"{middle}_{given}": 20,
        f"{family}_{given}": 15,
        f"{given}_{other_given}": 8,
        f"{family}_{middle}_{given}": 15,
        f"{middle}_{given}_{family}": 7,
    }
    [name] = draw.choices(list(shares), list(shares.values()))
    return without_diacritics(name) if draw.random() < _SHARE_WITHOUT_DIACRITICS else name


def informal_names(chat: Sequence[str], draw: random.Random) -> Iterator[str]:
    """Remarks that call on one or two people by name, before, after or among their words."""
    for line in draw.choices(chat, k=3 * _LINES_OF_EACH_KIND):
        names = " ".join(_informal_name(draw) for _ in range(draw.choice([1, 1, 1, 2])))
        words = line.split()
        opening = " ".join(words[:5]).lower()
        before = " ".join(words[-draw.randint(1, 4) :])
        calling = f"{names} {opening}"
        yield draw.choice([calling, calling, f"{before} {names}", f"{before} {calling}"])


def titled_names(lines: Sequence[str], draw: random.Random) -> Iterator[str]:
    """Each line's first words, after a title and a given name, which look like an informal name but stay apart."""
    for line in lines:
        opening = " ".join(line.split()[:5]).lower()
        yield f"{draw.choice(_TITLES.split())} {draw.choice(_GIVEN_NAMES.split())} {opening}"
