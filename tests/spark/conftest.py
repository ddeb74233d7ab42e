import os

import pytest


@pytest.fixture(scope="session")
def spark():
    from scripts.spark_jobs import QUICK_SESSION
    from vws_core.spark.driver.session import start_session

    os.environ["SPARK_LOCAL_IP"] = "127.0.0.1"
    conf = QUICK_SESSION | {"spark.driver.memory": "4g"}  # One test has a row of 64 MiB.
    session = start_session("vws tests", conf)
    yield session
    session.stop()


@pytest.fixture
def site(spark, tmp_path):
    from tests.spark.tables import Site

    return Site(spark, tmp_path)


@pytest.fixture(scope="session")
def other_file_system(spark):
    """Spells a local path as a URI of Hadoop's ViewFs, on which the job takes no local shortcut."""

    def uri(path):
        top = path.parts[1]
        spark.conf.set(f"fs.viewfs.mounttable.test.link./{top}", f"file:///{top}")
        return f"viewfs://test{path}"

    return uri
