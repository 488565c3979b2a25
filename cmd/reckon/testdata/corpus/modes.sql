-- flags:
CREATE TABLE t(id, "a long name", "order");
INSERT INTO t VALUES (1, 'Zoë', 0.1), (22, 'it''s long enough', NULL), ('x', '', x'4142'), (5, 'abcde,fghijk', '12'),
  (6, 'hello world and more-words/here' || char(10) || '<d> "q" \', 'a' || char(27) || 'b');
.mode batch --escape ascii
.mode ascii
SELECT * FROM t;
.mode batch --escape ascii
.mode box
SELECT * FROM t;
.mode batch --escape ascii
.mode c
SELECT * FROM t;
.mode batch --escape ascii
.mode column
SELECT * FROM t;
.mode batch --escape ascii
.mode count
SELECT * FROM t;
.mode batch --escape ascii
.mode csv
SELECT * FROM t;
.mode batch --escape ascii
.mode html
SELECT * FROM t;
.mode batch --escape ascii
.mode insert
SELECT * FROM t;
.mode batch --escape ascii
.mode jatom
SELECT * FROM t;
.mode batch --escape ascii
.mode jobject
SELECT * FROM t;
.mode batch --escape ascii
.mode json
SELECT * FROM t;
.mode batch --escape ascii
.mode line
SELECT * FROM t;
.mode batch --escape ascii
.mode list
SELECT * FROM t;
.mode batch --escape ascii
.mode off
SELECT * FROM t;
.mode batch --escape ascii
.mode psql
SELECT * FROM t;
.mode batch --escape ascii
.mode qbox
SELECT * FROM t;
.mode batch --escape ascii
.mode quote
SELECT * FROM t;
.mode batch --escape ascii
.mode table
SELECT * FROM t;
.mode batch --escape ascii
.mode tabs
SELECT * FROM t;
.mode batch --escape ascii
.mode tcl
SELECT * FROM t;
.mode batch --escape ascii
.mode split
SELECT * FROM t;
.mode batch --escape ascii
.mode box --border off
SELECT * FROM t;
.mode batch --escape ascii
.mode box --quote csv --titles sql
SELECT * FROM t;
.mode batch --escape ascii
.mode column --align CLR --widths 6,-8,0
SELECT * FROM t;
.mode batch --escape ascii
.mode insert copy --multiinsert 60 --titles on
SELECT * FROM t;
.mode batch --escape ascii
.mode insert --escape off
SELECT * FROM t;
.mode batch --escape ascii
.mode list --escape symbol --blob-quote size
SELECT * FROM t;
.mode batch --escape ascii
.mode csv --blob-quote hex --titles on
SELECT * FROM t;
.mode batch --escape ascii
.mode list --quote relaxed --blob-quote tcl
SELECT * FROM t;
.mode batch --escape ascii
.mode list --quote html --blob-quote json
SELECT * FROM t;
.mode batch --escape ascii
.mode line --linelimit 1 --titlelimit 4
SELECT * FROM t;
.mode batch --escape ascii
.mode box --wrap 6 --ww
SELECT * FROM t;
.mode batch --escape ascii
.mode table --wrap 8
SELECT * FROM t;
.mode batch --escape ascii
.mode box --wrap 6 --linelimit 2 --titlelimit 4
SELECT * FROM t;
.mode batch --escape ascii
.mode list --charlimit 12
SELECT * FROM t;
.mode batch --escape ascii
.mode tcl --titles on
SELECT * FROM t;
.mode batch --escape ascii
.mode line --colsep = --null N
SELECT * FROM t;
.mode batch --escape ascii
.mode box --titles off
SELECT * FROM t;
.mode batch --escape ascii
.mode box --limits on --quote on
SELECT * FROM t;
.mode batch
.mode
.mode table --wrap 0 --titles off --quote sql
.mode
.mode csv --colsep "\t" --tag mine
.mode column
SELECT 'one' || char(10) || 'a' || char(9) || 'b' AS tall, 2 AS n UNION ALL SELECT printf('%.70c', 'x'), 3;
SELECT * FROM t WHERE 0;
.width 3 -4
SELECT 1 AS a, 'b' AS b;
.width
.mode mine
SELECT 1, 2;
.mode --once json
SELECT 1 AS a;
SELECT 1 AS a;
.headers on
.mode markdown
SELECT id, 'text' AS b FROM t;
.mode insert copy
SELECT 1 AS a, NULL AS "order";
.head off
.mode box
SELECT 1 AS a;
.mode split --sw 30
SELECT value * 100 FROM generate_series(1, 17);
.mode batch --textjsonb on
SELECT jsonb('{"a":[1,2]}'), x'414243';
.separator ", " ";\n"
.nullvalue '\N'
SELECT 1, NULL;
.print
.print plain 'single \n' "double \"q\" \\ \101\x41\n" tab\there
.timeout 1234
.mode list
PRAGMA busy_timeout;
.quit
SELECT 'not reached';
