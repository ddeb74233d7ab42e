"""`vws train`."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from ..flags import Command
from .options import INPUT_FILE, OUTPUT_FILE, check_output

if TYPE_CHECKING:
    from ..model import Model

gold_argument = click.argument("gold", nargs=-1, required=True, type=INPUT_FILE)


def training_options(command: Command) -> Command:
    start = click.option("--from", "start", metavar="MODEL", help="Start from a model file, or from `bundled`.")
    poster = click.option("--poster-features", is_flag=True, help="Use only Nguyen & Le's eight templates.")
    return start(poster(command))


def trainer(start: str | None, poster_features: bool) -> Callable[[list[str]], "Model"]:
    """A function from labelled sentences to a model, which reports its steps."""
    from ..model import Model
    from ..training.trainer import train
    from ..training.tuning import tune

    if start and poster_features:
        raise click.UsageError("--poster-features trains from nothing, so it does not go with --from")
    began = time.monotonic()

    def report(step: str) -> None:
        click.echo(f"{time.monotonic() - began:5.0f} s  {step}", err=True)

    if start is None:
        return lambda sentences: train(sentences, poster_features, report)
    base = Model.bundled() if start == "bundled" else Model.load(start)
    return lambda sentences: tune(base, sentences, report)


@click.command()
@gold_argument
@click.option("-o", "--output", required=True, type=OUTPUT_FILE, help="The model file to write.")
@training_options
def train(gold: tuple[Path, ...], output: Path, start: str | None, poster_features: bool) -> None:
    """Train a model on labelled text: underscores, CoNLL-U or IOB2.

    With fewer than about 50,000 sentences, `--from bundled` is far more accurate than starting from nothing.

    \b
      vws train labelled.txt --from bundled -o my.model
    """
    from ..formats.gold import read_gold
    from ..training.inputs import with_inputs

    check_output(output, [*gold, Path(start) if start else None])
    sentences = read_gold(gold)
    fit = trainer(start, poster_features)
    with_inputs(fit(sentences), gold).save(output)
    click.echo(f"Wrote {output}, trained on {len(sentences):,} sentences.", err=True)
