"""Refits the classifier that tells a corpus's terms from its syntax: python -m scripts.terms.fit --model FILE"""

import json
import random
from collections.abc import Iterator
from pathlib import Path

import click
import numpy as np
import pyarrow as pa
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from scripts.dictionary_choice import without_words
from scripts.terms.labels import TRAINING_FIELDS, field_lines, read_labels
from vws_core import Dictionary, Model, Segmenter
from vws_core.formats.gold import unlabelled
from vws_core.model.known_phrases import KnownPhrases
from vws_core.selection.customise import SampleText, terms
from vws_core.selection.customise.clues import Clues

_STRENGTH = 0.1
_HIDDEN_SHARE = 0.04
_WEIGHT_OF_HIDDEN_WORDS = 0.5
_DIGITS = 4


def weigh(field: str, model: Model) -> terms.Weighed:
    lines = sorted(set(map(unlabelled, field_lines(field))))
    text = SampleText.of(pa.array(lines), np.ones(len(lines)), 0, Segmenter(model=model))
    return terms.Weighed.of(text, KnownPhrases(model))


def examples_in(field: str, model: Model) -> Iterator[tuple[Clues, np.ndarray, float]]:
    """Clues, whether each example is a word, and the examples' weight."""
    labels = read_labels("training")
    weighed = weigh(field, model)
    hashes = weighed.uses.phrases.hashes()
    is_word = np.isin(hashes, labels["word"].hashes)
    is_used = weighed.is_eligible & (is_word | np.isin(hashes, labels["phrase"].hashes))
    yield {name: clue[is_used] for name, clue in weighed.clues.items()}, is_word[is_used], 1.0

    # Known words, hidden from the model, show what the words of a field that it never saw look like.
    lexicon = [word for word in model.lexicon if word.islower()]
    hidden = Dictionary(random.Random(field).sample(lexicon, int(_HIDDEN_SHARE * len(lexicon))))
    weighed = weigh(field, without_words(model, hidden))
    is_used = weighed.is_eligible & np.isin(weighed.uses.phrases.hashes(), hidden.hashes)
    yield {name: clue[is_used] for name, clue in weighed.clues.items()}, is_used[is_used], _WEIGHT_OF_HIDDEN_WORDS


@click.command(help=__doc__)
@click.option("--model", "path", required=True, metavar="FILE", help="A model that never saw the fields.")
def main(path: str) -> None:
    model = Model.load(path)
    examples = []
    answers = []
    importances = []
    for field in TRAINING_FIELDS:
        for clues, is_word, importance in examples_in(field, model):
            examples.append(np.column_stack(list(clues.values())))
            answers.append(is_word)
            importances += [importance] * len(is_word)
    scaler = StandardScaler()
    scaled = scaler.fit_transform(np.concatenate(examples))
    regression = LogisticRegression(C=_STRENGTH, max_iter=1000).fit(scaled, np.concatenate(answers), importances)
    weights = regression.coef_[0] / scaler.scale_
    named = {
        "bias": regression.intercept_[0] - weights @ scaler.mean_,
        **dict(zip(clues, weights, strict=True)),
    }
    rounded = {name: round(float(weight), _DIGITS) for name, weight in named.items()}
    Path(terms.__file__).with_name(terms.WEIGHTS_FILE).write_text(json.dumps(rounded, indent=1) + "\n", "utf-8")
    click.echo(f"Fitted {len(rounded)} weights on {len(scaled):,} examples.")


if __name__ == "__main__":
    main()
