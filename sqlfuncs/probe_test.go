package sqlfuncs_test

import (
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/reckon/reckon/sqlfuncs/sqltest"
)

// The programs, sizes and answers are those of the exercises of Watts Humphrey's
// Personal Software Process course. Each answer must match to its last printed
// digit, or within 2e-7 where it has more digits than that.
func TestProbeGivesThePublishedAnswers(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec(`CREATE TABLE past (proxy_size, plan_size, actual_size, actual_time); INSERT INTO past VALUES
		(130, 163, 186, 15.0), (650, 765, 699, 69.9), (99, 141, 132, 6.5), (150, 166, 272, 22.4), (128, 137, 291, 28.4),
		(302, 355, 331, 65.9), (95, 136, 199, 19.4), (945, 1206, 1890, 198.7), (368, 433, 788, 38.8), (961, 1130, 1601, 138.2)`)
	const columns = "beta0, beta1, r, r * r, estimate, high - estimate, low, high, significance"
	for _, c := range []struct{ method, quantity, published string }{
		{"A", "size", "-22.55253275 1.727932426 0.954496574 0.91106371 644.4293838 230.0017197 414.427664 874.4311035 0.0000177517"},
		{"A", "time", "-4.038881575 0.16812665 0.933306898 0.871061766 60.85800528 27.55764748 33.3003578 88.41565276 0.0000798203"},
		{"B", "size", "-23.92 1.43097 0.9631 0.9276 528.4294"},
		{"B", "time", "-4.604 0.140164 0.9480 0.8988 49.4994"},
	} {
		row := db.Rows("SELECT "+columns+" FROM probe_estimate('past', 386, json_object('method', ?)) WHERE quantity = ?", c.method, c.quantity)[0]
		for j, printed := range strings.Fields(c.published) {
			want, _ := strconv.ParseFloat(printed, 64)
			_, decimals, _ := strings.Cut(printed, ".")
			tolerance := max(math.Pow10(-len(decimals))/2, 2e-7*min(1, math.Abs(want)))
			if got := row[j].Float(); !(math.Abs(got-want) <= tolerance) {
				t.Errorf("method %s, %s, %s: got %v, want %s", c.method, c.quantity, strings.Split(columns, ", ")[j], got, printed)
			}
		}
	}
	// A's slope for time, 0.168, is over 1.5 times the past 0.0944 hours a line.
	db.Want("SELECT quantity, method, round(estimate, 2) FROM probe_estimate('past', 386)", "size|A|644.43\ntime|B|49.5")
	db.Want("SELECT round(estimate, 2) FROM probe_estimate('past', 386, '{method: C}')", "532.42\n60.82")

	db.Exec(`CREATE TABLE classes (size, items); INSERT INTO classes VALUES
		(18, 3), (18, 3), (25, 3), (31, 3), (37, 3), (82, 5), (82, 4), (87, 4), (89, 4), (230, 10), (85, 3), (87, 3), (558, 10);
		CREATE TABLE chapters AS SELECT value AS size FROM json_each('[7, 12, 10, 12, 10, 12, 12, 12, 12, 8, 8, 8, 20, 14, 18, 12]')`)
	const sizes = "SELECT group_concat(printf('%s %.4f', label, size)) FROM probe_sizes"
	db.Want(sizes+"('classes')", "VS 4.3953,S 8.5081,M 16.4696,L 31.8811,VL 61.7137")
	db.Want(sizes+"('chapters')", "VS 6.3375,S 8.4393,M 11.2381,L 14.9650,VL 19.9280")
}

func TestProbeFallsBack(t *testing.T) {
	db := sqltest.Open(t)
	db.Exec("CREATE TABLE past(proxy_size, plan_size, actual_size, actual_time)")
	const estimate = "SELECT method, round(estimate), round(low), round(high) FROM probe_estimate('past', 100)"
	db.Want(estimate, "D|||\nD|||")
	db.Exec("INSERT INTO past VALUES (NULL, 100, 150, 10)")
	db.Want(estimate, "C|150||\nC|10||")
	db.Exec("INSERT INTO past VALUES (NULL, 300, 330, 60)")
	db.Want(estimate, "C|120|110|150\nC|18|10|20")
	db.WantError("SELECT * FROM probe_estimate('past', 100, '{method: B}')", "needs 3 programs with plan_size")
	db.WantError("SELECT * FROM probe_estimate('past', NULL)", "proxy_size")
	db.WantError("SELECT * FROM probe_estimate('SELECT 1 AS x', 5)", "actual_size")
	db.WantError("SELECT * FROM probe_estimate('SELECT 1 AS plan_size, -2 AS actual_time', 5)", "actual_time", "-2")
	// The logarithms 0, 1 and 2, to base 10, have mean 1 and deviation 1.
	db.Want("SELECT round(size, 6) FROM probe_sizes('SELECT column1 AS size FROM (VALUES (1), (10), (100), (NULL), (0))')", "0.1\n1\n10\n100\n1000")
	db.WantError("SELECT * FROM probe_sizes('SELECT 5 AS size')", "at least 2")
}
