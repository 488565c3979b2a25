-- flags:
-- flags: -csv -header
-- flags: -json
.parameter list
.parameter init
.parameter set :size 400
.param set @lang 3GL
.parameter set $text "'007'"
.parameter set :sum "(SELECT 1 + 0.5)"
.parameter set ?1 first
INSERT INTO temp.sqlite_parameters VALUES (':direct', x'41');
.parameter list
SELECT ?, :size, @lang, $text, :sum, :direct, :unset, typeof(:size);
.parameter unset :size
SELECT :size;
.parameter clear
SELECT @lang;
SELECT * FROM generate_series(1, 10, 4);
SELECT * FROM generate_series(1, 10, -4);
SELECT * FROM generate_series(3, 1);
SELECT * FROM generate_series(1, NULL);
SELECT * FROM generate_series('1', 2.9, 0);
SELECT * FROM generate_series(5) LIMIT 2;
SELECT a.value, b.value FROM generate_series(1, 3) AS a, generate_series(a.value, 3) AS b ORDER BY 1 DESC, 2;
