package display

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/reckon/reckon/internal/host"
)

const (
	// directRows is how many rows are printed before a second core is worth starting.
	directRows = 1000
	// The size at which a batch of rows is handed over.
	batchCells, batchText = 16 << 10, 256 << 10
)

// PrintAll gives the printer row, which may be nil, and the rows that follow
// it in stmt. A long result is printed on one core while SQLite steps on another.
func PrintAll(p Printer, stmt host.Stmt, row []host.Value) (err error) {
	for n := 0; row != nil; n++ {
		if n == directRows {
			return printBehind(p, stmt, row)
		}
		if err := p.Row(row); err != nil {
			return err
		}
		row, err = stmt.Step()
	}
	return err
}

func printBehind(p Printer, stmt host.Stmt, row []host.Value) (err error) {
	const inFlight = 3
	full, free, columns := make(chan []host.Value, inFlight), make(chan []host.Value, inFlight), len(row)
	for range inFlight {
		free <- make([]host.Value, 0, batchCells+columns)
	}
	var failure atomic.Pointer[error]
	var printing sync.WaitGroup
	printing.Go(func() {
		for cells := range full {
			for row := range slices.Chunk(cells, columns) {
				if err := p.Row(row); err != nil {
					stop := err
					failure.CompareAndSwap(nil, &stop)
					break
				}
			}
			free <- cells[:0]
		}
	})
	for row != nil && failure.Load() == nil {
		var text strings.Builder
		cells := <-free
		for ; row != nil && len(cells) < batchCells && text.Len() < batchText; row, err = stmt.Step() {
			cells = appendKept(cells, row, &text)
		}
		full <- cells
	}
	close(full)
	printing.Wait()
	if failure.Load() != nil {
		return *failure.Load()
	}
	return err
}

// appendKept appends a borrowed row, moving its text into one shared buffer.
func appendKept(cells, row []host.Value, text *strings.Builder) []host.Value {
	cells = append(cells, row...)
	for i, v := range row {
		if v.Kind == host.KindText || v.Kind == host.KindBlob {
			start := text.Len()
			text.WriteString(v.Bytes())
			kept := &cells[len(cells)-len(row)+i]
			*kept = host.Text(text.String()[start:])
			kept.Kind = v.Kind
		}
	}
	return cells
}
