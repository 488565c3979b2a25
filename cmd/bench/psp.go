package main

import (
	"fmt"
	"math"
	"math/rand/v2"
)

// programs is a PSP history of ten programs a person.
func programs(rows int) dataset {
	return dataset{"programs", rows, "person,seq,loc,planned,familiarity,complexity,level,analysis,design,code,test", func(r *rand.Rand, i int) string {
		loc, familiarity, complexity, level := 100+r.IntN(2400), r.IntN(8), r.IntN(8), i/10%8
		noisy := func(x float64) float64 { return x * math.Exp(0.2*r.NormFloat64()) }
		code := noisy(float64(loc) * (1.5 - 0.1*float64(level)))
		return fmt.Sprintf("%d,%d,%d,%.0f,%d,%d,%d,%.1f,%.1f,%.1f,%.1f", i/10, i%10, loc, noisy(2*code), familiarity, complexity, level,
			noisy(code*(0.8-0.1*float64(familiarity))), noisy(code*(0.1+0.1*float64(complexity))), code, noisy(code*0.2))
	}}
}

func init() {
	jobs = append(jobs,
		job{name: "psp_fit, networks", data: programs(200), timed: query("SELECT length(psp_fit('t', '{method: network, held_out: 0}'))"),
			peers: []command{pythonScript("scikit-learn MLPClassifier", "sklearn", "mlp.py")}},
		job{name: "psp_fit", data: programs(25_000), timed: query("SELECT length(psp_fit('t'))")},
		job{name: "psp_backtest", data: programs(25_000), timed: query("SELECT count(*) FROM psp_backtest('t')")},
	)
}
