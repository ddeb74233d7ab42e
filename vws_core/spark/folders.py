"""Which files of a folder count, and what they name. The commands follow the jobs here, so it needs no pyspark."""

from collections.abc import Iterable

from vws_core.errors import VwsError
from vws_core.formats.files import plain_stem


def is_hidden(name: str) -> bool:
    """Whether readers of a table skip this name: Spark's rule, and the markers of copy tools."""
    is_marker = name.startswith("_") and "=" not in name
    return is_marker or name.startswith(".") or name.endswith(("._COPYING_", "_$folder$"))


def names_by_stem(names: Iterable[str], folder: str, what: str) -> dict[str, str]:
    """From the names of a folder's files: those that count, each under the dictionary or corpus that it names."""
    found: dict[str, str] = {}
    for name in sorted(name for name in names if not is_hidden(name)):
        stem = plain_stem(name)
        if found.setdefault(stem, name) != name:
            raise VwsError(f"{found[stem]} and {name} in {folder} would both be named {stem!r}")
    if not found:
        raise VwsError(f"there are no {what} in {folder}")
    return found
