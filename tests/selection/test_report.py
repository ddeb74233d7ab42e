from html.parser import HTMLParser

import pytest

from vws_core.selection.report.columns import columns_of
from vws_core.selection.report.page import render_report
from vws_core.selection.report.terminal import describe

HOSTILE = '<script>alert("x")</script><img src=x onerror=y>{{ 7 * 7 }}'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes += attributes

    def handle_data(self, data):
        self.text += data


def test_the_page_shows_the_choice_and_keeps_users_text_as_text(choice_for):
    choice = choice_for([f"Sinh viên ăn chè khúc bạch {HOSTILE}"], {HOSTILE: ["chè khúc bạch"]}, customize=True)
    counts = {"rows": 1234, "syllables": 5, "bad_rows": 0, "seconds": 0.1}
    report = {
        "corpora": {HOSTILE: choice.report | counts | {"advice": HOSTILE}},
        "totals": counts,
        "failures": [{"file": HOSTILE, "reason": "It is cut short."}],
        "settings": {"input": HOSTILE},
    }
    page = Page(render_report(report))
    assert not page.tags & {"script", "img", "link"}
    assert all(value.startswith("#") for name, value in page.attributes if name in ("href", "src"))
    for shown in (
        choice.report["reason"],
        choice.report["sample"][0],
        "Words added: 1",
        "1,234",
        "cut short",
    ):
        assert shown in page.text


@pytest.mark.parametrize("algorithm", ["hybrid", "mm"])
def test_only_labels_give_a_figure_called_f1(choice_for, algorithm):
    lists = {"dishes": ["chè khúc bạch", "sinh viên"], "other": ["máy bay"]}
    for gold in ([], ["Sinh_viên ăn chè_khúc_bạch ."]):
        report = choice_for(["Sinh viên ăn chè khúc bạch."], lists, gold, algorithm=algorithm).report
        page = Page(render_report({"corpora": {"menu": report}})).text
        assert ["F1" in shown for shown in (page, describe(report))] == [bool(gold)] * 2
        assert "→ chè_khúc_bạch" in page
        assert all(column.meaning in page for column in columns_of(report))
        assert {"f1", "gain"} <= report["candidates"]["dishes"].keys()


def test_a_run_with_no_candidates_or_no_corpora_still_has_a_page():
    corpus = {"dictionary": None, "reason": "No dictionaries were offered.", "candidates": {}}
    assert corpus["reason"] in Page(render_report({"corpora": {"news": corpus}})).text
    assert "vws report" in Page(render_report({"corpora": {}})).text
