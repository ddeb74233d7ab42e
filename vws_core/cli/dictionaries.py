"""`vws rank` and `vws customize`."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .. import flags
from ..errors import VwsError
from ..flags import Command
from ..formats.columns import text_columns
from ..formats.files import read_bytes, replacing
from ..formats.folders import files_by_stem
from ..formats.records import Input
from .options import (
    INPUT_FILE,
    INPUT_PLACE,
    OUTPUT_FILE,
    algorithm_option,
    check_output,
    find_inputs,
    model_option,
    reading_options,
)
from .progress import with_progress

if TYPE_CHECKING:
    from ..selection.choose import Choice
    from ..selection.customise import Edits

_FILE_OR_FOLDER = click.Path(exists=True, path_type=Path)


def _corpus_options(command: Command) -> Command:
    for option in (
        click.option("--report", type=OUTPUT_FILE, help="Also write the findings as an HTML page."),
        reading_options,
        model_option,
        click.argument("corpus", nargs=-1, required=True, type=INPUT_PLACE),
    ):
        command = option(command)
    return command


@click.command()
@flags.DICTIONARIES.decorator(required=True, type=_FILE_OR_FOLDER)
@algorithm_option
@flags.SELECT.decorator()
@click.option("--gold", type=INPUT_FILE, multiple=True, help="Labelled text like the corpus, to judge by.")
@click.option("--json", "as_json", is_flag=True, help="Print a list of each dictionary's name and scores.")
@_corpus_options
def rank(dictionaries: Path, algorithm: str, select: str, gold: Sequence[Path], as_json: bool, **reading: Any) -> None:
    """Rank dictionaries for a corpus, best first.

    CORPUS is files or folders of raw text, CSV, JSON or Parquet, or - for standard input. The first line says
    what the Spark job would choose, which may be no dictionary.

    \b
      vws rank news.txt --dictionaries lists/ --algorithm mm
    """
    from ..selection.report.terminal import describe

    word_lists = list(files_by_stem(dictionaries, "dictionaries").values())
    choice = _choose(word_lists, gold, {"algorithm": algorithm, "select": select}, **reading)
    if as_json:
        candidates = choice.report["candidates"].items()
        entries = [{"name": name, **figures, "chosen": name == choice.name} for name, figures in candidates]
        click.echo(json.dumps(entries, ensure_ascii=False, indent=1))
    else:
        click.echo(describe(choice.report))


@click.command()
@click.option("--dictionary", type=INPUT_FILE, help="The word list to start from.  [default: an empty one]")
@click.option(
    "-o", "--output", required=True, type=OUTPUT_FILE, help="The word list to write, or - for standard output."
)
@_corpus_options
def customize(dictionary: Path | None, output: Path, **reading: Any) -> None:
    """Make a word list that fits a corpus.

    Drops the entries that do harm in CORPUS, and adds its own terms and names. CORPUS is files or folders of
    raw text, CSV, JSON or Parquet, or - for standard input. No labels are needed. If you have edited the list
    and customise into it again, your edits stay.

    \b
      vws customize news.txt --dictionary big.txt -o news-words.txt
    """
    choice = _choose([dictionary] if dictionary else [], (), {"customize": True}, output, **reading)
    if not choice.dictionary or choice.word_list is None:
        raise VwsError("the corpus has no words of two or more syllables, so there is no list to write")
    if str(output) == "-":
        click.echo(choice.word_list, nl=False)
    else:
        with replacing(output) as file:
            file.write(choice.word_list)
    changes = choice.report["customized"]
    counts = ", ".join(f"{changes[name]:,} {name}" for name in ("kept", "added", "dropped"))
    edits = f" Your edits are kept: {changes['edits']:,}." if changes["edits"] else ""
    click.echo(
        f"Wrote {output}. Words: {counts}. New terms to review, at the top: {changes['terms']:,}.{edits}", err=True
    )


def _edits(*word_lists: Path) -> "Edits":
    """What a person changed in those of the files that customising wrote."""
    from ..selection.customise import Edits

    edits = Edits()
    for path in word_lists:
        if str(path) != "-" and path.is_file():
            edits = edits.then(Edits.in_word_list(read_bytes(path), str(path)))
    return edits


def _choose(
    word_lists: Sequence[Path],
    gold: Sequence[Path],
    settings: dict[str, Any],
    output: Path | None = None,
    *,
    corpus: Sequence[Path],
    model: Path | None,
    input_format: str | None,
    encoding: str,
    text_column: Sequence[str],
    report: Path | None,
) -> "Choice":
    from ..dictionary import Dictionary
    from ..formats.gold import read_gold
    from ..formats.records.segmenting import read_texts
    from ..model import Model
    from ..selection.choose import choose, require_labels
    from ..selection.count.partition import CorpusRows
    from ..selection.request import Request

    name = ", ".join("standard input" if str(place) == "-" else str(place) for place in corpus)
    name = name.encode(errors="replace").decode()
    inputs = find_inputs(corpus, input_format, encoding, text_column)
    for written in filter(None, (output, report)):
        check_output(written, [*(source.path for source, _ in inputs), *word_lists, *gold, model])
    if output and report and output.resolve() == report.resolve():
        raise VwsError(f"{output} cannot be both the word list and the report")
    candidates = {words.name: words for words in map(Dictionary.load, word_lists)}
    if output:
        settings |= {"pinned_by_default": next(iter(candidates), None), "edits": {name: _edits(*word_lists, output)}}
    request = Request(candidates, Model.load(model) if model else Model.bundled(), **settings)

    def batches(watched: Sequence[Input]) -> Iterator[CorpusRows]:
        yield CorpusRows.of(name, read_gold(gold), is_labelled=True)
        for texts in read_texts(watched, text_columns(text_column)):
            yield CorpusRows.of(name, texts)

    with with_progress(inputs) as watched:
        choice = choose(batches(watched), request).get(name)
    if choice is None:
        raise VwsError(f"{name} holds no text")
    require_labels(name, choice.report)
    if report:
        from ..selection.report.page import render_report

        with replacing(report) as file:
            file.write(render_report({"corpora": {name: choice.report}}).encode(errors="replace"))
    return choice
