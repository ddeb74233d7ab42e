import os
import shutil

import pytest

from tests.spark.tables import read, stamps, write, write_words
from vws_core import VwsError


def test_a_night_with_nothing_new_rewrites_only_its_report(site):
    write(site.input / "corpus=a/1.parquet", ["lúa nước ngô khoai"])
    write(site.input / "corpus=silent/1.parquet", [None])
    write_words(site.dictionaries / "farm.txt", "lúa nước")
    settings = {"dictionaries": str(site.dictionaries), "algorithm": "mm", "select": "rsor"}
    site.run(**settings)
    before = stamps(site.output)

    assert not site.run(**settings).processed

    rewritten = {file.name for file, stamp in stamps(site.output).items() if before.get(file) != stamp}
    assert rewritten == {"report.json", "report.html"}
    assert site.report["corpora"]["a"]["dictionary"] == "farm"
    assert site.report["corpora"]["a"]["candidates"]["farm"].keys() >= {"rdor", "rcor", "rsor"}


def test_a_night_does_just_the_partitions_that_changed(site):
    days = {day: write(site.input / f"date={day}/1.parquet") for day in range(7)}
    write(site.input / "date=3/2.parquet")
    site.run()
    write(site.input / "date=1/late.parquet")
    write(days[2], ["Việt Nam"])
    days[3].unlink()
    write(days[4], [])
    shutil.rmtree(site.output / "date=5")
    shutil.rmtree(days[6].parent)
    write(site.input / "date=7/1.parquet")
    spoil_unseen(days[0])
    before = stamps(site.folder)

    planned = site.run(dry_run=True).processed
    assert stamps(site.folder) == before
    report = site.run()

    changed = dict.fromkeys(["date=2", "date=4"], "input changed")
    assert planned == report.processed == {"date=1": "new files", "date=5": "output damaged", "date=7": "new"} | changed
    assert not report.failures
    assert [len(rows) for rows in read(site.output).values()] == [1, 2, 1, 2, 0, 1, 1, 1]
    assert read(site.output)["date=2"] == ["Việt_Nam"]
    assert report.without_input == ["date=6"]
    assert site.run(prune=True).pruned == ["date=6"]
    assert not (site.output / "date=6").exists()


def spoil_unseen(file):
    """Keeps the size and the time, so that only a job that reads the file can notice."""
    status = file.stat()
    file.write_bytes(bytes(status.st_size))
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_changed_settings_redo_all_and_a_filter_or_force_just_what_is_asked(site):
    for day in range(3):
        write(site.input / f"date={day}/1.parquet")
    site.run()
    assert list(site.run(force=True, partitions=("date=1",)).processed) == ["date=1"]
    assert list(site.run(style="tokens", partitions=("date=1..",)).processed) == ["date=1", "date=2"]
    assert site.run(style="tokens").processed == {"date=0": "model or settings changed"}
    mine = write_words(site.folder / "mine.txt", "đến trường")
    assert len(site.run(style="tokens", user_words=mine, dry_run=True).processed) == 3


def test_an_input_partitioned_another_way_is_refused(site):
    write(site.input / "date=1/1.parquet")
    site.run()
    with pytest.raises(VwsError, match="partitioned by nothing"):
        site.run(input=str(site.input / "date=1"))
