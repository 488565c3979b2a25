-- flags:
-- flags: -csv
-- flags: -json
SELECT writefile('in/a.csv', char(65279) || 'id,name,,note,last' || char(13, 10) || '1,"x,y",,"say ""hi""",007' || char(13, 10)
  || '2, pad ,"",in"side,"two' || char(10) || 'lines"') AS bytes;
SELECT length(readfile('in/a.csv')) AS n, typeof(readfile('in/a.csv')) AS t, readfile('absent') IS NULL AS absent;
.import --csv in/a.csv a
SELECT *, typeof(id) FROM a;
CREATE TABLE typed(id INTEGER, name, x, note, last REAL);
.import --csv --skip 1 in/a.csv typed
SELECT * FROM typed;
SELECT writefile('other.csv', 'a,b,c' || char(10) || '1,2,3' || char(10)) AS bytes;
.import --csv --schema temp other.csv other
SELECT * FROM temp.other;
.once once.txt
SELECT 1 AS a; SELECT 2 AS b;
SELECT CAST(readfile('once.txt') AS TEXT) AS once;
.output all.txt
.print first
SELECT 3 AS c;
.output
SELECT CAST(readfile('all.txt') AS TEXT) AS output;
SELECT writefile('two.sql', 'SELECT 4 AS d;' || char(10) || 'SELECT 5 AS e;' || char(10) || '.quit' || char(10) || 'SELECT 6;') AS bytes;
.once first.txt
.read two.sql
.once dump.sql
.dump typed
.backup copy.db
.open --new fresh.db
.read dump.sql
SELECT * FROM typed;
.open copy.db
.mode tabs
.once --bom t.tsv
SELECT id, name FROM typed;
SELECT hex(readfile('t.tsv'));
CREATE TABLE again(id, name);
.import t.tsv again
SELECT * FROM again;
.import --colsep , other.csv commas
SELECT * FROM commas;
.mode csv
.import --csv other.csv crlf
SELECT * FROM crlf;
.import other.csv lf
SELECT * FROM lf;
.mode csv
SELECT * FROM lf;
