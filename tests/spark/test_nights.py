import os
import shutil

import pytest
from click.testing import CliRunner

from scripts import sample
from tests.spark.tables import TEXT, read, stamps, write, write_words
from vws_core import Dictionary, VwsError
from vws_core.spark.inputs import partition_filter

FARM, SEA = "lúa nước ngô khoai", "cá thu tôm hùm"


def test_a_night_with_nothing_new_rewrites_only_its_report(site):
    write(site.input / "corpus=a/1.parquet", [FARM])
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

    changed = dict.fromkeys(["date=2", "date=3", "date=4"], "input changed")
    assert planned == report.processed == {"date=1": "new files", "date=5": "output damaged", "date=7": "new"} | changed
    assert not report.failures
    assert [len(rows) for rows in read(site.output).values()] == [1, 2, 1, 1, 0, 1, 1, 1]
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


def test_a_dictionary_stays_until_it_is_edited_or_chosen_again(site):
    write_words(site.dictionaries / "farm.txt", "lúa nước", "ngô khoai")
    write_words(site.dictionaries / "sea.txt", "cá thu", "tôm hùm", "mực ống")
    write(site.input / "corpus=a/date=1/1.parquet", [FARM])
    write(site.input / "corpus=b/date=1/1.parquet", [SEA])
    settings = {"dictionaries": str(site.dictionaries), "algorithm": "mm", "select": "rsor"}
    site.run(**settings)
    stored = site.output / "_vws" / site.report["corpora"]["b"]["word_list"]
    assert Dictionary.load(stored).fingerprint == Dictionary.load(site.dictionaries / "sea.txt").fingerprint

    write(site.input / "corpus=a/date=2/1.parquet", [f"{SEA} mực ống"])
    assert list(site.run(**settings).processed) == ["corpus=a/date=2"]
    assert read(site.output)["corpus=a/date=2"] == [f"{SEA} mực ống"]
    assert site.report["corpora"]["a"]["dictionary"] == "farm"
    assert "would get sea" in site.report["corpora"]["a"]["advice"]

    write_words(site.dictionaries / "farm.txt", "lúa nước")
    assert list(site.run(**settings).processed) == ["corpus=a/date=1", "corpus=a/date=2"]
    assert read(site.output)["corpus=a/date=1"] == ["lúa_nước ngô khoai"]

    assert list(site.run(**settings, choose_again=True).processed) == ["corpus=a/date=1", "corpus=a/date=2"]
    assert read(site.output)["corpus=a/date=2"] == ["cá_thu tôm_hùm mực_ống"]

    (site.dictionaries / "sea.txt").unlink()
    write(site.input / "corpus=b/date=2/1.parquet", [SEA])
    assert list(site.run(**settings).processed) == ["corpus=b/date=2"]
    assert read(site.output)["corpus=b/date=2"] == ["cá_thu tôm_hùm"]
    assert "no longer offered" in site.report["corpora"]["a"]["advice"]


def test_corpora_mixed_in_one_file_each_get_their_dictionary(site):
    write_words(site.dictionaries / "farm.txt", "lúa nước", "ngô khoai")
    write_words(site.dictionaries / "sea.txt", "cá thu", "tôm hùm")
    texts = [FARM, SEA, f"{FARM} cá thu", f"{SEA} lúa nước", FARM]
    write(site.input / "date=1/1.parquet", texts, corpus=["a", None, "a", None, "pinned"])
    settings = {"dictionaries": str(site.dictionaries), "algorithm": "mm", "select": "rsor"}

    site.run(**settings, pinned={"pinned": "sea"})

    farm, sea = "lúa_nước ngô_khoai", "cá_thu tôm_hùm"
    assert read(site.output) == {"date=1": sorted([farm, sea, f"{farm} cá thu", f"{sea} lúa nước", FARM])}
    assert [corpus["rows"] for corpus in site.report["corpora"].values()] == [2, 2, 1]
    site.run(**settings, pinned={"pinned": "farm"})
    assert read(site.output)["date=1"].count(farm) == 2


def test_a_customised_dictionary_is_stored_and_serves_later_nights(site):
    write_words(site.dictionaries / "big.txt", "học sinh", "sinh đến")
    write(site.input / "corpus=a/date=1/1.parquet", [f"{TEXT} Ngày {n}." for n in range(200)])
    settings = {"dictionaries": str(site.dictionaries), "algorithm": "mm", "customize": True}
    site.run(**settings, pinned={"a": "big"})
    assert "xe đạp" in Dictionary.load(site.output / "_vws" / site.report["corpora"]["a"]["word_list"]).words

    write(site.input / "corpus=a/date=2/1.parquet", ["xe đạp"])
    assert list(site.run(**settings, pinned={"a": "big"}).processed) == ["corpus=a/date=2"]
    assert read(site.output)["corpus=a/date=2"] == ["xe_đạp"]


def test_labelled_text_steers_the_choice(site):
    write_words(site.dictionaries / "usual.txt", "học sinh", "xe đạp")
    write_words(site.dictionaries / "ours.txt", "đến trường", "bằng xe")
    write(site.input / "corpus=a/1.parquet", [TEXT] * 50)
    write_words(site.folder / "gold/a.txt", *(f"Học sinh đến_trường bằng_xe đạp {n} ." for n in range(100)))
    site.run(dictionaries=str(site.dictionaries), algorithm="mm", gold=str(site.folder / "gold"))
    assert site.report["corpora"]["a"]["dictionary"] == "ours"
    misnamed = (site.folder / "gold/a.txt").rename(site.folder / "gold/train.txt")
    with pytest.raises(VwsError, match="for none of the corpora"):
        site.run(dictionaries=str(site.dictionaries), select="sor", gold=str(misnamed))


def test_an_input_partitioned_another_way_is_refused(site):
    write(site.input / "date=1/1.parquet")
    site.run()
    with pytest.raises(VwsError, match="partitioned by nothing"):
        site.run(input=str(site.input / "date=1"))


@pytest.mark.parametrize(
    ("patterns", "expected"),
    [
        (["corpus=báo chí"], [0]),
        (["corpus=a", "corpus=b*"], [0, 1, 2]),
        (["corpus=a", "n=9..10"], [1]),
        (["n=..9"], [0, 1]),
    ],
)
def test_the_partition_filter_takes_values_globs_and_ranges(patterns, expected):
    partitions = ["corpus=b%C3%A1o%20ch%C3%AD/n=2", "corpus=a/n=9", "corpus=a/n=11"]
    wanted = partition_filter(patterns, ["corpus", "n"])
    assert [number for number, partition in enumerate(partitions) if wanted(partition)] == expected


def test_each_sample_corpus_gets_the_list_written_for_it(site):
    CliRunner().invoke(sample.write, [str(site.input)], catch_exceptions=False)
    site.run(dictionaries=str(sample.SAMPLE / "dictionaries"))
    chosen = {name: corpus["dictionary"] for name, corpus in site.report["corpora"].items()}
    assert chosen == {"computing": "software", "cooking": "dishes", "health": "medicine"}
