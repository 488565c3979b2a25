package schema

import (
	"strings"

	"github.com/reckon/reckon/internal/host"
)

// LockForSaves takes the write lock ahead of a statement that both reads the
// database and calls model_save, and reports whether it did. SQLite lets no
// reader wait to become a writer, as two of them would wait for each other.
// Once the statement has ended, the caller must call CommitSaves.
func LockForSaves(db host.Transactor, statement string) (locked bool, err error) {
	if db.InTransaction() || !readsAndSaves(db, statement) {
		return false, nil
	}
	// In a long queue of such statements, the wait starts again as long as those ahead keep committing.
	for before := dataVersion(db); ; {
		err = host.Exec(db, string(host.Writing))
		if host.CodeOf(err) != host.Busy || db.Interrupted() {
			return err == nil, err
		}
		after := dataVersion(db)
		if after == before || after.IsNull() {
			return false, err
		}
		before = after
	}
}

// dataVersion returns a number that changes when another connection commits, or NULL if it cannot be read.
func dataVersion(conn host.Conn) host.Value {
	rows, _ := host.Query(conn, "PRAGMA main.data_version")
	if len(rows) == 0 {
		return host.Null
	}
	return rows[0][0]
}

// CommitSaves ends what LockForSaves began. It keeps the models saved so far
// even if the statement failed, as SQLite would have.
func CommitSaves(db host.Transactor) error {
	if !db.InTransaction() {
		return nil
	}
	defer host.RollBack(db)
	return host.Exec(db, "COMMIT")
}

// readsAndSaves reads the compiled program of a single statement.
func readsAndSaves(conn host.Conn, statement string) bool {
	const opcode, database, writes, function = 1, 2, 3, 5 // columns of EXPLAIN
	if !strings.Contains(strings.ToLower(statement), "model_save") {
		return false
	}
	program, tail, _ := conn.Prepare("EXPLAIN " + statement)
	if program == nil {
		return false
	}
	defer program.Close()
	another, _, err := conn.Prepare(tail)
	if another != nil {
		another.Close()
	}
	if another != nil || err != nil {
		return false
	}
	var reads, saves bool
	for row, _ := program.Step(); row != nil; row, _ = program.Step() {
		switch row[opcode].Bytes() {
		case "Transaction":
			reads = reads || row[database].Int() == 0 && row[writes].Int() == 0
		case "Function":
			saves = saves || strings.HasPrefix(row[function].Bytes(), "model_save(")
		}
	}
	return reads && saves
}
