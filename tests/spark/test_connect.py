import socket
import subprocess
import sys
from pathlib import Path


def test_the_library_works_on_spark_connect(spark, tmp_path):
    """The server runs in the tests' JVM, which saves starting another."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    context = spark.sparkContext._jsc.sc()
    context.conf().set("spark.connect.grpc.binding.address", "127.0.0.1")
    context.conf().set("spark.connect.grpc.binding.port", str(port))
    service = spark._jvm.org.apache.spark.sql.connect.service.SparkConnectService
    service.start(context)
    try:
        address = f"sc://127.0.0.1:{port}"
        command = [sys.executable, "-m", "tests.spark.library_checks", address, tmp_path]
        subprocess.run(command, cwd=Path(__file__).parents[2], check=True, timeout=300)
    finally:
        service.stop(spark._jvm.scala.Option.empty(), spark._jvm.scala.Option.empty())
