.mode box
.print "== From a history to an estimate =="
.print "The table projects holds 180 synthetic projects, with their effort in hours."
SELECT name, size, lang, platform, team, reuse, effort FROM projects LIMIT 3;
.print ""
.print "m5p_fit grows a model tree, and model_save keeps it in the file:"
.print "  SELECT model_save('effort', m5p_fit('projects', 'effort', '{ignore: [id, name, finished, expert]}'));"
SELECT model_save('effort', m5p_fit('projects', 'effort', '{ignore: [id, name, finished, expert]}')) AS saved;
SELECT zone, condition, n, round(error_pct) AS error_pct FROM model_zones('effort');
.print ""
.print "predict_rows estimates the backlog, with ranges that should hold 80% of outcomes:"
.print "  SELECT * FROM predict_rows('effort', 'backlog');"
SELECT name, size, CAST(round(prediction) AS INTEGER) AS prediction, CAST(low AS INTEGER) AS low, CAST(high AS INTEGER) AS high, zone
FROM predict_rows('effort', 'backlog') JOIN backlog USING (id) LIMIT 4;
