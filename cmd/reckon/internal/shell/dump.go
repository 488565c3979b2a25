package shell

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/cmd/reckon/internal/display"
	"github.com/reckon/reckon/internal/host"
)

func (s *Shell) dump(_ context.Context, args arguments) error {
	// One transaction, so that every table is as of the same moment.
	if !s.db.InTransaction() {
		if err := host.Exec(s.db, "BEGIN"); err != nil {
			return err
		}
		defer host.RollBack(s.db)
	}
	objects, err := s.dumpedObjects(args)
	if err != nil {
		return err
	}
	withSchema := !args.has("data-only")
	frame := func(text string) {
		if withSchema {
			s.out().WriteString(text)
		}
	}
	frame("PRAGMA foreign_keys=OFF;\nBEGIN TRANSACTION;\n")
	writable := false
	makeWritable := func() {
		if !writable {
			frame("PRAGMA writable_schema=ON;\n")
		}
		writable = true
	}
	for _, o := range objects {
		switch {
		case o.virtual():
			// Creating it would create the tables that hold its data, which follow.
			makeWritable()
			frame(fmt.Sprintf("INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table',%[1]s,%[1]s,0,%s);\n",
				host.QuoteText(o.name), host.QuoteText(o.sql)))
			continue
		case o.name == "sqlite_sequence":
			makeWritable()
			frame("CREATE TABLE IF NOT EXISTS sqlite_sequence(name,seq);\nDELETE FROM sqlite_sequence;\n")
		case strings.HasPrefix(o.name, "sqlite_stat"):
			frame("ANALYZE sqlite_schema;\n")
		case withSchema:
			s.printDefinition(ifAbsent(o.sql))
		}
		if o.kind == "table" {
			if err := s.dumpRows(o.name, args); err != nil {
				frame("ROLLBACK; -- due to errors\n")
				return fmt.Errorf("%s: %w", o.name, err)
			}
		}
	}
	if writable {
		frame("PRAGMA writable_schema=OFF;\n")
	}
	frame("COMMIT;\n")
	return nil
}

// ifAbsent lets a table with a quoted name exist already, as those of a virtual table may.
func ifAbsent(sql string) string {
	if rest, ok := strings.CutPrefix(sql, "CREATE TABLE "); ok && strings.IndexAny(rest, `'"`) == 0 {
		return "CREATE TABLE IF NOT EXISTS " + rest
	}
	return sql
}

// dumpedObjects returns the tables, then sqlite_sequence, the views, the triggers and the indexes.
func (s *Shell) dumpedObjects(args arguments) ([]object, error) {
	tests := []string{"1"}
	if len(args.words) > 0 {
		tests = nil
	}
	for _, pattern := range args.words {
		// A virtual table keeps its data in tables named after it.
		tests = append(tests, fmt.Sprintf(`name LIKE %[1]s ESCAPE '\' OR EXISTS (SELECT 1 FROM sqlite_schema AS v WHERE v.name LIKE %[1]s ESCAPE '\'
			AND v.sql LIKE 'CREATE VIRTUAL TABLE%%' AND substr(dumped.name, 1, length(v.name) + 1) = v.name || '_')`, host.QuoteText(pattern)))
	}
	// Debian's sqlite3 has no sqlite_stat4 to load into, and ANALYZE rebuilds it.
	objects, err := s.objectsIn("main", `sql NOT NULL AND name <> 'sqlite_stat4'
		AND name IN (SELECT name FROM sqlite_schema AS dumped WHERE `+strings.Join(tests, " OR ")+")")
	if args.has("nosys") {
		objects = slices.DeleteFunc(objects, func(o object) bool { return strings.HasPrefix(o.name, "sqlite_") })
	}
	rank := func(o object) int {
		if o.name == "sqlite_sequence" {
			o.kind = "sequence"
		}
		return slices.Index([]string{"table", "sequence", "view", "trigger", "index"}, o.kind)
	}
	slices.SortStableFunc(objects, func(a, b object) int { return rank(a) - rank(b) })
	return objects, err
}

func (s *Shell) dumpRows(table string, args arguments) error {
	// Generated columns are not listed, and take no value.
	names, err := s.column("SELECT name FROM pragma_table_info(?, 'main')", host.Text(table))
	if err != nil {
		return err
	}
	format := display.Format{Style: display.Insert, Into: display.Name(table), MultiInsert: s.mode.MultiInsert}
	if args.has("newlines") {
		format.Escape = display.EscapeOff
	}
	selected := display.NameList(names)
	if args.has("preserve-rowids") {
		rowid, err := s.hiddenRowid(table, names)
		if err != nil {
			return err
		}
		if rowid != "" {
			selected = rowid + "," + selected
		}
		format.Into += "(" + selected + ")"
	}
	stmt, _, err := s.db.Compile("SELECT " + selected + " FROM main." + host.QuoteName(table))
	if err != nil {
		return err
	}
	defer stmt.Close()
	row, err := stmt.Step()
	if err != nil {
		return err
	}
	return s.printRows(stmt, row, format.NewPrinter(s.out(), columnNames(stmt)))
}

// hiddenRowid returns a name for the table's rowid, or "" if it has none or a
// column holds it.
func (s *Shell) hiddenRowid(table string, columns []string) (string, error) {
	hidden, err := s.column(`SELECT 1 FROM pragma_table_list(?1) WHERE schema = 'main' AND NOT wr AND (
		NOT EXISTS (SELECT 1 FROM pragma_table_info(?1, 'main') WHERE pk) OR
		EXISTS (SELECT 1 FROM pragma_index_list(?1, 'main') WHERE origin = 'pk'))`, host.Text(table))
	for _, name := range []string{"rowid", "_rowid_", "oid"} {
		if hidden != nil && !slices.ContainsFunc(columns, func(column string) bool { return strings.EqualFold(column, name) }) {
			return name, nil
		}
	}
	return "", err
}
