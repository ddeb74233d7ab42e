"""The clues by which a candidate is told to be a word, rather than syntax or part of something longer."""

import numpy as np

from ...model.known_phrases import KnownPhrases, Met
from ...model.layout import LOWER, SCALE
from ...text.phrases import Phrases, places_in, places_of_runs
from ...text.word_classes import NOUNS, QUALITIES, VERBS, WordClass
from .candidates import Candidates, Clues
from .company import company_clues
from .uses import SampleText, Uses, paired

_LONGEST_INSERTION = 2
_LARGEST_LOG_ODDS = 12
_NEARLY_ALWAYS = 0.8
# Past this, more uses say nothing more: the commonest phrases of a corpus are often syntax.
_MANY_USES = 50
_LONG_WORD = -1  # In place of a class, which only lone syllables have.
_HEADS = (WordClass.HEAD, WordClass.BODY, WordClass.AILMENT)
_BROAD_CLASSES = {"noun": NOUNS, "verb": VERBS, "quality": QUALITIES}
_CONTENT_CLASSES = [each for each in WordClass if each not in (WordClass.GRAMMAR, WordClass.NUMBER)]


def phrases_to_count(text: SampleText, candidates: Candidates) -> Phrases:
    """The candidates and their parts, whose uses `gather_clues` needs."""
    runs = [(candidates.first, candidates.last), *candidates.parts().values()]
    firsts, lasts = np.concatenate(runs, axis=1)
    return text.distinct_runs(firsts[lasts > firsts], lasts[lasts > firsts])[0]


def gather_clues(candidates: Candidates, own: Uses, every_use: Uses, known: KnownPhrases) -> Clues:
    """A number for each candidate, by the clue's name. `own` holds the uses of the candidates, in their order."""
    aligned = own.aligned
    return {
        **_association(candidates, aligned, every_use),
        **_neighbours(aligned),
        **company_clues(candidates, aligned, every_use.aligned),
        **_looseness(candidates, aligned),
        **_make_up(candidates, own.text, known),
        **_models_view(candidates, aligned, known),
        **_capitals(candidates, aligned),
        "inseparable": _is_inseparable(candidates, aligned, known),
        "cuts through words": own.share(~own.is_aligned),
    }


def _association(candidates: Candidates, uses: Uses, every_use: Uses) -> Clues:
    """How much of the time each part stands in this phrase."""
    text = uses.text
    count = uses.count()
    alone = np.bincount(text.syllable_ids[text.stands_alone], minlength=len(text.syllable_keys))
    in_all = np.bincount(text.syllable_ids)
    phrase_hashes = every_use.phrases.hashes()
    phrase_counts = np.append(every_use.aligned.count(), 0)
    clues = {}
    for name, (firsts, lasts) in candidates.parts().items():
        is_syllable = firsts == lasts
        of_phrase = phrase_counts[places_in(phrase_hashes, text.tokens.hashes(firsts, lasts))]
        of_part = np.where(is_syllable, alone[text.syllable_ids[firsts]], of_phrase)
        share = count / of_part.clip(count + 1)
        clues[f"share of its {name}"] = share
        clues[f"log share of its {name}"] = np.log(share)
    tighter = np.maximum(clues["log share of its opening"], clues["log share of its ending"])
    clues["log share of its tighter part"] = tighter
    for end, places in (("first", candidates.first), ("last", candidates.last)):
        ids = text.syllable_ids[places]
        clues[f"log share of its {end} syllable"] = np.log(count / in_all[ids])
        alone_elsewhere = (alone[ids] - count * text.stands_alone[places]).clip(0)
        clues[f"freedom of its {end} syllable"] = (alone_elsewhere + 1) / ((in_all[ids] - count).clip(0) + 2)
    clues["log uses"] = np.log(count.clip(max=_MANY_USES))
    clues["log share of the text"] = np.log(count / len(text.tokens))
    return clues


def _neighbours(uses: Uses) -> Clues:
    """A word meets many neighbours. Part of a longer term, or of a formula, keeps meeting the same."""
    text = uses.text
    count = uses.count()
    sides = {
        "before": (uses.first - 1, text.opens_clause[uses.first]),
        "after": ((uses.last + 1) % len(text.tokens), ~text.tokens.is_gap[uses.last]),
    }
    clues = {}
    for side, (neighbours, is_edge) in sides.items():
        ids = text.syllable_ids[neighbours]
        is_lone = text.stands_alone[neighbours] & ~is_edge
        classes = np.where(is_lone, text.syllable_classes[ids], _LONG_WORD)
        is_content = ~is_edge & (classes != WordClass.GRAMMAR)
        clues[f"variety {side}"] = np.log1p(uses.count_distinct(ids, ~is_edge)) / np.log1p(count)
        clues[f"one neighbour {side}"] = uses.count_commonest(ids, is_content) / count
        clues[f"nearly always one neighbour {side}"] = clues[f"one neighbour {side}"] >= _NEARLY_ALWAYS
        clues[f"one lone neighbour {side}"] = uses.count_commonest(ids, is_content & is_lone) / count
        clues[f"unlisted {side}"] = uses.count(classes == WordClass.UNLISTED) / count
        for name, of_kind in _BROAD_CLASSES.items():
            clues[f"{name} {side}"] = uses.count(is_lone & np.isin(text.syllable_classes, of_kind)[ids]) / count
    return clues


def _looseness(candidates: Candidates, uses: Uses) -> Clues:
    """Syntax lets words in between and turns around, as `pin yếu` does in `pin hơi yếu` and `yếu pin`."""
    text = uses.text
    tokens = text.tokens
    # A syllable inside a longer word is not the lone one: `chế độ và lệch` is no use of `độ lệch`.
    ids = 2 * text.syllable_ids + text.stands_alone
    wanted, which = np.unique(paired(ids[candidates.last_word - 1], ids[candidates.last_word]), return_inverse=True)

    def count_pairs(lefts: np.ndarray, rights: np.ndarray) -> np.ndarray:
        places = places_in(wanted, paired(ids[lefts], ids[rights]))
        return np.bincount(places[places >= 0], minlength=len(wanted))[which]

    is_filler = text.is_lone(WordClass.GRAMMAR, WordClass.NUMBER, WordClass.CLASSIFIER) & tokens.is_gap
    before_filler = np.flatnonzero(tokens.is_gap & np.roll(is_filler, -1))
    apart = np.zeros(len(candidates), np.int64)
    for inserted in range(1, _LONGEST_INSERTION + 1):
        apart += count_pairs(before_filler, before_filler + inserted + 1)
        before_filler = before_filler[is_filler[before_filler + inserted + 1]]
    may_lead = text.stands_alone & ~is_filler & tokens.is_gap
    leaders = np.flatnonzero(may_lead & np.roll(text.stands_alone & ~is_filler, -1))
    reversed_uses = count_pairs(leaders + 1, leaders)
    count = uses.count()
    return {"apart": np.sqrt(apart / (apart + count)), "reversed": np.sqrt(reversed_uses / (reversed_uses + count))}


def _make_up(candidates: Candidates, text: SampleText, known: KnownPhrases) -> Clues:
    """What kinds of word it is made of, and how freely general text combines them."""
    keys = text.tokens.keys
    clues = {}
    classes = []
    ends = {"first": (candidates.first, 0), "last": (candidates.last, 1)}
    for end, (places, side) in ends.items():
        is_syllable = text.stands_alone[places]
        classes.append(np.where(is_syllable, text.classes_at(places), _LONG_WORD))
        words, others = known.partners(keys[places], side)
        clues[f"{end} is a long word"] = ~is_syllable
        clues[f"{end} is a grammatical long word"] = ~is_syllable & (text.classes_at(places) == WordClass.GRAMMAR)
        clues[f"log words with its {end}"] = np.log1p(words) * is_syllable
        clues[f"log other pairs with its {end}"] = np.log1p(others) * is_syllable
        for word_class in _CONTENT_CLASSES:
            clues[f"{end} is {word_class.name.lower()}"] = classes[-1] == word_class
    return clues | _patterns(candidates, *classes)


def _patterns(candidates: Candidates, first: np.ndarray, last: np.ndarray) -> Clues:
    """From the classes of the first and the last word."""
    is_two_words = candidates.last_word == candidates.second_word
    opens_with_predicate = np.isin(first, (*VERBS, *QUALITIES))
    kinds = {**_BROAD_CLASSES, "unlisted": (WordClass.UNLISTED,), "long word": (_LONG_WORD,)}
    pairs = {
        f"{first_name} and {last_name}": is_two_words & np.isin(first, first_kind) & np.isin(last, last_kind)
        for first_name, first_kind in kinds.items()
        for last_name, last_kind in kinds.items()
    }
    return {
        **pairs,
        "first is any noun": np.isin(first, NOUNS),
        "last is any noun": np.isin(last, NOUNS),
        "opens with a predicate": opens_with_predicate,
        "head and long word": is_two_words & np.isin(first, _HEADS) & (last == _LONG_WORD),
        "prefix and word": is_two_words & (first == WordClass.PREFIX),
        "word and suffix": is_two_words & (last == WordClass.SUFFIX),
        "reads as a clause": opens_with_predicate | np.isin(last, QUALITIES),
        "three words or more": ~is_two_words,
        "syllables": candidates.last - candidates.first + 1,
    }


def _models_view(candidates: Candidates, uses: Uses, known: KnownPhrases) -> Clues:
    """How general text has the phrase. The less it does, the more the phrase is this corpus's own."""
    text = uses.text
    seam = candidates.last_word - 1
    seam_met = known.how_met(text.tokens.hashes(seam, seam + 1))
    seams = uses.first + (seam - candidates.first)[uses.phrase]
    log_odds = (text.scores[seams] / SCALE).clip(-_LARGEST_LOG_ODDS, _LARGEST_LOG_ODDS)
    return {
        **{f"seam met {met.name.lower().replace('_', ' ')}": seam_met == met for met in Met},
        "met as a word": (seam_met >= Met.SOMETIMES_AS_WORD) & (uses.phrases.lengths == 2),
        "model's log-odds": uses.share(log_odds),
        "joined by the model": np.sqrt(uses.share(uses.is_word)),
    }


def _is_inseparable(candidates: Candidates, uses: Uses, known: KnownPhrases) -> np.ndarray:
    """Whether it is all lone syllables, which general text never has side by side and this corpus seldom parts."""
    text = uses.text
    lengths = candidates.last - candidates.first + 1
    places = places_of_runs(candidates.first, lengths)
    owners = np.repeat(np.arange(len(candidates)), lengths)
    is_bound = uses.count()[owners] >= _NEARLY_ALWAYS * np.bincount(text.syllable_ids)[text.syllable_ids[places]]
    is_sound = is_bound & text.stands_alone[places]
    inner = np.flatnonzero(is_sound & (places < candidates.last[owners]))
    is_sound[inner] = known.how_met(text.tokens.hashes(places[inner], places[inner] + 1)) == Met.NEVER
    return np.bincount(owners[~is_sound], minlength=len(candidates)) == 0


def _capitals(candidates: Candidates, uses: Uses) -> Clues:
    is_capital = uses.text.tokens.types != LOWER
    opens_in_capital = is_capital[uses.first]
    ends_in_capital = is_capital[uses.first + (candidates.last_word - candidates.first)[uses.phrase]]
    opens_clause = uses.text.opens_clause[uses.first]
    return {
        "opens in a capital": uses.share(opens_in_capital & ~opens_clause & ~ends_in_capital),
        "ends in a capital": uses.share(~opens_in_capital & ends_in_capital),
        "capitals at both ends": uses.share(opens_in_capital & ends_in_capital),
    }
