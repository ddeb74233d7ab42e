"""Refits the classifier that tells a corpus's terms from its syntax: python -m scripts.terms.fit --model FILE"""

import json
from pathlib import Path

import click
import numpy as np
import pyarrow as pa
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from scripts.terms.labels import TRAINING_FIELDS, field_lines, read_labels
from vws_core import Model, Segmenter
from vws_core.formats.gold import unlabelled
from vws_core.model.known_phrases import KnownPhrases
from vws_core.selection.customise import SampleText, terms

_STRENGTH = 0.1
_DIGITS = 4


def weigh(field: str, model: Model) -> terms.Weighed:
    lines = sorted(set(map(unlabelled, field_lines(field))))
    text = SampleText.of(pa.array(lines), np.ones(len(lines)), 0, Segmenter(model=model))
    return terms.Weighed.of(text, KnownPhrases(model))


@click.command(help=__doc__)
@click.option("--model", "path", required=True, metavar="FILE", help="A model that never saw the fields.")
def main(path: str) -> None:
    model = Model.load(path)
    labels = read_labels("training")
    examples = []
    answers = []
    for field in TRAINING_FIELDS:
        weighed = weigh(field, model)
        hashes = weighed.uses.phrases.hashes()
        is_word = np.isin(hashes, labels["word"].hashes)
        is_used = weighed.is_eligible & (is_word | np.isin(hashes, labels["phrase"].hashes))
        examples.append(np.column_stack(list(weighed.clues.values()))[is_used])
        answers.append(is_word[is_used])
    scaler = StandardScaler()
    scaled = scaler.fit_transform(np.concatenate(examples))
    regression = LogisticRegression(C=_STRENGTH, max_iter=1000).fit(scaled, np.concatenate(answers))
    weights = regression.coef_[0] / scaler.scale_
    named = {
        "bias": regression.intercept_[0] - weights @ scaler.mean_,
        **dict(zip(weighed.clues, weights, strict=True)),
    }
    rounded = {name: round(float(weight), _DIGITS) for name, weight in named.items()}
    Path(terms.__file__).with_name(terms.WEIGHTS_FILE).write_text(json.dumps(rounded, indent=1) + "\n", "utf-8")
    click.echo(f"Fitted {len(rounded)} weights on {len(scaled):,} examples.")


if __name__ == "__main__":
    main()
