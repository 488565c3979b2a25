package main

const typedTable = "CREATE TABLE t(a REAL, b INTEGER, c REAL, d REAL, e REAL, f REAL, g INTEGER, h REAL, lang TEXT, kind TEXT, y REAL)"

func sqliteShell(name string, args ...string) command {
	return command{name: name, args: append([]string{"sqlite3"}, args...)}
}

func duckDB(task, file string) command {
	return pythonScript("DuckDB", "duckdb", "duck.py", task, file, "{dir}/t.duckdb")
}

// sqliteAlone runs SQL on reckon's own engine, with no file to parse or encode: the least that an import or export could take.
func sqliteAlone(database, sql string) command {
	c := reckon(database, sql)
	c.name = "SQLite alone"
	return c
}

// importJob times the import of a file into a new database. The file is first exported, unless it exists.
func importJob(format, file string, rows int, peers ...command) job {
	const prepare = `rm -f "{dir}/new.db" && { test -f "$0" || "{reckon}" export "{db}" "$0" t; }`
	return job{
		name: "import " + format, data: projects(rows), before: &command{args: []string{"sh", "-c", prepare, file}},
		timed: reckon("import", "{dir}/new.db", file), peers: peers,
	}
}

func exportJob(format, file string, rows int, peers ...command) job {
	return job{name: "export " + format, data: projects(rows), timed: reckon("export", "{db}", file, "t"), peers: peers}
}

func init() {
	const csv, xlsx, parquet, json = "{dir}/t.csv", "{dir}/t.xlsx", "{dir}/t.parquet", "{dir}/t.json"
	const copyRows = "ATTACH '{db}' AS bench; CREATE TABLE t AS SELECT * FROM bench.t"
	const readRows = "SELECT count(a), count(b), count(c), count(d), count(e), count(f), count(g), count(h), count(lang), count(kind), count(y) FROM t"
	jobs = append(jobs,
		importJob("CSV", "{csv}", 1_000_000,
			sqliteShell("sqlite3 .import", "{dir}/new.db", typedTable, ".import --csv --skip 1 {csv} t"), duckDB("read", "{csv}")),
		exportJob("CSV", csv, 1_000_000,
			sqliteShell("sqlite3 -csv", "-csv", "-header", "{db}", ".once "+csv, "SELECT * FROM t"), duckDB("write", csv)),
		importJob("XLSX", xlsx, 100_000, pythonScript("python-calamine, reading only", "python_calamine", "calamine.py", xlsx)),
		exportJob("XLSX", xlsx, 100_000, pythonScript("pandas with openpyxl", "pandas, openpyxl", "excel.py", xlsx)),
		importJob("Parquet", parquet, 1_000_000, sqliteAlone("{dir}/new.db", copyRows), duckDB("read", parquet)),
		exportJob("Parquet", parquet, 1_000_000, sqliteAlone("{db}", readRows), duckDB("write", parquet)),
		importJob("JSON", json, 1_000_000, duckDB("read", json)),
		exportJob("JSON", json, 1_000_000, duckDB("write", json)),
	)
}
