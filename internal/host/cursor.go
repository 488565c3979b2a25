package host

import "math/bits"

// Cursor scans a table-valued function on behalf of a host.
type Cursor struct {
	// Args are the scan's arguments, and Row and Rowid the row that Next last found.
	Args  []Value
	Row   []Value
	Rowid int64

	table *Table
	runs  *Runs
	run   *run
	start TableFunc

	// A scan reads the rows that are held, all or along a chain of an index, and then the rest.
	held  *result
	chain *index
	ahead int32 // the next row of the chain
	rest  Rows
	room  []Value
}

// Open returns a cursor on the table.
func (r *Runs) Open(t *Table) *Cursor {
	// Older SQLite replaces a subquery's cursor for every row, opening the new
	// before it closes the old. Holding the state from now on carries it across.
	return &Cursor{table: t, runs: r, run: r.latest.Value(), room: make([]Value, len(t.Columns))}
}

// Start begins a scan with a Plan's Number and borrowed values.
func (c *Cursor) Start(plan int32, values []Value) (err error) {
	count := len(values) - bits.OnesCount32(uint32(plan))
	args, extra := values[:count], values[count:]
	c.Rowid, c.held, c.chain, c.rest = 0, nil, nil, nil
	if c.table.Within != nil {
		low, high := bounds(plan, extra)
		c.Args = CloneAll(args)
		c.rest, err = c.table.Within(c.Args, low, high)
		return err
	}
	if c.start == nil {
		c.start, c.run = c.table.New(), c.runs.current()
		defer c.runs.resume(c.run)
	}
	if c.table.Epoch != nil {
		return c.recall(plan, args, extra)
	}
	c.Args = CloneAll(args)
	c.rest, err = c.start(c.Args)
	return err
}

func bounds(plan int32, values []Value) (low, high Value) {
	if plan&(lowBound|exactValue) != 0 {
		low = values[0]
	}
	if plan&(highBound|exactValue) != 0 {
		high = values[len(values)-1]
	}
	return low, high
}

// recall starts a scan from the statement's memory, calling the function only if it must.
func (c *Cursor) recall(plan int32, args, key []Value) error {
	m := c.run.tables[c.table]
	if m == nil {
		m = &memory{}
		c.run.tables[c.table] = m
	}
	var known *result
	c.Args, known = m.find(args, c.table.Epoch())
	if known != nil && known.limit == 0 {
		c.held = known
		if plan != 0 {
			c.chain = known.indexOn(plan)
			c.ahead = c.chain.first[hashKey(key)]
		}
		return nil
	}
	rows, err := c.start(c.Args)
	if err != nil {
		return err
	}
	tooLarge := known != nil && known.limit == mostBytes
	if m.idle || tooLarge {
		c.rest = rows
		return nil
	}
	// A large result is worth holding only for a join, or once it has been asked for again.
	limit := smallBytes
	if plan != 0 || known != nil {
		limit = mostBytes
	}
	c.held = record(c.Args, rows, len(c.room), limit)
	if c.held.limit == 0 {
		m.keep(c.held)
	} else {
		m.keep(&result{args: c.Args, bytes: sizeOf(c.Args), limit: limit})
		c.rest = rows
	}
	return nil
}

// Next moves to the next row, and reports whether there is one.
func (c *Cursor) Next() bool {
	switch {
	case c.chain != nil:
		if c.ahead == 0 {
			return false
		}
		c.Rowid, c.Row = int64(c.ahead), c.held.row(int(c.ahead-1))
		c.ahead = c.chain.next[c.ahead]
		return true
	case c.held != nil && c.Rowid < int64(c.held.rows):
		c.Row = c.held.row(int(c.Rowid))
		c.Rowid++
		return true
	case c.rest != nil:
		clear(c.room)
		c.Row, c.held = c.room, nil
		c.Rowid++
		return c.rest(c.room)
	default:
		return false
	}
}
