//go:build !libreckon

package sqltest

import (
	"github.com/reckon/reckon/internal/host/sqlite"
)

// open returns a connection of the host under test.
func open(path string) (connection, error) { return sqlite.Open(path, sqlite.Create) }
