"""A run's report as one self-contained page, with no script and nothing to fetch."""

import json
from functools import cache
from importlib import resources
from typing import Any

import jinja2

from .columns import columns_of

# Past this many corpora, each one's details start folded.
_MOST_OPEN = 12


@cache
def _template() -> jinja2.Template:
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["count"] = "{:,}".format
    environment.globals["columns_of"] = columns_of
    return environment.from_string((resources.files(__package__) / "page.html.jinja").read_text("utf-8"))


def render_report(report: dict[str, Any]) -> str:
    """From what report.json holds. Only `corpora` is required."""
    return _template().render(report=report, corpora=report["corpora"], is_open=len(report["corpora"]) <= _MOST_OPEN)


def report_files(report: dict[str, Any]) -> list[tuple[str, bytes]]:
    """The page and the JSON, each with its file's ending."""
    texts = {".html": render_report(report), ".json": json.dumps(report, ensure_ascii=False, indent=1)}
    return [(suffix, text.encode(errors="replace")) for suffix, text in texts.items()]
