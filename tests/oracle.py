"""The papers' algorithms and the model's features, written slowly and plainly, to check the kernel against.

It takes tokens from the scanner, as (key, kind) pairs of one line, and shares no other logic with the kernel.
"""

from itertools import groupby

from vws_core.model.layout import ALLUPPER, CASELESS, EDGE, LOWER, NUMBER, OTHER, SYMBOL, UPPER, VIETNAMESE

WORD, SURE, NEVER = 16, 64, float("-inf")


def entries(phrases):
    keys = phrases.keys.tolist()
    return [
        tuple(keys[start : start + n])
        for start, n in zip(phrases.starts.tolist(), phrases.lengths.tolist(), strict=True)
    ]


def maximum_matching(keys, words):
    """For each token, whether it joins the next."""
    joined, longest = [], max(map(len, words), default=1)
    while len(joined) < len(keys):
        rest = keys[len(joined) : len(joined) + longest]
        length = max((n for n in range(2, len(rest) + 1) if tuple(rest[:n]) in words), default=1)
        joined += [True] * (length - 1) + [False]
    return joined


def reverse_maximum_matching(keys, words):
    backwards = maximum_matching(keys[::-1], {word[::-1] for word in words})
    return [*backwards[-2::-1], False]


def strip(key):
    return key if key < 0 else key % 2**40


def types_of(kinds, adapts):
    types = [kind % 8 for kind in kinds]
    if not adapts:
        return types
    if LOWER not in types or not {UPPER, ALLUPPER} & set(types):
        return [CASELESS if t in (LOWER, UPPER, ALLUPPER) else t for t in types]
    runs = [list(run) for _, run in groupby(types)]
    types = [CASELESS if t == UPPER and len(run) >= 7 else t for run in runs for t in run]
    return [CASELESS if kind == ALLUPPER + VIETNAMESE else t for kind, t in zip(kinds, types, strict=True)]


class GapClassifier:
    def __init__(self, stored):
        self.stored = stored
        self.syllable_rows = {key: row for row, key in enumerate(stored.syllable_keys.tolist(), 1)}
        self.phrase_rows = {phrase: row for row, phrase in enumerate(entries(stored.phrases))}
        self.openings = {phrase[:2] for phrase in self.phrase_rows}

    def syllable(self, key):
        return int(self.stored.syllable_payloads[self.syllable_rows[key] - 1]) if key in self.syllable_rows else 0

    def phrase(self, keys, start, length):
        phrase = tuple(keys[start : start + length]) if start >= 0 else ()
        is_known = len(phrase) == length and phrase in self.phrase_rows
        return int(self.stored.phrase_payloads[self.phrase_rows[phrase]]) if is_known else 0

    def traits(self, keys, kinds, types, gap):
        def strongest(spans):
            return max(self.phrase(keys, start, length) % 8 for start, length in spans)

        traits, lengths = {}, range(3, 7)
        for i in range(-2, 3):
            inside = 0 <= gap + i < len(keys)
            pair = self.phrase(keys, gap + i, 2)
            traits |= {
                f"t{i}": types[gap + i] if inside else EDGE,
                f"name{i}": self.syllable(keys[gap + i]) % 16 if inside else 0,
                f"vietnamese{i}": inside and kinds[gap + i] >= VIETNAMESE,
                f"pair{i}": pair % 16,
                f"word{i}": pair // 16 % 2,
                f"bond{i}": pair // 32 % 4,
            }
        left, right = keys[gap : gap + 2]
        return traits | {
            "inside": strongest((gap - back, n) for n in lengths for back in range(n - 1)),
            "after": strongest((gap + 1 - n, n) for n in lengths),
            "before": strongest((gap + 1, n) for n in lengths),
            "family0": self.syllable(left) // 16 % 2,
            "repeated": left == right,
            "alliterates": (left < 0, left % 32) == (right < 0, right % 32),
            "caseless": types[gap] == CASELESS,
        }

    def score(self, keys, kinds, types, gap):
        if gap == len(keys) - 1 or SYMBOL in types[gap : gap + 2]:
            return NEVER
        traits, score = self.traits(keys, kinds, types, gap), 0
        for place, index in enumerate(range(gap - 2, gap + 3)):
            row = self.syllable_rows.get(keys[index], 0) if 0 <= index < len(keys) else 0
            score += int(self.stored.syllable_weights[row, int(traits[f"t{place - 2}"] == CASELESS), place])
            pair = tuple(keys[index : index + 2]) if index >= 0 else ()
            if place < 4 and pair in self.phrase_rows:
                score += int(self.stored.pair_weights[self.phrase_rows[pair], place])
        for axes, weights in self.stored.template_weights.items():
            score += int(weights[tuple(int(traits[axis]) for axis in axes)])
        return score


class MisspeltWords:
    def __init__(self, stored):
        self.costs = stored.costs.tolist()
        self.lone = dict(zip(stored.lone_keys.tolist(), stored.lone_weights.tolist(), strict=True))
        spellings = zip(stored.spelling_sounds.tolist(), stored.spelling_parts.tolist(), strict=True)
        self.spellings = dict(zip(stored.spelling_keys.tolist(), spellings, strict=True))
        self.words = {}
        for keys, weight in zip(stored.word_keys.tolist(), stored.word_weights.tolist(), strict=True):
            self.words.setdefault(tuple(map(self.sound, keys)), []).append((keys, weight))

    def sound(self, key):
        return key > 0 and self.spellings.get(key % 2**56, [None])[0]

    def parts(self, key):
        return [key // 2**56, *self.spellings[key % 2**56][1]]

    def cost(self, meant, typed):
        slips = sum(self.costs[a][b] for a, b in zip(self.parts(meant), self.parts(typed), strict=True))
        return slips + self.lone.get(typed, 0) * (2 if slips else 1)

    def holds(self, typed):
        words = self.words.get(tuple(map(self.sound, typed)), [])
        others = (word for word in words if list(map(self.parts, word[0])) != list(map(self.parts, typed)))
        return any(weight > sum(map(self.cost, meant, typed)) for meant, weight in others)


class Hybrid:
    """Nguyen & Le's system, or some of its steps."""

    def __init__(self, model):
        self.classifiers = [GapClassifier(stored) for stored in model.classifiers]
        self.misspelt = model.misspellings and MisspeltWords(model.misspellings)
        self.lowest, self.highest = (round(bound * 256) for bound in model.low_confidence)

    def joined(self, keys, kinds, lm, post):
        types = types_of(kinds, adapts=len(self.classifiers) > 1)
        is_english = all(map(self._is_english, keys, kinds))
        joined = self._decide(self.classifiers[0], keys, kinds, types, lm, post, is_english)
        if post and self.misspelt:
            self._join_misspelt(keys, types, joined)
        if bare_gaps := len(self.classifiers) > 1 and self._bare_gaps(keys, kinds):
            bare = self._decide(self.classifiers[1], list(map(strip, keys)), kinds, types, lm, post, is_english)
            disputed = {gap for gap, join in enumerate(joined) if join and not bare[gap] and gap not in bare_gaps}
            for gap in bare_gaps:
                joined[gap] = bare[gap] and not {gap - 1, gap + 1} & disputed
        for gap in self._english_gaps(keys, kinds, types) if len(self.classifiers) > 1 else ():
            joined[gap] = False
        return [join and SYMBOL not in types[gap : gap + 2] for gap, join in enumerate(joined)]

    def _decide(self, classifier, keys, kinds, types, lm, post, is_english):
        scores = [classifier.score(keys, kinds, types, gap) for gap in range(len(keys))]
        joined, fixed, start = [score > 0 for score in scores], set(), 0
        while lm and start < len(keys):
            length = max((n for n in range(3, 7) if classifier.phrase(keys, start, n) & SURE), default=0)
            held = set(types[start : start + length])
            if held & {LOWER, CASELESS} and OTHER not in held:
                for gap in range(max(start - 1, 0), start + length):
                    joined[gap] = start <= gap < start + length - 1
                    fixed.add(gap)
                start += length - 1
            start += 1
        if not post:
            return joined

        def is_word(start, length):
            return bool(classifier.phrase(keys, start, length) & WORD)

        # joined[-1] is the line's end, and False, so it also serves as the gap before the line.
        for gap in range(len(keys) - 1):
            if self.lowest < scores[gap] < self.highest and gap not in fixed and not joined[gap - 1] | joined[gap + 1]:
                next_is_likelier = is_word(gap + 1, 2) and scores[gap + 1] > scores[gap] and not joined[gap + 2]
                joined[gap] = is_word(gap, 2) and not next_is_likelier
        for gap in range(len(keys) - 2):
            if [joined[gap - 1], *joined[gap : gap + 3]] != [False, True, True, False] or gap in fixed:
                continue
            is_name = set(types[gap : gap + 2]) <= {UPPER, ALLUPPER}
            is_name |= types[gap] == CASELESS and classifier.syllable(keys[gap]) % 16 >= 6
            if len(self.classifiers) > 1 and types[gap] != CASELESS and classifier.syllable(keys[gap]) // 16 % 2:
                is_name |= classifier.syllable(keys[gap + 1]) % 16 >= 6
            if not is_name and not is_word(gap, 3):
                pairs = [start for start in (gap, gap + 1) if is_word(start, 2)]
                best = max(pairs, key=scores.__getitem__, default=None)
                joined[gap], joined[gap + 1] = best == gap, best == gap + 1
        for gap in range(len(keys) - 3 if len(self.classifiers) > 1 else 0):
            syllable = classifier.syllable(keys[gap])
            is_plain = types[gap + 3] == LOWER or (types[gap] == CASELESS and syllable % 16 < 6)
            is_two = is_word(gap, 2) and is_word(gap + 2, 2) and not is_word(gap, 4) and not syllable // 16 % 2
            if is_plain and is_two and [joined[gap - 1], *joined[gap : gap + 4]] == [False, True, True, True, False]:
                joined[gap + 1] = False
        for head in range(len(keys) if len(self.classifiers) > 1 else 0):
            if not joined[head - 1] and types[head] == UPPER:
                length = joined[head:].index(False) + 1
                longest_known = max((n for n in range(2, 7) if is_word(head, n)), default=0)
                if set(kinds[head : head + length]) == {UPPER + VIETNAMESE} and length != longest_known:
                    self._part_names(classifier, keys, scores, joined, head, length)
        if len(keys) == 2 and len(self.classifiers) > 1:
            pair = classifier.phrase(keys, 0, 2) % 16
            is_name = pair == 9 and kinds[1] == UPPER + VIETNAMESE
            joined[0] |= pair in {7, 8, 9, *range(11, 16)} and (is_name or not is_english)
        return joined

    def _part_names(self, classifier, keys, scores, joined, head, length):
        longest = 4 if classifier.syllable(keys[head]) // 16 % 2 else 3
        if length > longest:
            first = min(range(2, min(longest, length - 2) + 1), key=lambda n: scores[head + n - 1])
            joined[head + first - 1] = False
            self._part_names(classifier, keys, scores, joined, head + first, length - first)

    def _join_misspelt(self, keys, types, joined):
        for gap in range(len(keys) - 1):
            opens_sentence = types[gap] == UPPER and (gap == 0 or types[gap - 1] == SYMBOL)
            is_no_name = (opens_sentence or types[gap] in (LOWER, CASELESS)) and types[gap + 1] in (LOWER, CASELESS)
            are_lone = not (joined[gap - 1] or joined[gap] or joined[gap + 1])
            if is_no_name and are_lone and tuple(keys[gap : gap + 2]) not in self.classifiers[0].openings:
                joined[gap] = self.misspelt.holds(keys[gap : gap + 2])

    def _bare_gaps(self, keys, kinds):
        evidence = [self.classifiers[0].syllable(key) // 32 for key in keys]
        evidence = [10 if value == 7 else value for value in evidence]
        strong = sum(value for value in evidence if value >= 4)
        if all(strip(key) == key for key, kind in zip(keys, kinds, strict=True) if kind >= VIETNAMESE):
            is_query = len(keys) <= 3 and min(kinds) >= VIETNAMESE
            return set(range(len(keys))) if is_query or max(evidence) >= 2 else set()

        def is_plain(i):
            return kinds[i] in (NUMBER, SYMBOL) or (kinds[i] >= VIETNAMESE and strip(keys[i]) == keys[i])

        gaps, is_doubtful = set(), 10 in evidence or strong >= max(6, len(keys) // 3)
        for run in (list(run) for plain, run in groupby(range(len(keys)), is_plain) if plain):
            if is_doubtful and sum(evidence[max(run[0] - 5, 0) : run[-1] + 6]) >= 7:
                gaps.update(range(max(run[0] - 1, 0), run[-1] + 1))
        return gaps

    def _is_english(self, key, kind):
        return kind < NUMBER or self.classifiers[0].syllable(key) // 32 == 1

    def _english_gaps(self, keys, kinds, types):
        def is_english(i):
            return self._is_english(keys[i], kinds[i])

        runs = (list(run) for english, run in groupby(range(len(keys)), is_english) if english)
        gaps = (gap for run in runs if len(run) >= 4 for gap in run[:-1])
        return [gap for gap in gaps if types[gap] != UPPER or types[gap + 1] not in (UPPER, ALLUPPER)]
