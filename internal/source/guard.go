package source

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/reckon/reckon/internal/host"
)

// prepareReadOnly compiles a query that starts with SELECT, WITH or VALUES.
// Nothing else may reach SQLite: a PRAGMA acts as it is compiled.
func prepareReadOnly(conn host.Conn, query string) (host.Stmt, error) {
	stmt, tail, err := conn.Prepare(query)
	if err != nil {
		return nil, fmt.Errorf("source: %w", err)
	}
	switch {
	case skipBlank(tail) != "":
		err = failure("give one SELECT", "the source holds more than one statement")
	case !stmt.ReadOnly() || len(stmt.Columns()) == 0:
		err = failure("give a table's name or a read-only SELECT", "the source writes to the database")
	default:
		err = checkProgram(conn, query)
	}
	if err != nil {
		stmt.Close()
		return nil, err
	}
	return stmt, nil
}

// skipBlank drops leading space, semicolons and comments.
func skipBlank(sql string) string {
	for {
		switch sql = strings.TrimLeft(sql, " \t\r\n\f;"); {
		case strings.HasPrefix(sql, "--"):
			_, sql, _ = strings.Cut(sql, "\n")
		case strings.HasPrefix(sql, "/*"):
			_, sql, _ = strings.Cut(sql[2:], "*/")
		default:
			return sql
		}
	}
}

func wordsOf(sql string) []string {
	return strings.FieldsFunc(strings.ToLower(sql), func(r rune) bool {
		return r < unicode.MaxASCII && r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
}

func firstWord(sql string) string {
	sql = skipBlank(sql)
	if all := wordsOf(sql[:min(len(sql), 16)]); len(all) > 0 && strings.HasPrefix(strings.ToLower(sql), all[0]) {
		return all[0]
	}
	return ""
}

// checkProgram refuses a query that calls a DIRECTONLY function or table.
// SQLite keeps those out of views and triggers, but a source string inside a
// view would reach it as a statement of its own. The compiled program is read
// because an authorizer would displace the one the host program has set.
func checkProgram(conn host.Conn, query string) error {
	var called []string
	virtual := false
	err := host.Each(conn, "EXPLAIN "+skipBlank(query), nil, func(row []host.Value) error {
		switch opcode := row[1].Bytes(); {
		case opcode == "Function" || opcode == "PureFunc" || strings.HasPrefix(opcode, "Agg"):
			name, _, _ := strings.Cut(row[5].Bytes(), "(")
			called = append(called, strings.Clone(name))
		case opcode == "VOpen":
			virtual = true
		case opcode == "Variable":
			return failure("write the value into it", "the source has a parameter, which nothing can bind")
		}
		return nil
	})
	if err == nil && len(called) > 0 {
		err = host.Each(conn, "PRAGMA function_list", nil, func(row []host.Value) error {
			name := row[0].Bytes()
			if host.Flags(row[5].Int())&host.DirectOnly != 0 && slices.ContainsFunc(called, equalTo(name)) {
				return refused(name)
			}
			return nil
		})
	}
	if err == nil && virtual {
		err = checkTables(conn, query)
	}
	return err
}

// checkTables refuses table-valued functions that are not known to be harmless,
// since SQLite does not say which are DIRECTONLY. Those of reckon are the ones
// whose hidden columns all start with arg_.
func checkTables(conn host.Conn, query string) error {
	modules, err := host.Query(conn, "PRAGMA module_list")
	if err != nil {
		return err
	}
	used := wordsOf(query)
	for _, row := range modules {
		name := strings.ToLower(row[0].Bytes())
		harmless := name == "generate_series" || strings.HasPrefix(name, "json") || strings.HasPrefix(name, "pragma_")
		if harmless || !slices.ContainsFunc(wordsOf(name), func(word string) bool { return slices.Contains(used, word) }) {
			continue
		}
		columns, err := host.Query(conn, "PRAGMA table_xinfo("+host.QuoteName(name)+")")
		if err != nil {
			return err
		}
		// A module with no table of its own name cannot be called as a function.
		if len(columns) > 0 && !ours(columns[len(columns)-1]) && !onlyMentions(conn, query, name) {
			return refused(name)
		}
	}
	return nil
}

// ours reports whether a row of table_xinfo is a hidden argument of reckon's.
// Only a virtual table can have one, so a table cannot pose as it.
func ours(column []host.Value) bool {
	return column[6].Int() == 1 && strings.HasPrefix(column[1].Bytes(), "arg_")
}

func refused(name string) error {
	return failure("put its result in a table first", "%s may not run inside a source, which must neither write nor touch files", name)
}

func equalTo(name string) func(string) bool {
	return func(other string) bool { return strings.EqualFold(name, other) }
}
