"""How people misspell Vietnamese, and the tables with which the kernel knows a misspelt word.

A syllable has four parts: an onset, a vowel, a coda and a tone. A slip puts one part for another. The tables
weigh a word's count and the chance of its slips against how often the typed syllables stand alone.
"""

from dataclasses import replace
from itertools import permutations, product

import numpy as np

from ..dictionary import Dictionary
from ..formats.gold import unlabelled
from ..kernel.calls import BY_MISSPELLING
from ..model import Model
from ..model.classifier import Classifier
from ..model.layout import LOWER, MISSPELLING_SCALE, PARTS, VIETNAMESE, PairClass, toneless_keys
from ..model.misspellings import Misspellings
from ..segmenter import Segmenter
from ..text.phrases import places_in
from .corpus import Corpus

NOTHING = "-"
# Parts in one group sound alike, or differ only by a mark. No slip leaves its group.
_ONSETS = "-, b p, c k, ch tr, d đ gi r v z j dz, g gh, h, kh, l n, m, ng ngh, nh, ph f, qu q w, s x, t th"
_VOWELS = (
    "a ă â oa oă oâ uâ uă ua ưa",
    "i y e ê iê ie yê ye ia oe oê uê ue uy uyê uye uya",
    "o ô ơ u ư uô uo ươ uơ ưo ưô",
)
_CODAS = "-, n ng nh m g h, t c ch p k, i y j, o u w"
TONES = ("none", "acute", "grave", "hook", "tilde", "dot")  # In the order of the tones in a key.

# How often a careless writer makes each slip. `a>b` types b for a, and `a=b` goes both ways.
_ONSET_SLIPS = {
    0.02: "ch=tr s=x d=gi ngh>ng gh>g đ>d",
    0.008: "l=n d=r gi=r d>z gi>z v>z v>d gi>j d>j ph>f qu>w qu>q c=k",
    0.002: "ng>ngh g>gh d>đ r>z v>j d>dz v>dz gi>dz d>v b>p t=th",
}
_VOWEL_SLIPS = {
    0.01: "iê>i yê>i uô>u ươ>ư ă=â i=y iê=yê",
    0.003: "ô>u o>u ê=i iê=ê uyê>iê uyê>yê uy>i oa>a uâ>â ươ>ơ i>iê u>uô ư>ươ uyê>i uê>ê",
}
_CODA_SLIPS = {
    0.015: "n=ng t=c ng>g nh>h",
    0.006: "n=nh ch=t ch=c c>k i=y",
    0.002: "n=m nh=ng t=p o=u i>j u>w ch>k t>k",
}
_TONE_SLIPS = {
    0.04: "hook=tilde acute>none grave>none hook>none tilde>none dot>none",
    0.002: " ".join(f"{meant}>{typed}" for meant, typed in permutations(TONES, 2)),
}
_LOST_MARK = 0.03
_WRONG_MARK = 0.004
_PLAIN_VOWELS = str.maketrans("ăâêôơư", "aaeoou")
# Shorthand that stands inside words, as in `bây h`, and the syllable that it stands for, less its tone.
_SHORTHAND = {
    "h": "giơ",
    "ng": "ngươi",
    "hk": "hoc",
    "nc": "nươc",
    "trc": "trươc",
    "trg": "trương",
    "đg": "đương",
    "lg": "lương",
    "thg": "thương",
    "lm": "lam",
}
_NEVER_A_SLIP = "ko"  # It means `không`, however much it looks like `co` or `có`.

_IMPOSSIBLE = 255
_LEAST_USES = 3
# People misspell the words that they type, such as `tài khoản`, which edited text has far fewer of.
_USES_OF_AN_EVERYDAY_WORD = 25_000
_OFTEN_LONE_WORDS = 8
_ACCENTED = " , ạ"  # After a pair, this keeps it from being read as text without diacritics.
# The log-odds that an unknown pair of lone syllables is a misspelt word. These weights come from a logistic regression
# on chat-like text with slips in 2% of its syllables. The intercept is then lowered, since edited text has fewer.
_INTERCEPT = 1.75
_PER_LOG_USES_OF_WORD = 0.61
_PER_LOG_CHANCE_OF_SLIPS = 0.26
_PER_LOG_USES_ALONE = 0.41  # The kernel doubles this for a syllable with a slip.
_FEW_USES_ALONE = 30

Slips = dict[tuple[str, str], float]


def _slips(by_chance: dict[float, str]) -> Slips:
    """The chance of each (meant, typed) pair."""
    slips: Slips = {}
    for chance, listed in by_chance.items():
        for slip in listed.split():
            meant, typed = slip.replace("=", ">").split(">")
            slips.setdefault((meant, typed), chance)
            if "=" in slip:
                slips.setdefault((typed, meant), chance)
    return slips


def _slips_of_marks() -> Slips:
    slips = {}
    for meant, typed in permutations(" ".join(_VOWELS).split(), 2):
        plain = meant.translate(_PLAIN_VOWELS)
        if plain == typed.translate(_PLAIN_VOWELS):
            adds_no_mark = all(letter in (meant[place], plain[place]) for place, letter in enumerate(typed))
            slips[meant, typed] = _LOST_MARK if adds_no_mark else _WRONG_MARK
    return slips


SLIPS = {
    "tone": _slips(_TONE_SLIPS),
    "onset": _slips(_ONSET_SLIPS),
    "vowel": _slips_of_marks() | _slips(_VOWEL_SLIPS),
    "coda": _slips(_CODA_SLIPS),
}
_GROUPS = {"tone": [" ".join(TONES)], "onset": _ONSETS.split(","), "vowel": list(_VOWELS), "coda": _CODAS.split(",")}
_NAMED_PARTS = [(place, part) for place, groups in _GROUPS.items() for part in " ".join(groups).split()]
_NUMBERS = {named: number for number, named in enumerate(_NAMED_PARTS)}


def spellings() -> dict[str, tuple[tuple[str, str, str], int]]:
    """Every toneless syllable that can be typed, with its onset, vowel and coda, and a number for its sound."""
    found = []
    for sound, groups in enumerate(product(_GROUPS["onset"], _GROUPS["vowel"], _GROUPS["coda"]), 1):
        for onset, vowel, coda in product(*(group.split() for group in groups)):
            found.append(((onset, vowel, coda), sound))
    # Where letters can be divided in two ways, the longer onset wins, and then the longer vowel.
    found.sort(key=lambda entry: (len(entry[0][0]), len(entry[0][1])))
    by_letters = {"".join(parts).replace(NOTHING, ""): (parts, sound) for parts, sound in found}
    del by_letters[_NEVER_A_SLIP]
    return by_letters | {short: by_letters[meant] for short, meant in _SHORTHAND.items()}


def _in_steps(log_odds: np.ndarray | float) -> np.ndarray:
    return np.asarray(np.rint(MISSPELLING_SCALE * log_odds))


def _costs() -> np.ndarray:
    costs = np.full((PARTS, PARTS), _IMPOSSIBLE, np.uint8)
    np.fill_diagonal(costs, 0)
    for place, slips in SLIPS.items():
        for (meant, typed), chance in slips.items():
            costs[_NUMBERS[place, meant], _NUMBERS[place, typed]] = -_in_steps(
                _PER_LOG_CHANCE_OF_SLIPS * np.log(chance)
            )
    return costs


def _spelling_table() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The spellings' keys, the numbers of their parts, and their sounds."""
    known = spellings()
    keys = Corpus.of(list(known)).keys
    places = ("onset", "vowel", "coda")
    parts = [[_NUMBERS[named] for named in zip(places, names, strict=True)] for names, _ in known.values()]
    sounds = [sound for _, sound in known.values()]
    _, firsts = np.unique(keys, return_index=True)  # `ly` and `li` share a key.
    firsts = firsts[keys[firsts] > 0]  # A key for more than eight letters holds no tone to take off.
    return keys[firsts], np.array(parts, np.uint8)[firsts], np.array(sounds, np.uint8)[firsts]


def _pairs_of(words: Dictionary) -> np.ndarray:
    return words.phrases.select(words.phrases.lengths == 2).keys.reshape(-1, 2)


def _count_misspellings(corpus: Corpus, listed: Dictionary, everyday: Dictionary) -> Misspellings:
    spelling_keys, parts, sounds = _spelling_table()
    is_plain = (corpus.kinds & VIETNAMESE != 0) & (np.roll(corpus.types, -1) == LOWER)
    uses = corpus.phrases_at(np.flatnonzero(is_plain & (corpus.word_lengths == 2)), 2).keys.reshape(-1, 2)
    everyday_pairs = _pairs_of(everyday)
    uses = np.concatenate([uses, _pairs_of(listed).repeat(_LEAST_USES, axis=0), everyday_pairs])
    words, word_of_use, counts = np.unique(uses, axis=0, return_inverse=True, return_counts=True)
    counts[word_of_use[len(uses) - len(everyday_pairs) :]] += _USES_OF_AN_EVERYDAY_WORD
    can_be_spelt = (places_in(spelling_keys, toneless_keys(words.ravel())) >= 0).reshape(-1, 2).all(axis=1)
    is_kept = can_be_spelt & (counts >= _LEAST_USES)

    lone_keys, lone_counts = np.unique(corpus.keys[(corpus.word_lengths == 1) & corpus.is_syllable], return_counts=True)
    is_lone_kept = places_in(spelling_keys, toneless_keys(lone_keys)) >= 0
    word_weights = _INTERCEPT + _PER_LOG_USES_OF_WORD * np.log(counts[is_kept])
    lone_weights = _PER_LOG_USES_ALONE * np.log1p(lone_counts[is_lone_kept] / _FEW_USES_ALONE)
    return Misspellings(
        spelling_keys=spelling_keys,
        spelling_parts=parts,
        spelling_sounds=sounds,
        costs=_costs(),
        word_keys=words[is_kept],
        word_weights=_in_steps(word_weights).astype(np.int16),
        lone_keys=lone_keys[is_lone_kept],
        lone_weights=_in_steps(lone_weights).astype(np.uint8),
    )


def _without_pairs(classifier: Classifier, dropped: np.ndarray) -> Classifier:
    kept = np.ones(len(classifier.phrases), bool)
    kept[dropped] = False
    return replace(
        classifier,
        phrases=classifier.phrases.select(kept),
        phrase_payloads=classifier.phrase_payloads[kept],
        pair_weights=classifier.pair_weights[kept[: len(classifier.pair_weights)]],
    )


def _pairs_seldom_alone(classifier: Classifier, corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """Known pairs that are never joined and are seldom two lone words, and a token where each starts."""
    pair_count = len(classifier.pair_weights)
    *_, (_, hashes, is_whole) = corpus.runs(longest=2)
    places = np.where(is_whole, places_in(classifier.phrases.hashes()[:pair_count], hashes), -1)
    is_lone = corpus.word_lengths == 1
    as_lone_words = np.bincount(places[(places >= 0) & is_lone & np.roll(is_lone, -1)], minlength=pair_count)
    is_never_joined = classifier.phrase_payloads[:pair_count] <= PairClass.OFTEN_SEEN_SPLIT
    pairs, starts = np.unique(places, return_index=True)
    is_chosen = (pairs >= 0) & (is_never_joined & (as_lone_words < _OFTEN_LONE_WORDS))[pairs]
    return pairs[is_chosen], starts[is_chosen]


def with_misspellings(model: Model, corpus: Corpus, listed: Dictionary, everyday: Dictionary) -> Model:
    """The model, able to join misspellings of the corpus's words, the rare `listed` ones and the `everyday` ones.

    The kernel weighs only pairs that the model never met. So the model forgets a pair such as `quan trong`, which
    looks misspelt and which it met only across the edge of a word, as in `liên_quan trong`.
    """
    accented, bare = model.classifiers
    model = replace(model, misspellings=_count_misspellings(corpus, listed, everyday))
    suspects, starts = _pairs_seldom_alone(accented, corpus)
    trial = Segmenter(model=replace(model, classifiers=(_without_pairs(accented, suspects), bare)))
    tokens = trial.analyze([unlabelled(corpus.spelling(start, 2)).lower() + _ACCENTED for start in starts])
    looks_misspelt = tokens.stage[tokens.row_offsets[:-1]] == BY_MISSPELLING
    return replace(model, classifiers=(_without_pairs(accented, suspects[looks_misspelt]), bare))
