.mode box
.print ""
.print "Its figures come from SQL functions, which --sql prints. This one dates any 40 items, by their number and not their hours:"
.print "  SELECT * FROM forecast_date('items', 40, '{as_of: 2026-12-15}');"
SELECT chance, date, days FROM forecast_date('items', 40, '{as_of: 2026-12-15}');
