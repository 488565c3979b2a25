.mode box
.print ""
.print "== Kinds of project =="
.print "kmeans_fit chooses the number of clusters, and model_clusters describes them in the data's own units:"
.print "  SELECT model_save('kinds', kmeans_fit('projects', '{features: [size, team, effort]}'));"
SELECT model_save('kinds', kmeans_fit('projects', '{features: [size, team, effort]}')) AS saved;
SELECT cluster, n, group_concat(feature || ' ' || CAST(round(mean) AS INTEGER), ', ') AS means FROM model_clusters('kinds') GROUP BY cluster;
.print ""
.print "apriori lists what tends to go together:"
.print "  SELECT * FROM apriori('projects', '{features: [lang, platform, size, effort], consequent: effort}');"
SELECT antecedent, consequent, n, round(confidence, 2) AS confidence
FROM apriori('projects', '{features: [lang, platform, size, effort], consequent: effort}') LIMIT 3;
