package sqlite

import (
	"sync"
	"unsafe"

	"modernc.org/libc"
	lib "modernc.org/sqlite/lib"

	"github.com/reckon/reckon/internal/host"
)

type table struct {
	host.Table
	conn *Conn
}

type cursor struct {
	*host.Cursor
	conn   *Conn
	values []host.Value
	done   bool
}

// tableRecord and cursorRecord extend SQLite's structures with a handle.
type (
	tableRecord struct {
		lib.Tsqlite3_vtab
		handle uintptr
	}
	cursorRecord struct {
		lib.Tsqlite3_vtab_cursor
		handle uintptr
	}
)

var (
	tables  host.Handles[table]
	cursors host.Handles[cursor]
)

// module serves every table-valued function. Without xCreate it is eponymous.
var module = sync.OnceValue(func() uintptr {
	tls := libc.NewTLS()
	defer tls.Close()
	address := allocate[lib.Tsqlite3_module](tls)
	*at[lib.Tsqlite3_module](address) = lib.Tsqlite3_module{
		FxConnect: callback(connectTable), FxDisconnect: callback(disconnectTable), FxBestIndex: callback(planScan),
		FxOpen: callback(openCursor), FxClose: callback(closeCursor), FxFilter: callback(startScan),
		FxNext: callback(nextRow), FxEof: callback(atEnd), FxColumn: callback(readColumn), FxRowid: callback(readRowid),
	}
	return address
})

func allocate[T any](tls *libc.TLS) uintptr {
	var record T
	return libc.Xcalloc(tls, 1, libc.Tsize_t(unsafe.Sizeof(record)))
}

// CreateTable implements host.Host.
func (c *Conn) CreateTable(t host.Table) error {
	return c.check(lib.Xsqlite3_create_module_v2(c.tls, c.db, c.scratch.hold(c.tls, t.Name), module(),
		tables.Add(&table{t, c}), callback(dropTable)))
}

func dropTable(_ *libc.TLS, id uintptr) { tables.Remove(id) }

func connectTable(tls *libc.TLS, db, id uintptr, _ int32, _, out, _ uintptr) int32 {
	t := tables.Get(id)
	if code := lib.Xsqlite3_declare_vtab(tls, db, t.conn.scratch.hold(tls, t.Schema())); code != lib.SQLITE_OK {
		return code
	}
	if t.Flags&host.DirectOnly != 0 {
		lib.Xsqlite3_vtab_config(tls, db, lib.SQLITE_VTAB_DIRECTONLY, 0)
	}
	if t.Flags&host.Innocuous != 0 {
		lib.Xsqlite3_vtab_config(tls, db, lib.SQLITE_VTAB_INNOCUOUS, 0)
	}
	address := allocate[tableRecord](tls)
	if address == 0 {
		return lib.SQLITE_NOMEM
	}
	at[tableRecord](address).handle = id
	*at[uintptr](out) = address
	return lib.SQLITE_OK
}

func disconnectTable(tls *libc.TLS, vtab uintptr) int32 {
	libc.Xfree(tls, vtab)
	return lib.SQLITE_OK
}

func planScan(tls *libc.TLS, vtab, address uintptr) int32 {
	info := at[lib.Tsqlite3_index_info](address)
	constraints := make([]host.Constraint, info.FnConstraint)
	for i, c := range array[lib.Tsqlite3_index_constraint](info.FaConstraint, info.FnConstraint) {
		constraints[i] = host.Constraint{
			Column: int(c.FiColumn), Operator: host.Operator(c.Fop), Usable: c.Fusable != 0,
			Varies: varies(tls, address, int32(i)), Collation: libc.GoString(lib.Xsqlite3_vtab_collation(tls, address, int32(i))),
		}
	}
	plan, ok := tables.Get(at[tableRecord](vtab).handle).Plan(constraints)
	if !ok {
		return lib.SQLITE_CONSTRAINT
	}
	usage := array[lib.Tsqlite3_index_constraint_usage](info.FaConstraintUsage, info.FnConstraint)
	for i, position := range plan.Positions {
		if position > 0 {
			usage[i].FargvIndex, usage[i].Fomit = int32(position), libc.BoolUint8(position <= plan.Args)
		}
	}
	info.FidxNum, info.FestimatedCost, info.FestimatedRows = plan.Number, plan.Cost, plan.Rows
	return lib.SQLITE_OK
}

// varies reports whether a constraint's other side is neither a literal nor the list of an IN.
func varies(tls *libc.TLS, info uintptr, constraint int32) bool {
	literal := tls.Alloc(int(pointerSize))
	defer tls.Free(int(pointerSize))
	return lib.Xsqlite3_vtab_rhs_value(tls, info, constraint, literal) != lib.SQLITE_OK && lib.Xsqlite3_vtab_in(tls, info, constraint, -1) == 0
}

func openCursor(tls *libc.TLS, vtab, out uintptr) int32 {
	address := allocate[cursorRecord](tls)
	if address == 0 {
		return lib.SQLITE_NOMEM
	}
	t := tables.Get(at[tableRecord](vtab).handle)
	at[cursorRecord](address).handle = cursors.Add(&cursor{Cursor: t.conn.runs.Open(&t.Table), conn: t.conn, done: true})
	*at[uintptr](out) = address
	return lib.SQLITE_OK
}

func cursorAt(address uintptr) *cursor { return cursors.Get(at[cursorRecord](address).handle) }

func closeCursor(tls *libc.TLS, address uintptr) int32 {
	cursors.Remove(at[cursorRecord](address).handle)
	libc.Xfree(tls, address)
	return lib.SQLITE_OK
}

func startScan(tls *libc.TLS, address uintptr, plan int32, _ uintptr, argc int32, argv uintptr) int32 {
	c := cursorAt(address)
	c.values = readArgs(tls, c.values, argc, argv)
	return report(tls, address, c.begin(plan))
}

func (c *cursor) begin(plan int32) (err error) {
	defer host.Recover(&err)
	c.done = true
	if err := c.Start(plan, c.values); err != nil {
		return err
	}
	return c.advance()
}

func (c *cursor) advance() (err error) {
	defer host.Recover(&err)
	c.done = !c.Next()
	return nil
}

func nextRow(tls *libc.TLS, address uintptr) int32 {
	return report(tls, address, cursorAt(address).advance())
}

// report leaves a cursor's error where SQLite looks for it.
func report(tls *libc.TLS, address uintptr, err error) int32 {
	if err == nil {
		return lib.SQLITE_OK
	}
	vtab := at[tableRecord](at[cursorRecord](address).FpVtab)
	lib.Xsqlite3_free(tls, vtab.FzErrMsg)
	message := err.Error() + "\x00"
	vtab.FzErrMsg = lib.Xsqlite3_malloc(tls, length(message))
	if vtab.FzErrMsg != 0 {
		copy(array[byte](vtab.FzErrMsg, length(message)), message)
	}
	return int32(host.ResultCode(err))
}

func atEnd(_ *libc.TLS, address uintptr) int32 { return libc.Bool32(cursorAt(address).done) }

func readColumn(tls *libc.TLS, address, ctx uintptr, column int32) int32 {
	c := cursorAt(address)
	if arg := int(column) - len(c.Row); arg < 0 {
		c.conn.setResult(tls, ctx, c.Row[column], nil)
	} else if arg < len(c.Args) {
		c.conn.setResult(tls, ctx, c.Args[arg], nil)
	}
	return lib.SQLITE_OK
}

func readRowid(_ *libc.TLS, address, out uintptr) int32 {
	*at[int64](out) = cursorAt(address).Rowid
	return lib.SQLITE_OK
}
