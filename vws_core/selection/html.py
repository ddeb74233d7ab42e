"""The run's report as one self-contained page."""

import json
from html import escape
from typing import Any


def render_report(report: dict[str, Any]) -> str:
    return f'<!doctype html><meta charset="utf-8"><pre>{escape(json.dumps(report, ensure_ascii=False, indent=1))}</pre>'
