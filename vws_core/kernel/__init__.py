"""The compiled core, a file a stage: scan, match, score, repair, emit. Python enters through `calls`."""


def warm_up() -> None:
    """Compiles the kernel now, or loads it, rather than at its first use."""
    from .pipeline import describe_gaps, segment_rows
    from .respelling.chunks import copy_without_markers, respell_rows
    from .transcoding import copy_underscores, to_utf8, to_utf32

    for entry_point in (segment_rows, describe_gaps, copy_underscores, to_utf8, to_utf32):
        entry_point.load()
    respell_rows.load()
    copy_without_markers.load()
