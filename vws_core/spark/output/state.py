"""What an output remembers between runs, stored as OUTPUT/_vws/state.json."""

import hashlib
import json
from dataclasses import dataclass, field
from typing import Any

from vws_core.errors import VwsError

FORMAT = 1


@dataclass
class Counts:
    rows: int = 0
    syllables: int = 0
    bad_rows: int = 0
    seconds: float = 0.0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*(a + b for a, b in zip(vars(self).values(), vars(other).values(), strict=True)))


@dataclass
class PartitionRecord:
    """How a published partition was made."""

    inputs: dict[str, str]  # path within the partition -> its size and time of change
    outputs: dict[str, int]  # file name -> size
    recipe: str  # fingerprint of the model and the settings
    dictionaries: dict[str, str | None]  # corpus -> fingerprint of its dictionary
    streamed: bool = False  # a stream's output outlives its input files


@dataclass
class ChoiceRecord:
    """A corpus's dictionary, and what it was chosen from."""

    name: str | None
    fingerprint: str | None  # of the dictionary as used, after any customisation
    word_list: str | None  # its path under OUTPUT/_vws
    method: str  # fingerprint of the settings that steer the choice
    source: str | None  # fingerprint of the chosen candidate
    candidates: str  # fingerprint of all candidates
    report: dict[str, Any]
    awaits_text: bool = False  # nothing was chosen, as the corpus had no text yet


@dataclass
class Move:
    """A staged folder that is complete, and must become a partition or be added to one."""

    partition: str
    staged: str  # path under the work folder


@dataclass
class State:
    layout: list[str] | None = None  # the partition columns, in order
    partitions: dict[str, PartitionRecord] = field(default_factory=dict)
    choices: dict[str, ChoiceRecord] = field(default_factory=dict)
    moves: list[Move] = field(default_factory=list)

    def to_bytes(self) -> bytes:
        return json.dumps({"format": FORMAT, **vars(self)}, default=vars).encode()

    @classmethod
    def from_bytes(cls, data: bytes, name: str) -> "State":
        try:
            stored = json.loads(data)
            if stored["format"] <= FORMAT:
                return cls(
                    stored["layout"],
                    {key: PartitionRecord(**record) for key, record in stored["partitions"].items()},
                    {key: ChoiceRecord(**record) for key, record in stored["choices"].items()},
                    [Move(**move) for move in stored["moves"]],
                )
        except (ValueError, KeyError, TypeError, AttributeError):
            raise VwsError(f"{name} is damaged; restore it, or write to a new output") from None
        raise VwsError(f"{name} was written by a later release of vws; upgrade vws")


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:16]
