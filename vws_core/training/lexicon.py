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
    LongClass,
    PairClass,
    SyllableClass,
    bare_keys,
)
from ..text.phrases import Phrases, places_in
from .counting import Counts, PhraseCounts, SyllableCounts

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
_VERY_OFTEN = 64
# A syllable's share of capitals in mid-sentence is graded by these bounds.
_CAPITAL_SHARES = (0.003, 0.05, 0.15, 0.5, 0.9)
_SELDOM, _AT_TIMES, _OFTEN_CAPITAL, _MOSTLY, _ALWAYS = range(1, 1 + len(_CAPITAL_SHARES))
# Its uses alone, as a share of all tokens.
_SHARES_ALONE = (1e-6, 2e-5)
_SELDOM_ALONE, _FREE = range(1, 1 + len(_SHARES_ALONE))
# A syllable that was never seen in mid-sentence is taken to have this share of capitals.
_USUAL_SHARE_OF_CAPITALS = 0.02
# The log of how much likelier a pair is as one word than as two.
_BOND_BOUNDS = (4.0, 6.5, 9.0)
# Counts are smoothed by this much, so that a spelling that was never seen is finite evidence.
_UNSEEN = 0.2


def family_names(is_bare: bool = False) -> np.ndarray:
    keys = Dictionary(FAMILY_NAMES.split()).phrases.keys
    return bare_keys(keys) if is_bare else keys


def english_words() -> np.ndarray:
    return Dictionary(ENGLISH.split()).phrases.keys


def _first_that_holds(*rules: tuple[np.ndarray, int], otherwise: int) -> np.ndarray:
    return np.select([holds for holds, _ in rules], [int(value) for _, value in rules], int(otherwise))


def _syllable_classes(counts: SyllableCounts) -> np.ndarray:
    case = np.digitize((counts.capitalised + _USUAL_SHARE_OF_CAPITALS) / (counts.mid_sentence + 1), _CAPITAL_SHARES)
    freedom = np.digitize(counts.alone / max(1, counts.total.sum()), _SHARES_ALONE)

    def stands_so(uses: np.ndarray, least: int, least_share: float) -> np.ndarray:
        return np.asarray((case >= _SELDOM) & (uses >= least) & (uses > least_share * counts.capitalised))

    opens = stands_so(counts.opening_long_names, least=20, least_share=0.2)
    continues = stands_so(counts.inside_names, least=10, least_share=0.25)
    closes = stands_so(counts.closing_names, least=3, least_share=0.25) & (case < _ALWAYS)
    return _first_that_holds(
        (counts.total == 0, SyllableClass.UNKNOWN),
        (opens & (case >= _MOSTLY), SyllableClass.MOSTLY_OPENS_NAMES),
        (opens & (case >= _OFTEN_CAPITAL), SyllableClass.OFTEN_OPENS_NAMES),
        (opens, SyllableClass.AT_TIMES_OPENS_NAMES),
        (continues & (case >= _OFTEN_CAPITAL), SyllableClass.OFTEN_MID_NAME),
        (continues, SyllableClass.AT_TIMES_MID_NAME),
        (closes & (case >= _MOSTLY), SyllableClass.MOSTLY_ENDS_NAMES),
        (closes & (case >= _AT_TIMES), SyllableClass.OFTEN_ENDS_NAMES),
        (closes, SyllableClass.AT_TIMES_ENDS_NAMES),
        (case == _ALWAYS, SyllableClass.ALWAYS_CAPITAL),
        (case == _MOSTLY, SyllableClass.MOSTLY_CAPITAL),
        (case == _OFTEN_CAPITAL, SyllableClass.OFTEN_CAPITAL),
        (case == _AT_TIMES, SyllableClass.AT_TIMES_CAPITAL),
        (freedom == _FREE, SyllableClass.FREE),
        (freedom == _SELDOM_ALONE, SyllableClass.SELDOM_ALONE),
        otherwise=SyllableClass.BOUND,
    )


def _evidence_of_stripping(keys: np.ndarray, total: np.ndarray) -> np.ndarray:
    places = places_in(keys, bare_keys(keys))
    when_stripped = np.bincount(places[places >= 0], total[places >= 0], len(keys))
    times_commoner = (when_stripped + _UNSEEN) / (total + _UNSEEN)
    evidence = np.rint(np.log(times_commoner)).clip(0, MAX_EVIDENCE).astype(np.int64)
    return np.where(np.isin(keys, english_words()), ENGLISH_EVIDENCE, evidence * (evidence > ENGLISH_EVIDENCE))


def syllable_payloads(keys: np.ndarray, counts: Counts, is_bare: bool) -> np.ndarray:
    is_family = np.isin(keys, family_names(is_bare))
    payloads = _syllable_classes(counts.syllables) | FAMILY_NAME * is_family
    if not is_bare:
        payloads |= _evidence_of_stripping(keys, counts.syllables.total) << EVIDENCE_SHIFT
    return np.asarray(payloads, np.uint8)


def _word_share(counts: PhraseCounts) -> np.ndarray:
    """How much of the time each phrase is a whole word."""
    return counts.as_word / np.maximum(counts.total, 1)


def is_mostly_a_word(counts: Counts) -> np.ndarray:
    """The phrases that the lexicon lists."""
    return _word_share(counts.phrases) >= 0.5


def _is_name(counts: PhraseCounts) -> np.ndarray:
    return counts.as_name > 0.6 * counts.as_word


def _bonds(syllables: np.ndarray, phrases: Phrases, counts: Counts) -> np.ndarray:
    """Four grades of how much likelier a pair is as one word than as two."""
    alone = np.append(counts.syllables.alone, 0) + 1  # The last entry serves an unknown syllable.
    first = alone[places_in(syllables, phrases.keys[phrases.starts])]
    second = alone[places_in(syllables, phrases.keys[phrases.starts + 1])]
    return np.digitize(counts.phrases.as_word / first * alone.sum() / second, np.exp(_BOND_BOUNDS))


def _pair_classes(counts: PhraseCounts) -> np.ndarray:
    share = counts.joined / np.maximum(counts.total, 1)
    is_split = counts.joined == 0
    is_part = counts.as_word < 0.2 * counts.joined
    is_name = _is_name(counts)
    return _first_that_holds(
        (is_split & (counts.total >= _VERY_OFTEN), PairClass.OFTEN_SEEN_SPLIT),
        (is_split & (counts.total >= _OFTEN), PairClass.SPLIT),
        (is_split, PairClass.UNKNOWN),
        (is_part & (share >= 0.6), PairClass.MOSTLY_IN_A_WORD),
        (is_part & (share >= 0.1), PairClass.AT_TIMES_IN_A_WORD),
        (is_part, PairClass.SELDOM_IN_A_WORD),
        (is_name & (share > 0.6) & (counts.joined > 3), PairClass.A_NAME),
        (is_name & (share >= 0.6), PairClass.A_RARE_NAME),
        (is_name & (share >= 0.15), PairClass.AT_TIMES_A_NAME),
        (is_name, PairClass.SELDOM_A_NAME),
        ((share > 0.95) & (counts.joined > 5), PairClass.A_WORD),
        (share >= 0.95, PairClass.A_RARE_WORD),
        (share >= 0.75, PairClass.MOSTLY_A_WORD),
        (share >= 0.4, PairClass.OFTEN_A_WORD),
        (share >= 0.1, PairClass.AT_TIMES_A_WORD),
        otherwise=PairClass.SELDOM_A_WORD,
    )


def _long_classes(counts: PhraseCounts) -> np.ndarray:
    share = _word_share(counts)
    return _first_that_holds(
        (counts.as_word == 0, LongClass.NEVER_A_WORD),
        (_is_name(counts) & (share > 0.5), LongClass.A_NAME),
        (_is_name(counts), LongClass.AT_TIMES_A_NAME),
        (share >= 0.9, LongClass.A_WORD),
        (share >= 0.6, LongClass.MOSTLY_A_WORD),
        (share >= 0.3, LongClass.AT_TIMES_A_WORD),
        otherwise=LongClass.SELDOM_A_WORD,
    )


def phrase_payloads(syllables: np.ndarray, phrases: Phrases, counts: Counts) -> np.ndarray:
    uses = counts.phrases
    is_oftener_a_word_than_split = uses.as_word > uses.total - uses.joined
    of_pairs = _pair_classes(uses) | WORD * is_oftener_a_word_than_split
    of_pairs |= _bonds(syllables, phrases, counts) << BOND_SHIFT

    share = _word_share(uses)
    # Three syllables may straddle two words, as `hệ sinh thái` does in `quan hệ sinh thái`. The classifier weighs that.
    is_sure = (phrases.lengths > 3) & (share > 0.95) & (uses.as_word >= 3) & ~_is_name(uses)
    of_longer = _long_classes(uses) | WORD * (share > 0.4) | SURE * is_sure
    return np.where(phrases.lengths == 2, of_pairs, of_longer).astype(np.uint8)


def poster_payloads(lengths: np.ndarray, counts: Counts) -> np.ndarray:
    """The poster's dictionary is a plain list: every word of the training text."""
    is_word = counts.phrases.as_word > 0
    return (is_word * np.where(lengths == 2, WORD, WORD | SURE)).astype(np.uint8)
