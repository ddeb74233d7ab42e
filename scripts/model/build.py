"""Rebuilds the bundled model from VWS_DATA: python -m scripts.model.build"""

import re
import sys
from dataclasses import replace
from pathlib import Path

import click

import vws_core
from scripts.corpora import KINDS_OF_TEXT, data_path, model_labelled, own_labels, ud_vtb
from scripts.model.hard_cases import with_hard_cases
from scripts.model.listed_words import with_words
from scripts.model.relabel import correct, relabel
from vws_core import Dictionary, Model
from vws_core.formats.gold import unlabelled
from vws_core.training.trainer import train
from vws_core.training.tuning import tune

BUNDLED = Path(vws_core.__file__).parent / "model" / "bundled.model"
# The treebank joins a number to its neighbour only now and then. The model never does.
_NUMBER_JOINER = re.compile(r"(?<=\d)_|_(?=\d)")


def _report(step: str) -> None:
    print(step, file=sys.stderr, flush=True)


def pretrained() -> Model:
    """The model before it sees any human labels."""
    sentences = [line for kind in KINDS_OF_TEXT for line in model_labelled(kind)]
    _report("correcting the model-labelled text")
    sentences = relabel(sentences, Dictionary.load(data_path("dictionaries/wiktionary.txt")))
    sentences = correct(sentences, own_labels("corrections"))
    return with_words(train(with_hard_cases(sentences), progress=_report), Dictionary(own_labels("words")))


def finish(base: Model, gold: list[str]) -> Model:
    model = tune(base, [_NUMBER_JOINER.sub(" ", line) for line in dict.fromkeys(gold)])
    return replace(model, about={**model.about, "licence": "CC-BY-SA-4.0"})


def without_dev(base: Model) -> Model:
    """Train less any sentence that dev also has."""
    dev = set(map(unlabelled, ud_vtb("dev")))
    return finish(base, [line for line in ud_vtb("train") if unlabelled(line) not in dev])


@click.command(help=__doc__)
@click.option("-o", "--output", type=click.Path(path_type=Path), help="[default: the bundled model]")
@click.option("--leave-out", type=click.Choice(["dev", "all"]), help="UD-VTB to keep unseen, for scoring.")
@click.option("--pretrained", "start", type=click.Path(exists=True), help="Reuse a `--leave-out all` model.")
def main(output: Path | None, leave_out: str | None, start: str | None) -> None:
    if leave_out and not output:
        raise click.UsageError("--leave-out needs -o")
    model = Model.load(start) if start else pretrained()
    if leave_out != "all":
        model = without_dev(model) if leave_out else finish(model, ud_vtb("train") + ud_vtb("dev"))
    model.save(output or BUNDLED)


if __name__ == "__main__":
    main()
