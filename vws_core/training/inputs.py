"""Records in a model which files it was trained on."""

import hashlib
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from ..model import Model


def with_inputs(model: Model, paths: Iterable[Path]) -> Model:
    """The model with each file's name and SHA-256 in `about`. A pipe cannot be read again, so it has neither."""
    inputs = [
        {"name": path.name, "sha256": hashlib.sha256(path.read_bytes()).hexdigest()} for path in paths if path.is_file()
    ]
    return replace(model, about={**model.about, "inputs": inputs})
