"""The jobs on a real HDFS, as an ordinary user, and on a real S3 store. They need a JVM of their own."""

import os
import uuid

import pytest

from scripts.faults.servers import BUCKETS, UnavailableError, install, running
from scripts.spark_jobs import QUICK_SESSION
from tests.storage.tables import USER, Administrator
from vws_core.spark.driver.session import start_session
from vws_core.spark.storage import locate


@pytest.fixture(scope="session")
def servers():
    try:
        install()
    except UnavailableError as error:
        pytest.skip(str(error))
    with running() as started:
        yield started


@pytest.fixture(scope="session")
def spark(servers):
    os.environ |= {"SPARK_LOCAL_IP": "127.0.0.1", "HADOOP_USER_NAME": USER}
    session = start_session("vws storage tests", QUICK_SESSION | servers.spark_properties)
    yield session
    session.stop()


@pytest.fixture(scope="session")
def administrator(spark, servers):
    return Administrator(spark, servers)


@pytest.fixture
def hdfs(administrator):
    """A top-level folder that is the user's. The user may write nowhere else."""
    return administrator.give(f"/{uuid.uuid4().hex}")


@pytest.fixture
def s3(spark):
    return locate(spark, f"s3a://{BUCKETS[0]}/{uuid.uuid4().hex}")


@pytest.fixture(params=["hdfs", "s3"])
def folder(request):
    return request.getfixturevalue(request.param)
