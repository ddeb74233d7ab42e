import random
import unicodedata

import pyarrow as pa
import pytest

from tests.selection.plain import LINES, WORDS
from vws_core import Dictionary, Segmenter
from vws_core.selection.choose import choose, decide
from vws_core.selection.count import partition, passages, sample
from vws_core.selection.count.partition import CorpusRows
from vws_core.selection.count.tables import RunningSum
from vws_core.selection.count.totals import list_sets, reduce_shards, total_by_corpus
from vws_core.selection.request import Request


def test_the_six_ratios_follow_the_papers_equations():
    words = Dictionary(["học sinh", "sinh học", "máy bay", "nhà"])
    lines = ["Học_sinh học sinh_học .", "Giáo_viên dạy học_sinh ở trường_học ."]
    batches = [
        CorpusRows.of("c", [line.replace("_", " ") for line in lines]),
        CorpusRows.of("c", lines, is_labelled=True),
    ]
    ratios = choose(batches, Request({"words": words}, select="sor"))["c"].report["candidates"]["words"]
    # The corpus has 4 long words and 7 syllables. The dictionary has 3 and 4, and they share 2 and 2.
    expected = {"dor": 2 / 3, "cor": 2 / 4, "sor": 1 / 3, "rdor": 2 / 4, "rcor": 2 / 7, "rsor": 1 / 7}
    assert {name: ratios[name] for name in expected} == pytest.approx(expected)
    assert ratios["coverage"] == pytest.approx(3 / 5)


def test_case_unicode_form_and_tone_placement_make_no_new_syllable(choice_for):
    seen = choice_for(["hòa HOÀ Hoà", unicodedata.normalize("NFD", "hòa, hóa!")], {}).report["statistics"]
    assert (seen["syllables"], seen["distinct_syllables"]) == (5, 2)


def test_without_labels_the_words_are_the_models(choice_for):
    words = [word.lower() for line in LINES for word in Segmenter().words(line) if " " in word]
    seen = choice_for(LINES, {}).report["statistics"]
    assert (seen["words"], seen["distinct_words"], seen["words_from"]) == (
        len(words),
        len(set(words)),
        "model",
    )


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_rows_that_are_already_segmented_count_as_their_raw_text(choice_for, form):
    lines = [unicodedata.normalize(form, line) for line in [*LINES, "", "Ông Barack Obama là tổng thống."]]
    mixed = [Segmenter().segment(line) if number % 3 else line for number, line in enumerate(lines)]
    expected, actual = (choice_for(text, {"a": WORDS}, customize=True) for text in (lines, mixed))
    assert (actual.report, actual.word_list) == (expected.report, expected.word_list)


@pytest.mark.parametrize(
    "token", ["read_file", "#Hà_Nội", "https://vi.wikipedia.org/wiki/Hà_Nội", "^_^", "____", "an_ninh@example.com"]
)
def test_the_underscores_of_raw_text_make_no_syllables(choice_for, token):
    assert choice_for([f"xem {token} nhé"], {}).report["statistics"]["syllables"] == 2


@pytest.mark.parametrize("lines", [[], [None], ["", " \n"], ["... !!"], [b"\xff\xfe"]])
def test_a_corpus_without_syllables_gets_no_choice(choice_for, lines):
    assert choice_for(pa.array(lines, pa.binary()), {"a": ["học sinh"]}, customize=True) is None


@pytest.mark.parametrize(("algorithm", "rounds"), [("hybrid", 20), ("mm", 3)])
def test_any_bytes_give_a_report_and_a_list_that_loads(choice_for, algorithm, rounds):
    pieces = [b"\xff", b"\xed\xa0\x80", b"\xe1\xba", b"\0", b"_", b"#", b'"', b"\t", b"\r", b"1,5", b"; "]
    pieces += [text.encode() for text in ("học ", "sinh ", "Hà ", "Nội ", " ", "\u200b", "\xa0", "\u0301", "\u2028")]
    pick = random.Random(1).choices
    for _ in range(rounds):
        rows = pa.array([b"".join(pick(pieces, k=30)) for _ in range(60)])
        choice = choice_for(rows, {"a": ["học sinh"]}, gold=rows[:3], customize=True, algorithm=algorithm)
        changes = choice.report["customized"]
        assert len(choice.dictionary) == changes["kept"] + changes["added"]
        parts = partition.count_partition([CorpusRows.of("c", rows)], Request({}, saves_sets=True))
        for batch in list_sets(parts, {partition.corpus_id("c"): "c"}):
            batch.validate(full=True)


def test_no_figure_depends_on_order_partitions_or_flushes(monkeypatch):
    monkeypatch.setattr(sample, "BYTES_TO_CHECK", 2000)
    monkeypatch.setattr(sample, "BYTES_TO_CUSTOMISE", 3000)
    request = Request({"all": Dictionary(WORDS), "few": Dictionary(WORDS[:4])}, customize=True)
    rows = [(f"c{n % 3}", line.upper() if n % 5 else line) for n, line in enumerate(LINES * 2)]

    def outcome(partitions):
        batches = [CorpusRows(*map(pa.array, zip(*part, strict=True))) for part in partitions]
        parts = [part for batch in batches for part in partition.count_partition([batch], request)]
        return {
            summary.name: decide(summary, request)
            for summary in total_by_corpus(reduce_shards([parts], request), request)
        }

    whole = outcome([rows])
    assert all(
        report["check"]["lines"] < 60 and not report["customized"]["counts_are_exact"] for report, _ in whole.values()
    )
    random.Random(0).shuffle(rows)
    monkeypatch.setattr(passages, "_PIECE_BYTES", 500)
    monkeypatch.setattr(partition, "_MOST_ROWS", 50)
    monkeypatch.setattr(partition, "_MOST_SAMPLED_BYTES", 1000)
    monkeypatch.setattr(RunningSum, "_LEAST_WAITING_ROWS", 20)
    assert outcome([rows[:7], rows[7:500], rows[500:]]) == whole


def test_a_book_in_one_row_counts_like_its_lines(monkeypatch, choice_for):
    monkeypatch.setattr(passages, "_PIECE_BYTES", 1 << 15)
    lines = LINES[:100] * 20
    book, rows = (choice_for(text, {"a": WORDS}).report for text in (["\r\n".join(lines)], [*lines, None]))
    assert (book.pop("rows_counted"), rows.pop("rows_counted")) == (1, 2001)
    assert book == rows


def test_a_book_on_one_line_is_sampled_in_parts():
    request = Request({})
    book = " ".join(f"{line} Phần {part}." for part in range(100) for line in LINES)
    parts = partition.count_partition([CorpusRows.of("c", [book])], request)
    (summary,) = total_by_corpus(reduce_shards([parts], request), request)
    assert len(summary.lines) > 100
    assert sample.BYTES_TO_CHECK <= summary.lines.nbytes < 1.1 * sample.BYTES_TO_CHECK


def test_a_corpus_gets_the_same_report_beside_others(choice_for):
    names = pa.array(["c", "007", "7"] * 100)
    choices = choose([CorpusRows(names, pa.array(LINES[:300]))], Request({"a": Dictionary(WORDS)}))
    assert sorted(choices) == ["007", "7", "c"]
    assert choices["c"].report == choice_for(LINES[:300:3], {"a": WORDS}).report
