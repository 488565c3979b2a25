package exporter

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"math"

	"github.com/klauspost/compress/flate"
	"github.com/xuri/excelize/v2"
)

// packer is the archive that excelize writes to. It adds each sheet's rows.
type packer struct {
	*zip.Writer
	sheets map[string]*sheet // by part
}

func (b *Workbook) newPacker(w io.Writer) excelize.ZipWriter {
	p := packer{zip.NewWriter(w), map[string]*sheet{}}
	p.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) { return flate.NewWriter(w, 4) })
	for id, name := range b.file.GetSheetMap() {
		for _, s := range b.sheets {
			if s.name == name {
				p.sheets[fmt.Sprintf("xl/worksheets/sheet%d.xml", id)] = s
			}
		}
	}
	return p
}

// Create implements excelize.ZipWriter.
func (p packer) Create(part string) (io.Writer, error) {
	w, err := p.Writer.Create(part)
	if s := p.sheets[part]; s != nil {
		return splicer{w, s}, err
	}
	return w, err
}

// splicer takes a sheet's layout, which excelize writes in one piece.
type splicer struct {
	w     io.Writer
	sheet *sheet
}

func (s splicer) Write(layout []byte) (int, error) {
	at := bytes.Index(layout, []byte("<sheetData></sheetData>"))
	if at < 0 {
		return 0, fmt.Errorf("sheet %s: it has cells besides those of its source", s.sheet.name)
	}
	at += len("<sheetData>")
	rows := io.NewSectionReader(s.sheet.file, 0, math.MaxInt64)
	_, err := io.Copy(s.w, io.MultiReader(bytes.NewReader(layout[:at]), rows, bytes.NewReader(layout[at:])))
	return len(layout), err
}
