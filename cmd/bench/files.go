package main

import "strings"

const typedTable = "CREATE TABLE t(a REAL, b INTEGER, c REAL, d REAL, e REAL, f REAL, g INTEGER, h REAL, lang TEXT, kind TEXT, y REAL)"

func init() {
	sqlite3 := func(name string, args ...string) command {
		return command{name: name, args: append([]string{"sqlite3"}, args...)}
	}
	pandas := func(task string) []command {
		return []command{pythonScript("pandas with openpyxl", "pandas, openpyxl", "excel.py", task, "{dir}/t.xlsx")}
	}
	duckdb := func(task, file string) command {
		return pythonScript("DuckDB", "duckdb", "duck.py", task, file, "{dir}/t.duckdb")
	}
	fresh := &command{args: []string{"rm", "-f", "{dir}/new.db"}}
	jobs = append(jobs,
		job{
			name: "import CSV", data: projects(1_000_000), before: fresh, timed: reckon("import", "{dir}/new.db", "{csv}"),
			peers: []command{sqlite3("sqlite3 .import", "{dir}/new.db", typedTable, ".import --csv --skip 1 {csv} t"), duckdb("read", "{csv}")},
		},
		job{
			name: "export CSV", data: projects(1_000_000), timed: reckon("export", "{db}", "{dir}/t.csv", "t"),
			peers: []command{sqlite3("sqlite3 -csv", "-csv", "-header", "{db}", ".once {dir}/t.csv", "SELECT * FROM t"), duckdb("write", "{dir}/t.csv")},
		},
		job{
			name: "import XLSX", data: projects(100_000), before: new(reckon("export", "{db}", "{dir}/t.xlsx", "t")),
			timed: reckon("import", "{dir}/new.db", "{dir}/t.xlsx", "--replace"), peers: pandas("read"),
		},
		job{name: "export XLSX", data: projects(100_000), timed: reckon("export", "{db}", "{dir}/t.xlsx", "t"), peers: pandas("write")},
	)
	for _, format := range []string{"Parquet", "JSON"} {
		file := "{dir}/t." + strings.ToLower(format)
		export := reckon("export", "{db}", file, "t")
		jobs = append(jobs,
			job{name: "import " + format, data: projects(1_000_000), before: &export, timed: reckon("import", "{dir}/t.db", file, "--replace"), peers: []command{duckdb("read", file)}},
			job{name: "export " + format, data: projects(1_000_000), timed: export, peers: []command{duckdb("write", file)}},
		)
	}
}
