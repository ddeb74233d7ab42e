"""Rebuilds the bundled model from VWS_DATA: python -m scripts.model.build"""

import re
import sys
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

import click

import vws_core
from scripts.corpora import KINDS_OF_TEXT, OWN_LABELS, data_path, fields, own_labels, ud_vtb
from scripts.model import text
from scripts.model.listed_words import with_pairs_apart, with_words
from scripts.model.relabel import without_stray_labels
from scripts.model.swapping import kinds_of_word
from vws_core import Dictionary, Model
from vws_core.formats.gold import unlabelled
from vws_core.training.corpus import Corpus
from vws_core.training.inputs import with_inputs
from vws_core.training.misspellings import with_misspellings
from vws_core.training.trainer import train
from vws_core.training.tuning import tune

BUNDLED = Path(vws_core.__file__).parent / "model" / "bundled.model"
# The treebank joins a number to its neighbour only now and then. The model never does.
_NUMBER_JOINER = re.compile(r"(?<=\d)_|_(?=\d)")
_TWO_LONE_WORDS = re.compile(r"[^\W_]+ [^\W_]+")


def _report(step: str) -> None:
    print(step, file=sys.stderr, flush=True)


def kinds_of_text(without_fields: Sequence[str] = ()) -> list[str]:
    """The model-labelled text, less the fields whose names start as any of those given."""
    kept = fields()
    for name in without_fields:
        matching = [field for field in fields() if field.startswith(f"fields/{name}")]
        if not matching:
            raise click.UsageError(f"no field's name starts with '{name}'")
        kept = [field for field in kept if field not in matching]
    return [*KINDS_OF_TEXT, *kept]


def pretrained(without_fields: Sequence[str] = ()) -> Model:
    """The model before it sees any human labels."""
    kinds = kinds_of_text(without_fields)
    words = Dictionary(own_labels("words"))
    _report("correcting the model-labelled text")
    sentences = text.corrected(kinds)
    chat = text.chat(sentences)
    made_up = text.made_up(sentences, chat)
    sentences += chat
    model = with_words(train(sentences, progress=_report, made_up=made_up), words)
    _report("counting for misspelt words")
    everyday_words = Dictionary(chain.from_iterable(kinds_of_word()))
    model = with_misspellings(model, Corpus.of(sentences), words, everyday_words)
    model = with_pairs_apart(model, Dictionary(filter(_TWO_LONE_WORDS.fullmatch, own_labels("corrections"))))
    inputs = [data_path(f"model-labelled/{kind}.txt.xz") for kind in kinds]
    return with_inputs(model, [*inputs, data_path(text.TEACHER), *sorted(OWN_LABELS.glob("*.txt"))])


def finish(base: Model, gold: list[str]) -> Model:
    """Tuned on some of the treebank, and on our own everyday lines so that it keeps their readings.

    The lines of `contexts` stay out: with so little text to weigh against them, they would split `nhà máy`.
    """
    lines = [_NUMBER_JOINER.sub(" ", line) for line in dict.fromkeys(gold)]
    lines = without_stray_labels(lines, base)
    model = tune(base, [*lines, *own_labels("everyday")], made_up=text.made_up_for_tuning())
    return replace(model, about={**model.about, "licence": "CC-BY-SA-4.0"})


def without_dev(base: Model) -> Model:
    """Tuned on train, less any sentence that dev also has."""
    dev = set(map(unlabelled, ud_vtb("dev")))
    model = finish(base, [line for line in ud_vtb("train") if unlabelled(line) not in dev])
    return with_inputs(model, [data_path("gold/ud-vtb/train.txt")])


def with_treebank(base: Model) -> Model:
    model = finish(base, ud_vtb("train") + ud_vtb("dev"))
    return with_inputs(model, [data_path("gold/ud-vtb/train.txt"), data_path("gold/ud-vtb/dev.txt")])


@click.command(help=__doc__)
@click.option("-o", "--output", type=click.Path(path_type=Path), help="[default: the bundled model]")
@click.option("--leave-out", type=click.Choice(["dev", "all"]), help="UD-VTB to keep unseen, for scoring.")
@click.option("--without-field", multiple=True, metavar="NAME", help="Keep unseen the fields whose names start so.")
@click.option("--pretrained", "start", type=click.Path(exists=True), help="Reuse a `--leave-out all` model.")
def main(output: Path | None, leave_out: str | None, without_field: tuple[str, ...], start: str | None) -> None:
    if (leave_out or without_field) and not output:
        raise click.UsageError("--leave-out and --without-field need -o")
    if without_field and start:
        raise click.UsageError("--without-field trains afresh, so it does not go with --pretrained")
    model = Model.load(start) if start else pretrained(without_field)
    if leave_out == "dev":
        model = without_dev(model)
    elif leave_out is None:
        model = with_treebank(model)
    model.save(output or BUNDLED)


if __name__ == "__main__":
    main()
