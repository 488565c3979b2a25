//go:build libreckon

package extension

import (
	"strings"

	"github.com/reckon/reckon/internal/host"
)

// traceOrigins says which table the columns come from, for a SQLite that was
// built unable to. It knows only the statements that read a whole table, which
// is enough for a table source to keep its primary key and rowid.
func traceOrigins(conn host.Conn, sql string, columns []host.Column) {
	selected, from, _ := strings.Cut(sql, " FROM ")
	if selected != "SELECT *" && selected != "SELECT *, _rowid_" {
		return
	}
	// Temporary tables hide all others, and then the order is that of attaching.
	tables, _ := host.Query(conn, "SELECT schema, name, type FROM pragma_table_list ORDER BY schema <> 'temp'")
	for _, row := range tables {
		database, table := row[0].Bytes(), row[1].Bytes()
		name := host.QuoteName(table)
		if !strings.EqualFold(from, name) && !strings.EqualFold(from, host.QuoteName(database)+"."+name) {
			continue
		}
		if row[2].Bytes() != "view" {
			for i := range columns {
				columns[i].Database, columns[i].Table, columns[i].Origin = database, table, columns[i].Name
			}
		}
		return
	}
}
