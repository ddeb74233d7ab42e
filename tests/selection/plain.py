"""A corpus of easy sentences, all different, and its words."""

import random

_SUBJECTS = ["Sinh viên", "Giáo viên", "Chính phủ", "Công ty", "Bác sĩ", "Nông dân"]
_VERBS = ["đang nghiên cứu", "đã phát triển", "sẽ xây dựng", "muốn bảo vệ", "không quản lý"]
_OBJECTS = ["lịch sử", "kinh tế", "môi trường", "công nghệ", "văn hóa", "thị trường"]
_pick = random.Random(0).choice

LINES = [f"{_pick(_SUBJECTS)} {_pick(_VERBS)} {_pick(_OBJECTS)} trong {n} năm." for n in range(400)]
WORDS = [*_SUBJECTS, *_OBJECTS, *(verb.split(" ", 1)[1] for verb in _VERBS)]
