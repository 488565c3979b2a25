package main

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/reckon/reckon/sqlfuncs/driver"
)

// runThroughDriver runs a query of one value as a Go program would.
func runThroughDriver(path, sql string) error {
	db, err := driver.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()
	var result []byte
	return db.QueryRow(sql).Scan(&result)
}

// time returns a probe's timing through each interface: the command line, and if
// all is set, database/sql and the extension. A failure is shown as such.
func (b *bench) time(p probe, rows int, all bool) (seconds string, peakMB int) {
	sql := strings.ReplaceAll(p.sql, "{n}", strconv.Itoa(rows))
	commands := []command{query(sql)}
	var before *command
	if p.args != nil {
		commands[0] = reckon(p.args...)
		if at := slices.Index(commands[0].args, "{fresh}"); at >= 0 {
			commands[0].args[at], before = "{dir}/fresh.db", &command{args: []string{"rm", "-f", "{dir}/fresh.db"}}
		}
	} else if all {
		commands = append(commands, command{args: []string{os.Args[0], "-driver", "{db}", sql}})
		if extension := loaded(sql); b.installed(extension) {
			commands = append(commands, extension)
		}
	}
	var cells []string
	for _, c := range commands {
		t, err := b.best(c, before)
		cells, peakMB = append(cells, strconv.FormatFloat(t.seconds, 'g', 2, 64)), max(peakMB, t.peakMB)
		if err != nil {
			cells[len(cells)-1] = "failed"
			fmt.Fprintln(os.Stderr, err)
		} else if t.seconds >= 10 {
			cells[len(cells)-1] = fmt.Sprintf("%.0f", t.seconds)
		}
	}
	return strings.Join(cells, " / "), peakMB
}

// sweep prints a line for each probe, with a column for each data set.
func (b *bench) sweep(probes []probe, sets []dataset, headings []string, all bool) error {
	probes = slices.DeleteFunc(slices.Clone(probes), func(p probe) bool { return !b.selected.MatchString(p.name) })
	lines := make([]string, len(probes))
	for _, data := range sets {
		if err := b.load(data, probeSetup); err != nil {
			return fmt.Errorf("%s: %w", data.name, err)
		}
		for k, p := range probes {
			if p.rows > 0 && data.rows > p.rows {
				lines[k] += " |"
				continue
			}
			seconds, peakMB := b.time(p, data.rows, all)
			lines[k] += fmt.Sprintf(" %s (%d) |", seconds, peakMB)
			fmt.Fprintf(os.Stderr, "%s, %d rows: %s %s (%d)\n", data.name, data.rows, p.name, seconds, peakMB)
		}
	}
	fmt.Printf("| Job | %s |\n| --- |%s\n", strings.Join(headings, " | "), strings.Repeat(" ---: |", len(sets)))
	for k, p := range probes {
		fmt.Printf("| %s |%s\n", p.name, lines[k])
	}
	return nil
}

func (b *bench) sizes(largest int) error {
	var sets []dataset
	var headings []string
	for _, rows := range slices.Compact([]int{100, min(10_000, largest), largest}) {
		sets, headings = append(sets, projects(rows)), append(headings, fmt.Sprint(rows, " rows"))
	}
	return b.sweep(probes(), sets, headings, true)
}

// reshaped returns the projects data with each row's cells changed.
func reshaped(name string, change func(r *rand.Rand, i int, cells []string) []string) dataset {
	plain := projects(100_000)
	return dataset{name, plain.rows, plain.header, func(r *rand.Rand, i int) string {
		return strings.Join(change(r, i, strings.Split(plain.line(r, i), ",")), ",")
	}}
}

func (b *bench) shapes() error {
	const lang, kind, y = 8, 9, 10
	wide := reshaped("200 columns, 10,000 rows", func(r *rand.Rand, _ int, cells []string) []string {
		for len(cells) < 200 {
			cells = append(cells, fmt.Sprintf("%.3f", r.NormFloat64()))
		}
		return cells
	})
	for wide.rows = 10_000; strings.Count(wide.header, ",") < 199; {
		wide.header += fmt.Sprint(",x", strings.Count(wide.header, ","))
	}
	labels := func(column, n int) func(*rand.Rand, int, []string) []string {
		return func(r *rand.Rand, _ int, cells []string) []string {
			cells[column] += fmt.Sprint("-", r.IntN(n))
			return cells
		}
	}
	sets := []dataset{
		projects(100_000), wide, reshaped("504 labels", labels(lang, 84)), reshaped("1,000 groups", labels(kind, 250)),
		reshaped("half NULL", func(r *rand.Rand, _ int, cells []string) []string {
			for j := range y {
				if r.IntN(2) == 0 {
					cells[j] = ""
				}
			}
			return cells
		}),
		reshaped("heavy ties", func(_ *rand.Rand, _ int, cells []string) []string {
			for j, cell := range cells {
				if x, err := strconv.ParseFloat(cell, 64); err == nil {
					cells[j] = strconv.FormatFloat(x, 'g', 1, 64)
				}
			}
			return cells
		}),
		reshaped("sorted", func(_ *rand.Rand, i int, cells []string) []string {
			cells[0], cells[y] = fmt.Sprint(1+float64(i)/7), fmt.Sprint(100+i*i/1000)
			return cells
		}),
	}
	headings := []string{"plain"}
	for _, data := range sets[1:] {
		headings = append(headings, data.name)
	}
	return b.sweep(readers, sets, headings, false)
}
