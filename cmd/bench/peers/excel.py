"""Time pandas writing a workbook: excel.py CSV XLSX."""
import sys
import time

import pandas

csv, workbook = sys.argv[1:]
table = pandas.read_csv(csv)
began = time.perf_counter()
table.to_excel(workbook, index=False, engine="openpyxl")
print("seconds", time.perf_counter() - began)
