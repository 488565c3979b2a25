//go:build unix

package main

import (
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"testing"
	"time"
)

var (
	kills    = flag.Int("kills", 30, "how many times to kill a command that writes")
	killSeed = flag.Uint64("kill-seed", 1, "the seed of the moments to kill at")
)

// process is a running reckon.
type process struct {
	*exec.Cmd
	done chan struct{}
}

func start(t *testing.T, command *exec.Cmd) process {
	t.Helper()
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	p := process{command, make(chan struct{})}
	go func() {
		_ = command.Wait()
		close(p.done)
	}()
	t.Cleanup(p.kill)
	return p
}

func (p process) kill() {
	_ = p.Process.Kill()
	<-p.done
}

func (p process) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// await polls until happened is true or the process has ended.
func (p process) await(happened func() bool) {
	for !happened() && !p.ended() {
		runtime.Gosched()
	}
}

func writing() bool {
	_, err := os.Stat(faultDB + "-journal")
	return err == nil
}

func TestKilledWriteIsWholeOrAbsent(t *testing.T) {
	database := prepareFaults(t)
	before, random := contents(t), rand.New(rand.NewPCG(*killSeed, 0))
	midWrite := 0
	for i, op := range operations {
		restore(t, database)
		began := time.Now()
		p := start(t, exec.Command("reckon", op.args...))
		p.await(writing)
		untilWrite := time.Since(began)
		<-p.done
		whole, after := time.Since(began), contents(t)
		if !p.ProcessState.Success() || after == before {
			t.Fatalf("%s fails or changes nothing when left alone", op.name)
		}
		for round := i; round < *kills; round += len(operations) {
			restore(t, database)
			p, window := start(t, exec.Command("reckon", op.args...)), whole
			// The write may be a small part of the run, so most rounds aim at it.
			if random.IntN(4) > 0 {
				p.await(writing)
				window -= untilWrite
			}
			moment := time.Now().Add(time.Duration(random.Float64() * float64(window)))
			p.await(func() bool { return time.Now().After(moment) })
			p.kill()
			if writing() {
				midWrite++
			}
			if got := contents(t); got != after && (got != before || p.ProcessState.Success()) {
				t.Fatalf("round %d, %s: the database holds\n%s\nwant\n%s\nor\n%s", round, op.name, got, before, after)
			}
		}
	}
	t.Logf("%d kills, %d of them inside a write", *kills, midWrite)
	if midWrite == 0 && *kills >= 20 {
		t.Error("no kill came inside a write")
	}
}
