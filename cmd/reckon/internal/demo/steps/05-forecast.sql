.mode box
.print "== When will it be done? =="
.print "The table items holds a synthetic team's work items. forecast_date dates the next 40, from its pace so far:"
.print "  SELECT * FROM forecast_date('items', 40, '{as_of: 2026-12-15}');"
SELECT chance, date, days FROM forecast_date('items', 40, '{as_of: 2026-12-15}');
.print ""
