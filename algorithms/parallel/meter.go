package parallel

import (
	"context"
	"sync/atomic"
)

// Meter counts how much of a job is done. A nil Meter counts nothing.
type Meter struct {
	done, total atomic.Int64
}

type meterKey struct{}

// WithMeter returns a context whose work reports to m.
func WithMeter(ctx context.Context, m *Meter) context.Context {
	return context.WithValue(ctx, meterKey{}, m)
}

// Expect announces a job of the given number of steps and returns the meter to
// advance. Only the first job to announce itself gets one: a fit inside a
// validation must not restart the validation's count.
func Expect(ctx context.Context, steps int) *Meter {
	m, _ := ctx.Value(meterKey{}).(*Meter)
	if m == nil || !m.total.CompareAndSwap(0, int64(steps)) {
		return nil
	}
	return m
}

// Advance records finished steps.
func (m *Meter) Advance(steps int) {
	if m != nil {
		m.done.Add(int64(steps))
	}
}

// Fraction is the share of the job that is done.
func (m *Meter) Fraction() float64 {
	return min(1, float64(m.done.Load())/float64(max(1, m.total.Load())))
}
