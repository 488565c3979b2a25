.mode box
.print ""
.print "== How far to trust it =="
.print "compare_methods scores each method on projects it has not seen, beside the experts' own guesses:"
.print "  SELECT * FROM compare_methods('projects', 'effort', '{versus: expert, ignore: [id, name, finished, expert]}');"
SELECT method, CAST(round(mae) AS INTEGER) AS "mean miss in hours", round(pred25, 2) AS "share within 25%", round(coverage, 2) AS "ranges that held"
FROM compare_methods('projects', 'effort', '{versus: expert, ignore: [id, name, finished, expert]}') ORDER BY 2;
