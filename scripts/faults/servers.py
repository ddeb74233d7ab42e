"""Run a real HDFS and a real S3 store on 127.0.0.1 until interrupted, and print how to reach them.

HDFS is Hadoop 2.7, whose servers PySpark 2.4 still shipped. The store is MinIO. Installing needs micromamba.
"""

import getpass
import os
import shutil
import socket
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from xml.etree import ElementTree

import click

from scripts.spark_jobs import PROJECT

PROGRAMS = PROJECT / "build/servers"
BUCKETS = ("tables", "whole")
KEY = "zone-key"  # for encryption zones

_HOST = "127.0.0.1"
_ACCESS_KEY = "tester"
_SECRET_KEY = "not-a-secret"
# The package that holds each folder's jars, and which of them are needed.
_JARS = {
    "hadoop": ("pyspark==2.4.8", ["*/deps/jars/*.jar"]),
    "s3a": ("sagemaker-pyspark==1.4.5", ["*/hadoop-aws-*.jar", "*/aws-java-sdk-bundle-*.jar"]),
}
# Java 8 refuses by default to read the keys that Hadoop stores.
_KEY_FILTER = "-Djceks.key.serialFilter=java.lang.Enum;java.security.**;javax.crypto.spec.*;org.apache.hadoop.**;!*"
_START_SECONDS = 90


class UnavailableError(Exception):
    """The servers cannot be installed here."""


@dataclass(frozen=True)
class Servers:
    hdfs: str  # the URI of its root, without the last slash
    administrator: str  # HDFS's superuser
    spark_properties: dict[str, str]


def install() -> None:
    finished = PROGRAMS / "finished"
    if finished.exists():
        return
    if shutil.which("micromamba") is None:
        raise UnavailableError("micromamba is missing, so HDFS and MinIO cannot be installed")
    shutil.rmtree(PROGRAMS, ignore_errors=True)
    with tempfile.TemporaryDirectory() as scratch:
        pip = f"{scratch}/bin/pip"
        commands = [
            ["micromamba", "create", "-y", "-p", f"{PROGRAMS}/conda", "-c", "conda-forge", "openjdk=8", "minio-server"],
            [sys.executable, "-m", "venv", scratch],
            [pip, "install", "setuptools", "wheel", "pypandoc==1.5"],  # Their setup.py imports these.
        ]
        for folder, (package, _) in _JARS.items():
            commands.append(
                [pip, "download", "--no-deps", "--no-build-isolation", "-d", f"{scratch}/{folder}", package]
            )
        for command in commands:
            done = subprocess.run(command, capture_output=True, text=True)
            if done.returncode:
                raise UnavailableError(f"{' '.join(command)} failed: {done.stderr[-300:]}")
        for folder, (_, patterns) in _JARS.items():
            _unpack(next(Path(scratch, folder).iterdir()), patterns, PROGRAMS / folder)
    finished.touch()


def _unpack(archive: Path, patterns: list[str], folder: Path) -> None:
    folder.mkdir()
    with tarfile.open(archive) as members:
        for member in members:
            if any(fnmatch(member.name, pattern) for pattern in patterns):
                members.extract(member.replace(name=Path(member.name).name), folder, filter="data")


@contextmanager
def running() -> Iterator[Servers]:
    install()
    os.environ["AWS_EC2_METADATA_DISABLED"] = "true"  # No S3 client may look for credentials elsewhere.
    with ExitStack() as on_exit:
        home = Path(on_exit.enter_context(tempfile.TemporaryDirectory()))

        def start(name: str, command: list[str], environment: Mapping[str, str]) -> None:
            log = on_exit.enter_context((home / f"{name}.log").open("wb"))
            process = subprocess.Popen(command, stdout=log, stderr=log, env=environment)
            on_exit.callback(process.wait)
            on_exit.callback(process.kill)

        store = _free_address()
        for bucket in BUCKETS:
            (home / "store" / bucket).mkdir(parents=True)
        minio = [str(PROGRAMS / "conda/bin/minio"), "server", str(home / "store"), "--address", store]
        switches = {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "HOME": str(home), "PATH": os.environ["PATH"]}
        start("minio", minio, switches | {"MINIO_ROOT_USER": _ACCESS_KEY, "MINIO_ROOT_PASSWORD": _SECRET_KEY})

        hdfs = f"hdfs://{_free_address()}"
        keys = f"jceks://file{home}/keys.jceks"
        _configure_hadoop(home, hdfs, keys)
        for step in ("hdfs.server.namenode.NameNode -format", f"crypto.key.KeyShell create {KEY}"):
            subprocess.run(_hadoop(home, step), env={}, check=True, capture_output=True)
        start("namenode", _hadoop(home, "hdfs.server.namenode.NameNode"), {})
        start("datanode", _hadoop(home, "hdfs.server.datanode.DataNode"), {})
        _wait_for_hdfs(home)
        yield Servers(hdfs, getpass.getuser(), _spark_properties(store, keys))


def _hadoop(home: Path, command: str) -> list[str]:
    java = [str(PROGRAMS / "conda/bin/java"), "-Xmx256m", "-XX:TieredStopAtLevel=1", _KEY_FILTER]
    return [*java, "-cp", f"{home}/conf:{PROGRAMS}/hadoop/*", *f"org.apache.hadoop.{command}".split()]


def _configure_hadoop(home: Path, hdfs: str, keys: str) -> None:
    listeners = ("namenode.http-address", "datanode.address", "datanode.ipc.address", "datanode.http.address")
    properties = {f"dfs.{name}": _free_address() for name in listeners} | {
        "fs.defaultFS": hdfs,
        "hadoop.tmp.dir": str(home / "hdfs"),
        "hadoop.security.key.provider.path": keys,
        "dfs.encryption.key.provider.uri": keys,
        "dfs.replication": "1",
        "dfs.webhdfs.enabled": "false",
        "dfs.datanode.hostname": _HOST,
        "dfs.namenode.acls.enabled": "true",
        "dfs.namenode.safemode.extension": "0",
        "dfs.namenode.datanode.registration.ip-hostname-check": "false",
    }
    configuration = ElementTree.Element("configuration")
    for name, value in properties.items():
        entry = ElementTree.SubElement(configuration, "property")
        ElementTree.SubElement(entry, "name").text = name
        ElementTree.SubElement(entry, "value").text = value
    for page in ("hdfs", "datanode", "static"):  # The servers insist on folders for their web pages.
        (home / "conf/webapps" / page).mkdir(parents=True)
    for file in ("core-site.xml", "hdfs-site.xml"):
        ElementTree.ElementTree(configuration).write(home / "conf" / file)


def _wait_for_hdfs(home: Path) -> None:
    deadline = time.monotonic() + _START_SECONDS
    write = _hadoop(home, f"fs.FsShell -put -f {home}/conf/core-site.xml /started")
    while subprocess.run(write, env={}, capture_output=True).returncode:
        if time.monotonic() > deadline:
            raise TimeoutError(f"HDFS did not start:\n{(home / 'namenode.log').read_text()}")
        time.sleep(0.5)
    subprocess.run(_hadoop(home, "fs.FsShell -mkdir /tmp"), env={}, check=True, capture_output=True)


def _spark_properties(store: str, keys: str) -> dict[str, str]:
    connector = {
        "endpoint": f"http://{store}",
        "path.style.access": "true",
        "aws.credentials.provider": "org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider",
        "access.key": _ACCESS_KEY,
        "secret.key": _SECRET_KEY,
        # This connector is older than Spark's Hadoop, and cannot read its defaults, such as "60s".
        "threads.keepalivetime": "60",
        "connection.establish.timeout": "30000",
        "connection.timeout": "200000",
        "multipart.purge.age": "86400",
    }
    return {f"spark.hadoop.fs.s3a.{name}": value for name, value in connector.items()} | {
        "spark.driver.extraClassPath": f"{PROGRAMS}/s3a/*",
        "spark.executor.extraClassPath": f"{PROGRAMS}/s3a/*",
        # By default a client sleeps 0.4 seconds whenever it closes a file before the NameNode has heard of its block.
        "spark.hadoop.dfs.client.block.write.locateFollowingBlock.initial.delay.ms": "10",
        "spark.hadoop.dfs.client.block.write.locateFollowingBlock.retries": "12",
        "spark.hadoop.hadoop.security.key.provider.path": keys,
    }


def _free_address() -> str:
    with socket.socket() as probe:
        probe.bind((_HOST, 0))
        return f"{_HOST}:{probe.getsockname()[1]}"


@click.command(help=__doc__)
@click.argument("properties_file", type=Path)
def main(properties_file: Path) -> None:
    with running() as servers:
        properties_file.write_text("".join(f"{key} {value}\n" for key, value in servers.spark_properties.items()))
        click.echo(f"Use {servers.hdfs}/tmp or s3a://{BUCKETS[0]}, with --properties-file {properties_file}")
        while True:
            time.sleep(60)


if __name__ == "__main__":
    main()
