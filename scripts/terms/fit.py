"""Refits the classifier that tells a corpus's terms from its syntax: python -m scripts.terms.fit --model FILE"""

import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import pyarrow as pa
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from scripts.dictionary_choice.words import without_words
from scripts.terms.labels import TOPICS, TRAINING_FIELDS, field_lines, read_labels, topic_lines
from vws_core import Dictionary, Model, Segmenter
from vws_core.formats.gold import unlabelled
from vws_core.model.known_phrases import KnownPhrases
from vws_core.selection.customise import SampleText, terms
from vws_core.selection.customise.candidates import Clues

_STRENGTH = 0.03
_HIDDEN_SHARE = 0.04
_DIGITS = 4
# The weights with which an example counts as a word, and as no word.
_WEIGHTS_BY_LABEL = {"word": (1.0, 0.0), "either": (0.25, 0.35), "phrase": (0.0, 1.0)}
_WEIGHT_OF_HIDDEN_WORDS = 0.5


class Examples(NamedTuple):
    clues: Clues
    are_words: bool
    weight: float

    @classmethod
    def of(cls, weighed: terms.Weighed, phrases: Dictionary, are_words: bool, weight: float) -> "Examples":
        is_used = weighed.is_eligible & np.isin(weighed.uses.phrases.hashes(), phrases.hashes)
        return cls({name: clue[is_used] for name, clue in weighed.clues.items()}, are_words, weight)


def weigh(lines: list[str], model: Model) -> terms.Weighed:
    text = SampleText.of(pa.array(lines), np.ones(len(lines)), 0, Segmenter(model=model))
    return terms.Weighed.of(text, KnownPhrases(model))


def examples_in(name: str, labelled: list[str], model: Model) -> Iterator[Examples]:
    lines = sorted(set(map(unlabelled, labelled)))
    weighed = weigh(lines, model)
    for label, phrases in read_labels("training").items():
        as_word, as_phrase = _WEIGHTS_BY_LABEL[label]
        if as_word:
            yield Examples.of(weighed, phrases, True, as_word)
        if as_phrase:
            yield Examples.of(weighed, phrases, False, as_phrase)

    # Known words, hidden from the model, show what the words of a field that it never saw look like.
    lexicon = [word for word in model.lexicon if word.islower()]
    hidden = Dictionary(random.Random(name).sample(lexicon, int(_HIDDEN_SHARE * len(lexicon))))
    yield Examples.of(weigh(lines, without_words(model, hidden)), hidden, True, _WEIGHT_OF_HIDDEN_WORDS)


@click.command(help=__doc__)
@click.option("--model", "path", required=True, metavar="FILE", help="A model that never saw the fields.")
def main(path: str) -> None:
    model = Model.load(path)
    corpora = {field: field_lines(field) for field in TRAINING_FIELDS}
    corpora |= {topic: topic_lines(topic) for topic in TOPICS}
    rows = []
    answers = []
    importances = []
    for name, lines in corpora.items():
        for examples in examples_in(name, lines, model):
            rows.append(np.column_stack(list(examples.clues.values())))
            answers += [examples.are_words] * len(rows[-1])
            importances += [examples.weight] * len(rows[-1])
    scaler = StandardScaler()
    scaled = scaler.fit_transform(np.concatenate(rows))
    regression = LogisticRegression(C=_STRENGTH, max_iter=1000).fit(scaled, answers, importances)
    weights = regression.coef_[0] / scaler.scale_
    named = {
        "bias": regression.intercept_[0] - weights @ scaler.mean_,
        **dict(zip(examples.clues, weights, strict=True)),
    }
    rounded = {name: round(float(weight), _DIGITS) for name, weight in named.items()}
    Path(terms.__file__).with_name(terms.WEIGHTS_FILE).write_text(json.dumps(rounded, indent=1) + "\n", "utf-8")
    click.echo(f"Fitted {len(rounded)} weights on {len(scaled):,} examples.")


if __name__ == "__main__":
    main()
