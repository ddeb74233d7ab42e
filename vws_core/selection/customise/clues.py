"""The clues by which a candidate is told to be a word, rather than syntax or part of something longer."""

import numpy as np

from ...model.known_phrases import KnownPhrases, Met
from ...model.layout import LOWER, SCALE
from ...text.phrases import Phrases, places_in
from ...text.word_classes import WordClass
from .candidates import Candidates
from .uses import SampleText, Uses

Clues = dict[str, np.ndarray]
_LONGEST_INSERTION = 2
_LARGEST_LOG_ODDS = 12
_NEARLY_ALWAYS = 0.8
# Past this, more uses say nothing more: the commonest phrases of a corpus are often syntax.
_MANY_USES = 50
_CONTENT_CLASSES = [each for each in WordClass if each not in (WordClass.UNLISTED, WordClass.GRAMMAR, WordClass.NUMBER)]


def phrases_to_count(text: SampleText, candidates: Candidates) -> Phrases:
    """The candidates and their parts, whose uses `gather_clues` needs."""
    runs = [(candidates.first, candidates.last), *candidates.parts().values()]
    firsts, lasts = np.concatenate(runs, axis=1)
    return text.distinct_runs(firsts[lasts > firsts], lasts[lasts > firsts])[0]


def gather_clues(candidates: Candidates, own: Uses, every_use: Uses, known: KnownPhrases) -> Clues:
    """A number for each candidate, by the clue's name. `own` holds the uses of the candidates, in their order."""
    aligned = own.where(own.is_aligned)
    return {
        **_association(candidates, aligned, every_use),
        **_neighbours(aligned),
        **_looseness(candidates, aligned),
        **_make_up(candidates, own.text, known),
        **_models_view(candidates, aligned, known),
        **_capitals(aligned),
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
    phrase_counts = np.append(every_use.count(every_use.is_aligned), 0)
    clues = {}
    for name, (firsts, lasts) in candidates.parts().items():
        is_syllable = firsts == lasts
        of_phrase = phrase_counts[places_in(phrase_hashes, text.tokens.hashes(firsts, lasts))]
        share = count / np.where(is_syllable, alone[text.syllable_ids[firsts]], of_phrase).clip(count + 1)
        clues[f"share of its {name}"] = share
        clues[f"log share of its {name}"] = np.log(share)
    shares = clues["log share of its opening"], clues["log share of its ending"]
    clues["log share of its tighter part"] = np.maximum(*shares)
    clues["log share of its first syllable"] = np.log(count / in_all[text.syllable_ids[candidates.first]])
    clues["log share of its last syllable"] = np.log(count / in_all[text.syllable_ids[candidates.last]])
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
        classes = np.where(text.stands_alone[neighbours] & ~is_edge, text.word_classes[neighbours], -1)
        is_content = ~is_edge & (classes != WordClass.GRAMMAR)
        clues[f"variety {side}"] = np.log1p(uses.count_distinct(ids, ~is_edge)) / np.log1p(count)
        clues[f"one neighbour {side}"] = uses.count_commonest(ids, is_content) / count
        clues[f"nearly always one neighbour {side}"] = clues[f"one neighbour {side}"] >= _NEARLY_ALWAYS
        is_lone_content = is_content & text.stands_alone[neighbours]
        clues[f"one lone neighbour {side}"] = uses.count_commonest(ids, is_lone_content) / count
        clues[f"punctuation {side}"] = uses.share(is_edge)
        for word_class in (WordClass.UNLISTED, WordClass.GRAMMAR, WordClass.NOUN, WordClass.VERB):
            clues[f"{word_class.name.lower()} {side}"] = uses.share(classes == word_class)
    return clues


def _looseness(candidates: Candidates, uses: Uses) -> Clues:
    """Syntax lets words in between and turns around, as `pin yếu` does in `pin hơi yếu` and `yếu pin`."""
    text = uses.text
    tokens = text.tokens
    left = text.syllable_ids[candidates.last_word - 1]
    right = text.syllable_ids[candidates.last_word]
    wanted, which = np.unique(left << 32 | right, return_inverse=True)

    def count_pairs(lefts: np.ndarray, rights: np.ndarray) -> np.ndarray:
        places = places_in(wanted, text.syllable_ids[lefts] << 32 | text.syllable_ids[rights])
        return np.bincount(places[places >= 0], minlength=len(wanted))[which]

    is_filler = text.stands_alone & np.isin(
        text.word_classes, (WordClass.GRAMMAR, WordClass.NUMBER, WordClass.CLASSIFIER)
    )
    is_filler &= tokens.is_gap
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
        classes.append(np.where(is_syllable, text.word_classes[places], -1))
        words, others = known.partners(keys[places], side)
        clues[f"{end} is a long word"] = ~is_syllable
        clues[f"{end} is a grammatical long word"] = ~is_syllable & (text.word_classes[places] == WordClass.GRAMMAR)
        clues[f"log words with its {end}"] = np.log1p(words) * is_syllable
        clues[f"log other pairs with its {end}"] = np.log1p(others) * is_syllable
        for word_class in _CONTENT_CLASSES:
            clues[f"{end} is {word_class.name.lower()}"] = classes[-1] == word_class
    is_noun = [np.isin(of_end, (WordClass.NOUN, WordClass.HEAD, WordClass.UNLISTED)) for of_end in classes]
    clues["two nouns"] = is_noun[0] & is_noun[1]
    clues["verb and object"] = (classes[0] == WordClass.VERB) & is_noun[1]
    clues["noun and quality"] = is_noun[0] & (classes[1] == WordClass.QUALITY)
    is_two_words = candidates.last_word == candidates.second_word
    clues["head and long word"] = (classes[0] == WordClass.HEAD) & clues["last is a long word"] & is_two_words
    clues["prefix and word"] = (classes[0] == WordClass.PREFIX) & is_two_words
    clues["word and suffix"] = (classes[1] == WordClass.SUFFIX) & is_two_words
    clues["two unlisted syllables"] = (classes[0] == WordClass.UNLISTED) & (classes[1] == WordClass.UNLISTED)
    opens_with_predicate = np.isin(classes[0], (WordClass.VERB, WordClass.QUALITY))
    clues["reads as a clause"] = opens_with_predicate | (classes[1] == WordClass.QUALITY)
    clues["two verbs"] = (classes[0] == WordClass.VERB) & (classes[1] == WordClass.VERB)
    clues["two qualities"] = (classes[0] == WordClass.QUALITY) & (classes[1] == WordClass.QUALITY)
    clues["two long words"] = clues["first is a long word"] & clues["last is a long word"]
    clues["three words or more"] = ~is_two_words
    clues["syllables"] = candidates.last - candidates.first + 1
    return clues


def _models_view(candidates: Candidates, uses: Uses, known: KnownPhrases) -> Clues:
    """How general text has the phrase. The less it does, the more the phrase is this corpus's own."""
    text = uses.text
    seam = candidates.last_word - 1
    seam_met = known.how_met(text.tokens.hashes(seam, seam + 1))
    seams = uses.first + (seam - candidates.first)[uses.phrase]
    log_odds = (text.scores[seams] / SCALE).clip(-_LARGEST_LOG_ODDS, _LARGEST_LOG_ODDS)
    return {
        **{f"seam met {met.name.lower().replace('_', ' ')}": seam_met == met for met in Met},
        "met as a word": known.how_met(uses.phrases.hashes()) >= Met.SOMETIMES_AS_WORD,
        "model's log-odds": uses.share(log_odds),
        "joined by the model": np.sqrt(uses.share(uses.is_word)),
    }


def _is_inseparable(candidates: Candidates, uses: Uses, known: KnownPhrases) -> np.ndarray:
    """Whether it is all lone syllables, which general text never has side by side and this corpus seldom parts."""
    text = uses.text
    lengths = candidates.last - candidates.first + 1
    places = Phrases.of_runs(np.arange(len(text.tokens)), candidates.first, lengths).keys
    owners = np.repeat(np.arange(len(candidates)), lengths)
    is_bound = uses.count()[owners] >= _NEARLY_ALWAYS * np.bincount(text.syllable_ids)[text.syllable_ids[places]]
    is_sound = is_bound & text.stands_alone[places]
    inner = np.flatnonzero(is_sound & (places < candidates.last[owners]))
    is_sound[inner] = known.how_met(text.tokens.hashes(places[inner], places[inner] + 1)) == Met.NEVER
    return np.bincount(owners[~is_sound], minlength=len(candidates)) == 0


def _capitals(uses: Uses) -> Clues:
    is_capital = uses.text.tokens.types != LOWER
    opens_in_capital = is_capital[uses.first] & ~uses.text.opens_clause[uses.first]
    ends_in_capital = is_capital[uses.last]
    return {
        "opens in a capital": uses.share(opens_in_capital & ~ends_in_capital),
        "ends in a capital": uses.share(~is_capital[uses.first] & ends_in_capital),
        "capitals at both ends": uses.share(is_capital[uses.first] & ends_in_capital),
    }
