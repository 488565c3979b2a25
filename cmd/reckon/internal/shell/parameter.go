package shell

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
)

// parameterTable is where sqlite3 keeps parameters. Scripts write to it too.
const parameterTable = "temp.sqlite_parameters"

func (s *Shell) parameter(_ context.Context, args arguments) error {
	switch action, n := args.words[0], len(args.words); {
	case action == "init" && n == 1:
		return s.createParameters()
	case action == "set" && n == 3:
		return s.setParameter(args.words[1], args.words[2])
	case action == "clear" && n == 1:
		return host.Exec(s.db, "DROP TABLE IF EXISTS "+parameterTable)
	case action == "unset" && n == 2:
		if !s.hasParameters() {
			return nil
		}
		return host.Exec(s.db, "DELETE FROM "+parameterTable+" WHERE key = ?", host.Text(args.words[1]))
	case action == "list" && n == 1:
		if !s.hasParameters() {
			return nil
		}
		const keyWidth = "(SELECT min(max(length(key)), 40) FROM " + parameterTable + ")"
		return s.printLines("SELECT printf('%!-*s %s', " + keyWidth + ", key, quote(value)) FROM " + parameterTable)
	default:
		return errors.New("give set NAME VALUE, unset NAME, list, clear or init")
	}
}

func (s *Shell) hasParameters() bool {
	rows, _ := host.Query(s.db, "SELECT 1 FROM sqlite_temp_schema WHERE name = 'sqlite_parameters'")
	return len(rows) > 0
}

func (s *Shell) createParameters() error {
	was, err := host.Query(s.db, "PRAGMA writable_schema")
	if err != nil {
		return err
	}
	// Only a writable schema accepts a name that starts with sqlite_.
	return errors.Join(host.Exec(s.db, "PRAGMA writable_schema = ON"),
		host.Exec(s.db, "CREATE TABLE IF NOT EXISTS "+parameterTable+"(\n  key TEXT PRIMARY KEY,\n  value\n) WITHOUT ROWID"),
		host.Exec(s.db, fmt.Sprint("PRAGMA writable_schema = ", was[0][0].Int())))
}

// setParameter takes value as SQL if it compiles, and otherwise as text.
func (s *Shell) setParameter(name, value string) error {
	if err := s.createParameters(); err != nil {
		return err
	}
	replace := "REPLACE INTO " + parameterTable + "(key, value) VALUES(" + host.QuoteText(name) + ", "
	stmt, _, err := s.db.Compile(replace + value + ")")
	if err != nil {
		return host.Exec(s.db, replace+"?)", host.Text(value))
	}
	defer stmt.Close()
	_, err = stmt.Step()
	return err
}

// bindParameters gives a statement's parameters their values, or NULL.
func (s *Shell) bindParameters(stmt *sqlite.Stmt) error {
	names := stmt.Parameters()
	if len(names) == 0 {
		return nil
	}
	values, kept := make([]host.Value, len(names)), s.hasParameters()
	for i, name := range names {
		key := name
		if key == "" {
			key = "?" + strconv.Itoa(i+1)
		}
		var rows [][]host.Value
		if kept {
			var err error
			if rows, err = host.Query(s.db, "SELECT value FROM "+parameterTable+" WHERE key = ?", host.Text(key)); err != nil {
				return err
			}
		}
		if len(rows) > 0 {
			values[i] = rows[0][0]
		} else if name != "" {
			s.db.Note("the parameter " + name + " has no value, so it is NULL; give it one with .parameter set")
		}
	}
	return stmt.Bind(values...)
}
