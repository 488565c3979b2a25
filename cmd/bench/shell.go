package main

func init() {
	both := func(name string, args ...string) job {
		return job{name: name, data: projects(1_000_000), timed: command{args: append([]string{"{reckon}"}, args...)},
			peers: []command{{name: "sqlite3", args: append([]string{"sqlite3"}, args...)}}}
	}
	jobs = append(jobs,
		both("shell -csv", "-csv", "{db}", "SELECT * FROM t"),
		both("shell -json", "-json", "{db}", "SELECT * FROM t"),
		both("shell .dump", "{db}", ".dump"),
		both("shell .import", ":memory:", ".import --csv {csv} t"),
		both("shell .import, typed table", ":memory:", typedTable, ".import --csv --skip 1 {csv} t"),
	)
}
