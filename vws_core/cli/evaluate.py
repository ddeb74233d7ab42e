"""`vws evaluate`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .options import INPUT_FILE, build_segmenter, segmenter_options
from .train import gold_argument, trainer, training_options

if TYPE_CHECKING:
    from ..evaluation import Evaluation


def _summary(result: "Evaluation", errors: int) -> dict[str, Any]:
    scores = result.scores
    commonest = sorted(result.errors, key=lambda error: (-result.errors[error], error))[:errors]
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
            {"count": result.errors[expected, found], "expected": expected, "found": found}
            for expected, found in commonest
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
@gold_argument
@segmenter_options
@click.option("--predicted", type=INPUT_FILE, multiple=True, help="Score another tool's output for the same text.")
@click.option("--folds", type=click.IntRange(2), help="Cross-validate: train on all folds but one, in turn.")
@training_options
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
        fit = trainer(start, poster_features)
        result = evaluation.Evaluation()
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
