"""Time python-calamine reading a workbook's first sheet into lists: calamine.py CSV XLSX."""
import sys
import time

from python_calamine import CalamineWorkbook

began = time.perf_counter()
rows = CalamineWorkbook.from_path(sys.argv[2]).get_sheet_by_index(0).to_python()
print("seconds", time.perf_counter() - began)
