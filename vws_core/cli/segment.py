"""`vws segment`."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import IO, Any

import click

from ..formats.files import naming, replacing
from ..options import STYLES, thread_count
from .options import OUTPUT_FILE, build_segmenter, check_output, encoding_option, segmenter_options
from .reading import Source, format_of, progress

_FORMATS = click.Choice(["text", "jsonl", "parquet"])


def _text_blocks(sources: list[Source]) -> Iterator[bytes]:
    """Each file starts on a line of its own."""
    is_mid_line = False
    for source in sources:
        for block in source.line_blocks():
            yield b"\n" + block if is_mid_line else block
            is_mid_line = not block.endswith((b"\n", b"\r"))


def _in_parallel(work: Callable[[bytes], Any], blocks: Iterable[bytes], threads: int) -> Iterator[Any]:
    """In order, with a bounded number of blocks in memory."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(threads) as pool:
        pending: deque[Any] = deque()
        for block in blocks:
            pending.append(pool.submit(work, block))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)


@click.command()
@click.argument("files", nargs=-1, type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path))
@click.option("-o", "--output", type=OUTPUT_FILE, help="Written whole or not at all.  [default: standard output]")
@click.option("--style", type=click.Choice(STYLES), default="inline", help="tokens also spaces out punctuation.")
@segmenter_options
@encoding_option
@click.option("--format", "input_format", type=_FORMATS, help="Of the input.  [default: by its ending, or text]")
@click.option("--output-format", type=_FORMATS, help="[default: by the output's ending, or the input's format]")
@click.option("--text-column", default="text", show_default=True, help="The field to segment in records.")
@click.option("--output-column", default="segmented", show_default=True, help="The field to add to records.")
@click.option("--threads", default=1, show_default=True, help="-1 uses every core.")
def segment(
    files: tuple[Path, ...],
    output: Path | None,
    style: str,
    encoding: str,
    input_format: str | None,
    output_format: str | None,
    text_column: str,
    output_column: str,
    threads: int,
    **choices: Any,
) -> None:
    """Join the syllables of each word with underscores.

    Reads FILES, or standard input: text, JSON Lines or Parquet. Names that end in .gz, .bz2 or .xz are
    compressed, in and out.

    \b
      vws segment news.txt.gz -o news.segmented.txt
      vws segment posts.jsonl --text-column body -o posts.parquet
    """
    paths = [None if str(file) == "-" else file for file in files] or [None]
    output = None if str(output) == "-" else output
    word_files = [choices[name] for name in ("dictionary", "user_words", "model")]
    check_output(output or 1, [*(path or 0 for path in paths), *word_files])
    formats = [input_format or format_of(path, "text") for path in paths]
    output_format = output_format or format_of(output, formats[0])
    writes_to_terminal = output is None and sys.stdout.isatty()
    if output_format == "parquet" and writes_to_terminal:
        raise click.UsageError("Parquet is not for a terminal. Give -o FILE, or --output-format jsonl")
    threads = thread_count(threads)
    segmenter = build_segmenter(**choices)

    with ExitStack() as stack:
        advance = stack.enter_context(progress(paths, writes_to_terminal))
        sources = [Source(path, encoding, advance) for path in paths]
        stack.enter_context(naming(output or "standard output"))
        out: IO[bytes] = stack.enter_context(replacing(output)) if output else sys.stdout.buffer
        if {*formats, output_format} == {"text"}:
            work, blocks = partial(segmenter.segment_bytes, style=style), _text_blocks(sources)
            # A pipe is answered at once, so it gets one thread.
            for result in _in_parallel(work, blocks, threads) if threads > 1 and all(paths) else map(work, blocks):
                out.write(result)
                out.flush()
            return
        from .records import WRITERS, segment_batches

        segment_texts = partial(segmenter.segment_batch, style=style, threads=threads)
        batches = (
            batch
            for source, source_format in zip(sources, formats, strict=True)
            for batch in segment_batches(source, source_format, text_column, output_column, segment_texts)
        )
        WRITERS[output_format](batches, output_column, out)
