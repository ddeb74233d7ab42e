"""Corrects the habits of the tool that labelled the model-labelled text, before a model learns them.

Each function below finds one habit by the text's own statistics. Every array has an entry for each token, and a
gap is the one after its token. The thresholds were chosen on UD-VTB train.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from vws_core import Dictionary, Model, Segmenter
from vws_core.formats.gold import unlabelled
from vws_core.model.layout import ALLUPPER, FIRST_LETTER, LOWER, OTHER, SCALE, UPPER, VIETNAMESE
from vws_core.text.phrases import places_in
from vws_core.training.corpus import Corpus

_RARELY_ALONE = 30
_COMMON_WORD = 30
# A syllable is bound if less than this share of its uses stand alone.
_BOUND_SHARE = 0.08
_FAR_LIKELIER = 3
_ESTABLISHED_COMPOUND = 100
_FIRM_LOG_ODDS = 4
_OFTEN_A_PLACE = 10
# A syllable is an ordinary word if, in the middle of a sentence, less than this share of its uses have a capital.
_ORDINARY_SHARE_OF_CAPITALS = 0.2
# These stay apart from the name that follows them, even when they have a capital.
_TITLES_AND_KINDS = (
    "ông bà cô cậu chú bác cụ chị em mẹ bố cha vua chúa thánh tướng phó thầy người tiếng nước nhà các hạng giải "
    "biển sông suối núi dãy đảo vịnh kênh miền vùng khu tỉnh huyện quận phường xã làng thôn ấp chùa đền tháp sao "
    "đảng bộ ban sở cục vụ phòng khoa viện hội dòng luật báo đài hãng tết lễ thằng phía quân phố nhưng"
)
_BEFORE_PLACES = "người nước tại ở"


def ahead(column: np.ndarray, distance: int = 1) -> np.ndarray:
    """For each token, the entry of a later one."""
    return np.roll(column, -distance)


def behind(column: np.ndarray, distance: int = 1) -> np.ndarray:
    """For each token, the entry of an earlier one."""
    return np.roll(column, distance)


def rewritten(corpus: Corpus, joined: np.ndarray) -> list[str]:
    """The corpus's lines with other labels."""
    text = corpus.text.copy()
    text[corpus.ends[corpus.joined & ~joined]] = ord(" ")
    text[corpus.ends[joined & (text[corpus.ends] == ord(" "))]] = ord("_")
    return text.tobytes().decode().split("\n")[:-1]


def _counts_at(hashes: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """For each position, how many counted positions have its hash."""
    values, counts = np.unique(hashes[counted], return_counts=True)
    return np.append(counts, 0)[places_in(values, hashes)].astype(np.float32)


def _is_among(corpus: Corpus, syllables: str) -> np.ndarray:
    return np.isin(corpus.keys, Dictionary(syllables.split()).phrases.keys)


@dataclass(frozen=True)
class _Statistics:
    """The hashes of the runs that start at each token, and counts that several habits need."""

    corpus: Corpus
    syllables: np.ndarray
    pairs: np.ndarray
    triples: np.ndarray
    alone: np.ndarray
    as_lower_case_word: np.ndarray
    is_vietnamese: np.ndarray

    @classmethod
    def of(cls, corpus: Corpus) -> "_Statistics":
        syllables, pairs, triples = (hashes for _, hashes, _ in corpus.runs(longest=3))
        alone = _counts_at(syllables, corpus.word_lengths == 1)
        as_word = _counts_at(pairs, (corpus.word_lengths == 2) & (corpus.types == LOWER))
        return cls(corpus, syllables, pairs, triples, alone, as_word, corpus.kinds & VIETNAMESE != 0)


def _overlaps_to_shift(text: _Statistics) -> np.ndarray:
    """The tool resolves overlaps from the left. This finds where `A_B C` is less likely than `A B_C`."""
    corpus = text.corpus
    lengths = corpus.word_lengths
    could_be_word = (_counts_at(text.pairs, lengths == 2) > 2) & corpus.is_gap
    is_undisputed = (lengths == 2) & ~ahead(could_be_word) & ~behind(could_be_word)
    as_word = _counts_at(text.pairs, is_undisputed)
    is_likelier = (text.alone + 1) * ahead(as_word) > (as_word + 0.5) * (ahead(text.alone, 2) + 1)
    is_lower = (ahead(corpus.types) == LOWER) & (ahead(corpus.types, 2) == LOWER)
    return (lengths == 2) & (ahead(lengths, 2) == 1) & ahead(corpus.is_gap) & is_lower & is_likelier


def _straddled_pairs(text: _Statistics) -> np.ndarray:
    """Where `A B_C_D`, `A_B_C D` or `A B_C D` is far less likely than `A_B C_D`, as in `quan hệ_sinh_thái`."""
    corpus = text.corpus
    lengths = corpus.word_lengths
    pair = text.as_lower_case_word
    triple = _counts_at(text.triples, lengths == 3)
    last_is_alone = ahead(lengths, 3) == 1
    as_labelled = np.select(
        [
            (lengths == 1) & (ahead(lengths) == 3),
            (lengths == 3) & last_is_alone,
            (lengths == 1) & (ahead(lengths) == 2) & last_is_alone,
        ],
        [
            text.alone * ahead(triple),
            triple * ahead(text.alone, 3),
            text.alone * (ahead(pair) + 1) * ahead(text.alone, 3) / np.count_nonzero(lengths),
        ],
        np.inf,
    )
    goes_on = corpus.is_gap & (ahead(corpus.types) == LOWER)
    is_run = goes_on & ahead(goes_on) & ahead(goes_on, 2)
    are_words = (pair > _COMMON_WORD) & (ahead(pair, 2) > _COMMON_WORD)
    return is_run & are_words & (pair * ahead(pair, 2) > _FAR_LIKELIER * as_labelled)


def _loose_compounds(text: _Statistics) -> np.ndarray:
    """The middle of a rare word of four syllables that is two common words, such as `chiến_tranh_du_kích`."""
    corpus = text.corpus
    *_, (_, quadruples, _) = corpus.runs(longest=4)
    is_word = (corpus.word_lengths == 4) & (ahead(corpus.types, 3) == LOWER)
    uses = _counts_at(quadruples, is_word)
    rarer_half = np.minimum(text.as_lower_case_word, ahead(text.as_lower_case_word, 2))
    return behind(is_word & (uses < _ESTABLISHED_COMPOUND) & (rarer_half > _COMMON_WORD + 5 * uses))


def _compounds_to_join(text: _Statistics, teacher: Dictionary) -> np.ndarray:
    """Where a syllable that hardly stands alone is split from the partner that it mostly appears with."""
    corpus = text.corpus
    is_single = (corpus.word_lengths == 1) & text.is_vietnamese
    is_split = corpus.is_gap & is_single & ahead(is_single) & (corpus.types <= UPPER) & (ahead(corpus.types) == LOWER)
    together = _counts_at(text.pairs, is_split)
    rarer = np.minimum(text.alone, ahead(text.alone))
    alliterates = (corpus.keys ^ ahead(corpus.keys)) & FIRST_LETTER == 0
    is_bound = (together > 0.5 * rarer) & (together > 1) & (rarer < 3 * _RARELY_ALONE) & alliterates
    is_mostly_in_words = text.alone < _BOUND_SHARE * _counts_at(text.syllables, corpus.types == LOWER)
    needs_partner = (rarer < _RARELY_ALONE / 3) | (is_mostly_in_words & ahead(is_mostly_in_words))
    chosen = is_split & (is_bound | (needs_partner & (places_in(teacher.hashes, text.pairs) >= 0)))
    return chosen & ~behind(chosen)


def _coincidences(text: _Statistics) -> np.ndarray:
    """Joins of a pair that the tool mostly splits, and that is hardly commoner than chance would make it."""
    corpus = text.corpus
    is_word = (corpus.word_lengths == 2) & (ahead(corpus.types) == LOWER)
    as_word = _counts_at(text.pairs, is_word)
    total = _counts_at(text.pairs, corpus.is_gap)
    by_chance = text.alone * ahead(text.alone) / np.count_nonzero(corpus.word_lengths)
    return is_word & (as_word < 0.5 * total) & (as_word < 2 * by_chance)


def _stray_third_syllables(text: _Statistics) -> np.ndarray:
    """The tool's rules add some syllables, such as `tra` and `động`, to whatever word comes before them."""
    corpus = text.corpus
    is_plain = (corpus.word_lengths == 3) & (ahead(corpus.types) == LOWER) & (ahead(corpus.types, 2) == LOWER)
    is_stray = ahead(_is_among(corpus, "tra trợ động sỹ dương"), 2)
    is_rare_beside_its_pair = _counts_at(text.triples, is_plain) < 0.1 * text.as_lower_case_word
    return behind(is_plain & is_stray & is_rare_beside_its_pair & ahead(text.as_lower_case_word < _COMMON_WORD))


def _words_before_names(text: _Statistics) -> np.ndarray:
    """Joins of an ordinary word to a foreign name or an acronym, as in `Logo_NASA` and `quần_đảo_Cook`."""
    corpus = text.corpus
    is_mid_sentence = behind(corpus.is_gap)
    in_lower_case = _counts_at(text.syllables, is_mid_sentence & (corpus.types == LOWER))
    with_capital = _counts_at(text.syllables, is_mid_sentence & (corpus.types == UPPER))
    is_ordinary = with_capital < _ORDINARY_SHARE_OF_CAPITALS * (in_lower_case + with_capital)
    is_foreign_name = ~text.is_vietnamese & np.isin(corpus.types, (UPPER, ALLUPPER, OTHER))
    is_acronym = ~text.is_vietnamese & (corpus.types == ALLUPPER)

    is_lone_word = corpus.opens_word & is_ordinary & (text.is_vietnamese | (~is_mid_sentence & ahead(is_acronym)))
    closes_long_word = behind(text.as_lower_case_word > _COMMON_WORD) & behind(corpus.joined) & (corpus.types == LOWER)
    return corpus.joined & (is_lone_word | closes_long_word) & ahead(is_foreign_name)


def _names_to_mend(text: _Statistics) -> np.ndarray:
    """Splits in a run of two or three capitalised syllables that is one name, such as `Do Thái`."""
    corpus = text.corpus
    lengths = corpus.word_lengths
    is_initial = corpus.keys == corpus.keys & FIRST_LETTER
    is_capital = (corpus.types == UPPER) & ~is_initial
    goes_on = corpus.is_gap & is_capital & ahead(is_capital) & (text.is_vietnamese == ahead(text.is_vietnamese))
    is_mid_sentence = behind(corpus.is_gap)
    is_kind = _is_among(corpus, _TITLES_AND_KINDS)
    opens = goes_on & ~is_kind & (~behind(goes_on) | behind(is_kind))

    # `Đức Quốc xã` holds the word `quốc xã`, and `Brasil Pelé` a country.
    is_in_word = ahead(text.as_lower_case_word > _COMMON_WORD) & ~ahead(goes_on)
    as_place = _counts_at(text.syllables, behind(_is_among(corpus, _BEFORE_PLACES)) & (lengths == 1))
    is_country = ~text.is_vietnamese & (as_place > _OFTEN_A_PLACE)
    two = opens & (lengths == 1) & (ahead(lengths) == 1) & ~is_country & (text.is_vietnamese | ~ahead(goes_on))
    is_two = _counts_at(text.pairs, two & is_mid_sentence & ~is_in_word) > 0

    # A third syllable belongs to a name that is seldom seen without it.
    three = opens & text.is_vietnamese & ahead(goes_on) & ~ahead(goes_on, 2)
    together = _counts_at(text.triples, three & is_mid_sentence)
    as_name = _counts_at(text.pairs, (lengths == 2) & is_capital & ahead(is_capital))
    third_first = three & (lengths == 1) & (ahead(lengths) == 2) & (together > 0.5 * ahead(as_name))
    third_last = three & (lengths == 2) & (ahead(lengths, 2) == 1) & (together > 0.3 * as_name)
    return (two & is_two) | third_first | behind(third_last)


def without_stray_labels(sentences: Sequence[str], model: Model) -> list[str]:
    """The treebank, with the model's reading wherever one stray label would overturn what it is sure of.

    Tuning gives a pair a large weight for a single label, so one `hiếu học` would split that word everywhere.
    """
    corpus = Corpus.of(sentences)
    read = Segmenter(model=model).analyze(list(map(unlabelled, sentences)))
    *_, (_, pairs, _) = corpus.runs(longest=2)
    is_lower = corpus.is_gap & (ahead(corpus.types) == LOWER)
    is_lone_pair = is_lower & corpus.opens_word & ~ahead(corpus.joined) & ~behind(read.joined) & ~ahead(read.joined)
    is_firmly_joined = read.joined & (read.score > _FIRM_LOG_ODDS * SCALE)
    is_stray = is_lone_pair & is_firmly_joined & ~corpus.joined
    return rewritten(corpus, corpus.joined | (is_stray & (_counts_at(pairs, is_stray) == 1)))


def relabel(sentences: Sequence[str], teacher: Dictionary) -> list[str]:
    """`teacher` only confirms pairs that the text holds. None of its other words reach the model."""
    corpus = Corpus.of(sentences)
    text = _Statistics.of(corpus)
    shifted = _overlaps_to_shift(text)
    to_split = shifted | _coincidences(text) | _stray_third_syllables(text) | _words_before_names(text)
    to_join = behind(shifted) | _names_to_mend(text) | (_compounds_to_join(text, teacher) & ~behind(shifted, 2))
    joined = (corpus.joined & ~to_split & ~_loose_compounds(text)) | to_join
    straddled = np.flatnonzero(_straddled_pairs(text))
    for gap, is_joined in enumerate([False, True, False, True, False], -1):
        joined[straddled + gap] = is_joined
    return rewritten(corpus, joined)
