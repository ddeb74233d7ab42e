"""`vws train` and `vws evaluate`."""

import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..flags import Command
from .options import INPUT_FILE, OUTPUT_FILE, build_segmenter, check_output, segmenter_options

if TYPE_CHECKING:
    from ..evaluation import Evaluation
    from ..model import Model

_gold_argument = click.argument("gold", nargs=-1, required=True, type=INPUT_FILE)


def _training_options(command: Command) -> Command:
    start = click.option("--from", "start", metavar="MODEL", help="Start from a model file, or from `bundled`.")
    poster = click.option("--poster-features", is_flag=True, help="Use only Nguyen & Le's eight templates.")
    return start(poster(command))


def _trainer(start: str | None, poster_features: bool) -> Callable[[list[str]], "Model"]:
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
@_gold_argument
@click.option("-o", "--output", required=True, type=OUTPUT_FILE, help="The model file to write.")
@_training_options
def train(gold: tuple[Path, ...], output: Path, start: str | None, poster_features: bool) -> None:
    """Train a model on labelled text: underscores, CoNLL-U or IOB2.

    With fewer than about 50,000 sentences, `--from bundled` is far more accurate than starting from nothing.

    \b
      vws train labelled.txt --from bundled -o my.model
    """
    from ..formats.gold import read_gold

    check_output(output, [*gold, Path(start) if start else None])
    sentences = read_gold(gold)
    _trainer(start, poster_features)(sentences).save(output)
    click.echo(f"Wrote {output}, trained on {len(sentences):,} sentences.", err=True)


def _summary(result: "Evaluation", errors: int) -> dict[str, Any]:
    scores = result.scores
    return {
        "precision": scores.precision,
        "recall": scores.recall,
        "f1": scores.f1,
        "error_rate": scores.error_rate,
        "words": scores.gold,
        "correct": scores.correct,
        "mistaken": scores.mistaken,
        "spaces": result.spaces,
        "wrong_spaces": result.wrong_spaces,
        "clear_errors": result.clear_errors,
        "unknown_words": result.unknown_words,
        "unknown_recall": result.unknown_found / result.unknown_words if result.unknown_words else None,
        "errors": [
            {"count": count, "expected": expected, "found": found}
            for (expected, found), count in sorted(result.errors.items(), key=lambda item: (-item[1], item[0]))[:errors]
        ],
    }


def _print(summary: dict[str, Any]) -> None:
    for label, name in (("P", "precision"), ("R", "recall"), ("F1", "f1"), ("ER", "error_rate")):
        click.echo(f"{label:<3}{100 * summary[name]:6.2f}")
    click.echo("\n{words:,} labelled words; {correct:,} found correctly and {mistaken:,} by mistake.".format(**summary))
    click.echo("Clear errors: {clear_errors:.1f} in 1,000 spaces ({wrong_spaces:,} of {spaces:,}).".format(**summary))
    if summary["unknown_words"]:
        click.echo(
            f"Recall outside the dictionary: {100 * summary['unknown_recall']:.2f}, "
            f"on {summary['unknown_words']:,} words of two or more syllables."
        )
    if summary["errors"]:
        click.echo("\nCommonest errors (labelled -> found):")
    for error in summary["errors"]:
        click.echo("{count:6}  {expected}  ->  {found}".format(**error))


@click.command()
@_gold_argument
@segmenter_options
@click.option("--predicted", type=INPUT_FILE, multiple=True, help="Score another tool's output for the same text.")
@click.option("--folds", type=click.IntRange(2), help="Cross-validate: train on all folds but one, in turn.")
@_training_options
@click.option("--errors", default=10, type=click.IntRange(0), show_default=True, help="How many errors to list.")
@click.option("--json", "as_json", is_flag=True, help="Print JSON, with the measures from 0 to 1.")
def evaluate(
    gold: tuple[Path, ...],
    predicted: tuple[Path, ...],
    folds: int | None,
    start: str | None,
    poster_features: bool,
    errors: int,
    as_json: bool,
    **choices: Any,
) -> None:
    """Score against labelled text: precision, recall, F1, error rate and clear errors.

    In the labels `_` must join, a space must split, and `~` may do either.

    \b
      vws evaluate test.conllu
      vws evaluate test.txt --predicted other-tool.txt
      vws evaluate labelled.txt --folds 10 --from bundled
    """
    from .. import evaluation
    from ..formats.gold import read_gold, refuse_raw_text

    if folds and (predicted or choices["model"]):
        raise click.UsageError("--folds trains its own models, so it goes with neither --predicted nor --model")
    if not folds and (start or poster_features):
        raise click.UsageError("--from and --poster-features say how to train, so they need --folds")
    sentences = read_gold(gold)
    refuse_raw_text(sentences)
    if folds:
        fit, result = _trainer(start, poster_features), evaluation.Evaluation()
        for training, held_out in evaluation.folds_of(sentences, folds):
            choices["model"] = fit(training)
            segmenter = build_segmenter(**choices)
            result += evaluation.evaluate(segmenter, held_out, segmenter.known_words)
    else:
        segmenter = build_segmenter(**choices)
        if predicted:
            result = evaluation.compare(sentences, read_gold(predicted), segmenter.known_words)
        else:
            result = evaluation.evaluate(segmenter, sentences, segmenter.known_words)
    summary = _summary(result, errors)
    if as_json:
        click.echo(json.dumps(summary, ensure_ascii=False, indent=2))
    else:
        _print(summary)
