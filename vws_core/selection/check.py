"""Tries each candidate on a corpus's sample, against its labels or failing those the model."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ..evaluation import Scores
from .passages import Passage, labelled, segmented
from .request import Request
from .summary import Summary

# Matching with the model's own lexicon agrees with the model by about this much more than it deserves.
SELF_AGREEMENT = 1.0


@dataclass(frozen=True)
class Trial:
    f1: float
    """Against the labels, or the model's words."""
    gain: float
    """The F1 points that it adds to using no dictionary: measured against labels, otherwise estimated."""


def check(summary: Summary, request: Request) -> dict[str | None, Trial]:
    """A trial of each candidate, and of None."""
    has_labels = len(summary.labelled_lines) > 0
    lines = summary.labelled_lines if has_labels else summary.lines
    text = pa.array([b"\n".join(lines.to_pylist())], pa.large_binary())
    if has_labels:
        reference = labelled(text, np.zeros(1, np.int64))
    else:
        judge = request.segmenters[None] if request.uses_classifier else request.judge
        reference = segmented(text, np.zeros(1, np.int64), judge)
    return _trials(list(reference), request)


def _trials(passages: list[Passage], request: Request) -> dict[str | None, Trial]:
    expected = np.concatenate([passage.joined for passage in passages])
    outputs = {
        name: [passage.resegmented(s) for passage in passages] for name, s in request.segmenters.items()
    }
    f1 = {name: _f1(expected, np.concatenate([p.joined for p in output])) for name, output in outputs.items()}
    if passages[0].is_labelled:
        gains = {name: f1[name] - f1[None] for name in request.candidates}
    elif not request.uses_classifier:
        gains = {name: f1[name] - f1[None] + SELF_AGREEMENT for name in request.candidates}
    else:
        words = np.concatenate([passage.hashes(*passage.long_words) for passage in passages])
        places = request.vocabularies.words.places(words)
        gains = {
            name: (100 - f1[name]) * _worth(passages, outputs[name], name, int(holds[places].sum()), request)
            for name, holds in zip(request.candidates, request.vocabularies.words.holds, strict=True)
        }
    return {name: Trial(f1[name], 0.0 if name is None else gains[name]) for name in f1}


def _worth(
    before: list[Passage], after: list[Passage], name: str, known_uses: int, request: Request
) -> float:
    """From -1 to 1: the share of a dictionary's changes that are likely right, less the share likely wrong.

    Agreement cannot tell, since the model objects to every change. Where the model knew the word and
    decided by context, each is taken to be right as often. A dictionary in doubt pays for every change.
    """
    adopted = np.concatenate([_adopted(old, new) for old, new in zip(before, after, strict=True)])
    if not len(adopted):
        return 0.0
    new_uses = int(np.count_nonzero(~request.knowledge.has_met(adopted)))
    trust = request.knowledge.trust(request.candidates[name], new_uses, known_uses)
    share_unknown = float(np.mean(~request.knowledge.has_met_as_word(adopted)))
    return (2 * trust - 1) * share_unknown if trust > 0.5 else -1.0


def _adopted(before: Passage, after: Passage) -> np.ndarray:
    """The hashes of the words in which `after` joins a gap that `before` split."""
    firsts, lasts = after.long_words
    changed = np.unique(np.searchsorted(lasts, np.flatnonzero(after.joined & ~before.joined)))
    return after.hashes(firsts[changed], lasts[changed])


def _f1(expected: np.ndarray, actual: np.ndarray) -> float:
    """Of words, in points, from whether each gap is joined."""
    # Between two boundaries that both sides draw lies either one correct word or none.
    shared_ends = np.flatnonzero(~(expected | actual))
    correct = len(shared_ends) - len(
        np.unique(np.searchsorted(shared_ends, np.flatnonzero(expected != actual)))
    )
    wanted, given = (len(joined) - int(np.count_nonzero(joined)) for joined in (expected, actual))
    return 100 * Scores(wanted, correct, given - correct).f1
