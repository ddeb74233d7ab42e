import gzip
import pickle
import unicodedata

import pytest

from vws_core import Dictionary, VwsError

WORDS = ["học sinh", "hòa bình", "quận 1"]
FILES = {
    "plain": "học sinh\nhòa bình\nquận 1\n",
    "BOM and CRLF": "\ufeffhọc sinh\r\nhòa bình\r\nquận 1",
    "CR": "học sinh\rhòa bình\rquận 1\r",
    "blank lines and comments": "# từ\n\n học sinh  # danh từ\n\t\nhòa  bình\n  # nữa\nquận\xa01\n",
    "underscores, case and repeats": "Học_Sinh\nHOÀ BÌNH\nhọc sinh\nquận_1\n",
    "NFD": unicodedata.normalize("NFD", "học sinh\nhòa bình\nquận 1\n"),
    "counts after tabs": "học sinh\t12\nhòa bình\t3\nquận 1\t7\n",
    "counts before tabs": "12\thọc sinh\n3\thòa bình\n7\tquận 1\n",
    "counts after spaces": "học sinh 12\nhòa bình 3\nquận 1 7\n",
    "some counts after spaces": "học_sinh 12\nhòa_bình\nquận_1 7\n",
    "uniq -c": "     12 học sinh\n      3 hòa bình\n      7 quận 1\n",
    "CSV": 'word,count\nhọc sinh,12\n"hòa bình",3\nquận 1,"1,200"\n',
    "header": "word\tcount\nhọc sinh\t12\nhòa bình\t3\nquận 1\t7\n",
    "a missing first count": "học sinh\tn/a\nhòa bình\t3\nquận 1\t7\n",
    "CSV with a stray tab": "học\tsinh,12\nhòa bình,3\nquận 1,7\n",
    "semicolons": "học sinh;12\nhòa bình;3\nquận 1;\n",
}


@pytest.mark.parametrize("name", FILES)
def test_a_file_as_people_save_it_holds_the_same_words(tmp_path, name):
    (tmp_path / "terms.txt").write_bytes(FILES[name].encode())
    loaded = Dictionary.load(tmp_path / "terms.txt")
    assert (loaded.name, loaded.fingerprint) == ("terms", Dictionary(WORDS).fingerprint), loaded.words


def test_a_compressed_file_is_named_by_its_stem(tmp_path):
    (tmp_path / "terms.txt.gz").write_bytes(gzip.compress("học sinh".encode()))
    loaded = Dictionary.load(tmp_path / "terms.txt.gz")
    assert (loaded.name, loaded.words) == ("terms", ["học sinh"])


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no words"),
        (b"# only a comment\n", "no words"),
        (b"a\nh\xf2a", "line 2: not UTF-8"),
        ("học sinh".encode("utf-16"), "UTF-8"),
        ("an ninh".encode("utf-16-le"), "UTF-16"),
        (b"a " * 100, "more than 63 syllables"),
    ],
)
def test_a_bad_file_is_named(tmp_path, data, cause):
    (tmp_path / "bad.txt").write_bytes(data)
    with pytest.raises(VwsError, match=rf"bad\.txt.*{cause}"):
        Dictionary.load(tmp_path / "bad.txt")


@pytest.mark.parametrize("words", [WORDS, ["quận 1", "quận 2"], ["ngôn ngữ C#", "ăn, ở", "3 chiều", "1,5 lít", "#tag"]])
def test_a_dictionary_reads_back_from_its_bytes_and_its_pickle(words):
    dictionary = Dictionary(words, "terms")
    assert Dictionary.from_bytes(dictionary.to_bytes()).words == words
    assert pickle.loads(pickle.dumps(dictionary)).words == words


def test_words_that_end_in_numbers_are_not_taken_for_counts():
    assert Dictionary.from_bytes("quận 1\nquận 2\n".encode()).words == ["quận 1", "quận 2"]


def test_membership_folds_spelling():
    assert ["HOÀ_BÌNH" in Dictionary(WORDS), "hoa binh" in Dictionary(WORDS), "" in Dictionary(WORDS)] == [
        True,
        False,
        False,
    ]


def test_the_fingerprint_is_the_one_that_jobs_have_stored():
    words = ["học sinh", "Hà Nội", "xã hội chủ nghĩa", "Covid-19", "ở"]
    assert Dictionary(words).fingerprint == "b466bc1e16ec2945731a1741c2d02fbdce23623b8568c25dd940cebb44959c56"
