.mode box
.print ""
.print "== From a history to an estimate =="
.print "The table projects holds 180 synthetic projects, with their effort in hours."
SELECT name, size, lang, platform, team, reuse, effort FROM projects LIMIT 3;
.print ""
.print "auto_fit learns from them with no tuning, and model_save keeps the model in the file:"
.print "  SELECT model_save('best', auto_fit('projects', 'effort', '{ignore: [id, name, finished, expert]}'));"
SELECT model_save('best', auto_fit('projects', 'effort', '{ignore: [id, name, finished, expert]}')) AS saved;
.print ""
.print "predict_rows estimates the backlog, with ranges that should hold 80% of outcomes:"
.print "  SELECT * FROM predict_rows('best', 'backlog');"
SELECT name, size, CAST(round(prediction) AS INTEGER) AS prediction, CAST(low AS INTEGER) AS low, CAST(high AS INTEGER) AS high
FROM predict_rows('best', 'backlog') JOIN backlog USING (id) LIMIT 4;
.print ""
.print "predict_total adds it up. The total stays under p90 nine times in ten:"
.print "  SELECT * FROM predict_total('best', 'backlog');"
SELECT n, CAST(expected AS INTEGER) AS expected, CAST(p10 AS INTEGER) AS p10, CAST(p50 AS INTEGER) AS p50, CAST(p90 AS INTEGER) AS p90
FROM predict_total('best', 'backlog');
