"""Why each gap of a text was joined or split."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from .kernel.calls import BY_TOKEN_RULES, BY_USER, STAGE_NAMES, Plan, Tokens, describe
from .model.classifier import Classifier
from .model.features import PAIR_TRAITS, SYLLABLE_TRAITS, TRAITS
from .model.layout import SCALE, SYLLABLE_ROW, SYMBOL, TYPE_NAMES, PairClass, SyllableClass
from .segmenter import Segmenter

_VALUE_NAMES = {
    "type": TYPE_NAMES,
    "syllable": tuple(member.label for member in SyllableClass),
    "pair": tuple(member.label for member in PairClass),
}


@dataclass(frozen=True)
class Gap:
    left: str
    right: str
    joined: bool
    stage: str
    probability: float | None = None
    """None where the classifier was not asked."""
    features: tuple[tuple[str, float], ...] = ()
    """Names and log-odds, strongest first. They add up to the classifier's score."""


def _describe_value(name: str, value: int) -> str:
    trait = TRAITS[name]
    is_class = trait.column in _VALUE_NAMES and trait.first_bit == 0  # Flags lie above a column's class.
    return f"{name}={_VALUE_NAMES[trait.column][value] if is_class else value}"


def _features(classifier: Classifier, tokens: Tokens, gap: int, traits: dict[str, int]) -> Iterator[tuple[str, int]]:
    line = tokens.line_offsets.searchsorted(gap, "right")
    first, stop = tokens.line_offsets[line - 1 : line + 1]

    def spelt(offset: int) -> str:
        return tokens.spelling(gap + offset) if first <= gap + offset < stop else "(edge)"

    syllable_weights = classifier.compiled.syllable_weights.reshape(-1, SYLLABLE_ROW)
    for place, (name, trait) in enumerate(SYLLABLE_TRAITS.items()):
        yield f"{name}={spelt(trait.token)}", syllable_weights[traits[name], place]
    for place, (name, trait) in enumerate(PAIR_TRAITS.items()):
        pair = f"{spelt(trait.token)} {spelt(trait.token + 1)}"
        yield f"{name}={pair}", classifier.compiled.pair_weights[traits[name], place]
    for axes, weights in classifier.template_weights.items():
        values = tuple(traits[axis] for axis in axes)
        yield ", ".join(map(_describe_value, axes, values)) or "intercept", weights[values]


def _strongest_first(features: Iterator[tuple[str, int]]) -> tuple[tuple[str, float], ...]:
    in_log_odds = [(name, int(weight) / SCALE) for name, weight in features if weight]
    return tuple(sorted(in_log_odds, key=lambda feature: -abs(feature[1])))


def explain_gaps(segmenter: Segmenter, text: str) -> list[Gap]:
    tokens = segmenter.analyze([text])
    classifiers = segmenter.model.classifiers
    gaps = np.flatnonzero(~tokens.records["starts_line"][1:])
    plan = Plan()
    segmenter.model.install(plan)
    traits_by_spelling = [
        describe(plan, spelling, tokens.key, tokens.kind, tokens.line_offsets, gaps)[0]
        for spelling in range(len(classifiers))
    ]
    types = tokens.type
    stages = tokens.stage
    explained = []
    for row, gap in enumerate(gaps.tolist()):
        is_barred = SYMBOL in types[gap : gap + 2]
        stage = BY_TOKEN_RULES if is_barred and stages[gap] != BY_USER else stages[gap]
        decision = Gap(tokens.spelling(gap), tokens.spelling(gap + 1), bool(tokens.joined[gap]), STAGE_NAMES[stage])
        if segmenter.uses_classifier and not is_barred:
            spelling = int(tokens.records["is_bare"][gap])
            traits = dict(zip(TRAITS, traits_by_spelling[spelling][row].tolist(), strict=True))
            features = _strongest_first(_features(classifiers[spelling], tokens, gap, traits))
            probability = float(1 / (1 + np.exp(-tokens.score[gap] / SCALE)))
            decision = replace(decision, probability=probability, features=features)
        explained.append(decision)
    return explained
