package sqlfuncs

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/source"
)

// statistics are the aggregates that some builds of SQLite have and others lack. A host keeps its own.
var statistics = []*Function{
	statistic("median(x)", "The middle value, or the mean of the middle two.",
		"median(effort)", func() runningStatistic { return &runningPercentile{} }),
	statistic("percentile(x, percent)", "The value below which this percent of the values lie, from 0 to 100, interpolated between two values.",
		"percentile(effort, 90)", func() runningStatistic { return &runningPercentile{whole: 100} }),
	statistic("percentile_cont(x, fraction)", "As percentile, for a fraction from 0 to 1.",
		"percentile_cont(effort, 0.9)", func() runningStatistic { return &runningPercentile{whole: 1} }),
	statistic("percentile_disc(x, fraction)", "As percentile_cont, but the lower of the two values instead of one between them.",
		"percentile_disc(effort, 0.9)", func() runningStatistic { return &runningPercentile{whole: 1, discrete: true} }),
	statistic("stddev(x)", "The sample standard deviation, which divides by one less than the count; NULL for one value.",
		"stddev(effort)", func() runningStatistic { return &runningDeviation{} }),
}

func statistic(signature, text, example string, create func() runningStatistic) *Function {
	name, args, _ := strings.Cut(strings.TrimSuffix(signature, ")"), "(")
	f := &Function{
		Name: name, Group: Statistics, Args: strings.Split(args, ", "), flags: pure,
		Summary: text + " An aggregate, also over windows. It skips NULL, and is NULL for no rows.",
		Example: "SELECT " + example + " FROM projects",
	}
	f.aggregate = func() host.Accumulator { return &statisticWindow{function: f, runningStatistic: create()} }
	return f
}

// ownStatistics returns those of the statistics that the connection has already.
// Compiling a call would tell too, but would wait for a locked database.
func ownStatistics(conn host.Conn) (own []*Function) {
	// If the host's authorizer denies this, it gets them all.
	_ = host.Each(conn, "PRAGMA function_list", nil, func(row []host.Value) error {
		for _, f := range statistics {
			if strings.EqualFold(f.Name, row[0].Bytes()) {
				own = append(own, f)
			}
		}
		return nil
	})
	return own
}

// runningStatistic is a statistic of a queue of numbers.
type runningStatistic interface {
	add(x float64)
	// remove takes out the oldest number, which is x.
	remove(x float64)
	value() float64
}

// statisticWindow feeds SQL values to a runningStatistic.
type statisticWindow struct {
	function *Function
	runningStatistic
}

func (s *statisticWindow) Step(args []host.Value) error {
	if len(args) != len(s.function.Args) {
		return fmt.Errorf("%s: wrong number of arguments; call it as %s", s.function.Name, s.function.Signature())
	}
	if p, ok := s.runningStatistic.(*runningPercentile); ok && len(args) > 1 {
		if err := p.setRank(args[1]); err != nil {
			return fmt.Errorf("%s: %s %w", s.function.Name, s.function.Args[1], err)
		}
	}
	return s.feed(args[0], s.add)
}

func (s *statisticWindow) Inverse(args []host.Value) error { return s.feed(args[0], s.remove) }

func (s *statisticWindow) feed(v host.Value, use func(x float64)) error {
	x, err := source.Number(v)
	if err != nil {
		return fmt.Errorf("%s: %w; set it to NULL to skip the row", s.function.Name, err)
	}
	if !frame.Missing(x) {
		use(x)
	}
	return nil
}

func (s *statisticWindow) Value() (host.Value, error) { return host.Real(s.value()), nil }

// runningPercentile follows SQLite's percentile extension.
type runningPercentile struct {
	whole    float64 // the rank of the largest value, or 0 for the median
	discrete bool

	rank    float64
	hasRank bool
	values  []float64
	sorted  bool // once a window has asked for a value, they are kept so
}

func (p *runningPercentile) setRank(v host.Value) error {
	rank, err := source.Number(v)
	switch {
	case err != nil || math.IsNaN(rank) || rank < 0 || rank > p.whole:
		return fmt.Errorf("is %.40q, but must be a number from 0 to %v", v, p.whole)
	case p.hasRank && rank != p.rank:
		return fmt.Errorf("must be the same for every row, but is %v and then %v", p.rank, rank)
	}
	p.rank, p.hasRank = rank, true
	return nil
}

func (p *runningPercentile) add(x float64) {
	at := len(p.values)
	if p.sorted {
		at, _ = slices.BinarySearch(p.values, x)
	}
	p.values = slices.Insert(p.values, at, x)
}

func (p *runningPercentile) remove(x float64) {
	p.sort()
	at, _ := slices.BinarySearch(p.values, x)
	p.values = slices.Delete(p.values, at, at+1)
}

func (p *runningPercentile) sort() {
	if !p.sorted {
		slices.Sort(p.values)
		p.sorted = true
	}
}

func (p *runningPercentile) value() float64 {
	if len(p.values) == 0 {
		return math.NaN()
	}
	p.sort()
	fraction := 0.5
	if p.whole > 0 {
		fraction = p.rank / p.whole
	}
	place, beyond := math.Modf(fraction * float64(len(p.values)-1))
	below := p.values[int(place)]
	if p.discrete || beyond == 0 {
		return below
	}
	return below + (p.values[int(place)+1]-below)*beyond
}

// centredSums are the count, the mean and the sum of squared deviations of some numbers.
type centredSums struct{ count, mean, squares float64 }

func (a centredSums) merge(b centredSums) centredSums {
	count, gap := a.count+b.count, b.mean-a.mean
	if a.count == 0 {
		return b
	}
	return centredSums{count, a.mean + gap*b.count/count, a.squares + b.squares + gap*gap*a.count*b.count/count}
}

// runningDeviation keeps its queue as two stacks, and so never subtracts: a huge
// value that has left a window leaves no rounding error behind.
type runningDeviation struct {
	newer     []float64
	newerSums centredSums
	// older[i] covers the newest i+1 of the older numbers.
	older []centredSums
}

func (d *runningDeviation) add(x float64) {
	d.newer = append(d.newer, x)
	d.newerSums = d.newerSums.merge(centredSums{count: 1, mean: x})
}

func (d *runningDeviation) remove(float64) {
	if len(d.older) == 0 {
		var all centredSums
		for _, x := range slices.Backward(d.newer) {
			all = all.merge(centredSums{count: 1, mean: x})
			d.older = append(d.older, all)
		}
		d.newer, d.newerSums = d.newer[:0], centredSums{}
	}
	d.older = d.older[:len(d.older)-1]
}

func (d *runningDeviation) value() float64 {
	all := d.newerSums
	if len(d.older) > 0 {
		all = all.merge(d.older[len(d.older)-1])
	}
	if all.count < 2 {
		return math.NaN()
	}
	return math.Sqrt(all.squares / (all.count - 1))
}
