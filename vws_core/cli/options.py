"""Options and checks that several commands share."""

import codecs
import os
import stat
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from .. import flags
from ..errors import VwsError
from ..flags import Command
from ..formats.records import FORMAT_NAMES, Input, with_formats
from ..formats.sources import STANDARD_STREAM, sources_in

if TYPE_CHECKING:
    from ..model import Model
    from ..segmenter import Segmenter

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
INPUT_PLACE = click.Path(exists=True, allow_dash=True, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)
FORMAT = click.Choice(FORMAT_NAMES)

_STANDARD_INPUT = 0
_STANDARD_OUTPUT = 1


def _text_encoding(context: click.Context, option: click.Parameter, name: str) -> str:
    try:
        "".encode(codecs.lookup(name).name)
    except LookupError:
        raise click.BadParameter(f"'{name}' is not a text encoding that Python knows") from None
    return name


algorithm_option = flags.ALGORITHM.decorator()
model_option = flags.MODEL.decorator(type=INPUT_FILE)


def _with_options(command: Command, *options: Callable[[Command], Command]) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


def reading_options(command: Command) -> Command:
    """What `find_inputs` takes."""
    return _with_options(
        command,
        click.option("--format", "input_format", type=FORMAT, help="Of the input.  [default: by its ending or start]"),
        click.option("--encoding", default="utf-8", callback=_text_encoding, help="Of the input. Output is UTF-8."),
        flags.TEXT_COLUMN.decorator(),
    )


def segmenter_options(command: Command) -> Command:
    """What `build_segmenter` takes."""
    about_dictionary = "A word list: all that mm, rmm and lm know, and evidence for the rest."
    return _with_options(
        command,
        algorithm_option,
        click.option("--dictionary", type=INPUT_FILE, help=about_dictionary),
        flags.USER_WORDS.decorator(type=INPUT_FILE),
        model_option,
    )


def build_segmenter(
    algorithm: str, dictionary: Path | None, user_words: Path | None, model: "Model | Path | None"
) -> "Segmenter":
    from ..dictionary import Dictionary
    from ..segmenter import Segmenter

    return Segmenter(algorithm, dictionary, Dictionary.load(user_words) if user_words else None, model)


def is_given(parameter: str) -> bool:
    """Whether the user typed an option, even with its default value."""
    return click.get_current_context().get_parameter_source(parameter) is ParameterSource.COMMANDLINE


def find_inputs(
    places: Sequence[Path], input_format: str | None, encoding: str, text_column: Sequence[str]
) -> list[Input]:
    """Every file of the places, with its format. An option that could have no effect on them is refused."""
    named_columns = text_column if is_given("text_column") else ()
    inputs = with_formats(sources_in(places, encoding), named_columns, input_format)
    formats = {format_name for _, format_name in inputs}
    if formats == {"parquet"} and not codecs.lookup(encoding).name.startswith("utf-8"):
        raise click.UsageError("--encoding does not apply to Parquet, whose text is UTF-8")
    if "text" in formats and len(text_column) > 1:
        raise click.UsageError("plain text has one column, so --text-column cannot be repeated")
    return inputs


def _identity(path: Path, descriptor: int) -> tuple[int, int] | None:
    """What is the same for every name of one regular file. `-` stands for the descriptor."""
    try:
        status = os.fstat(descriptor) if path == STANDARD_STREAM else path.stat()
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def check_output(output: Path, inputs: Iterable[Path | None]) -> None:
    """Refuses an output that is also an input, or has no folder."""
    if not output.parent.is_dir():
        raise VwsError(f"cannot write {output}: there is no folder {output.parent}")
    written = _identity(output, _STANDARD_OUTPUT)
    if written is None:
        return
    for source in filter(None, inputs):
        if _identity(source, _STANDARD_INPUT) == written:
            name = "standard input" if source == STANDARD_STREAM else source
            raise VwsError(f"the output would overwrite {name}, which is an input. Choose another")
