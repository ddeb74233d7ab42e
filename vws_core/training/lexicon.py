"""Turns counts into what the kernel reads beside each syllable and phrase: classes and dictionary flags."""

import numpy as np

from ..dictionary import Dictionary
from ..model.layout import (
    BOND_SHIFT,
    ENGLISH_EVIDENCE,
    EVIDENCE_SHIFT,
    FAMILY_NAME,
    MAX_EVIDENCE,
    SURE,
    WORD,
    bare_keys,
)
from ..text.phrases import Phrases
from .counting import Counts, places_in

FAMILY_NAMES = (
    "Nguyễn Trần Lê Phạm Hoàng Huỳnh Phan Vũ Võ Đặng Bùi Đỗ Hồ Ngô Dương Lý Đinh Trịnh Đào Đoàn Mai Trương Lương "
    "Lâm Tô Tạ Phùng Vương Cao Châu Chu Hà Lưu Thái Quách Lã Lại Kiều Tống Triệu Nghiêm Doãn Khổng Mạc Tôn Văn La"
)
# English words that are also Vietnamese syllables less their diacritics.
ENGLISH = (
    "a am an at ban bang bat bay be bet bin bit bun but buy can cap cat chain chat chip cut dam day dip do dot dung "
    "gap gay get go got gum gun guy ham hang hat he hen him hip hit hop hot hum hung hut i in it kin kit lap lay let "
    "lip lit long lot lung man map mat may me men met my nap net no not nut on pan pat pay pen pet pin pit pop pot "
    "put ram ran rang rap rat ray rich rim ring rot run sang sat say set sin sing sip sit so son song soon such sue "
    "sum sun tan tap tech ten than that the them then thin thing tip to toe ton top tram trap tray trim trip true up "
    "van vet via"
)
_OFTEN = 8
MOSTLY_CAPITAL = 6  # A class of syllables.
COMMON_NAME, RARE_WORD = 9, 14  # Classes of pairs.
LONG_WORD = 6  # The class of a longer phrase that is nearly always a word.


def family_names() -> np.ndarray:
    return Dictionary(FAMILY_NAMES.split()).phrases.keys


def english_words() -> np.ndarray:
    return Dictionary(ENGLISH.split()).phrases.keys


def syllable_payloads(keys: np.ndarray, counts: Counts, is_bare: bool) -> np.ndarray:
    """Classes 1 to 3 rise with how often a syllable stands alone, and 4 to 7 with its share of capitals.

    Higher ones close names, continue them and open them.
    """
    total, alone, mid_sentence, capitalised, opens, inside, closes = counts.syllables
    case = np.digitize((capitalised + 0.02) / (mid_sentence + 1), [0.003, 0.05, 0.15, 0.5, 0.9])
    freedom = np.digitize(alone / max(1, total.sum()), [1e-6, 2e-5])
    classes = np.select(
        [
            (case > 0) & (opens >= 20) & (opens > 0.2 * capitalised),
            (case > 0) & (inside >= 10) & (inside > 0.25 * capitalised),
            (case > 0) & (closes >= 3) & (closes > 0.25 * capitalised) & (case < 5),
            case > 1,
        ],
        [13 + (case > 2) + (case > 3), 11 + (case > 2), 8 + (case > 1) + (case > 3), 2 + case],
        1 + freedom,
    )
    is_family = np.isin(keys, bare_keys(family_names()) if is_bare else family_names())
    payloads = np.where(total > 0, classes, 0) | FAMILY_NAME * is_family
    return (payloads if is_bare else payloads | _evidence_of_stripping(keys, total) << EVIDENCE_SHIFT).astype(np.uint8)


def _evidence_of_stripping(keys: np.ndarray, total: np.ndarray) -> np.ndarray:
    places = places_in(keys, bare_keys(keys))
    when_stripped = np.bincount(places[places >= 0], total[places >= 0], len(keys))
    evidence = np.rint(np.log((when_stripped + 0.2) / (total + 0.2))).clip(0, MAX_EVIDENCE).astype(np.int64)
    return np.where(np.isin(keys, english_words()), ENGLISH_EVIDENCE, evidence * (evidence > ENGLISH_EVIDENCE))


def word_share(counts: Counts) -> np.ndarray:
    """How much of the time each phrase is a whole word."""
    total, as_word, _, _ = counts.phrases
    return as_word / np.maximum(total, 1)


def _bonds(syllables: np.ndarray, phrases: Phrases, counts: Counts) -> np.ndarray:
    """Four grades of how much likelier a pair is as one word than as two."""
    alone = np.append(counts.syllables[1], 0) + 1
    first, second = (alone[places_in(syllables, phrases.keys[phrases.starts + place])] for place in (0, 1))
    as_word = counts.phrases[1]
    return np.digitize(as_word / first * alone.sum() / second, np.exp([4.0, 6.5, 9.0])) * (phrases.lengths == 2)


def phrase_payloads(syllables: np.ndarray, phrases: Phrases, counts: Counts) -> np.ndarray:
    """Classes tell splits, parts of longer words, names and words apart, each by how often it is joined."""
    total, as_word, joined, as_name = counts.phrases
    joined_share, share, is_name = joined / np.maximum(total, 1), word_share(counts), as_name > 0.6 * as_word
    pair_classes = np.select(
        [joined == 0, as_word < 0.2 * joined, is_name],
        [
            (total >= _OFTEN) * (1 + (total >= 8 * _OFTEN)),
            3 + np.digitize(joined_share, [0.1, 0.6]),
            6 + np.digitize(joined_share, [0.15, 0.6]) + ((joined_share > 0.6) & (joined > 3)),
        ],
        10 + np.digitize(joined_share, [0.1, 0.4, 0.75, 0.95]) + ((joined_share > 0.95) & (joined > 5)),
    )
    long_classes = np.select([as_word == 0, is_name], [0, 1 + (share > 0.5)], 3 + np.digitize(share, [0.3, 0.6, 0.9]))
    is_pair = phrases.lengths == 2
    is_word = np.where(is_pair, as_word > 0.5 * (total - joined + as_word), share > 0.4)
    is_sure = ~is_pair & (share > 0.95) & (as_word >= 3) & ~is_name
    classes = np.where(is_pair, pair_classes, long_classes) | _bonds(syllables, phrases, counts) << BOND_SHIFT
    return (classes | WORD * is_word | SURE * is_sure).astype(np.uint8)


def poster_payloads(lengths: np.ndarray, counts: Counts) -> np.ndarray:
    """The poster's dictionary is a plain list: every word of the training text."""
    is_word = counts.phrases[1] > 0
    return (is_word * np.where(lengths == 2, WORD, WORD | SURE)).astype(np.uint8)
