//go:build libreckon

package sqltest

import (
	"github.com/reckon/reckon/internal/host/system"
)

// open returns a connection of the system's SQLite, bound as the extension binds it.
func open(path string) (connection, error) { return system.Open(path) }
