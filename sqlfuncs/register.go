package sqlfuncs

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/host"
)

// Hooks let the host program show what functions have to say besides their
// results. Either may be nil. Both are called on the connection's goroutine.
type Hooks struct {
	// Note receives whatever was skipped, guessed or looks wrong.
	Note func(text string)
	// Progress is called during a long function, and last with fraction 1.
	Progress func(label string, fraction float64)
}

// MaxNesting limits how deeply sources may call functions that read sources.
const MaxNesting = 16

var errNesting = fmt.Errorf("sources nest more than %d deep, as when a view is fitted on itself; give the view another source", MaxNesting)

// session is what the functions share on one connection.
type session struct {
	conn  host.Conn
	hooks Hooks
	depth int // functions now running
	// tooDeep is set from when depth passes MaxNesting until the outermost function has failed.
	tooDeep bool
	saves   int      // models saved so far, which outdates cached names
	models  []*model // recently decoded, newest first
}

// Register adds every function to a connection.
func Register(h host.Host, hooks Hooks) error {
	s := &session{conn: h, hooks: hooks}
	var failures []error
	own := ownStatistics(h)
	for _, f := range catalog {
		if slices.Contains(own, f) {
			continue
		}
		if err := errors.Join(s.register(h, f), registerHint(h, f)); err != nil {
			failures = append(failures, fmt.Errorf("register %s: %w", f.Name, err))
		}
	}
	return errors.Join(failures...)
}

func (s *session) register(h host.Host, f *Function) error {
	switch {
	case f.aggregate != nil:
		return h.CreateAggregate(host.Aggregate{Name: f.Name, Flags: f.flags, New: f.aggregate})
	case f.scalar != nil:
		return h.CreateScalar(host.Scalar{Name: f.Name, Flags: f.flags, New: func() host.ScalarFunc {
			c := s.newCall(f)
			if f.perRow {
				return c.scalar
			}
			return remembering(c)
		}})
	}
	var args []string
	for _, name := range f.Args {
		args = append(args, strings.Trim(name, "[]"))
	}
	return h.CreateTable(host.Table{
		Name: f.Name, Flags: f.flags, Columns: f.Columns, Args: append(args, "options"),
		Epoch: func() int { return s.saves },
		New: func() host.TableFunc {
			c := s.newCall(f)
			return func(args []host.Value) (host.Rows, error) { return run(c, args, 0, f.rows) }
		},
	})
}

// registerHint answers a function's use in the wrong clause, of which SQLite
// would only say that there is no such function or table.
func registerHint(h host.Host, f *Function) error {
	switch {
	case f.rows != nil:
		return h.CreateScalar(host.Scalar{Name: f.Name, Flags: host.Innocuous, New: func() host.ScalarFunc {
			return func([]host.Value, uint64) (host.Value, error) {
				return host.Null, fmt.Errorf("%s returns rows; use it as SELECT * FROM %s", f.Name, f.Signature())
			}
		}})
	case f.scalar != nil:
		refuse := func([]host.Value) (host.Rows, error) {
			return nil, fmt.Errorf("%s returns one value; use it as SELECT %s", f.Name, f.Signature())
		}
		return h.CreateTable(host.Table{
			Name: f.Name, Flags: host.Innocuous, Columns: []string{"value"}, Args: []string{"1", "2", "3", "4"},
			New: func() host.TableFunc { return refuse },
		})
	default:
		return nil
	}
}

func (c *call) scalar(args []host.Value, stamp uint64) (host.Value, error) {
	return run(c, args, stamp, c.function.scalar)
}

// run calls a function's body, and puts the function's name on its error.
func run[T any](c *call, args []host.Value, stamp uint64, body func(*call) (T, error)) (result T, err error) {
	c.depth++
	defer func() { c.depth-- }()
	c.tooDeep = c.depth > MaxNesting
	if c.tooDeep {
		return result, errNesting
	}
	if err = c.begin(args, stamp); err == nil {
		result, err = body(c)
		c.tellNotes()
	}
	if err == nil || errors.Is(err, host.ErrInterrupted) {
		return result, err
	}
	if c.tooDeep {
		err = errNesting // without a name for each level
	}
	if host.CodeOf(err) == host.Denied {
		err = fmt.Errorf("%w; this program's authorizer must let reckon read the source, "+
			"and run PRAGMA table_info, table_xinfo, table_list, function_list and module_list", err)
	}
	return result, fmt.Errorf("%s: %w", c.function.Name, err)
}

// remembering answers repeated calls in one statement from memory, so that
// predict(m5p_fit(...), ...) fits once and not for every row. Marking fits
// deterministic would do that too, but would let them into indexes.
func remembering(c *call) host.ScalarFunc {
	type answer struct {
		args   []host.Value
		saves  int
		result host.Value
	}
	var answers []answer
	return func(args []host.Value, _ uint64) (host.Value, error) {
		for _, a := range answers {
			if a.saves == c.saves && slices.Equal(a.args, args) {
				return a.result, nil
			}
		}
		a := answer{args: host.CloneAll(args), saves: c.saves}
		var err error
		a.result, err = c.scalar(a.args, 0)
		if err == nil {
			answers = remember(answers, a, 4)
		}
		return a.result, err
	}
}

// remember puts item first in a list of at most limit recent items.
func remember[T any](recent []T, item T, limit int) []T {
	return slices.Insert(recent[:min(len(recent), limit-1)], 0, item)
}
