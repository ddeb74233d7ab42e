"""`vws segment`."""

import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

import click

from .. import flags
from ..errors import VwsError
from ..formats.columns import TextColumn, text_columns
from ..formats.records import Input, load_format
from ..formats.sources import STANDARD_STREAM
from ..formats.text import text_blocks
from ..options import thread_count
from . import outputs
from .options import (
    FORMAT,
    INPUT_PLACE,
    build_segmenter,
    check_output,
    find_inputs,
    is_given,
    reading_options,
    segmenter_options,
)
from .outputs import Target
from .progress import with_progress

if TYPE_CHECKING:
    import pyarrow as pa

    from ..segmenter import Segmenter


@click.command()
@click.argument("files", nargs=-1, type=INPUT_PLACE)
@click.option(
    "-o",
    "--output",
    default="-",
    metavar="PATH",
    help="A file or a new folder, written whole or not at all.  [default: standard output]",
)
@flags.STYLE.decorator()
@click.option("--sentences", is_flag=True, help="Write one sentence a line.")
@segmenter_options
@reading_options
@click.option("--output-format", type=FORMAT, help="[default: by the output's ending, or the input's format]")
@flags.OUTPUT_COLUMN.decorator()
@click.option("--keep-bad-records", is_flag=True, help="Go on past them, and give the reason in segmented_error.")
@click.option("--threads", default=1, show_default=True, help="-1 uses every core.")
def segment(
    files: tuple[Path, ...],
    output: str,
    style: str,
    sentences: bool,
    input_format: str | None,
    encoding: str,
    text_column: tuple[str, ...],
    output_format: str | None,
    output_column: str,
    keep_bad_records: bool,
    threads: int,
    **choices: Any,
) -> None:
    """Join the syllables of each word with underscores.

    Reads FILES, folders or standard input: text, CSV, TSV, JSON or Parquet. Records gain a column and keep the
    rest. Names that end in .gz, .bz2, .xz or .zst are compressed, in and out.

    \b
      vws segment news.txt.gz -o news.segmented.txt
      vws segment posts.jsonl --text-column title --text-column meta.body -o posts.parquet
      vws segment news.txt --sentences --style phobert
      vws segment dump/ -o segmented/
    """
    places = files or [STANDARD_STREAM]
    try:
        columns = text_columns(text_column, output_column)
        threads = thread_count(threads)
    except VwsError as error:
        raise click.UsageError(str(error)) from error
    inputs = find_inputs(places, input_format, encoding, text_column)
    word_files = [choices[name] for name in ("dictionary", "user_words", "model")]
    check_output(Path(output), [*(source.path for source, _ in inputs), *word_files])
    writes_to_terminal = output == "-" and sys.stdout.isatty()
    is_to_folder = outputs.is_folder(output, places)

    with with_progress(inputs, writes_to_terminal) as watched:
        if is_to_folder:
            targets = outputs.mirrored_targets(places, output_format, watched)
        else:
            targets = [outputs.one_target(Path(output), output_format, watched)]
        _refuse_idle_options(targets, len(columns))
        if writes_to_terminal and targets[0].format == "parquet":
            raise click.UsageError("Parquet is not for a terminal. Give -o FILE, or --output-format jsonl")
        run = _Run(build_segmenter(**choices), style, sentences, threads, columns, keep_bad_records)
        if is_to_folder:
            run.write_folder(Path(output), targets)
        else:
            run.write(targets[0], targets[0].path)


def _refuse_idle_options(targets: Sequence[Target], column_count: int) -> None:
    """Plain text has no columns to name."""
    if column_count > 1 and any(target.format == "text" for target in targets):
        raise click.UsageError("plain text holds one column. Give one --text-column, or another --output-format")
    if any(target.format != "text" for target in targets):
        return
    for parameter in ("output_column", "keep_bad_records"):
        if is_given(parameter):
            name = parameter.replace("_", "-")
            raise click.UsageError(f"--{name} needs an output with columns, not plain text. See --output-format")
    if is_given("text_column") and all(_is_all_text(target.inputs) for target in targets):
        raise click.UsageError("--text-column has no effect where both input and output are plain text")


def _is_all_text(inputs: Sequence[Input]) -> bool:
    return all(format_name == "text" for _, format_name in inputs)


@dataclass(frozen=True)
class _Run:
    segmenter: "Segmenter"
    style: str
    splits_sentences: bool
    threads: int
    columns: Sequence[TextColumn]
    keeps_bad_records: bool

    def write_folder(self, folder: Path, targets: Sequence[Target]) -> None:
        with outputs.filling(folder) as hidden:
            for target in targets:
                path = hidden / target.path
                path.parent.mkdir(parents=True, exist_ok=True)
                self.write(target, path)

    def write(self, target: Target, path: Path) -> None:
        with outputs.opened(path) as out:
            if target.format == "text" and _is_all_text(target.inputs):
                blocks = text_blocks(source for source, _ in target.inputs)
                self._write_text(blocks, out)
            elif target.format == "text" and self.splits_sentences:
                from ..formats.records.segmenting import read_lines

                self._write_text(read_lines(target.inputs, self.columns), out)
            else:
                self._write_records(target, out)

    def _write_text(self, blocks: Iterable[bytes], out: IO[bytes]) -> None:
        from ..kernel.calls import stream_in_threads

        def segment_block(block: bytes) -> memoryview:
            return self.segmenter.segment_bytes(block, self.style, sentences=self.splits_sentences)

        def write(segmented: memoryview) -> None:
            out.write(segmented)
            out.flush()  # The reader of a pipe may be waiting for this line.

        stream_in_threads(segment_block, blocks, write, self.threads)

    def _segment_column(self, texts: "pa.Array") -> "pa.Array":
        return self.segmenter.segment_batch(texts, self.style, self.threads, sentences=self.splits_sentences)

    def _write_records(self, target: Target, out: IO[bytes]) -> None:
        from ..formats.records.segmenting import Segmenting

        segmenting = Segmenting(self._segment_column, self.columns, self.keeps_bad_records)
        load_format(target.format).write(segmenting.results(target.inputs), out)
        if segmenting.bad_records:
            name = target.inputs[0].source.name if len(target.inputs) == 1 else "The input"
            counts = f"{segmenting.bad_records:,} of {segmenting.records_seen:,}"
            reasons = " and ".join(column.error for column in self.columns)
            click.echo(f"{name}: kept bad records ({counts}), with the reason in {reasons}.", err=True)
