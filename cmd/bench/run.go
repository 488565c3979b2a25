package main

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

//go:embed peers
var peerScripts embed.FS

const module = "github.com/reckon/reckon"

type bench struct {
	root, reckon string
	repeats      int
	selected     *regexp.Regexp
	paths        *strings.Replacer
}

type timing struct {
	seconds float64
	peakMB  int
	remark  string
}

// prepare builds reckon and unpacks the peers' scripts.
func (b *bench) prepare() error {
	if out, err := exec.Command("go", "build", "-o", b.reckon, module+"/cmd/reckon").CombinedOutput(); err != nil {
		return fmt.Errorf("build reckon: %w: %s", err, out)
	}
	return os.CopyFS(b.root, peerScripts)
}

// load makes a fresh {dir}, imports a data set into its {db} and runs setup there.
func (b *bench) load(data dataset, setup string) error {
	dir := filepath.Join(b.root, "job")
	csv, err := data.file(b.root)
	if err = errors.Join(err, os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
		return err
	}
	b.paths = strings.NewReplacer("{reckon}", b.reckon, "{db}", filepath.Join(dir, "bench.db"), "{csv}", csv,
		"{dir}", dir, "{peers}", filepath.Join(b.root, "peers"))
	for _, step := range []command{reckon("import", "{db}", "{csv}", "--table", "t"), query("SELECT 1; " + setup)} {
		if _, err := b.once(step); err != nil {
			return err
		}
	}
	return nil
}

// report times one job and its peers, and prints a line for each peer.
func (b *bench) report(j job) error {
	if err := b.load(j.data, j.setup); err != nil {
		return err
	}
	ours, err := b.best(j.timed, j.before)
	if err != nil {
		return err
	}
	if j.remark != "" {
		remark, err := exec.Command(b.reckon, b.paths.Replace("{db}"), j.remark).Output()
		ours.remark = strings.TrimSpace(string(remark))
		if err != nil {
			return err
		}
	}
	line := fmt.Sprintf("| %s | %d | %.3g | %d |", strings.TrimSpace(j.name+" "+ours.remark), j.data.rows, ours.seconds, ours.peakMB)
	if len(j.peers) == 0 {
		fmt.Println(line, "| | |")
	}
	for _, peer := range j.peers {
		if !b.installed(peer) {
			fmt.Println(line, peer.name, "| not installed | |")
			continue
		}
		theirs, err := b.best(peer, j.before)
		if err != nil {
			return err
		}
		fmt.Printf("%s %s | %.3g | %.3g× |\n", line, strings.TrimSpace(peer.name+" "+theirs.remark), theirs.seconds, theirs.seconds/ours.seconds)
	}
	return nil
}

func (b *bench) installed(c command) bool {
	if c.available != nil {
		_, err := b.once(command{args: c.available})
		return err == nil
	}
	_, err := exec.LookPath(b.paths.Replace(c.args[0]))
	return err == nil
}

// best returns the quickest of several runs. Very quick commands run more often.
func (b *bench) best(c command, before *command) (timing, error) {
	var best timing
	began := time.Now()
	for run := 0; run == 0 || run < b.repeats && time.Since(began) < 10*time.Second || time.Since(began) < 100*time.Millisecond; run++ {
		if before != nil {
			if _, err := b.once(*before); err != nil {
				return best, err
			}
		}
		t, err := b.once(c)
		if err != nil {
			return best, err
		}
		if run == 0 || t.seconds < best.seconds {
			best = t
		}
	}
	return best, nil
}

func (b *bench) once(c command) (timing, error) {
	args := make([]string, len(c.args))
	for i, arg := range c.args {
		args[i] = b.paths.Replace(arg)
	}
	process := exec.Command(args[0], args[1:]...)
	var stdout, stderr bytes.Buffer
	process.Stderr = &stderr
	if c.selfTimed {
		process.Stdout = &stdout
	}
	began := time.Now()
	if err := process.Run(); err != nil {
		return timing{}, fmt.Errorf("%.200s: %w: %.500s", strings.Join(args, " "), err, stderr.String())
	}
	t := timing{seconds: time.Since(began).Seconds(), peakMB: peakMB(process.ProcessState)}
	if !c.selfTimed {
		return t, nil
	}
	_, line, _ := strings.Cut(stdout.String(), "seconds ")
	line, _, _ = strings.Cut(line, "\n")
	seconds, remark, _ := strings.Cut(strings.TrimSpace(line), " ")
	var err error
	t.seconds, err = strconv.ParseFloat(seconds, 64)
	t.remark = remark
	return t, err
}
