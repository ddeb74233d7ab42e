"""The fields that the term classifier is fitted and measured on, and our labels of their phrases."""

import re
from pathlib import Path

from scripts.corpora import data_path, model_labelled
from vws_core import Dictionary
from vws_core.formats.files import read_text

HELD_OUT_FIELDS = ("regulations-medical", "tech-ml")
TRAINING_FIELDS = (
    *("conversation", "news", "questions", "tech-docs", "tech-machine-translated"),
    *("regulations-agriculture-environment", "regulations-education-culture"),
    *("regulations-finance", "regulations-science-industry"),
)
# The fields have few words for ailments, gadgets or food. Wikipedia's paragraphs that name these stand in for more.
TOPICS = {
    "health": "bệnh_nhân|triệu_chứng|điều_trị|viêm|phẫu_thuật|ung_thư|chẩn_đoán|mang_thai|thuốc|tế_bào|máu",
    "gadgets": "điện_thoại|màn_hình|máy_ảnh|máy_tính|cảm_biến|động_cơ|pin|ô_tô|xe_máy|phần_cứng",
    "food": "món|gia_vị|nấu|bánh|ẩm_thực|thịt|trang_phục",
}


def topic_lines(topic: str) -> list[str]:
    """With the labelling tool's underscores."""
    keywords = re.compile(rf" (?:{TOPICS[topic]}) ")
    return list(filter(keywords.search, model_labelled("wikipedia")))


def field_lines(field: str) -> list[str]:
    """With the labelling tool's underscores."""
    return read_text(data_path(f"model-labelled/fields/{field}.txt.xz")).splitlines()


def read_labels(name: str) -> dict[str, Dictionary]:
    """By label: word, either or phrase."""
    text = read_text(Path(__file__).with_name(f"{name}-labels.txt"))
    sections = re.findall(r"^\[(\w+)\]$([^\[]*)", text, re.MULTILINE)
    return {label: Dictionary(phrases.split()) for label, phrases in sections}
