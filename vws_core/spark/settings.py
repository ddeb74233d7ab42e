"""The jobs' settings: defaults, overridden by a TOML file, overridden by flags."""

import difflib
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from vws_core.errors import VwsError
from vws_core.options import ALGORITHMS, STYLES
from vws_core.selection import METHODS

CHOICES = {"algorithm": ALGORITHMS, "style": STYLES, "select": METHODS}
BATCH_ONLY, STREAM_ONLY = ("force", "choose_again", "prune", "dry_run"), ("checkpoint", "trigger")


@dataclass(frozen=True)
class Settings:
    """What conf/segment.toml describes. An empty string means that a setting is not given."""

    input: str = ""
    output: str = ""
    text_column: str = "text"
    corpus_column: str = ""
    output_column: str = "segmented"
    algorithm: str = "hybrid"
    style: str = "inline"
    model: str = ""
    user_words: str = ""
    dictionaries: str = ""
    select: str = "auto"
    customize: bool = False
    gold: str = ""
    save_sets: str = ""
    pinned: Mapping[str, str] = field(default_factory=dict)
    partitions: tuple[str, ...] = ()
    force: bool = False
    choose_again: bool = False
    prune: bool = False
    dry_run: bool = False
    checkpoint: str = ""
    trigger: str = "10 seconds"

    def __post_init__(self) -> None:
        for key in CHOICES:
            require_one_of(key, getattr(self, key))
        self.require("text_column", "output_column")

    @property
    def corpus_key(self) -> str:
        """The column or partition that names a row's corpus, if the input has it."""
        return self.corpus_column or "corpus"

    @property
    def error_column(self) -> str:
        return f"{self.output_column}_error"

    def require(self, *keys: str) -> None:
        for key in keys:
            if not getattr(self, key):
                raise VwsError(f"give {flag_of(key)}, or set {key} in the file given to --config")


def flag_of(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def require_one_of(key: str, value: str) -> None:
    if value not in CHOICES[key]:
        raise VwsError(f"{key} is {value!r}, but must be one of {', '.join(CHOICES[key])}")


def parse_config(data: bytes, name: str) -> dict[str, Any]:
    """Return the settings in a TOML file, checked by key and by type."""
    try:
        values = tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise VwsError(f"{name} is not UTF-8 text; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise VwsError(f"{name} is not valid TOML: {error}") from None
    known = [setting.name for setting in fields(Settings)]
    for key, value in values.items():
        if key not in known:
            close = difflib.get_close_matches(key.lower(), known, n=1)
            hint = f"did you mean {close[0]!r}?" if close else f"the keys are {', '.join(known)}"
            raise VwsError(f"{name}: unknown key {key!r}; {hint}")
        if expected := _expected_instead(value, getattr(Settings(), key)):
            raise VwsError(f"{name}: {key} must be {expected}, not {value!r}")
    return {key: tuple(value) if isinstance(value, list) else value for key, value in values.items()}


def _expected_instead(value: object, default: object) -> str | None:
    if isinstance(default, tuple):
        fits = isinstance(value, list) and all(isinstance(item, str) for item in value)
        return None if fits else "a list of quoted strings"
    if isinstance(default, dict):
        fits = isinstance(value, dict) and all(isinstance(item, str) for item in value.values())
        return None if fits else 'a table of "corpus" = "dictionary" lines'
    names: dict[type, str] = {str: "a quoted string", bool: "true or false"}
    return None if type(value) is type(default) else names[type(default)]
