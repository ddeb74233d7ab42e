"""The progress bar, which only a terminal shows."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from ..formats.records import Input

_SECONDS_BEFORE_SHOWING = 0.5


@contextmanager
def with_progress(inputs: Sequence[Input], writes_to_terminal: bool = False) -> Iterator[Sequence[Input]]:
    """The same inputs, which now move a bar as they are read."""
    if writes_to_terminal or not sys.stderr.isatty():
        yield inputs
        return
    from tqdm import tqdm

    sources = [source for source, _ in inputs]
    is_size_known = not any(source.is_pipe for source in sources)
    total = sum(source.path.stat().st_size for source in sources) if is_size_known else None
    with tqdm(total=total, unit="B", unit_scale=True, delay=_SECONDS_BEFORE_SHOWING, leave=False) as bar:
        yield [Input(replace(source, advance=bar.update), format_name) for source, format_name in inputs]
