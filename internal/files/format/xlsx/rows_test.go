package xlsx

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// The positions of the test workbook's styles.
const (
	asDate    = `s="1"`
	asMoment  = `s="2"`
	asTime    = `s="3"`
	asElapsed = `s="4"`
	asSigned  = `s="5"`
	asMinutes = `s="6"`
)

// pack returns a workbook with the rows, all of whose parts are in one encoding.
func pack(t *testing.T, charset string, encoder *encoding.Encoder, rows string) *bytes.Reader {
	parts := map[string]string{
		"_rels/.rels": `<Relationships><Relationship Type="x/officeDocument" Target="book.xml"/></Relationships>`,
		"book.xml":    `<workbook><sheets><sheet name="Zoë" id="1"/></sheets></workbook>`,
		"_rels/book.xml.rels": `<Relationships><Relationship Id="1" Type="x/worksheet" Target="sheet.xml"/>
			<Relationship Type="x/styles" Target="styles.xml"/><Relationship Type="x/sharedStrings" Target="texts.xml"/></Relationships>`,
		"styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="[h]:mm;-[h]:mm"/><numFmt numFmtId="165" formatCode="[mm]"/></numFmts>
			<cellXfs><xf/><xf numFmtId="14"/><xf numFmtId="22"/><xf numFmtId="20"/><xf numFmtId="46"/><xf numFmtId="164"/><xf numFmtId="165"/>
			</cellXfs></styleSheet>`,
		"texts.xml": `<sst><si><r><t>東</t></r><r><t>京</t></r><rPh><t>とう</t></rPh></si><si><t/></si></sst>`,
		"sheet.xml": `<x:worksheet><x:sheetData>` + rows + `</x:sheetData></x:worksheet>`,
	}
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, text := range parts {
		encoded, err := encoder.String(`<?xml version="1.0" encoding="` + charset + `"?>` + text)
		if err != nil {
			t.Fatal(err)
		}
		part, _ := archive.Create(name)
		_, _ = io.WriteString(part, encoded)
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return bytes.NewReader(out.Bytes())
}

// read spells a workbook's cells, then its notes, or gives the error.
func read(data *bytes.Reader) string {
	book, err := Open(data, data.Size())
	if err != nil {
		return "error: " + err.Error()
	}
	rows, err := book.Rows(0)
	var texts []string
	for err == nil {
		row, failure := rows.Next()
		for _, c := range row.Cells {
			texts = append(texts, c.Text)
		}
		err = failure
	}
	if !errors.Is(err, io.EOF) {
		return "error: " + err.Error()
	}
	for _, hint := range rows.Notes() {
		texts = append(texts, hint.Text)
	}
	return strings.Join(texts, "|")
}

func values(attributes string, texts ...string) (cells string) {
	for _, text := range texts {
		cells += fmt.Sprintf("<c %s><v>%s</v></c>", attributes, text)
	}
	return cells
}

func TestCells(t *testing.T) {
	const iso = `t="d" `
	for name, e := range map[string]struct{ cells, want string }{
		"date shown as a time": {values(asTime, "36526.75", " 36527 "), "2000-01-01 18:00:00|2000-01-02 00:00:00"},
		"time past midnight":   {values(asTime, "0.75", "1.25", "-0.25"), "18:00:00|30:00:00|-06:00:00"},
		"elapsed":              {values(asElapsed, "2") + values(asSigned, "-1.5", "-1e-9") + values(asMinutes, "20000"), "48:00:00|-36:00:00|00:00:00|480000:00:00"},
		"no time at all":       {values(asElapsed, "1e300") + values(asDate, "-3"), "1e300|-3"},
		"ISO date":             {values(iso+asDate, "2000-01-01", "1850-06-01T00:00:00Z"), "2000-01-01|1850-06-01"},
		"ISO moment":           {values(iso+asMoment, "1999-12-31T23:59:59.9999999", "2000-01-01T01:02:03.25"), "2000-01-01 00:00:00|2000-01-01 01:02:03.25"},
		"ISO time":             {values(iso+asTime, "09:29:59.99999999999", "T09:30:00Z", "1899-12-31T09:30:00"), "09:30:00|09:30:00|09:30:00"},
		"ISO length":           {values(iso+asElapsed, "PT25H59M59.9999S", "-P1DT30M", "P2D", "1899-12-31T06:00:00"), "26:00:00|-24:30:00|48:00:00|30:00:00"},
		"ISO offset":           {values(iso+asMoment, "2000-01-01T10:00:00+02:00"), "2000-01-01T10:00:00+02:00"},
		"escapes":              {values(`t="str"`, "_x0041__xD83C__xDF89_!", "_xD83C_", "_x005F_x0041_", "_x00"), "A🎉!|\ufffd|_x0041_|_x00"},
		"XML":                  {`<c t = 'inlineStr'><is><t>a&amp;&#66;<!-- <c> --><![CDATA[<&amp;>]]></t></is></c>`, "a&B<&amp;>"},
		"shared":               {values(`t="s"`, "0", "1", "0"), "東京||東京"},
		"no references":        {`<c r="Z1"/><c><f>1</f></c>`, "formulas with no stored result, as AA1, are NULL"},
		"text formulas":        {`<c t="str"><f>""</f><v/></c><c t="str"><f>A1</f></c>`, "formulas with no stored result, as B1, are NULL"},
		"error":                {`<c/>` + values(`t="e"`, "#REF!"), "cells that show an error, as #REF! in B1, are NULL"},
	} {
		rows := "<x:row>" + e.cells + "</x:row>"
		for charset, encoder := range map[string]*encoding.Encoder{
			"UTF-8":  encoding.Nop.NewEncoder(),
			"UTF-16": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder(),
			"utf-16": unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder(),
		} {
			if got := read(pack(t, charset, encoder, rows)); got != e.want {
				t.Errorf("%s in %s: got %s, want %s", name, charset, got, e.want)
			}
		}
	}
}

func TestDamagedSheets(t *testing.T) {
	for want, rows := range map[string]string{
		"unexpected EOF":     "<row><c><v>1</v></c>",
		"far longer":         "<row>" + values(`t="str"`, strings.Repeat("x", 2*maxElement)) + "</row>",
		"neither UTF-8":      "<row>" + values(`t="str"`, "caf\xe9") + "</row>",
		"cell A1 is missing": "<row>" + values(`t="s"`, "2") + "</row>",
		"wider than a sheet": `<row><c r="XFE1"/></row>`,
	} {
		if got := read(pack(t, "UTF-8", encoding.Nop.NewEncoder(), rows)); !strings.Contains(got, want) {
			t.Errorf("got %.200s, want an error with %q", got, want)
		}
	}
}
