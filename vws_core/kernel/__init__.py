"""The compiled core, a file a stage: scan, match, score, repair, emit. Python enters through `calls`."""


def warm_up() -> None:
    """Compiles the kernel now, or loads it, rather than at its first use."""
    from . import calls  # noqa: F401  It imports every module that has an entry point.
    from .compiling import ENTRY_POINTS

    for entry_point in ENTRY_POINTS:
        entry_point.load()
