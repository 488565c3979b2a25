package main

import (
	"bufio"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// dataset is a synthetic CSV file.
type dataset struct {
	name   string
	rows   int
	header string
	line   func(r *rand.Rand, i int) string
}

// file writes the data set into dir, unless it is there already.
func (d dataset) file(dir string) (string, error) {
	path := filepath.Join(dir, fmt.Sprintf("%s-%d.csv", d.name, d.rows))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		return path, nil
	} else if err != nil {
		return "", err
	}
	out, r := bufio.NewWriter(file), rand.New(rand.NewPCG(1, 2))
	fmt.Fprintln(out, d.header)
	for i := range d.rows {
		fmt.Fprintln(out, d.line(r, i))
	}
	return path, errors.Join(out.Flush(), file.Close())
}

// projects has eight numeric and two categorical columns, and a skewed, noisy
// target y.
func projects(rows int) dataset {
	return dataset{"projects", rows, "a,b,c,d,e,f,g,h,lang,kind,y", func(r *rand.Rand, _ int) string {
		a, b, c, d := math.Exp(5+r.NormFloat64()), 1+r.IntN(20), r.Float64(), 10*r.Float64()
		e, f, g, h := r.NormFloat64(), math.Exp(r.NormFloat64()), r.IntN(5), 100*r.Float64()
		lang, kind := r.IntN(6), r.IntN(4)
		y := 8 * math.Pow(a, 0.9+0.05*float64(kind)) * math.Pow(float64(b), 0.3) * (1 + 0.2*float64(lang)) *
			(1.5 - c) * math.Exp(0.1*e+0.4*r.NormFloat64())
		if d > 7 {
			y *= 1.5
		}
		return fmt.Sprintf("%.1f,%d,%.3f,%.2f,%.4f,%.3f,%d,%.2f,lang%d,kind%d,%.1f", a, b, c, d, e, f, g, h, lang, kind, y)
	}}
}
