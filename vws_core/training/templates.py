"""Feature templates: which conjunctions of the kernel's traits get weights of their own.

The poster's templates 1 and 2, on syllables and their pairs, are the rows that every model has.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..model.classifier import Axes, shape_of
from ..model.layout import LOWER, OTHER, SYMBOL, UPPER


@dataclass(frozen=True)
class Template:
    axes: Axes
    features: np.ndarray
    """For each combination of the axes' values, its feature's number within the template, or -1 for none."""


def _template(names: str, when: Callable[..., np.ndarray] | None = None) -> Template:
    axes = tuple(names.split())
    shape = shape_of(axes)
    features = np.arange(np.prod(shape, dtype=int)).reshape(shape)
    return Template(axes, features if when is None else np.where(when(*np.indices(shape)), features, -1))


def _in_five_types(template: Template) -> Template:
    """The poster counts symbols as OTHER."""
    features = template.features
    for place, axis in enumerate(template.axes):
        if axis[0] == "t":
            values = np.arange(features.shape[place])
            features = features.take(np.where(values == SYMBOL, OTHER, values), axis=place)
    return Template(template.axes, features)


def _not_lower(first: np.ndarray, *_: np.ndarray) -> np.ndarray:
    return first != LOWER


POSTER = tuple(
    map(
        _in_five_types,
        (
            _template(""),  # The intercept.
            *(_template(f"t{i}") for i in range(-2, 3)),  # 3
            *(_template(f"t{i} t{i + 1}", _not_lower) for i in range(-2, 2)),  # 4
            *(_template(f"t{i} t{i + 1} t{i + 2}", _not_lower) for i in range(-2, 1)),  # 5
            _template("t0 t1 repeated", lambda t0, t1, same: (t0 == LOWER) & (t1 == LOWER) & (same == 1)),  # 6
            _template("t0 t1 family0", lambda t0, t1, family: (t0 == UPPER) & (t1 == UPPER) & (family == 1)),  # 7
            # 8, with its mirror image, as in the authors' own program.
            _template("t0 t1 vietnamese0 vietnamese1", lambda t0, t1, a, b: (t0 == UPPER) & (t1 == UPPER) & (a != b)),
        ),
    )
)

FULL = POSTER + tuple(
    map(
        _template,
        (
            "t-2 t-1 t0 t1 t2",
            "t0 t1 vietnamese0 vietnamese1",
            "t0 t1 repeated alliterates",
            "t0 t1 vietnamese0 vietnamese1 pair0",
            "pair0",
            "pair-1 pair0",
            "pair0 pair1",
            "pair-1 pair0 pair1",
            "t0 t1 pair-1",
            "t0 t1 pair1",
            "t-1 t0 t1 pair0",
            "bond0 pair0",
            "word-1 bond-1 word0 bond0",
            "word0 bond0 word1 bond1",
            "word-2 word-1 bond-1 word0 bond0 word1",
            "word-1 word0 bond0 word1 bond1 word2",
            "word-2 word-1 word0 word1 word2 pair0",
            "caseless inside",
            "inside pair0",
            "after pair0",
            "before pair0",
            "inside after before",
            "t0 t1 name0 name1",
            "t-1 t0 t1 name0",
            "t0 t1 name-1 name0",
            "t0 t1 name-1 name0 name1",
            "caseless name0 name1 name2",
            "caseless name0 name1 pair0",
            "t1 t2 name1 pair-1",
            "t1 t2 name-1 name1 pair-1",
            "alliterates name0 name1 pair0",
        ),
    )
)
