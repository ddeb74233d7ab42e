"""Where `vws segment` writes: to one file, to standard output, or to a folder that mirrors its input."""

import shutil
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

import click

from ..errors import VwsError
from ..formats.compression import is_compressed
from ..formats.files import naming, plain_stem, replacing
from ..formats.records import Input, ending_of, format_by_ending, format_of_output
from ..formats.sources import STANDARD_STREAM


@dataclass(frozen=True)
class Target:
    """One output, and what goes into it."""

    path: Path
    format: str
    inputs: Sequence[Input]


def is_folder(output: str, places: Sequence[Path]) -> bool:
    """A new name with no ending is a folder if the input is one."""
    path = Path(output)
    if path == STANDARD_STREAM:
        return False
    if output.endswith("/"):
        return True
    if path.exists():
        return path.is_dir()
    return not path.suffix and any(place.is_dir() for place in places)


def one_target(output: Path, chosen_format: str | None, inputs: Sequence[Input]) -> Target:
    texts = [source for source, format_name in inputs if format_name == "text"]
    records = [source.name for source, format_name in inputs if format_name != "text"]
    output_format = chosen_format or format_of_output(output, inputs[0].format)
    is_named = chosen_format or format_by_ending(output)
    if not records:
        return Target(output, output_format, inputs)
    for text in texts:
        if format_by_ending(text.path) is None:  # Such as the README beside a data set's files.
            raise VwsError(f"{text.name} holds no records, unlike {records[0]}. Name just the files to segment")
        if not is_named:
            raise VwsError(f"{text.name} is plain text and {records[0]} is not. Choose with --output-format")
    return Target(output, output_format, inputs)


def mirrored_targets(places: Sequence[Path], chosen_format: str | None, inputs: Sequence[Input]) -> list[Target]:
    """A target for each input, with a path that is relative to the output folder."""
    targets: dict[Path, Target] = {}
    for source, format_name in inputs:
        if source.is_pipe:
            raise click.UsageError(f"{source.name} has no name to give a file in a folder. Give -o FILE")
        place = next(place for place in places if source.path.is_relative_to(place))
        path = source.path.relative_to(place) if place.is_dir() else Path(place.name)
        if chosen_format and chosen_format != format_name:
            path = path.with_name(plain_stem(path) + ending_of(chosen_format))
        elif format_name == "parquet" and is_compressed(path):
            path = path.with_suffix("")  # Spark and Arrow read Parquet that is compressed inside, and only that.
        if path in targets:
            other = targets[path].inputs[0].source
            raise VwsError(f"{other.name} and {source.name} would both be written to {path}")
        # The output has the same folders, so they need not become columns.
        targets[path] = Target(path, chosen_format or format_name, [Input(replace(source, partitions={}), format_name)])
    return list(targets.values())


@contextmanager
def opened(path: Path) -> Iterator[IO[bytes]]:
    if path == STANDARD_STREAM:
        with naming("standard output"):
            yield sys.stdout.buffer
    else:
        with replacing(path) as file:
            yield file


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """A hidden folder, whose contents move into `folder` only once they are all complete."""
    with naming(folder):
        is_new = not folder.exists()
        folder.mkdir(exist_ok=True)
        if any(folder.iterdir()):
            raise VwsError(f"the folder {folder} is not empty. Choose a new one, or empty it")
        hidden = Path(tempfile.mkdtemp(prefix=".vws-", dir=folder))
        try:
            yield hidden
            for entry in list(hidden.iterdir()):
                entry.rename(folder / entry.name)
        finally:
            shutil.rmtree(hidden)
            if is_new:
                with suppress(OSError):  # It is empty only after a failure.
                    folder.rmdir()
