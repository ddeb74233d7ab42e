"""Text for tests: sentences written for this project, and generators."""

import json
import random
from pathlib import Path

CASES = [json.loads(line) for line in Path(__file__).with_name("cases.jsonl").read_text().splitlines()]
LABELLED = [
    "Sinh_viên đang nghiên_cứu lịch_sử ở Hà_Nội .",
    "Bệnh_viện đã tiếp_nhận nhiều bệnh_nhân trong đêm .",
    "Giáo_viên hướng_dẫn học_sinh sử_dụng thư_viện .",
    "Doanh_nghiệp cần cải_thiện chất_lượng sản_phẩm .",
    "Ông Trần_Văn_Khiêm trình_bày báo_cáo về kinh_tế .",
    "Hợp_tác_xã xuất_khẩu nhiều thủy_sản đến Nhật_Bản .",
    "Họ yêu hòa_bình và quan_tâm đến sức_khỏe .",
    "Ngân_hàng đã giảm lãi_suất cho nông_dân .",
]
RAW = [line.replace("_", " ") for line in LABELLED]
FRAGMENTS = [
    *"học sinh Học SINH viên Nguyễn Văn hoc khong nghiên cứu TP A v www com http 1 20 3".split(),
    *" " * 12,
    *".,:;/-_@#%+'()<>=^!?&\n\t\r\0\x1f\x85\xa0\u2028\u200b\u200d\ufeff\u0301\u031b\ufe0f…中👩🏽🇻\ud800",
    *(", ", "://", "...", "a" * 17, "&ocirc;", "&nbsp;", "&amp;", "amp;", "&#", "<3", ":D", "tuổi", "000", *'"[]*²₂°−'),
]


def generated(seed, count, pieces=FRAGMENTS, longest=60, separator=""):
    draw = random.Random(seed)
    return [separator.join(draw.choices(pieces, k=draw.randrange(longest))) for _ in range(count)]
