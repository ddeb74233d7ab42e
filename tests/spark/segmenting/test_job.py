import datetime
import decimal

import duckdb
import pyarrow as pa
import pyarrow.dataset as ds
import pyarrow.parquet as pq
import pytest
from chispa import assert_df_equality

from tests.spark.tables import TEXT, data_files, read, write, write_words
from vws_core import Segmenter, VwsError
from vws_core.spark.conf import session_settings
from vws_core.spark.segmenting.texts import MAX_ROW_BYTES

SEGMENTED = Segmenter().segment(TEXT)


def test_rows_equal_the_librarys_and_other_columns_are_untouched(spark, site):
    schema = "id long, text string, `a.b c` decimal(20,3), at timestamp, tags map<string,array<int>>"
    schema += ", nested struct<x:binary,day:date>, corpus string"
    texts = [TEXT, None, "", "  Hà Nội,\tViệt Nam\r\n", "Chính phủ ban hành nghị định. 😀"]
    at, old_day = datetime.datetime(2026, 1, 2, 3, 4, 5, 678901), datetime.date(1010, 7, 1)
    rows = [
        (
            n,
            text,
            decimal.Decimal("1.500"),
            at,
            {"k": [n, None]},
            (b"\xff", old_day),
            ["007", "7", "2d"][n % 3],
        )
        for n, text in enumerate(texts * 3)
    ]
    with session_settings(spark, {"spark.sql.parquet.datetimeRebaseModeInWrite": "CORRECTED"}):  # For Spark 3.5.
        spark.createDataFrame(rows, schema).write.partitionBy("corpus").parquet(str(site.input))

    site.run()

    schema += ", segmented string, segmented_error string"
    results = Segmenter().segment_batch([row[1] for row in rows])
    expected = spark.createDataFrame([(*row, result, None) for row, result in zip(rows, results, strict=True)], schema)
    actual = spark.read.schema(schema).parquet(str(site.output)).select(*(f"`{c}`" for c in expected.columns))
    assert_df_equality(actual.orderBy("id"), expected.orderBy("id"))
    assert "_" in results[0] and results[1] is None
    assert {name: corpus["rows"] for name, corpus in site.report["corpora"].items()} == {
        "007": 5,
        "7": 5,
        "2d": 5,
    }
    assert site.report["totals"]["syllables"] == 3 * sum(len(text.split()) for text in texts if text)
    written, given = (pq.read_schema(data_files(root)[0]) for root in (site.output, site.input))
    assert list(written)[:-2] == list(given)


def test_partition_folders_survive_exactly_and_every_reader_sees_each_row_once(spark, site):
    names = {
        "báo chí": "báo chí",
        "v%C4%83n": "văn",
        "a%2Fb": "a/b",
        "__HIVE_DEFAULT_PARTITION__": "__HIVE_DEFAULT_PARTITION__",
        "100%25": "100%",
        "[x]{y,z}*": "[x]{y,z}*",
        "a+b#c?d": "a+b#c?d",
    }
    for folder in names:
        write(site.input / f"corpus={folder}/at=10%3A00/part [1].parquet")

    site.run()

    assert read(site.output) == {f"corpus={folder}/at=10%3A00": [SEGMENTED] for folder in names}
    assert site.report["corpora"].keys() == set(names.values())
    assert spark.read.parquet(str(site.output)).count() == len(names)
    assert ds.dataset(site.output, partitioning="hive").count_rows() == len(names)
    assert duckdb.execute("select count(*) from read_parquet(?)", [f"{site.output}/**/*.parquet"]).fetchone() == (7,)
    assert sorted(path.name for path in site.folder.iterdir()) == ["in", "out"]


def test_unpartitioned_input_is_one_corpus_and_is_replaced_whole(site):
    at = pa.array([0], pa.timestamp("us", "UTC"))
    write(site.input / "a.parquet", at=at)
    site.run()
    site.output.chmod(0o700)
    write(site.input / "deeper/b.parquet", ["Việt Nam"], at=at)
    site.run()

    assert read(site.output) == {"": [SEGMENTED, "Việt_Nam"]}
    assert list(site.report["corpora"]) == ["all"]
    assert site.output.stat().st_mode & 0o777 == 0o700
    assert pq.read_table(site.output)["at"].type == at.type
    assert not site.run().processed


def test_a_single_file_with_renamed_columns_and_the_segmenters_settings(site):
    file = site.folder / "one.parquet"
    pq.write_table(pa.table({"body": ["Uống trà sữa nướng."], "source": [7]}), file)
    site.run(
        input=str(file),
        text_column="body",
        corpus_column="source",
        output_column="words",
        style="tokens",
        user_words=write_words(site.folder / "mine.txt", "trà sữa nướng"),
    )
    assert read(site.output, "words") == {"": ["Uống trà_sữa_nướng ."]}
    assert list(site.report["corpora"]) == ["7"]


def test_bad_rows_are_kept_with_a_reason_and_counted(site):
    raw = [TEXT.encode(), b"Vi\xe1\xbb", b"\x87t Nam", None, b"\xed\xa0\x80", b"a" * (MAX_ROW_BYTES + 1)]
    write(site.input / "corpus=a/1.parquet", pa.array(raw, pa.binary()).view(pa.string()), id=range(len(raw)))

    assert not site.run().failures

    table = pq.read_table(site.output / "corpus=a").sort_by("id")
    assert table["text"].cast(pa.binary()).to_pylist() == raw
    assert table["segmented"].to_pylist() == [SEGMENTED, *[None] * 5]
    invalid = "invalid UTF-8"
    assert table["segmented_error"].to_pylist() == [
        None,
        invalid,
        invalid,
        None,
        invalid,
        "longer than 64 MiB",
    ]
    assert site.report["corpora"]["a"]["bad_rows"] == 4


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"text_column": "body"}, "no text column 'body'.*text, id, corpus"),
        ({"text_column": "id"}, "'id' holds bigint"),
        ({"corpus_column": "source"}, "no corpus column 'source'"),
        ({"output_column": "ID"}, "already has a column 'id'"),
        ({"partitions": ("day=1",)}, "partition columns are: corpus"),
        ({"pinned": {"a": "law"}}, "pinned to 'law'"),
        ({"model": "{}/absent.model"}, "absent.model does not exist"),
        ({"dictionaries": "{}/absent"}, "absent does not exist"),
        ({"input": "{}/absent"}, "absent does not exist"),
        ({"input": "{}/empty"}, "no Parquet files"),
        ({"output": "{}/in/../in/out"}, "must lie outside the input"),
        ({"output": "{}/link/out"}, "must lie outside the input"),
        ({"output": "{}"}, "must lie outside the output"),
        ({"output": "{}/theirs"}, "holds 'thesis.txt'"),
        ({"output": "{}/theirs/thesis.txt"}, "is a file"),
        ({"save_sets": "{}/out/_sets"}, "--save-sets .* must lie outside"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(site, changes, message):
    write(site.input / "corpus=a/1.parquet", id=[1])
    write_words(site.folder / "theirs/thesis.txt", "keep")
    (site.folder / "empty").mkdir()
    (site.folder / "link").symlink_to(site.input)
    before = sorted(site.folder.rglob("*"))
    with pytest.raises(VwsError, match=message):
        site.run(**{key: v.format(site.folder) if isinstance(v, str) else v for key, v in changes.items()})
    assert sorted(site.folder.rglob("*")) == before


def test_every_path_may_be_a_uri_of_another_file_system(site, other_file_system):
    write(site.input / "corpus=báo chí/1.parquet")
    write_words(site.dictionaries / "odd.txt", "đến trường")
    paths = {key: other_file_system(getattr(site, key)) for key in ("input", "output", "dictionaries")}
    site.run(**paths, algorithm="mm", pinned={"báo chí": "odd"})
    write(site.input / "corpus=báo chí/2.parquet")
    site.run(**paths, algorithm="mm", pinned={"báo chí": "odd"})

    assert read(site.output) == {"corpus=báo chí": ["Học sinh đến_trường bằng xe đạp."] * 2}
    assert site.report["partitions"]["processed"] == {"corpus=báo chí": "new files"}
