"""Which columns of a record are segmented, and what the added ones are called, in the command and the jobs."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..errors import VwsError

DEFAULT_TEXT_COLUMN = "text"
DEFAULT_OUTPUT_COLUMN = "segmented"

INVALID_TEXT = "invalid UTF-8"
"""The reason, in an error column, for text whose bytes cannot be read."""


@dataclass(frozen=True)
class TextColumn:
    name: str
    """As the user gave it: a column's name, or a dotted path into a struct or an object."""
    output: str
    """The column that gets the segmented text."""

    @property
    def error(self) -> str:
        """The column that says why a row's text was not segmented."""
        return f"{self.output}_error"

    def path_in(self, columns: Collection[str]) -> tuple[str, ...]:
        """The steps from a record with these columns to the text. A column whose own name has dots comes first."""
        if self.name in columns:
            return (self.name,)
        return tuple(self.name.split("."))


def text_columns(names: Sequence[str], output_column: str = DEFAULT_OUTPUT_COLUMN) -> tuple[TextColumn, ...]:
    """One column is written to `segmented`. Of several, `meta.body` is written to `meta_body_segmented`."""
    if not names or not all(names) or not output_column:
        raise VwsError("--text-column and --output-column each need a name")
    if len(names) == 1:
        return (TextColumn(names[0], output_column),)
    by_output: dict[str, TextColumn] = {}
    for name in names:
        output = f"{name.replace('.', '_')}_{output_column}"
        if output in by_output:
            other = by_output[output].name
            raise VwsError(f"the text columns '{other}' and '{name}' would both be written to '{output}'")
        by_output[output] = TextColumn(name, output)
    return tuple(by_output.values())
