import pytest
from click.testing import CliRunner

from scripts import sample
from tests.spark.tables import TEXT, read, write, write_words
from vws_core import Dictionary, VwsError

FARM, SEA = "lúa nước ngô khoai", "cá thu tôm hùm"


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


def test_a_persons_edit_of_a_stored_list_is_used_and_outlasts_customising_again(site):
    write(site.input / "corpus=a/1.parquet", [f"{TEXT} Ngày {n}." for n in range(20)])
    write(site.input / "corpus=b/1.parquet", ["Sinh viên đến Hà Nội."])
    site.run(customize=True, algorithm="mm")
    with (site.output / "_vws" / site.report["corpora"]["a"]["word_list"]).open("a", encoding="utf-8") as words:
        words.write("đến trường\n")

    assert site.run(customize=True, algorithm="mm").processed == {"corpus=a": "dictionary changed"}
    assert "đến_trường" in read(site.output)["corpus=a"][0]
    assert not site.run(customize=True, algorithm="mm", choose_again=True).processed
    assert site.report["corpora"]["a"]["chosen_in_this_run"]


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


def test_each_sample_corpus_gets_the_list_written_for_it(site):
    CliRunner().invoke(sample.write, [str(site.input)], catch_exceptions=False)
    site.run(dictionaries=str(sample.SAMPLE / "dictionaries"))
    chosen = {name: corpus["dictionary"] for name, corpus in site.report["corpora"].items()}
    assert chosen == {"computing": "software", "cooking": "dishes", "health": "medicine"}
