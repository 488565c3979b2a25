"""Time DuckDB loading a file into its own database, or writing one: duck.py CSV read|write FILE DB."""
import os
import sys
import time

import duckdb

csv, task, file, path = sys.argv[1:]
with duckdb.connect(path) as db:
    if task == "write":
        db.execute("CREATE TABLE t AS FROM read_csv(?)", [csv])
        db.execute("CHECKPOINT")
    began = time.perf_counter()
    quoted = "'" + file.replace("'", "''") + "'"
    db.execute(f"COPY t TO {quoted}" if task == "write" else f"CREATE TABLE t AS FROM {quoted}; CHECKPOINT")
    print("seconds", time.perf_counter() - began)
os.remove(path)
