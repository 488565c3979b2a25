// Package importer stores the tables of files in a database, all or nothing.
package importer

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/tabular"
	"github.com/reckon/reckon/internal/files/tracker"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
)

// Input is one file to import.
type Input struct {
	// Path is opened, unless Reader is set. It also names the table.
	Path   string
	Reader io.Reader
}

// Options say how to read the files and where to store them.
type Options struct {
	tabular.Options
	// Table replaces the name that a table would take from its file or sheet.
	Table string
	// Replace or Append allows a table that exists. Append matches columns by name.
	Replace, Append bool
	// Key names the columns by which Append finds the rows to update. That of a tracker's export is its id, unless NoKey is set.
	Key   []string
	NoKey bool
	// Map sets or corrects the fields of the view of work items.
	Map tracker.Mapping
}

// Result describes one imported table.
type Result struct {
	Table  string
	Source string
	// Rows counts the rows that were added, and Updated those that replaced a row with their key.
	Rows, Updated int
	Columns       []cell.Field
	Appended      bool
	// View is the name of the view of work items over the table, or "" if it has none.
	View string
	// Items describes the view, in the last Result for its table.
	Items *tracker.Summary
	Notes []note.Hint
}

// String summarises the rows and types.
func (r Result) String() string {
	const most = 12
	var summary strings.Builder
	verb := "imported"
	if r.Appended {
		verb = "appended"
	}
	size := note.Count(r.Rows, "row") + " of " + note.Count(len(r.Columns), "column")
	fmt.Fprintf(&summary, "%s: %s %s from %s", r.Table, verb, size, r.Source)
	if r.Updated > 0 {
		fmt.Fprintf(&summary, ", and updated %d", r.Updated)
	}
	names := map[cell.Type][]string{}
	for _, column := range r.Columns {
		names[column.Type] = append(names[column.Type], column.Name)
	}
	for _, kind := range slices.Sorted(maps.Keys(names)) {
		list := names[kind]
		fmt.Fprintf(&summary, "\n  %s: %s", kind, strings.Join(list[:min(len(list), most)], ", "))
		if len(list) > most {
			fmt.Fprintf(&summary, " and %d more", len(list)-most)
		}
	}
	if r.Items != nil {
		summary.WriteString("\n" + r.Items.String())
	}
	return summary.String()
}

// Import stores every table of the inputs in one transaction, or in a savepoint
// of the caller's. If it fails, the database is as it was.
func Import(ctx context.Context, db host.Transactor, options Options, inputs ...Input) (results []Result, err error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	var targets []target
	for _, input := range inputs {
		file, err := open(ctx, input, options.Options)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		more, err := nameTables(file, options, len(inputs) > 1)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", input.Path, err)
		}
		targets = append(targets, more...)
	}
	for i, t := range targets {
		same := slices.IndexFunc(targets[:i], func(other target) bool { return strings.EqualFold(other.name, t.name) })
		if same >= 0 && !options.Append {
			cause := fmt.Errorf("%s and %s would both become the table %s", targets[same].table, t.table, t.name)
			return nil, note.Refuse(cause, "pass {} to join them, or import them one by one with {}", note.OptAppend.Set(), note.OptTable.Set())
		}
	}
	err = host.Atomically(db, host.Writing, func() error {
		for _, t := range targets {
			result, err := load(ctx, db, t, options)
			if err != nil {
				return err
			}
			results = append(results, result)
		}
		if err := createViews(db, options.Map, results); err != nil {
			return err
		}
		return checkTypesUsed(options.Types, results)
	})
	if err != nil {
		return nil, err
	}
	for i := range results {
		results[i].Notes = note.Gather(results[i].Notes)
	}
	return results, nil
}

func (o *Options) check() error {
	const exclusive = "{} and {} exclude each other"
	switch {
	case o.Replace && o.Append:
		return note.Refuse(nil, exclusive, note.OptReplace.Set(), note.OptAppend.Set())
	case len(o.Key) > 0 && o.NoKey:
		return note.Refuse(nil, exclusive, note.OptKey.Set(), note.OptNoKey.Set())
	case len(o.Key) > 0 && !o.Append:
		return note.Refuse(nil, "{} needs {}", note.OptKey.Set(), note.OptAppend.Set())
	}
	return nil
}

// createViews makes the view of each table that holds work items, once all its files are in.
func createViews(db host.Conn, mapping tracker.Mapping, results []Result) error {
	views := map[string]string{}
	for i := range slices.Backward(results) {
		r := &results[i]
		view, made := views[strings.ToLower(r.Table)]
		if made {
			r.View = view
			continue
		}
		columns, err := storedColumns(db, r.Table)
		if err != nil {
			return err
		}
		summary, notes, err := tracker.CreateView(db, tracker.Table{Name: r.Table, Columns: columns}, mapping)
		if err != nil {
			return fmt.Errorf("%s: %w", r.Source, err)
		}
		if summary != nil {
			r.View, r.Items = summary.View, summary
		}
		r.Notes = append(r.Notes, notes...)
		views[strings.ToLower(r.Table)] = r.View
	}
	return nil
}

func open(ctx context.Context, input Input, options tabular.Options) (*tabular.File, error) {
	if input.Reader != nil {
		return tabular.OpenReader(ctx, input.Path, input.Reader, options)
	}
	return tabular.Open(ctx, input.Path, options)
}

// target is a file's table and the name it gets.
type target struct {
	table *tabular.Table
	name  string
	notes []note.Hint
}

// chooseTables leaves out sheets of remarks beside others: those of one cell and,
// if the options name one table, those of one column.
func chooseTables(file *tabular.File, options Options) (tables []*tabular.Table, notes []note.Hint, err error) {
	if len(file.Tables) == 1 || len(options.Sheets) > 0 {
		return file.Tables, nil, nil
	}
	var names []string
	for _, t := range file.Tables {
		names = append(names, t.Sheet)
		switch {
		case t.Remark:
			notes = append(notes, sheetLeftOut(t, "one cell"))
		case t.Width == 1 && options.Table != "":
			notes = append(notes, sheetLeftOut(t, "one column"))
		default:
			tables = append(tables, t)
		}
	}
	switch {
	case options.Table != "" && len(tables) != 1:
		return nil, nil, note.Refuse(nil, "{} names one table, but there are the sheets "+strings.Join(names, ", ")+"; choose with {}, or leave out {}",
			note.OptTable.Set(), note.OptSheet.Set(), note.OptTable.Set())
	case len(tables) == 0:
		return file.Tables, nil, nil
	}
	return tables, notes, nil
}

func sheetLeftOut(t *tabular.Table, has string) note.Hint {
	text := "the sheet " + t.Sheet + " has " + has + " and is left out"
	return note.Hint{Kind: note.Skipped, Text: text, Remedy: note.Advise("{} imports it", note.OptSheet.Set())}
}

// nameTables names a lone table after its file, and several after their sheets.
func nameTables(file *tabular.File, options Options, prefix bool) ([]target, error) {
	tables, notes, err := chooseTables(file, options)
	if err != nil {
		return nil, err
	}
	targets := make([]target, len(tables))
	for i, t := range tables {
		name := t.Sheet
		switch {
		case options.Table != "":
			name = options.Table
		case len(tables) == 1:
			name = file.Stem()
		case prefix:
			name = file.Stem() + "_" + t.Sheet
		}
		name = cell.CleanName(name)
		if name == "" {
			return nil, note.Refuse(errors.New("its name gives the table none"), "pass {}", note.OptTable.Set())
		}
		targets[i] = target{table: t, name: name}
	}
	targets[0].notes = notes
	return targets, nil
}

// checkTypesUsed catches a type demanded of a column that no table has.
func checkTypesUsed(types map[string]cell.Type, results []Result) error {
	var names []string
	for _, result := range results {
		for _, column := range result.Columns {
			names = append(names, column.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(types)) {
		if !slices.ContainsFunc(names, func(column string) bool { return strings.ToLower(column) == name }) {
			return note.Refuse(nil, fmt.Sprintf("{} names the column %q, but the columns are %s", name, note.List(names)), note.OptType.Set())
		}
	}
	return nil
}
