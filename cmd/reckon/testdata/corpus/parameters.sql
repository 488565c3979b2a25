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
SELECT * FROM generate_series(10, 1, -4);
SELECT * FROM generate_series(1) WHERE value < 3;
SELECT * FROM generate_series(1, 1e18, 7) WHERE value BETWEEN 1e17 AND 100000000000000020;
SELECT * FROM generate_series(20, 0, -3) WHERE value > 4.5 AND value <= 14;
SELECT * FROM generate_series(-9) WHERE value > -3.5 AND value < -0.5;
SELECT * FROM generate_series(1) WHERE value = 4000000000;
SELECT * FROM generate_series(9223372036854775805) WHERE value <= 9223372036854775807;
SELECT * FROM generate_series WHERE value BETWEEN 3 AND 5;
SELECT a.value, b.value FROM generate_series(1, 3) AS a CROSS JOIN generate_series(1) AS b WHERE b.value < a.value;
SELECT median(value), percentile(value, 37), percentile_cont(value, 0.9), percentile_disc(value, 0.9) FROM generate_series(3, 50, 4);
SELECT median(value * value % 7) OVER (ORDER BY value ROWS 3 PRECEDING) AS m FROM generate_series(1, 7);
