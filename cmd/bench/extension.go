package main

// loaded runs SQL in the stock shell. Asking whether it is available builds the extension.
func loaded(sql string) command {
	return command{name: "sqlite3 with the extension", args: []string{"sqlite3", "{db}", ".load {reckon}.so", sql}, available: []string{
		"sh", "-c", "sqlite3 -version && { test -f {reckon}.so || go build -tags libreckon -buildmode=c-shared -o {reckon}.so " + module + "/cmd/libreckon; }",
	}}
}

// In these jobs the peer is the extension, so the ratio is its time over reckon's.
func init() {
	for _, j := range []struct {
		name string
		rows int
		sql  string
	}{
		{"m5p_fit", 100_000, "SELECT length(m5p_fit('t', 'y'))"},
		{"linear_fit", 1_000_000, "SELECT length(linear_fit('t', 'y'))"},
		{"kmeans_fit", 100_000, "SELECT length(kmeans_fit('t', '{k: 5}'))"},
		{"predict", 1_000_000, "SELECT sum(predict('m', " + pairs + ")) FROM t"},
		{"predict_rows", 1_000_000, "SELECT sum(prediction) FROM predict_rows('m', 't')"},
	} {
		jobs = append(jobs, job{
			name: "extension " + j.name, data: projects(j.rows), setup: "SELECT model_save('m', m5p_fit('SELECT * FROM t LIMIT 100000', 'y'))",
			timed: query(j.sql), peers: []command{loaded(j.sql)},
		})
	}
}
