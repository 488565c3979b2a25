-- flags:
-- flags: -header
CREATE TABLE t(id, name, "order");
INSERT INTO t VALUES (1, 'Zoë', 0.1), (22, 'it''s long enough', NULL), (333, '', x'41');
.mode
.mode csv
SELECT * FROM t;
.mode tabs
SELECT * FROM t;
.mode list
.separator ", " ";\n"
.nullvalue '\N'
SELECT * FROM t;
.separator "\t" \012
SELECT * FROM t;
.mode column
SELECT * FROM t;
.head off
SELECT * FROM t;
.mode box
SELECT * FROM t;
SELECT * FROM t WHERE 0;
SELECT 'one' || char(10) || 'a' || char(9) || 'b' AS tall, 2 AS n UNION ALL SELECT printf('%.70c', 'x'), 3;
.mode table --wrap 5
SELECT * FROM t;
.mode markdown
SELECT * FROM t;
.mode lines
SELECT * FROM t;
.mode quote
SELECT * FROM t;
.mode insert
SELECT * FROM t;
.headers yes
.mode insert copy
SELECT * FROM t;
.mode
.print
.print plain 'single \n' "double \"q\" \\ \101\n" tab\there
.timeout 1234
.mode list
PRAGMA busy_timeout;
.quit
SELECT 'not reached';
