"""Why each gap of a text was joined or split."""

from collections.abc import Iterator
from dataclasses import dataclass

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
    return f"{name}={_VALUE_NAMES[trait.column][value] if trait.bits > 2 and trait.column in _VALUE_NAMES else value}"


def _features(classifier: Classifier, tokens: Tokens, gap: int, traits: dict[str, int]) -> Iterator[tuple[str, int]]:
    line = tokens.line_offsets.searchsorted(gap, "right")
    first, stop = tokens.line_offsets[line - 1 : line + 1]

    def spelt(offset: int) -> str:
        return tokens.spelling(gap + offset) if first <= gap + offset < stop else "(edge)"

    syllable_weights = classifier.compiled.syllable_weights.reshape(-1, SYLLABLE_ROW)
    for place, (name, trait) in enumerate(SYLLABLE_TRAITS.items()):
        yield f"{name}={spelt(trait.token)}", syllable_weights[traits[name], place]
    for place, (name, trait) in enumerate(PAIR_TRAITS.items()):
        yield (
            f"{name}={spelt(trait.token)} {spelt(trait.token + 1)}",
            classifier.compiled.pair_weights[traits[name], place],
        )
    for axes, weights in classifier.template_weights.items():
        values = tuple(traits[axis] for axis in axes)
        yield ", ".join(map(_describe_value, axes, values)) or "intercept", weights[values]


def explain_gaps(segmenter: Segmenter, text: str) -> list[Gap]:
    tokens, model = segmenter.analyze([text]), segmenter.model
    gaps = np.flatnonzero(~tokens.records["starts_line"][1:])
    plan = Plan()
    model.install(plan)
    described = [
        describe(plan, spelling, tokens.key, tokens.kind, tokens.line_offsets, gaps)[0]
        for spelling in range(len(model.classifiers))
    ]
    types, stages, result = tokens.type, tokens.stage, []
    for row, gap in enumerate(gaps.tolist()):
        is_barred = SYMBOL in types[gap : gap + 2]
        stage = BY_TOKEN_RULES if is_barred and stages[gap] != BY_USER else stages[gap]
        decision = (
            tokens.spelling(gap),
            tokens.spelling(gap + 1),
            bool(tokens.joined[gap]),
            STAGE_NAMES[stage],
        )
        if is_barred or not segmenter.uses_classifier:
            result.append(Gap(*decision))
            continue
        spelling = int(tokens.records["is_bare"][gap])
        traits = dict(zip(TRAITS, described[spelling][row].tolist(), strict=True))
        features = [
            (name, int(weight) / SCALE)
            for name, weight in _features(model.classifiers[spelling], tokens, gap, traits)
            if weight
        ]
        probability = float(1 / (1 + np.exp(-tokens.score[gap] / SCALE)))
        result.append(Gap(*decision, probability, tuple(sorted(features, key=lambda feature: -abs(feature[1])))))
    return result
