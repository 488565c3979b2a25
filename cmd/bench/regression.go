package main

func weka(name string, args ...string) command {
	return command{
		name: name, selfTimed: true, args: append([]string{"sh", "{peers}/weka.sh", "{csv}"}, args...),
		available: []string{"sh", "-c", `test -f "${WEKA_JAR:-/usr/share/java/weka.jar}"`},
	}
}

func fit(method string) command { return query("SELECT model_save('m', " + method + "_fit('t', 'y'))") }

// pairs gives predict every input of the projects data.
const pairs = "'a', a, 'b', b, 'c', c, 'd', d, 'e', e, 'f', f, 'g', g, 'h', h, 'lang', lang, 'kind', kind"

func init() {
	const saved = "SELECT model_save('m', m5p_fit('t', 'y'))"
	const medianSquare = "SELECT printf('(median r² %.0f)', pow(actual - prediction, 2)) FROM predict_rows('m', 't') " +
		"ORDER BY abs(actual - prediction) LIMIT 1 OFFSET 50000"
	cubist := rScript("Cubist", "Cubist", "cubist.R")
	sum := query("SELECT sum(a + b + c + d + e + f + g + h + lang + kind) FROM t")
	sum.name = "sum of the columns"
	jobs = append(jobs,
		job{name: "start", data: projects(1), timed: query("SELECT 1"),
			peers: []command{{name: "sqlite3", args: []string{"sqlite3", "{db}", "SELECT 1"}}}},
		job{name: "m5p_fit", data: projects(100_000), timed: fit("m5p"), peers: []command{cubist, weka("Weka M5P", "trees.M5P")}},
		job{name: "m5p_fit", data: projects(1_000_000), timed: fit("m5p")},
		job{name: "linear_fit", data: projects(100_000), timed: fit("linear"),
			peers: []command{weka("Weka LinearRegression", "functions.LinearRegression")}},
		job{name: "m5p_fit", data: projects(10_000), timed: fit("m5p"), peers: []command{cubist, weka("Weka M5P", "trees.M5P")}},
		job{name: "lms_fit", data: projects(100_000), timed: fit("lms"), peers: []command{rScript("R lqs", "MASS", "lqs.R")}, remark: medianSquare},
		job{name: "auto_fit", data: projects(100_000), timed: fit("auto"), peers: []command{cubist}},
		job{name: "compare_methods", data: projects(500), timed: query("SELECT * FROM compare_methods('t', 'y')"),
			peers: []command{weka("Weka M5P alone, whole command", "trees.M5P", "validate")}},
		job{name: "predict", data: projects(1_000_000), setup: saved, timed: query("SELECT sum(predict('m', " + pairs + ")) FROM t"),
			peers: []command{sum}},
		job{name: "predict_rows", data: projects(1_000_000), setup: saved, timed: query("SELECT sum(prediction) FROM predict_rows('m', 't')"),
			peers: []command{sum}},
	)
}
