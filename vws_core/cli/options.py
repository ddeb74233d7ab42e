"""Options and checks that several commands share."""

import codecs
import os
import stat
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from ..errors import VwsError
from ..options import ALGORITHMS

if TYPE_CHECKING:
    from ..segmenter import Segmenter

F = TypeVar("F", bound=Callable[..., Any])

INPUT_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
OUTPUT_FILE = click.Path(dir_okay=False, path_type=Path)


def _text_encoding(context: click.Context, option: click.Parameter, name: str) -> str:
    try:
        "".encode(codecs.lookup(name).name)
    except LookupError:
        raise click.BadParameter(f"'{name}' is not a text encoding that Python knows") from None
    return name


encoding_option = click.option(
    "--encoding", default="utf-8", callback=_text_encoding, help="Of the input. Output is UTF-8."
)
algorithm_option = click.option(
    "--algorithm",
    type=click.Choice(ALGORITHMS),
    default="hybrid",
    show_default=True,
    help="hybrid is longest matching, logistic regression and post-processing. mm, rmm and lm use a dictionary alone.",
)
model_option = click.option("--model", type=INPUT_FILE, help="A model from `vws train`.  [default: the bundled one]")
dictionary_option = click.option(
    "--dictionary",
    type=INPUT_FILE,
    help="A word list: all that mm, rmm and lm know, and evidence for the rest.",
)
user_words_option = click.option("--user-words", type=INPUT_FILE, help="A list of words that always win.")


def segmenter_options(command: F) -> F:
    """The four arguments of `build_segmenter`."""
    return algorithm_option(dictionary_option(user_words_option(model_option(command))))


def build_segmenter(algorithm: str, dictionary: Path | None, user_words: Path | None, model: Any) -> "Segmenter":
    from ..dictionary import Dictionary
    from ..segmenter import Segmenter

    return Segmenter(algorithm, dictionary, Dictionary.load(user_words) if user_words else None, model)


def _identity(file: Path | int) -> tuple[int, int] | None:
    try:
        status = os.stat(file)  # noqa: PTH116
    except OSError:
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def check_output(output: Path | int, inputs: Iterable[Path | int | None]) -> None:
    """Refuses an output that is also an input, or has no folder. A number is an open file."""
    if isinstance(output, Path) and not output.parent.is_dir():
        raise VwsError(f"cannot write {output}: there is no folder {output.parent}")
    for source in inputs:
        if source is not None and _identity(output) and _identity(output) == _identity(source):
            name = source if isinstance(source, Path) else "standard input"
            raise VwsError(f"the output would overwrite {name}, which is an input. Choose another")
