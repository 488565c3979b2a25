package sqlfuncs

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

// call is a function in use by one statement. Its arguments change from row to
// row, and its caches last until the statement ends.
type call struct {
	*session
	function    *Function
	least, most int // arguments, without the options

	args  []host.Value // without the options
	stamp uint64
	opts  options.Values
	// notes were made during this call. A fit puts them in its model.
	notes []note.Note

	optionsText string
	resolved    resolvedModels
	pairs       []*pairBinding
	lastScorer  lastScorer
	forecasts   forecastCache
	noted       map[string]bool
}

func (s *session) newCall(f *Function) *call {
	c := &call{session: s, function: f, most: len(f.Args), opts: options.Defaults(f.Options)}
	for _, name := range f.Args {
		if name == "…" {
			c.most = math.MaxInt
		} else if name[0] != '[' {
			c.least++
		}
	}
	return c
}

// begin takes one call's arguments, and splits off and checks its options.
func (c *call) begin(args []host.Value, stamp uint64) error {
	text := ""
	if last := len(args) - 1; last >= c.least && c.function.takesOptions() {
		// An object in an optional argument's place is the options.
		isObject := strings.HasPrefix(strings.TrimSpace(args[last].Bytes()), "{")
		if last == c.most || isObject {
			args, text = args[:last], args[last].String()
		}
	}
	if len(args) < c.least || len(args) > c.most {
		return fmt.Errorf("wrong number of arguments; call it as %s", c.function.Signature())
	}
	c.args, c.stamp, c.notes = args, stamp, nil
	if text != c.optionsText {
		text = strings.Clone(text)
		opts, err := options.Read(c.function.Options, text)
		if err != nil {
			return err
		}
		c.opts, c.optionsText = opts, text
	}
	return nil
}

// given reports whether argument i is present and not NULL.
func (c *call) given(i int) bool { return i < len(c.args) && !c.args[i].IsNull() }

func (c *call) argName(i int) string {
	return strings.Trim(c.function.Args[min(i, len(c.function.Args)-1)], "[]")
}

// text returns argument i, which must not be NULL.
func (c *call) text(i int) (string, error) {
	if !c.given(i) {
		return "", fmt.Errorf("%s is NULL; call it as %s", c.argName(i), c.function.Signature())
	}
	return c.args[i].String(), nil
}

// number returns argument i as a finite number, or NaN when it is NULL.
func (c *call) number(i int) (float64, error) {
	x, err := source.Number(c.args[i])
	if err != nil {
		return 0, fmt.Errorf("%s: %w", c.argName(i), err)
	}
	return x, nil
}

// integer returns argument i, which must be a whole number from low to high.
func (c *call) integer(i, low, high int) (int, error) {
	x, err := source.Number(c.args[i])
	inRange := x >= float64(low) && x <= float64(high)
	if err != nil || x != math.Trunc(x) || !inRange {
		return 0, fmt.Errorf("%s is %.40q, but must be a whole number from %d to %d", c.argName(i), c.args[i], low, high)
	}
	return int(x), nil
}

// note records what was skipped, guessed or looks wrong. The host is told when the call ends.
func (c *call) note(notes ...note.Note) {
	for _, n := range notes {
		if !slices.Contains(c.notes, n) {
			c.notes = append(c.notes, n)
		}
	}
}

// remark records notes of no particular kind.
func (c *call) remark(texts ...string) { c.note(note.Remarks(texts...)...) }

// tellNotes passes the call's notes to the host, the weightiest first.
func (c *call) tellNotes() {
	note.Sort(c.notes)
	for _, n := range c.notes {
		c.tell(n.String())
	}
}

// A statement passes on at most this many different notes for one function.
const mostNotes = 100

// tell passes a note to the host, once a statement.
func (c *call) tell(text string) {
	if c.hooks.Note == nil || c.noted[text] || len(c.noted) >= mostNotes {
		return
	}
	if c.noted == nil {
		c.noted = map[string]bool{}
	}
	c.noted[text] = true
	c.hooks.Note(text)
}

// Options that choose a source's columns and rows.
var (
	idOption      = options.Spec{Name: "id", Type: options.Text, Summary: "The column that identifies rows."}
	seedOption    = options.Spec{Name: "seed", Type: options.Integer, Default: "1", Summary: "The seed of every random choice."}
	columnOptions = []options.Spec{
		{Name: "features", Type: options.Names, Summary: "The only columns to use. By default, all but identifiers and those that give the target away."},
		{Name: "ignore", Type: options.Names, Summary: "Columns to leave out."},
		{Name: "categorical", Type: options.Names, Summary: "Columns whose numbers are labels."},
		idOption,
	}
)

// fitOptions returns a function's own options followed by those of every fit.
func fitOptions(own ...options.Spec) []options.Spec {
	return slices.Concat(own, columnOptions, []options.Spec{seedOption})
}

func (c *call) seed() uint64 { return uint64(c.opts.Int("seed")) }

// read loads the source in argument i, adding the column options to request,
// and notes the columns that it leaves out and the values that look wrong.
func (c *call) read(i int, request source.Request) (*source.Table, error) {
	text, err := c.text(i)
	if err != nil {
		return nil, err
	}
	if c.opts.Has("features") {
		request.Features = c.opts.Names("features")
	}
	request.Ignore = slices.Concat(request.Ignore, c.opts.Names("ignore"))
	request.Categorical = slices.Concat(request.Categorical, c.opts.Names("categorical"))
	request.ID, request.Identify = c.opts.Text("id"), slices.Contains(c.function.Columns, "id")
	if err := c.setWordsApart(&request); err != nil {
		return nil, err
	}
	table, err := source.Read(c.conn, text, request)
	if err != nil {
		return nil, err
	}
	c.note(table.Notes...)
	if !request.AsIs {
		c.noteSuspects(table, request.Targets)
	}
	return table, nil
}

// compute runs work, which must not use the connection or make notes, while
// this goroutine watches for an interrupt and reports progress.
func (c *call) compute(work func(ctx context.Context) error) error {
	var meter parallel.Meter
	ctx, cancel := context.WithCancel(parallel.WithMeter(context.Background(), &meter))
	defer cancel()
	done := make(chan error, 1)
	go func() {
		var err error
		defer func() { done <- err }()
		defer host.Recover(&err)
		err = work(ctx)
	}()
	tick := time.NewTicker(50 * time.Millisecond)
	defer tick.Stop()
	for shown := false; ; {
		select {
		case err := <-done:
			if shown {
				c.hooks.Progress(c.function.Name, 1)
			}
			if ctx.Err() != nil {
				return host.ErrInterrupted
			}
			return err
		case <-tick.C:
			if c.conn.Interrupted() {
				cancel()
			} else if c.hooks.Progress != nil {
				shown = true
				c.hooks.Progress(c.function.Name, min(meter.Fraction(), 0.99))
			}
		}
	}
}
