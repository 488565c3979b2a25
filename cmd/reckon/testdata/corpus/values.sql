-- flags:
-- flags: -csv
-- flags: -json
-- flags: -header -nullvalue NULL
-- flags: -header -csv -separator ;
-- flags: -separator ; -csv -nullvalue n/a
-- flags: -csv -separator : -newline |
-- flags: -quote -header
-- flags: -box
-- flags: -header -column -nullvalue -
-- flags: -header -tabs
-- flags: -header -ascii
-- flags: -line
-- flags: -noheader -html
.mode --escape ascii
CREATE TABLE t(id INTEGER PRIMARY KEY, "a b", "it's");
INSERT INTO t("a b", "it's") VALUES
  ('plain', 0), ('', -1), (NULL, 9223372036854775807), ('x,y', -9223372036854775808),
  ('say "hi"', 1.5), ('it''s', 0.1), (' padded ', 100.0), ('Zoë 日本語', 1.0 / 3), ('semi;colon', -2.0 / 3),
  ('two' || char(10) || 'lines', 1e15), ('cr' || char(13, 10), 1e14), ('tab' || char(9), 1e-4), (char(1, 8, 12), 1e-5),
  ('back\slash/', 123456789012345678.0), ('=1+2', 1e100), ('007', -0.0), ('<b>&', 1.7976931348623157e308), ('a|b', -5e-324),
  (x'414243', 0.1 + 0.2), (x'', 999999999999999.9), ('1.0', 1234567890123.125), ('-', 2.5e20);
SELECT * FROM t;
SELECT * FROM t WHERE 0;
SELECT count(*), avg(id), sum(id) / 7.0, 1 AS same, 2 AS same FROM t;
SELECT CAST(1.0 / 3 AS TEXT), 0.1 + 0.2 || '', round(2.0 / 3, 4), printf('%.2f', 1.256), typeof(1e3);
