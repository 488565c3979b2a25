package dialect_test

import (
	"math"
	"math/rand/v2"
	"strings"

	"github.com/reckon/reckon/internal/host"
)

// The columns of the synthetic table, named to need every kind of quoting.
const (
	size  = `size "net"`
	team  = `team's \ count`
	reuse = "re`use [%] #1"
	lang  = `lang, "main" \`
	grade = "order"
	code  = "true"
)

var (
	langs  = []string{`C++ 'modern'`, `c++ 'MODERN'`, `say "hi"`, `back\slash\`, ` two  spaces `, "${env:HOME}; -- *", "größe", `\'`, strings.Repeat("long ", 60)}
	grades = []float64{1, 2, 2.5, 10}
	codes  = []string{"007", "7", "7.0", "x"}
)

// projects returns synthetic rows. Fresh ones also hold unseen categories and
// numbers far outside the usual range.
func projects(rows int, fresh bool) table {
	data := table{
		names: []string{"id", size, team, reuse, lang, grade, code, "effort"},
		kinds: []host.Kind{host.KindInteger, host.KindReal, host.KindInteger, host.KindReal, host.KindText, host.KindReal, host.KindText, host.KindReal},
	}
	r := rand.New(rand.NewPCG(uint64(rows), 1))
	for i := range rows {
		s, n, u := math.Round(math.Exp(6+r.NormFloat64())*10)/10, 1+r.IntN(12), float64(r.IntN(20))/20
		l, g, c := r.IntN(len(langs)), r.IntN(len(grades)), r.IntN(len(codes))
		effort := 3 * math.Pow(s, 0.9) * math.Sqrt(float64(n)) * (1.5 - u) * float64(1+l%3) * float64(2+g) * float64(1+c) * math.Exp(0.1*r.NormFloat64())
		row := []host.Value{host.Integer(i + 1), host.Real(s), host.Integer(n), host.Real(u), host.Text(langs[l]), host.Real(grades[g]), host.Text(codes[c]), host.Real(effort)}
		odd := []host.Value{1: host.Real(-40), host.Integer(0), host.Real(1e6), host.Text("C++ 'Modern'"), host.Real(3), host.Text("07")}
		for j := 1; j < len(odd); j++ {
			if chance := r.Float64(); chance < 0.04 || fresh && chance < 0.12 {
				row[j] = host.Null
			} else if fresh && chance < 0.2 {
				row[j] = odd[j]
			}
		}
		data.rows = append(data.rows, row)
	}
	return data
}
