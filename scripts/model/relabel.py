"""Corrects four habits of the tool that labelled the model-labelled text, before a model learns them.

It resolves overlaps from the left, splits the rarer compounds that its dictionary lacks, at times joins two
common syllables that only happen to spell a word, and cuts up names that open with a word, such as `Do Thái`.
"""

from collections.abc import Sequence

import numpy as np

from vws_core import Dictionary
from vws_core.model.layout import FIRST_LETTER, LOWER, UPPER, VIETNAMESE
from vws_core.training.corpus import Corpus
from vws_core.training.counting import places_in

# Chosen on UD-VTB train.
_RARELY_ALONE = 30
# These stay apart from the name that follows them, even when they have a capital.
_TITLES_AND_KINDS = (
    "ông bà cô cậu chú bác cụ chị em mẹ bố cha vua chúa thánh tướng phó thầy người tiếng nước nhà các hạng giải "
    "biển sông suối núi dãy đảo vịnh kênh miền vùng khu tỉnh huyện quận phường xã làng thôn ấp chùa đền tháp sao "
    "đảng bộ ban sở cục vụ phòng khoa viện hội dòng luật báo đài hãng tết lễ thằng phía quân phố nhưng"
)


def _counts_at(hashes: np.ndarray, counted: np.ndarray) -> np.ndarray:
    """For each position, how many counted positions have its hash."""
    values, counts = np.unique(hashes[counted], return_counts=True)
    return np.append(counts, 0)[places_in(values, hashes)].astype(np.float32)


def _next(column: np.ndarray, distance: int = 1) -> np.ndarray:
    return np.roll(column, -distance)


def _overlaps_to_shift(corpus: Corpus, pairs: np.ndarray, alone: np.ndarray) -> np.ndarray:
    """Where `A_B C` is less likely than `A B_C`, going by places where no words overlap."""
    lengths = corpus.word_lengths
    could_be_word = (_counts_at(pairs, lengths == 2) > 2) & corpus.is_gap
    as_word = _counts_at(pairs, (lengths == 2) & ~_next(could_be_word) & ~_next(could_be_word, -1))
    is_likelier = (alone + 1) * _next(as_word) > (as_word + 0.5) * (_next(alone, 2) + 1)
    is_lower = (_next(corpus.types) == LOWER) & (_next(corpus.types, 2) == LOWER)
    return (lengths == 2) & (_next(lengths, 2) == 1) & _next(corpus.is_gap) & is_lower & is_likelier


def _compounds_to_join(corpus: Corpus, pairs: np.ndarray, alone: np.ndarray, teacher: Dictionary) -> np.ndarray:
    """Where a syllable that hardly stands alone is split from the partner that it mostly appears with."""
    is_single = (corpus.word_lengths == 1) & (corpus.kinds & VIETNAMESE != 0)
    is_split = corpus.is_gap & is_single & _next(is_single) & (corpus.types <= UPPER) & (_next(corpus.types) == LOWER)
    together, rarer = _counts_at(pairs, is_split), np.minimum(alone, _next(alone))
    alliterates = (corpus.keys ^ _next(corpus.keys)) & FIRST_LETTER == 0
    is_listed = places_in(teacher.hashes, pairs) >= 0
    is_bound = (together > 0.5 * rarer) & (together > 1) & (rarer < 3 * _RARELY_ALONE) & alliterates
    is_rare = (rarer < _RARELY_ALONE / 3) & is_listed
    chosen = is_split & (is_bound | is_rare)
    return chosen & ~_next(chosen, -1)


def _coincidences(corpus: Corpus, pairs: np.ndarray, alone: np.ndarray) -> np.ndarray:
    """Joins of a pair that the tool mostly splits, and that is hardly commoner than chance would make it."""
    is_word = (corpus.word_lengths == 2) & (_next(corpus.types) == LOWER)
    as_word, total = _counts_at(pairs, is_word), _counts_at(pairs, corpus.is_gap)
    by_chance = alone * _next(alone) / np.count_nonzero(corpus.word_lengths)
    return is_word & (as_word < 0.5 * total) & (as_word < 2 * by_chance)


def _names_to_mend(corpus: Corpus, syllables: np.ndarray, pairs: np.ndarray, triples: np.ndarray) -> np.ndarray:
    """Splits in a run of two or three capitalised syllables that is one name."""
    lengths, is_capital = corpus.word_lengths, (corpus.types == UPPER) & (corpus.keys >> 5 != 0)
    is_vietnamese = corpus.kinds & VIETNAMESE != 0
    goes_on = corpus.is_gap & is_capital & _next(is_capital) & (is_vietnamese == _next(is_vietnamese))
    is_mid_sentence = _next(corpus.is_gap, -1)
    is_kind = np.isin(corpus.keys, Dictionary(_TITLES_AND_KINDS.split()).phrases.keys)
    opens = goes_on & ~is_kind & (~_next(goes_on, -1) | _next(is_kind, -1))
    # `Đức Quốc xã` holds the word `quốc xã`, and `Brasil Pelé` a country.
    is_in_word = _next(_counts_at(pairs, (lengths == 2) & (corpus.types == LOWER)) > _RARELY_ALONE) & ~_next(goes_on)
    after_people = _next(np.isin(corpus.keys, Dictionary(["người", "nước", "tại", "ở"]).phrases.keys), -1)
    is_country = ~is_vietnamese & (_counts_at(syllables, after_people & (lengths == 1)) > 10)
    two = opens & (lengths == 1) & (_next(lengths) == 1) & ~is_country & (is_vietnamese | ~_next(goes_on))
    is_two = _counts_at(pairs, two & is_mid_sentence & ~is_in_word) > 0

    # A third syllable belongs to a name that is seldom seen without it.
    three = opens & is_vietnamese & _next(goes_on) & ~_next(goes_on, 2)
    together = _counts_at(triples, three & is_mid_sentence)
    as_name = _counts_at(pairs, (lengths == 2) & is_capital & _next(is_capital))
    third_first = three & (lengths == 1) & (_next(lengths) == 2) & (together > 0.5 * _next(as_name))
    third_last = three & (lengths == 2) & (_next(lengths, 2) == 1) & (together > 0.3 * as_name)
    return (two & is_two) | third_first | _next(third_last, -1)


def _rewritten(corpus: Corpus, sentences: Sequence[str], split: np.ndarray, joined: np.ndarray) -> list[str]:
    text, gaps = np.frombuffer("\n".join([*sentences, ""]).encode(), np.uint8).copy(), corpus.ends
    text[gaps[split & corpus.joined]] = ord(" ")
    text[gaps[joined & (text[gaps] == ord(" "))]] = ord("_")
    return text.tobytes().decode().split("\n")[:-1]


def relabel(sentences: Sequence[str], teacher: Dictionary) -> list[str]:
    """`teacher` only confirms pairs that the text holds. None of its other words reach the model."""
    corpus = Corpus.of(sentences)
    runs = corpus.runs()
    syllables, pairs, triples = (next(runs)[1] for _ in range(3))
    alone = _counts_at(syllables, corpus.word_lengths == 1)
    shifted = _overlaps_to_shift(corpus, pairs, alone)
    joined = _compounds_to_join(corpus, pairs, alone, teacher) & ~_next(shifted, -2)
    joined |= _next(shifted, -1) | _names_to_mend(corpus, syllables, pairs, triples)
    return _rewritten(corpus, sentences, shifted | _coincidences(corpus, pairs, alone), joined)


def correct(sentences: Sequence[str], corrections: Sequence[str]) -> list[str]:
    """Gives three syllables the reading that a correction has, wherever they are whole words and no name."""
    corpus, right = Corpus.of(sentences), Corpus.of(corrections)
    firsts = right.lines[:-1]
    _, triples, is_whole = next(run for run in corpus.runs() if run[0] == 3)
    which = places_in(right.phrases_at(firsts, 3).hashes(), triples)
    applies = (which >= 0) & is_whole & (corpus.word_lengths > 0) & ~_next(corpus.joined, 2)
    applies &= (_next(corpus.types) == LOWER) & (_next(corpus.types, 2) == LOWER)
    joins = [_next(applies & right.joined[firsts + gap][which], -gap) for gap in (0, 1)]
    return _rewritten(corpus, sentences, applies | _next(applies, -1), joins[0] | joins[1])
