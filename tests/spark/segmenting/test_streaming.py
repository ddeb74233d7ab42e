import os
import shutil
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.spark.tables import read, stamps, write, write_words
from vws_core import VwsError
from vws_core.spark.segmenting.streaming import run_stream


def test_each_row_is_written_once_across_restarts_backfills_and_a_new_checkpoint(site):
    site.input.mkdir()
    assert not site.drain().processed
    first = write(site.input / "corpus=007/1.parquet", ["Việt Nam"])
    site.drain()
    published = stamps(site.output / "corpus=007")
    first.unlink()
    os.utime(write(site.input / "corpus=007/backfill.parquet", ["Hà Nội"]), (1e9, 1e9))
    write(site.input / "corpus=7/1.parquet", ["học sinh"])
    site.drain()

    expected = {"corpus=007": ["Hà_Nội", "Việt_Nam"], "corpus=7": ["học_sinh"]}
    assert read(site.output) == expected
    assert published.items() <= stamps(site.output).items()
    assert site.report["totals"]["rows"] == 2
    assert not site.drain("out/_another_checkpoint").processed
    assert not site.run().processed
    assert read(site.output) == expected


def test_half_written_and_overwritten_files_are_read_once_they_are_whole(site):
    write(site.input / "good.parquet", ["một"])
    half, blank = write(site.input / "half.parquet", ["hai"]), site.input / "blank.parquet"
    whole = half.read_bytes()
    half.write_bytes(whole[:50])
    blank.touch()
    rotten = write(site.input / "rotten.parquet", [str(number) for number in range(500)])
    rotten.write_bytes(b"PAR1" + b"\xff" * 200 + rotten.read_bytes()[204:])
    assert sorted(failure.file for failure in site.drain().failures) == [str(blank), str(half), str(rotten)]
    assert read(site.output) == {"": ["một"]}

    half.write_bytes(whole)
    write(blank, ["ba"])
    rotten.unlink()
    assert not site.drain().failures
    assert read(site.output) == {"": ["ba", "hai", "một"]}

    write(half, ["bốn", "năm"])
    assert not site.drain().failures
    assert read(site.output) == {"": ["ba", "bốn", "hai", "một", "năm"]}


def test_force_keeps_the_rows_of_cleared_input_until_their_output_is_deleted(site):
    cleared = write(site.input / "date=1/1.parquet", ["một"])
    write(site.input / "date=1/2.parquet", ["hai"])
    write(site.input / "date=2/1.parquet", ["ba"])
    site.drain()
    cleared.unlink()

    report = site.run(force=True)

    assert read(site.output) == {"date=1": ["hai", "một"], "date=2": ["ba"]}
    assert report.processed == {"date=1": "forced", "date=2": "forced"}
    shutil.rmtree(site.output / "date=1")
    assert not site.run().failures
    assert read(site.output)["date=1"] == ["hai"]


def test_a_running_stream_continues_a_batch_and_chooses_for_a_corpus_first_seen_later(site):
    write_words(site.dictionaries / "farm.txt", "lúa nước")
    write_words(site.dictionaries / "sea.txt", "cá thu")
    site.input = site.folder / "in [1]"
    write(site.input / "corpus=a/1.parquet", ["lúa nước"])
    choice = {"dictionaries": str(site.dictionaries), "algorithm": "mm", "select": "rsor"}
    site.run(**choice)
    settings, stop = (
        site.settings(checkpoint=str(site.folder / "checkpoint"), trigger="200ms", **choice),
        threading.Event(),
    )

    def deliver(partition, text, expected):
        (site.input / partition).mkdir(exist_ok=True)
        write(site.folder / "2.parquet", [text]).rename(site.input / partition / "2.parquet")
        deadline = time.monotonic() + 50
        while read(site.output).get(partition) != expected:
            assert time.monotonic() < deadline and not running.done()
            time.sleep(0.1)

    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(run_stream, site.spark, settings, stop)
        try:
            deliver("corpus=a", "cá thu", ["cá thu", "lúa_nước"])
            deliver("corpus=báo chí", "cá thu", ["cá_thu"])
        finally:
            stop.set()
            running.result()
    assert {name: corpus["dictionary"] for name, corpus in site.report["corpora"].items()} == {
        "a": "farm",
        "báo chí": "sea",
    }


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"trigger": "soon"}, "trigger is 'soon'"),
        ({"force": True}, "force is for the batch job"),
        ({"text_column": "body"}, "no text column 'body'"),
    ],
)
def test_a_mistake_stops_the_stream_with_its_cause(site, changes, message):
    write(site.input / "1.parquet")
    with pytest.raises(VwsError, match=message):
        run_stream(site.spark, site.settings(checkpoint=str(site.folder / "checkpoint"), **changes))
