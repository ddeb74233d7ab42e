from contextlib import contextmanager

from scripts.faults.servers import BUCKETS
from tests.storage.tables import Tables
from vws_core.spark.storage import locate
from vws_core.spark.storage.hadoop import Jvm
from vws_core.spark.table.listing import Input


@contextmanager
def counting(spark, folder, statistic):
    """The connector's own count of what happens meanwhile, in a list."""
    jvm = Jvm(spark)
    statistics = jvm.file_system(jvm.path(folder.uri)).getStorageStatistics()
    count = [-statistics.getLong(statistic)]
    yield count
    count[0] += statistics.getLong(statistic)


def test_a_buckets_root_can_be_the_output(spark, s3):
    tables = Tables(spark, s3, locate(spark, f"s3a://{BUCKETS[1]}"))
    for night in range(2):
        tables.put("a.parquet", {night})
        tables.night()
    assert tables.published("") == [1]
    assert sorted(name for name in tables.everything() if not name.startswith("part-")) == [
        "_vws/report.html",
        "_vws/report.json",
        "_vws/state.json",
    ]


def test_each_new_file_is_copied_once(spark, s3):
    tables = Tables(spark, s3)
    for day in range(4):
        tables.put(f"day={day}/a.parquet", set(range(20_000)))
    with counting(spark, s3, "files_copied_bytes") as copied:
        tables.night()
    files = tables.output.walk(lambda name: "=" in name).entries
    published = sum(file.size for file in files)
    log_of_the_sink = 2000  # bytes
    assert published <= copied[0] < published + log_of_the_sink < 1.1 * published


def test_a_tree_is_listed_in_one_request(spark, s3):
    for day in range(200):
        (s3 / f"corpus=a/day={day}/a.parquet").write(b"rows")
    table = Input(s3)
    with counting(spark, s3, "object_list_request") as requests:
        assert len(table.list().partitions) == 200
    assert requests == [1]
