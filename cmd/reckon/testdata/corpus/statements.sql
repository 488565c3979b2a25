-- flags:
-- flags: -csv -header
-- flags: -json
# A comment in the style of a Unix shell.
/* A comment; with a semicolon
.print and a dot command */
CREATE TABLE t(a, [b;c], `d;e`); CREATE TABLE log(entry);
CREATE TRIGGER logged AFTER INSERT ON t BEGIN
  INSERT INTO log VALUES ('one;');
  INSERT INTO log SELECT CASE WHEN new.a > 1 THEN 'big' ELSE 'small'
  END;
END; INSERT INTO t VALUES (1, 2, 3);
INSERT INTO t VALUES (2, 'a;
.quit
b', '--') RETURNING a; -- the end;
SELECT * FROM t; SELECT * FROM log;;
;
SELECT 'go'
go
SELECT 6
/
SELECT 1 /* ; */ + -- ;
 2 AS n;
BEGIN; DELETE FROM t; SELECT changes(); ROLLBACK;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 4)
SELECT i, sum(i) OVER (ORDER BY i) AS running, json_object('i', i) AS j FROM n;
PRAGMA table_info(t);
EXPLAIN QUERY PLAN SELECT * FROM t ORDER BY a;
SELECT 'no semicolon at the end' AS last
