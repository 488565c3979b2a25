package tabular

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/note"
)

// plan is the outcome of a survey.
type plan struct {
	columns []*cell.Column
	keep    []bool // false for an empty column that is left out
	whole   bool   // every row was surveyed
	notes   []note.Hint
}

// surveyor gathers the evidence for each column of a table.
type surveyor struct {
	table   *Table
	rows    records
	names   cell.Namer
	surveys []*cell.Survey
	// declared holds the columns as the file gives them, under their final names.
	declared []cell.Field
}

// survey reads about limit cells, or with a negative limit all of them. It goes
// on past the limit if the sample leaves a column in doubt.
func (t *Table) survey(ctx context.Context, limit int) (*plan, error) {
	rows, err := t.open(ctx)
	if err != nil {
		return nil, err
	}
	s := &surveyor{table: t, rows: rows}
	whole, err := s.observe(limit)
	if err != nil {
		return nil, err
	}
	p, err := s.settle(whole)
	if whole || err == nil && !slices.ContainsFunc(p.columns, func(c *cell.Column) bool { return c.Provisional }) {
		return p, err
	}
	if _, err := s.observe(-1); err != nil {
		return nil, err
	}
	return s.settle(true)
}

// observe surveys rows until it has seen limit cells, and reports whether the table ended first.
func (s *surveyor) observe(limit int) (whole bool, err error) {
	for seen := 0; limit < 0 || seen <= limit; {
		row, err := s.rows.Next()
		if errors.Is(err, io.EOF) {
			return true, nil
		} else if err != nil {
			return false, err
		}
		if len(row.Cells) > len(s.surveys) {
			s.extend()
		}
		for i, c := range row.Cells {
			if !c.Absent() {
				s.surveys[i].Observe(c, row.Line)
			}
		}
		seen += len(row.Cells)
	}
	return false, nil
}

// extend starts the survey of columns that are new.
func (s *surveyor) extend() {
	fields := s.rows.Fields()[len(s.surveys):]
	for i, name := range s.names.Add(fields) {
		field := fields[i]
		field.Name, field.Header = name, cell.CleanName(field.Name)
		field.Optional = field.Header == ""
		s.declared = append(s.declared, field)
		s.surveys = append(s.surveys, cell.NewSurvey(s.table.withDemand(field), &s.table.rules))
	}
}

// withDemand gives a column the type that the options name for it, if any.
func (t *Table) withDemand(field cell.Field) cell.Field {
	if demanded, ok := t.file.options.Types[strings.ToLower(field.Name)]; ok {
		field.Type = demanded
	}
	return field
}

func (s *surveyor) settle(whole bool) (*plan, error) {
	s.extend()
	fields := slices.Clone(s.declared)
	if s.table.Adjust != nil {
		s.table.Adjust(fields, &s.table.rules)
	}
	p := &plan{whole: whole, keep: make([]bool, len(fields))}
	for i, survey := range s.surveys {
		survey.Field = s.table.withDemand(fields[i])
		p.keep[i] = !survey.Optional || !survey.Empty()
	}
	if err := s.narrow(p); err != nil {
		return nil, err
	}
	for i, survey := range s.surveys {
		if !p.keep[i] {
			survey.Type = cell.Any // so that a later value does not fit, and is not lost
		}
	}
	p.notes = append(p.notes, s.renamed(p.keep)...)
	var err error
	p.columns, err = cell.Settle(s.surveys, &s.table.rules)
	return p, err
}

func countKept(keep []bool) (n int) {
	for _, kept := range keep {
		if kept {
			n++
		}
	}
	return n
}

// narrow leaves the empty columns out of a table that is too wide with them.
func (s *surveyor) narrow(p *plan) error {
	width := countKept(p.keep)
	if width <= MaxColumns {
		return nil
	}
	for i, survey := range s.surveys {
		p.keep[i] = !survey.Empty()
	}
	filled := countKept(p.keep)
	if filled == 0 {
		return fmt.Errorf("it has %d columns, but a table holds at most %d", width, MaxColumns)
	}
	if filled > MaxColumns {
		return fmt.Errorf("it has %d columns that hold something, but a table holds at most %d; export fewer of them", filled, MaxColumns)
	}
	text := fmt.Sprintf("%d of the %d columns are empty and left out, because a table holds at most %d", width-filled, width, MaxColumns)
	p.notes = append(p.notes, note.Hint{Kind: note.LeftOut, Text: text})
	return nil
}

// renamed notes each column that has no name, and each name that several have.
func (s *surveyor) renamed(keep []bool) (notes []note.Hint) {
	var headers []string
	numbered := map[string][]string{}
	for i, field := range s.declared {
		switch {
		case !keep[i] || field.Name == field.Header || s.table.file.options.NoHeader:
		case field.Header == "":
			text := fmt.Sprintf("column %d has no name, and is called %s", i+1, field.Name)
			notes = append(notes, note.Hint{Kind: note.Remark, Column: field.Name, Topic: "no name", Text: text})
		default:
			if numbered[field.Header] == nil {
				headers = append(headers, field.Header)
			}
			numbered[field.Header] = append(numbered[field.Header], field.Name)
		}
	}
	for _, header := range headers {
		names := numbered[header]
		text := "a second column has the name " + header + ", and is called " + names[0]
		if len(names) > 1 {
			text = fmt.Sprintf("%d more columns have the name %s, and are called %s to %s", len(names), header, names[0], names[len(names)-1])
		}
		notes = append(notes, note.Hint{Kind: note.Remark, Column: header, Topic: "repeated name", Text: text})
	}
	return notes
}
