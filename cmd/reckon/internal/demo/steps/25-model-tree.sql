.mode box
.print ""
.print "== A model that a person can read =="
.print "m5p_fit grows a model tree: it splits the projects into zones, each with an equation of its own."
.print "  SELECT model_save('effort', m5p_fit('projects', 'effort', '{ignore: [id, name, finished, expert]}'));"
SELECT model_save('effort', m5p_fit('projects', 'effort', '{ignore: [id, name, finished, expert]}')) AS saved;
SELECT zone, condition, n, round(error_pct) AS error_pct FROM model_zones('effort');
