"""Time pandas reading or writing a workbook: excel.py CSV read|write XLSX."""
import sys
import time

import pandas

csv, task, workbook = sys.argv[1:]
table = pandas.read_csv(csv)
began = time.perf_counter()
if task == "read":
    pandas.read_excel(workbook, engine="openpyxl")
else:
    table.to_excel(workbook, index=False, engine="openpyxl")
print("seconds", time.perf_counter() - began)
