"""Runs job.json, a CREATE VIEW and then expressions, into results.csv."""

import csv
import json

from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
with open("job.json", encoding="utf-8") as job:
    create, *expressions = json.load(job)
# Read from a file, or the optimizer would work the answers out by itself.
spark.sql(create)
names = spark.table("data").columns
spark.table("data").toDF(*(f"c{j}" for j in range(len(names)))).write.parquet("data")
spark.read.parquet("data").toDF(*names).createOrReplaceTempView("data")
with open("results.csv", "w", newline="") as results:
    for expression in expressions:
        rows = spark.sql(f"SELECT id, {expression} AS result FROM data").collect()
        csv.writer(results).writerow(row.result for row in sorted(rows))
