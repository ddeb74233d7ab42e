"""A corpus of easy sentences, all different, and its words."""

import random

_SUBJECTS = ["Sinh viên", "Giáo viên", "Chính phủ", "Công ty", "Bác sĩ", "Nông dân"]
_VERBS = ["đang nghiên cứu", "đã phát triển", "sẽ xây dựng", "muốn bảo vệ", "không quản lý"]
_OBJECTS = ["lịch sử", "kinh tế", "môi trường", "công nghệ", "văn hóa", "thị trường"]
_pick = random.Random(0).choice

LINES = [f"{_pick(_SUBJECTS)} {_pick(_VERBS)} {_pick(_OBJECTS)} trong {n} năm." for n in range(400)]
WORDS = [*_SUBJECTS, *_OBJECTS, *(verb.split(" ", 1)[1] for verb in _VERBS)]

REVIEW_TERMS = ["vân tay", "tai nghe", "ốp lưng"]
REVIEW_SYNTAX = [
    "mới mua",
    "pin yếu",
    "giá rẻ",
    "mua tai",
    "rất tốt",
    "máy đẹp",
    "nghe tốt",
    "tặng ốp",
    "máy chạy",
    "thích cái",
    "chạy êm",
    "xài lâu",
]
_THINGS = [*REVIEW_TERMS, "pin", "máy", "loa", "màn hình"]
_REMARKS = [
    *("mới mua {}", "{} dùng rất tốt", "không có {}", "được tặng {} nữa", "{} hơi chậm", "thích cái {} này"),
    *("{} bị lỗi", "chê mỗi {}", "{} thì tạm", "còn {} ổn", "đổi {} khác", "{} đẹp", "về {} thì khỏi bàn"),
    *("pin yếu", "pin hơi yếu", "giá rẻ", "giá khá rẻ", "cầm vừa tay", "nghe nhạc hay", "máy rất đẹp"),
    *(f"máy chạy {how}" for how in ("êm", "ổn", "nhanh", "rất mượt", "được", "chậm", "tốt", "cũng tạm", "khá nóng")),
    "máy vẫn chạy",
    "xài lâu",
]
REVIEWS = [", ".join(_pick(_REMARKS).format(_pick(_THINGS)) for _ in range(3)) for _ in range(600)]
