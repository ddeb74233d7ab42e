import os
import struct
import subprocess

import pytest

from scripts.faults.histories import mortal
from tests.spark.tables import data_files, read, write
from vws_core.spark.storage.local import LocalLocation

pytestmark = pytest.mark.skipif(os.geteuid() != 0, reason="only root can give folders away and mount disks")


def admit_only(folder, user, group):
    """Sets the ACLs that `setfacl -m u:USER:rx,g::-,o::-` and its default would, and the group of new files."""
    no_id = 0xFFFFFFFF
    entries = [(0x01, 7, no_id), (0x02, 5, user), (0x04, 0, no_id), (0x10, 5, no_id), (0x20, 0, no_id)]
    acl = struct.pack("<I", 2) + b"".join(struct.pack("<HHI", *entry) for entry in entries)
    folder.mkdir()
    os.chown(folder, -1, group)
    for kind in ("access", "default"):
        os.setxattr(folder, f"system.posix_acl_{kind}", acl)
    folder.chmod(folder.stat().st_mode | 0o2000)


def protection(path):
    return LocalLocation(path).protection()


def test_files_get_the_access_that_they_would_get_in_place_and_folders_keep_theirs(site):
    admit_only(site.output, user=1001, group=2001)
    admit_only(site.output / "corpus=secret", user=1002, group=2002)
    folders = {}
    for night in range(2):
        for corpus in ("open", "secret"):
            write(site.input / f"corpus={corpus}/a.parquet", [f"đêm {night}"])
        with mortal(LocalLocation, float("inf")) as operations:
            site.run()

        for file in data_files(site.output):
            in_place = file.with_name(".in-place")
            in_place.touch()
            assert protection(file) == protection(in_place)
            in_place.unlink()
            assert folders.setdefault(file.parent, protection(file.parent)) == protection(file.parent)
    assert [folder.group for folder in folders.values()] == [2001, 2002]
    assert read(site.output) == {"corpus=open": ["đêm 1"], "corpus=secret": ["đêm 1"]}
    synced = [operation for operation in operations if operation.startswith("sync") and ".parquet" in operation]
    commit = operations.index(f"rename {site.output}/_vws/state.json.tmp")
    assert len(synced) == 2 and all(".out.vws-work" in each and operations.index(each) < commit for each in synced)


@pytest.mark.parametrize("partition", ["", "day=1"])
def test_a_mount_point_can_be_the_output(site, partition):
    site.output.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "none", site.output], capture_output=True).returncode:
        pytest.skip("this machine allows no mounts")
    try:
        (site.output / "lost+found").mkdir()
        for night in range(2):
            write(site.input / partition / "a.parquet", [f"đêm {night}"])
            site.run()
        assert read(site.output) == {partition: ["đêm 1"]}
        assert not list(site.folder.rglob("*work*"))
    finally:
        subprocess.run(["umount", site.output], check=True)
