import uuid

import pytest

from scripts.faults.histories import mortal
from scripts.faults.servers import KEY
from tests.storage.tables import Tables
from vws_core import VwsError

READER_ONLY = (
    "user::rwx,user:{0}:r-x,group::---,other::---,"
    "default:user::rwx,default:user:{0}:r-x,default:group::---,default:other::---"
)


def data_file(folder):
    (name,) = [entry.name for entry in folder.entries() if entry.name.endswith(".parquet")]
    return folder / name


def test_a_top_level_folder_and_its_partitions_keep_their_own_readers(spark, hdfs, administrator):
    tables = Tables(spark, hdfs, administrator.give(f"/{uuid.uuid4().hex}", group="analysts"))
    administrator.set_acl(tables.output, READER_ONLY.format("reader") + ",user:lawyer:--x")
    secret = administrator.give(f"/{tables.output.name}/corpus=secret", group="legal")
    administrator.set_acl(secret, READER_ONLY.format("lawyer"))
    before = secret.protection()
    for night in range(2):
        tables.put("corpus=open/a.parquet", {night})
        tables.put("corpus=secret/a.parquet", {night})
        tables.night()

        for folder, reader, group in (
            (tables.output / "corpus=open", "reader", "analysts"),
            (secret, "lawyer", "legal"),
        ):
            file = data_file(folder)
            assert [user for user in ("reader", "lawyer", "outsider") if administrator.may_read(user, file)] == [reader]
            assert administrator.fs.getFileStatus(administrator.path(file)).getGroup() == group
    assert secret.protection() == before
    assert tables.published("corpus=secret") == [1]
    assert not [name for name in tables.everything() if "work" in name]


@pytest.mark.parametrize("zone", ["out", "out/corpus=a"])
def test_text_is_written_only_inside_an_encryption_zone(spark, hdfs, administrator, zone):
    tables = Tables(spark, hdfs)
    (hdfs / zone).make_folder()
    administrator.fs.createEncryptionZone(administrator.path(hdfs / zone), KEY)
    for night in range(2):
        tables.put("corpus=a/day=1/a.parquet", {night})
        with mortal(type(hdfs), float("inf")) as operations:
            tables.night()
        moved = [operation.split()[1] for operation in operations if "/rows/" in operation]
        assert moved and all(uri.startswith(f"{hdfs.uri}/{zone}/") for uri in moved)
    file = data_file(tables.output / "corpus=a/day=1")
    assert administrator.fs.getFileStatus(administrator.path(file)).isEncrypted()
    assert tables.published("corpus=a/day=1") == [1]


def test_a_folder_that_cannot_be_listed_is_a_failure_even_under_prune(spark, hdfs, administrator):
    tables = Tables(spark, hdfs)
    tables.put("corpus=a/day=1/a.parquet", {1})
    tables.night()
    administrator.set_acl(tables.input / "corpus=a", "user::---,group::---,other::---")
    tables.put("corpus=b/day=1/a.parquet", {2})

    with pytest.raises(VwsError, match=r"corpus=a: cannot list .*Permission denied"):
        tables.night(prune=True)

    assert [tables.published(f"corpus={name}/day=1") for name in "ab"] == [[1], [2]]
