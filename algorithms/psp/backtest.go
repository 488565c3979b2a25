package psp

import (
	"context"
	"slices"

	"github.com/reckon/reckon/algorithms/parallel"
)

// Backtest predicts each project of h without seeing it or its author's later
// work. People are dealt into five groups. Each group's projects are predicted
// in their authors' order, from everyone outside the group and the group's
// earlier projects. A person's record is always up to date; the rest is fitted
// again whenever the usable history has grown by a tenth (by half for the
// networks). With nothing to learn from, the starting point predicts.
func Backtest(ctx context.Context, h History, o Options, level float64) ([]Prediction, error) {
	const groups = 5
	if o.Start == nil {
		o.Start = Start()
	}
	b := backtest{History: h, options: o, level: level, place: make([]int, len(h)), predictions: make([]Prediction, len(h))}
	var members [groups][]int
	person := -1
	for i := range h {
		if h.starts(i) {
			person++
		} else {
			b.place[i] = b.place[i-1] + 1
		}
		members[person%groups] = append(members[person%groups], i)
	}
	b.meter = parallel.Expect(ctx, len(h))
	return b.predictions, parallel.For(ctx, groups, func(g int) error { return b.group(ctx, members[g]) })
}

type backtest struct {
	History
	options     Options
	level       float64
	place       []int // among the author's projects, from 0
	predictions []Prediction
	meter       *parallel.Meter
}

func (b *backtest) group(ctx context.Context, members []int) (err error) {
	growth := 1.1
	if b.options.Networks {
		growth = 1.5
	}
	unseen := make([]bool, len(b.History))
	for _, i := range members {
		unseen[i] = true
	}
	slices.SortStableFunc(members, func(i, j int) int { return b.place[i] - b.place[j] })
	start := b.options.Start
	m := &Model{Personal: &Personal{Equations: start.Equations, Shares: start.Shares, People: map[string]Record{}}}
	fitted := 0
	var train History
	for done, i := range members {
		if known := len(b.History) - len(members) + done; float64(known) > growth*float64(fitted) {
			train = slices.Grow(train[:0], known)
			for j := range b.History {
				if !unseen[j] {
					train = append(train, b.History[j])
				}
			}
			if m, err = Fit(ctx, train, b.options); err != nil {
				return err
			}
			fitted = known
		}
		if p := &b.History[i]; m.Networks != nil {
			b.predictions[i] = m.Networks.Spread.around(m.Networks.minutes(p.Plan), b.level)
		} else {
			r := m.Personal.People[p.Person]
			b.predictions[i] = m.Personal.predict(&r, p.Plan, b.level)
			m.Personal.observe(&r, p)
			m.Personal.People[p.Person] = r
		}
		unseen[i] = false
		b.meter.Advance(1)
		if done%1024 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
	}
	return nil
}
