"""The yardstick for the Spark job: the same read and write, through a pandas UDF that does nothing."""

import sys

import pandas as pd
from pyspark.sql import SparkSession
from pyspark.sql.pandas.functions import pandas_udf


def identity(texts: pd.Series) -> pd.Series:
    return texts


if __name__ == "__main__":
    spark = SparkSession.builder.config("spark.ui.enabled", "false").getOrCreate()
    spark.sparkContext.setLogLevel("ERROR")
    udf = pandas_udf(identity, "string")  # type: ignore[call-overload]
    rows = spark.read.parquet(sys.argv[1]).withColumn("segmented", udf("text"))
    rows.write.partitionBy("corpus", "date").parquet(sys.argv[2])
