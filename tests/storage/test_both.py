import pytest

from scripts.faults.histories import run_history
from tests.spark.table.test_publishing import CHANGES, check_death_at_every_step
from tests.storage.tables import Tables


@pytest.mark.parametrize("seed", [2, 3], ids=["partitioned", "unpartitioned"])
def test_a_random_history_with_deaths_gives_the_references_rows(spark, folder, seed):
    assert run_history(spark, folder, seed, steps=15)["deaths"]


@pytest.mark.parametrize("change", CHANGES)
def test_publishing_survives_death_at_every_step(folder, change):
    check_death_at_every_step(folder, *CHANGES[change], is_atomic=False)


def test_word_lists_and_odd_names_work_and_a_damaged_file_fails_alone(spark, folder):
    tables = Tables(spark, folder)
    (folder / "lists/school.txt").write("học sinh\n".encode())
    tables.put("corpus=báo chí [1]/a b.parquet", {1, 2})
    tables.put("corpus=báo chí [1]/c%20d.parquet", {3})
    tables.put("corpus=empty/a.parquet", set())
    tables.put("corpus=rotten/a.parquet", set(range(500)))
    rotten = tables.input / "corpus=rotten/a.parquet"
    rotten.write(b"PAR1" + b"\xff" * 200 + rotten.read()[204:])

    with pytest.raises(
        ValueError, match=r"1 of the partitions failed.*corpus=rotten/a\.parquet: it is damaged"
    ) as raised:
        tables.night(dictionaries=(folder / "lists").uri, algorithm="mm", select="rsor")

    assert sorted(tables.published("corpus=báo chí [1]")) == [1, 2, 3]
    assert raised.value.report["corpora"]["báo chí [1]"]["dictionary"] == "school"
    assert raised.value.report["partitions"]["processed"].keys() == {"corpus=báo chí [1]", "corpus=empty"}
