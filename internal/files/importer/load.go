package importer

import (
	"context"
	"fmt"
	"slices"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// A batch is sent once it holds this many values or bytes of text.
const (
	batchValues = 16384
	batchBytes  = 4 << 20
)

// batch is either the columns, which start the table afresh, or some rows.
type batch struct {
	columns []cell.Field
	// all names the file's columns, with the empty ones that are left out.
	all    []string
	values []host.Value
	bytes  int
}

// pipe is the sink through which the reading goroutine feeds the inserting one.
type pipe struct {
	ctx     context.Context
	full    chan batch
	spare   chan []host.Value
	current batch
	all     []string
}

// Start implements tabular.Sink.
func (p *pipe) Start(columns []cell.Field) error {
	p.current = batch{columns: columns, all: p.all}
	return p.flush()
}

// Row implements tabular.Sink.
func (p *pipe) Row(_ int, values []host.Value) error {
	p.current.values = append(p.current.values, values...)
	for i := range values {
		p.current.bytes += len(values[i].Bytes())
	}
	if len(p.current.values) < batchValues && p.current.bytes < batchBytes {
		return nil
	}
	return p.flush()
}

func (p *pipe) flush() error {
	select {
	case p.full <- p.current:
	case <-p.ctx.Done():
		return p.ctx.Err()
	}
	p.current = batch{}
	select {
	case p.current.values = <-p.spare:
	default:
	}
	return nil
}

// load stores one table, parsing on one goroutine while it inserts on the caller's.
func load(ctx context.Context, db host.Transactor, t target, options Options) (Result, error) {
	w, err := newWriter(db, t.name, options)
	if err != nil {
		return Result{}, err
	}
	defer w.close()

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	p := &pipe{ctx: ctx, full: make(chan batch, 4), spare: make(chan []host.Value, 8)}
	t.table.Adjust = func(columns []cell.Field, rules *cell.Rules) {
		p.all = cell.Names(columns)
		w.adjust(columns, rules)
	}
	var notes []note.Hint
	var readErr error
	go func() {
		defer close(p.full)
		if notes, readErr = t.table.Read(ctx, p); readErr == nil {
			readErr = p.flush()
		}
	}()
	for b := range p.full {
		if err != nil {
			continue
		}
		if b.columns != nil {
			err = w.start(b.columns, b.all)
		} else {
			err = w.insert(b.values)
		}
		if err != nil {
			cancel()
		}
		select {
		case p.spare <- b.values[:0]:
		default:
		}
	}
	if err == nil && readErr != nil {
		return Result{}, readErr
	} else if err == nil {
		err = w.finish()
	}
	if err != nil {
		return Result{}, fmt.Errorf("%s: table %s: %w", t.table, t.name, err)
	}
	return Result{
		Table: t.name, Source: t.table.String(), Rows: w.added, Updated: w.updated, Columns: w.columns,
		Appended: w.existing != nil, Notes: slices.Concat(t.notes, notes, w.notes),
	}, nil
}
