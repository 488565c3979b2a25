package exporter

import (
	"bufio"
	"errors"
	"io"
	"slices"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/format/parquetfile"
	"github.com/reckon/reckon/internal/files/scratch"
	"github.com/reckon/reckon/internal/host"
)

// errMisfit stops the draft at a row that its types cannot hold.
var errMisfit = errors.New("the row does not fit the draft")

// parquetExport writes a Parquet file, whose types depend on every row. It
// encodes a draft with the types of the first row while the source is read.
// Mostly those types hold and the draft is the file; otherwise it is written again.
type parquetExport struct {
	table
	contents []content
	file     *scratch.File
	draft    *parquetfile.Writer
	// drafted are the draft's columns, and stored the one kind of value that each gives back unchanged.
	drafted []cell.Field
	stored  []host.Kind
	// misfit is the row at which the draft stopped, if any.
	misfit []host.Value
}

func writeParquet(out *bufio.Writer, t table) error {
	file, err := scratch.Create()
	if err != nil {
		return err
	}
	defer file.Discard()
	p := &parquetExport{table: t, contents: t.contents(), file: file}
	err = t.each(p.addToDraft)
	if p.draft == nil {
		p.startDraft()
	}
	if err != nil && !errors.Is(err, errMisfit) {
		_ = p.draft.Wait()
		return err
	}
	if err := p.draft.Close(); err != nil {
		return err
	}
	size, err := file.Seek(0, io.SeekCurrent)
	if err != nil {
		return err
	}
	draft := io.NewSectionReader(file, 0, size)
	if p.misfit != nil || !slices.Equal(p.fields(), p.drafted) {
		return p.rewrite(out, draft)
	}
	_, err = io.Copy(out, draft)
	return err
}

// fields returns the columns with the types that the rows so far need.
func (p *parquetExport) fields() []cell.Field {
	fields := p.distinctFields()
	for i := range fields {
		fields[i].Type = p.contents[i].kind()
	}
	return fields
}

func (p *parquetExport) study(row []host.Value) error {
	for i, v := range row {
		p.contents[i].add(v)
	}
	return nil
}

func (p *parquetExport) startDraft() {
	kinds := map[cell.Type]host.Kind{
		cell.Integer: host.KindInteger, cell.Real: host.KindReal, cell.Dates: host.KindText, cell.Text: host.KindText, cell.Bytes: host.KindBlob,
	}
	p.drafted = p.fields()
	for _, field := range p.drafted {
		p.stored = append(p.stored, kinds[field.Type])
	}
	p.draft = parquetfile.NewWriter(p.file, p.drafted)
}

func (p *parquetExport) addToDraft(row []host.Value) error {
	_ = p.study(row)
	if p.draft == nil {
		p.startDraft()
	}
	for i, v := range row {
		otherKind := v.Kind != p.stored[i] && !v.IsNull()
		noDate := p.drafted[i].Type == cell.Dates && p.contents[i].days < p.contents[i].texts
		if otherKind || noDate {
			for _, borrowed := range row {
				p.misfit = append(p.misfit, borrowed.Clone())
			}
			return errMisfit
		}
	}
	return p.draft.Row(row)
}

// rewrite writes the draft's rows and any that follow them, with the types that all of them need.
func (p *parquetExport) rewrite(out io.Writer, draft *io.SectionReader) error {
	var w *parquetfile.Writer
	start := func() error {
		fields := p.fields()
		for i, field := range fields {
			if !field.Type.IsNumber() {
				p.noteMixed(field.Name, &p.contents[i])
			}
		}
		w = parquetfile.NewWriter(out, fields)
		err := parquetfile.Replay(draft, draft.Size(), func(row []host.Value) error {
			if p.conn.Interrupted() {
				return host.ErrInterrupted
			}
			return w.Row(row)
		})
		if err != nil || p.misfit == nil {
			return err
		}
		return w.Row(p.misfit)
	}
	var err error
	if p.misfit == nil {
		err = start()
	} else {
		err = p.twice(p.study, start, func(row []host.Value) error { return w.Row(row) })
	}
	if err == nil {
		return w.Close()
	}
	if w != nil {
		_ = w.Wait()
	}
	return err
}
