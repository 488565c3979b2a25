package sqlfuncs

import (
	"errors"
	"strings"

	"github.com/reckon/reckon/internal/files/exporter"
	"github.com/reckon/reckon/internal/host"
)

func workbookFunctions() []*Function {
	return []*Function{{
		Name: "workbook", Group: Output, Args: []string{"sheet", "source", "…"}, scalar: workbook,
		Summary: "Returns an .xlsx file as a BLOB, for writefile, with a sheet for each pair of a name and a source. " +
			"Cells are typed, NULL is an empty cell, and text never becomes a formula.",
		Example: "SELECT length(workbook('Projects', 'projects', 'Backlog', 'SELECT name, size FROM backlog')) > 0",
	}}
}

// A workbook that is returned as a BLOB must fit in memory several times over.
const workbookCells = 12_000_000

func workbook(c *call) (host.Value, error) {
	if len(c.args)%2 != 0 {
		return host.Null, errors.New("the last sheet has no source; give pairs, as in workbook('Projects', 'projects')")
	}
	book := exporter.NewWorkbook()
	defer book.Close()
	book.MaxCells = workbookCells
	for i := 0; i < len(c.args); i += 2 {
		if c.args[i].IsNull() || c.args[i+1].IsNull() {
			return host.Null, errors.New("a sheet's name or source is NULL; give text for both")
		}
		if err := book.AddSource(c.conn, c.args[i].String(), c.args[i+1].String()); err != nil {
			return host.Null, err
		}
	}
	var file strings.Builder
	if err := book.Write(&file); err != nil {
		return host.Null, err
	}
	c.remark(book.Notes...)
	return host.Blob(file.String()), nil
}
