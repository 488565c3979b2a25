package source

import (
	"strings"

	"github.com/reckon/reckon/internal/host"
)

// Subquery returns a source in parentheses, to stand after FROM in another
// source. Run the result only through Open or Read.
func Subquery(conn host.Conn, source string) (string, error) {
	query, _, err := resolve(conn, source)
	if err != nil {
		return "", err
	}
	stmt, err := prepareReadOnly(conn, query)
	if err != nil {
		return "", err
	}
	stmt.Close()
	// What follows the statement's semicolon can only be comments.
	stmt, tail, err := conn.Prepare(query)
	if err != nil {
		return "", err
	}
	stmt.Close()
	query = strings.TrimSuffix(query[:len(query)-len(tail)], ";")
	if strings.Contains(query, "--") {
		query += "\n"
	}
	return "(" + query + ")", nil
}
