package formula_test

import (
	"fmt"

	f "github.com/reckon/reckon/algorithms/formula"
)

func ExampleMergeLookups() {
	indicator := func(labels ...string) f.Expr { return f.Case(f.In("lang", labels...), f.Number(1), f.Number(0)) }
	merged := f.MergeLookups(f.Sum(
		f.Product(f.Number(10), indicator("C", "Go", "Java")),
		f.Product(f.Number(5), indicator("C")),
	))
	for cases := merged.Args; len(cases) > 1; cases = cases[2:] {
		fmt.Println(cases[0].Labels, cases[1].Value)
	}
	// Output:
	// [C] 15
	// [Go Java] 10
}
