.mode box
.print ""
.print "== Which staffing policies lead where =="
.print "The simulator runs one project under 300 policies, and rules_fit relates them to effort, days and errors:"
.print "  CREATE TABLE runs AS SELECT * FROM simulate_policies(300, '{seed: 1}');"
.print "  SELECT model_save('policy', rules_fit('runs', 'jbszmd, schcdt, anerpt'));"
CREATE TABLE runs AS SELECT * FROM simulate_policies(300, '{seed: 1}');
SELECT model_save('policy', rules_fit('runs', 'jbszmd, schcdt, anerpt')) AS saved;
.print "The three commonest rules, with their confidence on fresh runs from rules_score"
.print "(asimdy is the days to assimilate a newcomer, and hiredy to hire one; jbszmd is the effort in person-days,"
.print "schcdt the working days to finish, and anerpt the errors per task):"
SELECT antecedent AS policy, replace(consequent, ' and ', char(10)) AS outcome, round(fresh.confidence, 2) AS confidence
FROM model_rules('policy') JOIN rules_score('policy', 'SELECT * FROM simulate_policies(500, ''{seed: 2}'')') AS fresh USING (rule)
ORDER BY rule LIMIT 3;
