// Package console holds what every command shares: notes and progress on
// standard error, and a database opened with reckon's functions.
package console

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/reckon/reckon/internal/note"
)

const (
	// barDelay keeps a bar from flashing up for work that ends at once.
	barDelay = 250 * time.Millisecond
	barSteps = 1000
	// maxNotes bounds the notes printed, and so remembered, between two resets.
	maxNotes = 200
)

// Console prints notes and progress. Any goroutine may use it.
type Console struct {
	mu       sync.Mutex
	w        io.Writer
	terminal bool
	noted    map[string]bool
	label    string
	started  time.Time
	bar      *progressbar.ProgressBar
}

// New returns a console that writes to w, and draws bars if w is a terminal.
func New(w io.Writer) *Console {
	return &Console{w: w, terminal: IsTerminal(w), noted: map[string]bool{}}
}

// IsTerminal reports whether a reader or writer is a terminal.
func IsTerminal[T any](stream T) bool {
	file, ok := any(stream).(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// Note prints text, unless it has been printed already.
func (c *Console) Note(text string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.noted[text] || len(c.noted) > maxNotes {
		return
	}
	c.noted[text] = true
	if len(c.noted) > maxNotes {
		text = fmt.Sprintf("further notes are left out after %d", maxNotes)
	}
	if c.bar != nil {
		_ = c.bar.Clear()
	}
	fmt.Fprintln(c.w, "note:", note.Printable(text))
}

// ForgetNotes lets each note be printed again.
func (c *Console) ForgetNotes() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.noted)
}

// Progress shows how far the labelled work has come, in a terminal only.
// A fraction of 1 removes the bar.
func (c *Console) Progress(label string, fraction float64) {
	if !c.terminal {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if fraction >= 1 || label != c.label {
		if c.bar != nil {
			_ = c.bar.Finish()
		}
		c.bar, c.label, c.started = nil, label, time.Now()
	}
	if fraction >= 1 {
		c.label = ""
		return
	}
	if c.bar == nil {
		if time.Since(c.started) < barDelay {
			return
		}
		c.bar = progressbar.NewOptions(barSteps, progressbar.OptionSetWriter(c.w), progressbar.OptionSetDescription(note.Printable(label)),
			progressbar.OptionSetWidth(30), progressbar.OptionClearOnFinish(), progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false), progressbar.OptionThrottle(50*time.Millisecond))
	}
	_ = c.bar.Set(int(max(fraction, 0) * barSteps))
}

// EndProgress removes any bar.
func (c *Console) EndProgress() { c.Progress("", 1) }
