"""The options that the command and the Spark jobs share, each declared once. Importing this loads nothing heavy."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

import click

from .errors import VwsError
from .formats.columns import DEFAULT_OUTPUT_COLUMN, DEFAULT_TEXT_COLUMN
from .options import ALGORITHMS, STYLES
from .selection import METHODS

Value = TypeVar("Value")
Command = TypeVar("Command", bound=Callable[..., Any])


@dataclass(frozen=True)
class Flag(Generic[Value]):
    key: str
    """Its name in Python and in a settings file."""
    default: Value
    """It also gives the kind: a bool is a switch, a tuple may be repeated, and "" means not given."""
    help: str
    value_name: str | None = None
    choices: tuple[str, ...] = ()

    @property
    def name(self) -> str:
        """As it is typed: `--user-words`."""
        return f"--{self.key.replace('_', '-')}"

    def check(self, value: object) -> None:
        """For a value that did not come through the command line."""
        if self.choices and value not in self.choices:
            raise VwsError(f"{self.key} is {value!r}, but must be one of {', '.join(self.choices)}")

    def option(self, **changes: Any) -> click.Option:
        """The option, for a command's `params`. With `default=None`, one that is not given is None or ()."""
        return click.Option([self.name], **(self._attributes() | changes))

    def decorator(self, **changes: Any) -> Callable[[Command], Command]:
        """The option, to put above a command's function."""
        return click.option(self.name, **(self._attributes() | changes))

    def _attributes(self) -> dict[str, Any]:
        if isinstance(self.default, bool):
            return {"is_flag": True, "default": self.default, "help": self.help}
        shown = ", ".join(self.default) if isinstance(self.default, tuple) else self.default
        default: dict[str, Any] = {"default": self.default} if self.default else {}
        return default | {
            "type": click.Choice(self.choices) if self.choices else str,
            "multiple": isinstance(self.default, tuple),
            "metavar": self.value_name,
            "help": f"{self.help}  [default: {shown}]" if shown else self.help,
        }


TEXT_COLUMN: Flag[tuple[str, ...]] = Flag(
    "text_column",
    (DEFAULT_TEXT_COLUMN,),
    "The column that holds the text, or a dotted path to it, such as meta.body. Repeatable.",
    "NAME",
)
OUTPUT_COLUMN = Flag(
    "output_column",
    DEFAULT_OUTPUT_COLUMN,
    "The column to add. With several text columns, it ends each new name, as in title_segmented.",
    "NAME",
)
ALGORITHM = Flag(
    "algorithm",
    "hybrid",
    "hybrid is longest matching, logistic regression and post-processing. mm, rmm and lm use a dictionary alone.",
    choices=ALGORITHMS,
)
STYLE = Flag(
    "style",
    "inline",
    "inline keeps the spacing, and tokens also spaces out punctuation. phobert is spelt for PhoBERT. "
    "search gives index terms, and search-ascii gives them without diacritics.",
    choices=STYLES,
)
MODEL = Flag("model", "", "A model from `vws train`.  [default: the bundled one]", "FILE")
USER_WORDS = Flag("user_words", "", "A list of words that always win.", "FILE")
DICTIONARIES = Flag("dictionaries", "", "Candidate word lists. A corpus gets the one that fits it.", "DIR")
SELECT = Flag(
    "select",
    "auto",
    "How to choose a dictionary. rsor and sor go by overlap alone; auto also tries each list on a sample.",
    choices=METHODS,
)
