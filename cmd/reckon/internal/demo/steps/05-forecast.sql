.mode box
.print ""
.print "Its figures come from SQL functions, which --sql prints. These are the dates if no new work is taken on:"
.print "  SELECT * FROM forecast_date('items', 40, '{as_of: 2026-12-15}');"
SELECT chance, date, days FROM forecast_date('items', 40, '{as_of: 2026-12-15}');
