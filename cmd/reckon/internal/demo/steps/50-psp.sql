.mode box
.print ""
.print "== One developer's next program =="
.print "The synthetic table programs holds six developers' phase times. psp_fit learns each one's pace:"
.print "  SELECT * FROM psp_predict('psp', '{person: dev2, loc: 400, familiarity: 4, complexity: 5, level: 3}');"
SELECT model_save('psp', psp_fit('programs')) AS saved, model_save('networks', psp_fit('programs', '{method: network}')) AS also;
SELECT phase, round(minutes) AS minutes, round(low) AS low, round(high) AS high
FROM psp_predict('psp', '{person: dev2, loc: 400, familiarity: 4, complexity: 5, level: 3}');
.print ""
.print "The published networks learn each phase as a ratio to coding time:"
.print "  SELECT * FROM model_history('networks') WHERE epoch = 100;"
SELECT network, round(accuracy, 2) AS accuracy, round(held_out_accuracy, 2) AS held_out_accuracy
FROM model_history('networks') WHERE epoch = 100;
.print "reckon psp keeps such a history as you work."
