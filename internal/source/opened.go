package source

import (
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/host"
)

// virtualTables returns the addresses of the virtual tables that a query opens.
func virtualTables(conn host.Conn, query string) (opened []string, err error) {
	const opcode, operand = 1, 5 // columns of EXPLAIN
	err = host.Each(conn, "EXPLAIN "+skipBlank(query), nil, func(row []host.Value) error {
		if row[opcode].Bytes() == "VOpen" {
			opened = append(opened, strings.Clone(row[operand].Bytes()))
		}
		return nil
	})
	return opened, err
}

// onlyMentions reports whether a query is known not to call a table-valued
// function, though it has the name: as that of a column, for instance.
func onlyMentions(conn host.Conn, query, function string) bool {
	// Nothing that a database file holds can stand in for the function in temp.
	own, err := virtualTables(conn, "SELECT * FROM temp."+host.QuoteName(function))
	if err != nil || len(own) != 1 {
		return false
	}
	opened, err := virtualTables(conn, query)
	return err == nil && !slices.Contains(opened, own[0])
}
