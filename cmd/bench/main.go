// Command bench times reckon beside whichever peers are installed, on synthetic
// data, and prints the ratios as a Markdown table.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
)

// job is one thing that users do. Each file of jobs adds its own from init.
type job struct {
	name string
	// data is imported as the table t of {db}, and is also the file {csv}.
	data dataset
	// setup is SQL that runs once, untimed.
	setup string
	// before, if set, runs untimed ahead of each timed run.
	before *command
	timed  command
	peers  []command
	// remark, if set, is SQL that runs afterwards and whose result follows the name.
	remark string
}

// command is a program with its arguments, in which {reckon}, {db}, {csv} and
// {dir}, a scratch folder, stand for paths, and {peers} for the peers' scripts.
type command struct {
	name string
	args []string
	// A self-timed command prints "seconds S" for the part that counts, then any
	// remark on the same line. Others are timed from start to exit.
	selfTimed bool
	// available, if set, is a command that succeeds where this one can run.
	available []string
}

// query is the command that runs SQL through reckon's command line.
func query(sql string) command { return reckon("{db}", sql) }

func reckon(args ...string) command {
	return command{name: "reckon", args: append([]string{"{reckon}"}, args...)}
}

var jobs []job

func main() {
	pattern := flag.String("run", "", "time only the jobs whose names match this regular expression")
	repeats := flag.Int("repeat", 3, "take the best of this many runs, or of fewer once they total 10 s")
	peers := flag.Bool("peers", true, "time the peers too")
	table := flag.String("table", "peers", "peers; sizes, for every function and command through each interface; or shapes")
	largest := flag.Int("rows", 1_000_000, "the largest size in the table of sizes")
	viaDriver := flag.String("driver", "", "only run the argument on this database through database/sql, as the table of sizes does")
	flag.Parse()
	tables := map[string]func(*bench) error{
		"peers":  func(b *bench) error { return b.besidePeers(*peers) },
		"sizes":  func(b *bench) error { return b.sizes(*largest) },
		"shapes": (*bench).shapes,
	}
	var err error
	switch {
	case *viaDriver != "":
		err = runThroughDriver(*viaDriver, flag.Arg(0))
	case tables[*table] == nil:
		err = fmt.Errorf("unknown table %q; choose peers, sizes or shapes", *table)
	default:
		err = benchmark(*pattern, *repeats, tables[*table])
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func benchmark(pattern string, repeats int, table func(*bench) error) error {
	selected, err := regexp.Compile(pattern)
	if err != nil {
		return err
	}
	root, err := os.MkdirTemp("", "reckon-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(root) }()
	b := &bench{root: root, reckon: filepath.Join(root, "reckon"), repeats: repeats, selected: selected}
	if err := b.prepare(); err != nil {
		return err
	}
	return table(b)
}

func (b *bench) besidePeers(peers bool) error {
	fmt.Println("| Job | Rows | Seconds | Peak MB | Peer | Peer's seconds | Ratio |\n| --- | ---: | ---: | ---: | --- | ---: | ---: |")
	for _, j := range jobs {
		if !peers {
			j.peers = nil
		}
		if b.selected.MatchString(j.name) {
			if err := b.report(j); err != nil {
				return fmt.Errorf("%s: %w", j.name, err)
			}
		}
	}
	return nil
}
