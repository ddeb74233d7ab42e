"""The compiled core, a file a stage: scan, match, score, repair, emit. Python enters through `calls`."""


def warm_up() -> None:
    """Compiles the kernel now, or loads it, rather than at its first use."""
    from .pipeline import describe_gaps, segment_rows

    segment_rows.load()
    describe_gaps.load()
