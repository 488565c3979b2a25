// Package parallel spreads work over the processor's cores. It is the only
// place where a method starts goroutines, so that a panic in one becomes an
// error rather than the end of the program that hosts reckon.
package parallel

import (
	"context"
	"fmt"
	"runtime"
	"sync"
	"sync/atomic"
)

// For calls do for 0 to n-1, in no fixed order, and waits. After an error or a
// cancellation it starts no more calls; of several errors it returns the one
// with the lowest index. Results must depend on the index alone.
func For(ctx context.Context, n int, do func(i int) error) error {
	var (
		next    atomic.Int64
		mu      sync.Mutex
		failure error
		failed  = n
		workers sync.WaitGroup
	)
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			if err := guarded(ctx, i, do); err != nil {
				next.Store(int64(n))
				mu.Lock()
				if i < failed {
					failure, failed = err, i
				}
				mu.Unlock()
			}
		}
	}
	for range min(n, runtime.GOMAXPROCS(0)) - 1 {
		workers.Go(work)
	}
	work()
	workers.Wait()
	return failure
}

func guarded(ctx context.Context, i int, do func(int) error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("internal error, please report it: %v", cause)
		}
	}()
	if err := ctx.Err(); err != nil {
		return err
	}
	return do(i)
}

// Blocks calls do for consecutive ranges of at most size of the n positions.
// The ranges do not depend on the number of cores; start/size numbers them.
func Blocks(ctx context.Context, n, size int, do func(start, end int) error) error {
	return For(ctx, (n+size-1)/size, func(block int) error {
		return do(block*size, min(n, (block+1)*size))
	})
}
