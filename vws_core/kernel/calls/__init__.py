"""The only way into the kernel. It sizes every buffer for the worst case, since the kernel checks none."""

from ..emit import ANALYSIS, INLINE, LINES, SPANS, TOKENS, WORDS
from ..memory import table_memory
from ..state import BACKWARD, BY_MISSPELLING, BY_TOKEN_RULES, BY_USER, CLASSIFY, FORWARD, LONG_WORDS, POST, STAGE_NAMES
from ..tables import BUCKET, build_table, extend_all
from ..threads import map_in_threads, stream_in_threads
from .analysis import Tokens, analyze, describe, scan
from .buffers import Rows, Written, room_for
from .plans import Plan
from .running import run, run_inline
from .strings import encode_strings, run_spans, run_strings, run_text

__all__ = [  # noqa: RUF022
    "Plan", "Rows", "Written", "Tokens", "room_for",
    "run", "run_inline", "encode_strings", "run_strings", "run_text", "run_spans", "analyze", "scan", "describe",
    "INLINE", "TOKENS", "LINES", "WORDS", "SPANS", "ANALYSIS",
    "FORWARD", "BACKWARD", "LONG_WORDS", "CLASSIFY", "POST",
    "STAGE_NAMES", "BY_MISSPELLING", "BY_TOKEN_RULES", "BY_USER",
    "BUCKET", "build_table", "extend_all", "table_memory",
    "map_in_threads", "stream_in_threads",
]  # fmt: skip
