.mode box
.print ""
.print "== How far to trust it =="
.print "compare_methods scores each method on projects it has not seen, beside the experts' own guesses:"
.print "  SELECT * FROM compare_methods('projects', 'effort', '{versus: expert, ignore: [id, name, finished, expert]}');"
SELECT method, round(mae) AS mae, round(mmre, 2) AS mmre, round(pred25, 2) AS pred25, round(coverage, 2) AS coverage
FROM compare_methods('projects', 'effort', '{versus: expert, ignore: [id, name, finished, expert]}') ORDER BY 2;
.print ""
.print "auto_fit needs no tuning, and predict_total adds up a backlog with its risk:"
.print "  SELECT * FROM predict_total('best', 'backlog');"
SELECT model_save('best', auto_fit('projects', 'effort', '{ignore: [id, name, finished, expert]}')) AS saved;
SELECT n, round(expected) AS expected, round(p10) AS p10, round(p50) AS p50, round(p90) AS p90 FROM predict_total('best', 'backlog');
