"""Tries each candidate on a corpus's sample, against its labels or failing those the model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from ..kernel.calls import Rows
from ..model.known_phrases import Met
from ..segmenter import Segmenter
from ..text.scores import Scores
from ..text.tokens import LabelledTokens
from .count.sample import BYTES_TO_CHECK, lines_within
from .count.tables import group, sums
from .count.totals import CorpusTotals
from .request import Request

# In points. Matching with the model's own lexicon agrees with the model by about this much more than it deserves.
_SELF_AGREEMENT = 1.0
# Trying many candidates on a small corpus costs no more than this many passes over it, above a least sample.
_MOST_PASSES = 8
_LEAST_BYTES = 1 << 14
_BYTES_PER_SYLLABLE = 6
# Trust in a general dictionary falls to a half when one entry in fifteen is known to be no word.
_STRICTNESS = 10
_EXAMPLES = 5


@dataclass(frozen=True)
class Check:
    """The sample as each candidate segments it. None stands for no dictionary."""

    lines: int
    reference: LabelledTokens
    """With the labels' words, or the model's."""
    joined: dict[str | None, np.ndarray]
    scores: dict[str | None, Scores]
    gains: dict[str, float]
    """The F1 points that each adds to using no dictionary: measured against labels, otherwise estimated."""

    @classmethod
    def of(cls, totals: CorpusTotals, request: Request) -> "Check":
        has_labels = len(totals.labelled_lines) > 0
        lines = totals.labelled_lines if has_labels else _affordable_lines(totals, request)
        text = b"\n".join(lines.to_pylist())
        if has_labels:
            reference, _ = LabelledTokens.from_underscores(Rows.of_one(text))
        else:
            judge = request.segmenters[None] if request.uses_classifier else request.judge
            reference = LabelledTokens.from_segmenter(judge.analyze(pa.array([text], pa.large_binary())))

        outputs = _segment_again(reference, list(request.segmenters.values()))
        scores = [Scores.of(reference.joined, output) for output in outputs]
        f1_without = 100 * scores[0].f1
        f1_with = np.array([100 * score.f1 for score in scores[1:]])
        if has_labels:
            gains = f1_with - f1_without
        elif request.uses_classifier:
            gains = (100 - f1_with) * _worth_of_changes(reference, outputs[1:], request)
        else:
            gains = f1_with - f1_without + _SELF_AGREEMENT
        return cls(
            len(lines),
            reference,
            dict(zip(request.segmenters, outputs, strict=True)),
            dict(zip(request.segmenters, scores, strict=True)),
            dict(zip(request.candidates, (gains + 0.0).tolist(), strict=True)),  # Adding zero turns -0.0 into 0.0.
        )

    def report(self) -> dict[str, Any]:
        plain = self.scores[None]
        return {
            "lines": self.lines,
            "words": plain.gold,
            "f1_without_dictionary": 100 * plain.f1,
            "differences_without_dictionary": plain.gold - plain.correct,
        }

    def figures(self, name: str) -> dict[str, float]:
        scores = self.scores[name]
        return {
            "f1": 100 * scores.f1,
            "gain": self.gains[name],
            "changes": len(self._changes(name)[0]),
            "differences": scores.gold - scores.correct,
        }

    def examples(self, name: str) -> list[dict[str, Any]]:
        """The commonest of the changes that a candidate makes to using no dictionary."""
        firsts, lasts = self._changes(name)
        groups, examples = group(self.reference.hashes(firsts, lasts))
        shown = []
        for change, count in Counter(groups.tolist()).most_common(_EXAMPLES):
            first = firsts[examples[change]]
            last = lasts[examples[change]]
            before = self._spell(None, first, last)
            shown.append({"before": before, "after": self._spell(name, first, last), "count": count})
        return shown

    def _changes(self, name: str) -> tuple[np.ndarray, np.ndarray]:
        """The first and last token of each stretch that the candidate cuts otherwise."""
        before = self.joined[None]
        after = self.joined[name]
        shared_cuts = np.append(-1, np.flatnonzero(~(before | after)))
        changed = np.unique(np.searchsorted(shared_cuts, np.flatnonzero(before != after)))
        return shared_cuts[changed - 1] + 1, shared_cuts[changed]

    def _spell(self, name: str | None, first: int, last: int) -> str:
        gaps = ["_" if is_joined else " " for is_joined in self.joined[name][first:last]]
        syllables = [self.reference.spelling(token, 1) for token in range(first, last + 1)]
        return "".join(syllable + gap for syllable, gap in zip(syllables, [*gaps, ""], strict=True))


def _affordable_lines(totals: CorpusTotals, request: Request) -> pa.Array:
    corpus_bytes = _BYTES_PER_SYLLABLE * totals.syllables.uses
    budget = max(_LEAST_BYTES, corpus_bytes * _MOST_PASSES // len(request.candidates))
    return totals.lines[: lines_within(totals.lines, min(budget, BYTES_TO_CHECK))]


def _segment_again(tokens: LabelledTokens, segmenters: Sequence[Segmenter]) -> np.ndarray:
    """By segmenter and token, whether the gap after it is joined.

    With one byte in each gap, the output shows that at known places, at half the cost of `analyze`.
    """
    everyone = np.arange(len(tokens))
    letters = np.frombuffer(tokens.slices(everyone, everyone).buffers()[2], np.uint8)
    ends = np.cumsum(tokens.ends - tokens.starts)
    spaced = np.flatnonzero(tokens.starts[1:] > tokens.ends[:-1])
    separators = np.where(tokens.starts_line[spaced + 1], ord("\n"), ord(" "))
    text = np.insert(letters[: ends[-1]], ends[spaced], separators).tobytes()
    places = ends[spaced] + np.arange(len(spaced))
    joined = np.tile(tokens.joined, (len(segmenters), 1))
    for row, segmenter in zip(joined, segmenters, strict=True):
        row[spaced] = np.frombuffer(segmenter.segment_bytes(text), np.uint8)[places] == ord("_")
    return joined


def _worth_of_changes(reference: LabelledTokens, outputs: np.ndarray, request: Request) -> np.ndarray:
    """From -1 to 1: the share of each dictionary's changes that are likely right, less the likely wrong.

    Agreement cannot tell, since the model objects to every change. Where the model knew the word and
    decided by context, each is taken to be right as often.
    """
    word_ends = np.append(-1, np.flatnonzero(~outputs))
    changed = np.unique(np.searchsorted(word_ends, np.flatnonzero(outputs > reference.joined)))
    owners, lasts = np.divmod(word_ends[changed], len(reference))
    firsts = (word_ends[changed - 1] + 1) % len(reference)
    adopted = reference.hashes(firsts, lasts)

    def share(is_counted: np.ndarray) -> np.ndarray:
        return np.asarray(sums(owners, is_counted, len(outputs)) / sums(owners, None, len(outputs)).clip(1))

    met = request.known_phrases.how_met(adopted)
    # A list of terms is there to say what the model does not know, so it is believed unless it is plainly wrong.
    cuts_a_word = ~reference.opens_word[firsts] | reference.joined[lasts]
    is_wrong = cuts_a_word | request.known_phrases.is_loose(adopted)
    of_terms = share(~is_wrong & (met != Met.AS_WORD)) - share(is_wrong)
    # A general dictionary is judged by its record. One in doubt pays for every change.
    trust = np.array([request.records.get(name, 0) for name in request.candidates]) ** _STRICTNESS
    right_less_wrong = trust - (1 - trust)
    of_general = np.where(right_less_wrong > 0, right_less_wrong * share(met < Met.SOMETIMES_AS_WORD), -1.0)
    is_general = [name in request.general_lists for name in request.candidates]
    return np.where(is_general, of_general, of_terms)
