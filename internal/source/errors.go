package source

import (
	"fmt"
	"strings"

	"github.com/reckon/reckon/internal/note"
)

// NoTableError is the cause of the failure of a source that names no table or
// view, and is no query.
type NoTableError struct {
	Source string
}

func (e *NoTableError) Error() string {
	if strings.ContainsAny(e.Source, " \t\n(") {
		return fmt.Sprintf("source %.60q is neither a table nor a read-only SELECT", e.Source)
	}
	return fmt.Sprintf("no such table: %.60s", e.Source)
}

// failure returns an error whose cause is formatted, with the way out held apart.
func failure(advice, format string, args ...any) error {
	return &note.Error{Cause: fmt.Errorf(format, args...), Advice: advice}
}
