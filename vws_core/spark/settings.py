"""The jobs' settings: defaults, overridden by a TOML file, overridden by flags."""

import difflib
import os
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from vws_core import flags
from vws_core.errors import VwsError
from vws_core.flags import Flag
from vws_core.formats.columns import TextColumn, text_columns

REPEATS = Flag(
    "repeats",
    "ask",
    "What to do with arrived rows that may or may not be published ones: fail their partition, add them, or skip them.",
    choices=("ask", "add", "skip"),
)
_FLAGS: tuple[Flag[Any], ...] = (
    Flag("input", "", "Parquet to read, often partitioned as corpus=NAME/date=DAY/.", "DIR"),
    Flag("output", "", "Where to publish: a new folder, or one that this job wrote.", "DIR"),
    Flag("config", "", "Settings in TOML; flags override them.", "FILE"),
    flags.TEXT_COLUMN,
    Flag("corpus_column", "", "The column that names a row's corpus.  [default: corpus, if there is one]", "NAME"),
    flags.OUTPUT_COLUMN,
    flags.ALGORITHM,
    flags.STYLE,
    flags.MODEL,
    flags.USER_WORDS,
    flags.DICTIONARIES,
    flags.SELECT,
    Flag("customize", False, "Fit the chosen dictionary to its corpus."),
    Flag("gold", "", "Labelled text to choose by: files named after their corpora, or Parquet.", "PATH"),
    Flag("save_sets", "", "Save the corpora's syllable and word sets as Parquet.", "DIR"),
    Flag("partitions", (), "Only these partitions. VALUE may be a glob or FIRST..LAST. Repeatable.", "COLUMN=VALUE"),
    REPEATS,
    Flag("force", False, "Segment partitions again although nothing changed."),
    Flag("choose_again", False, "Choose dictionaries again; a corpus that changes is segmented anew."),
    Flag("prune", False, "Remove the rows whose input is gone. A stream's output also needs --force."),
    Flag("dry_run", False, "List what would be done, and write nothing."),
    Flag("checkpoint", "", "Structured Streaming's checkpoint.", "DIR"),
    Flag("trigger", "10 seconds", "available-now, to drain the input and stop, or an interval.", "WHEN"),
    Flag("master", "", "Spark's master, where spark-submit does not give it.  [default: local[*]]", "URL"),
    Flag("conf", (), "A Spark property, likewise. Repeatable.", "KEY=VALUE"),
)
FLAGS = {flag.key: flag for flag in _FLAGS}
BATCH_ONLY = ("force", "choose_again", "prune", "dry_run")
STREAM_ONLY = ("checkpoint", "trigger")
NO_CONNECT = (
    "the folder jobs need a classic Spark session, since Spark Connect gives them no way to move files; "
    "use vws_core.spark.CorpusSegmenter on a DataFrame"
)


@dataclass(frozen=True)
class Settings:
    """What conf/segment.toml describes. An empty string means that a setting is not given."""

    input: str = ""
    output: str = ""
    text_column: str | tuple[str, ...] = flags.TEXT_COLUMN.default[0]
    corpus_column: str = ""
    output_column: str = flags.OUTPUT_COLUMN.default
    algorithm: str = flags.ALGORITHM.default
    style: str = flags.STYLE.default
    model: str = ""
    user_words: str = ""
    dictionaries: str = ""
    select: str = flags.SELECT.default
    customize: bool = False
    gold: str = ""
    save_sets: str = ""
    pinned: Mapping[str, str] = field(default_factory=dict)
    partitions: tuple[str, ...] = ()
    repeats: str = REPEATS.default
    force: bool = False
    choose_again: bool = False
    prune: bool = False
    dry_run: bool = False
    checkpoint: str = ""
    trigger: str = FLAGS["trigger"].default

    def __post_init__(self) -> None:
        for key, value in vars(self).items():
            if key in FLAGS:
                FLAGS[key].check(value)
        if len(self.texts) == 1:  # One name means the same, and is reported the same, alone or in a list.
            object.__setattr__(self, "text_column", self.texts[0].name)

    @property
    def texts(self) -> tuple[TextColumn, ...]:
        names = [self.text_column] if isinstance(self.text_column, str) else self.text_column
        return text_columns(names, self.output_column)

    @property
    def corpus_key(self) -> str:
        """The column or partition that names a row's corpus, if the input has it."""
        return self.corpus_column or "corpus"

    def require(self, *keys: str) -> None:
        for key in keys:
            if not getattr(self, key):
                raise VwsError(f"give {FLAGS[key].name}, or set {key} in the file given to --config")


def parse_config(data: bytes, name: str) -> dict[str, Any]:
    """Return the settings in a TOML file."""
    try:
        return checked(tomllib.loads(data.decode("utf-8-sig")), name)
    except UnicodeDecodeError:
        raise VwsError(f"{name} is not UTF-8 text; save it as UTF-8") from None
    except tomllib.TOMLDecodeError as error:
        raise VwsError(f"{name} is not valid TOML: {error}") from None


def checked(values: Mapping[str, Any], source: str) -> dict[str, Any]:
    """Settings from a file or a program, checked by key and by type."""
    known = [setting.name for setting in fields(Settings)]
    settings = {}
    for key, value in values.items():
        if key not in known:
            close = difflib.get_close_matches(key.lower(), known, n=1)
            hint = f"did you mean {close[0]!r}?" if close else f"the keys are {', '.join(known)}"
            raise VwsError(f"{source}: unknown key {key!r}; {hint}")
        if isinstance(value, os.PathLike):
            value = os.fspath(value)
        if expected := _expected_instead(key, value):
            raise VwsError(f"{source}: {key} must be {expected}, not {value!r}")
        settings[key] = tuple(value) if isinstance(value, list) else value
    return settings


def _expected_instead(key: str, value: object) -> str | None:
    is_list = isinstance(value, list | tuple) and all(isinstance(item, str) for item in value)
    if key == "text_column":
        return None if is_list or isinstance(value, str) else "a quoted string, or a list of them"
    if key == "partitions":
        return None if is_list else "a list of quoted strings"
    if key == "pinned":
        is_table = isinstance(value, dict) and all(isinstance(item, str) for item in value.values())
        return None if is_table else 'a table of "corpus" = "dictionary" lines'
    if isinstance(FLAGS[key].default, bool):
        return None if isinstance(value, bool) else "true or false"
    return None if isinstance(value, str) else "a quoted string"
