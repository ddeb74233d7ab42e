"""`vws rank` and `vws customize`."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .. import flags
from ..errors import VwsError
from ..flags import Command
from ..formats.columns import text_columns
from ..formats.files import read_bytes, replacing
from ..formats.folders import files_by_stem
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
    from ..selection.request import Request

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
def rank(
    dictionaries: Path,
    algorithm: str,
    select: str,
    gold: Sequence[Path],
    as_json: bool,
    model: Path | None,
    report: Path | None,
    **reading: Any,
) -> None:
    """Rank dictionaries for a corpus, best first.

    CORPUS is files or folders of raw text, CSV, JSON or Parquet, or - for standard input. The first line says
    what the Spark job would choose, which may be no dictionary.

    \b
      vws rank news.txt --dictionaries lists/ --algorithm mm
    """
    from ..selection.report.terminal import describe

    word_lists = list(files_by_stem(dictionaries, "dictionaries").values())
    corpus = _Corpus(**reading)
    corpus.protect([report], [*word_lists, *gold, model])
    choice = corpus.choose(_request(word_lists, model, algorithm=algorithm, select=select), gold, report)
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
def customize(dictionary: Path | None, output: Path, model: Path | None, report: Path | None, **reading: Any) -> None:
    """Make a word list that fits a corpus.

    Drops the entries that do harm in CORPUS, and adds its own terms and names. CORPUS is files or folders of
    raw text, CSV, JSON or Parquet, or - for standard input. No labels are needed. If you have edited the list
    and customise into it again, your edits stay.

    \b
      vws customize news.txt --dictionary big.txt -o news-words.txt
    """
    corpus = _Corpus(**reading)
    starts = [dictionary] if dictionary else []
    corpus.protect([output, report], [*starts, model])
    if report and output.resolve() == report.resolve():
        raise VwsError(f"{output} cannot be both the word list and the report")
    request = _request(starts, model, customize=True, edits={corpus.name: _edits(*starts, output)})
    word_list, changes = corpus.customise(
        replace(request, pinned_by_default=next(iter(request.candidates), None)), report
    )
    if not changes["kept"] + changes["added"]:
        raise VwsError("the corpus has no words of two or more syllables, so there is no list to write")
    if str(output) == "-":
        click.echo(word_list, nl=False)
    else:
        with replacing(output) as file:
            file.write(word_list)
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


def _request(word_lists: Sequence[Path], model: Path | None, **settings: Any) -> "Request":
    from ..dictionary import Dictionary
    from ..model.file import Model
    from ..selection.request import Request

    candidates = {words.name: words for words in map(Dictionary.load, word_lists)}
    return Request(candidates, Model.load(model) if model else Model.bundled(), **settings)


class _Corpus:
    """The text that a command was given."""

    def __init__(
        self, corpus: Sequence[Path], input_format: str | None, encoding: str, text_column: Sequence[str]
    ) -> None:
        names = ", ".join("standard input" if str(place) == "-" else str(place) for place in corpus)
        self.name = names.encode(errors="replace").decode()
        self._inputs = find_inputs(corpus, input_format, encoding, text_column)
        self._columns = text_columns(text_column)

    def protect(self, written: Sequence[Path | None], read: Sequence[Path | None]) -> None:
        """Refuses to write over the corpus, or over any other file that is read."""
        for path in filter(None, written):
            check_output(path, [*(source.path for source, _ in self._inputs), *read])

    def choose(self, request: "Request", gold: Sequence[Path], page: Path | None) -> "Choice":
        from ..formats.gold import read_gold
        from ..selection.choose import choose, require_labels
        from ..selection.count.partition import CorpusRows
        from ..selection.report.page import render_report

        labels = CorpusRows.of(self.name, read_gold(gold), is_labelled=True)
        with self._reading() as batches:
            rows = (CorpusRows.of(self.name, texts) for texts in batches)
            choice = choose(chain([labels], rows), request).get(self.name)
        if choice is None:
            raise VwsError(f"{self.name} holds no text")
        require_labels(self.name, choice.report)
        if page:
            with replacing(page) as file:
                file.write(render_report({"corpora": {self.name: choice.report}}).encode(errors="replace"))
        return choice

    def customise(self, request: "Request", page: Path | None) -> tuple[bytes, dict[str, Any]]:
        """The word list, and what the report says of it."""
        from ..selection.choose import customise_only

        if page:
            choice = self.choose(request, (), page)
            assert choice.word_list is not None
            return choice.word_list, choice.report["customized"]
        with self._reading() as batches:
            custom = customise_only(self.name, batches, request)
        if custom is None:
            raise VwsError(f"{self.name} holds no text")
        return custom.to_bytes(), custom.report()

    @contextmanager
    def _reading(self) -> Iterator[Iterator[Any]]:
        from ..formats.records.segmenting import read_texts

        with with_progress(self._inputs) as watched:
            yield read_texts(watched, self._columns)
