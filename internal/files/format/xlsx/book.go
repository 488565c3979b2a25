// Package xlsx streams the cells of a workbook with their kinds. It reads the
// parts itself, because excelize's row iterator gives neither a cell's type nor
// its style, without which a date is a number and the text "007" is not text.
package xlsx

import (
	"archive/zip"
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"path"
	"strings"

	"github.com/klauspost/compress/flate"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/reckon/reckon/internal/note"
)

// Limits on a workbook once unpacked. Its sheets are streamed, but the other
// parts, the shared strings above all, are held in memory.
const (
	MaxUnpacked = 4 << 30
	MaxShared   = 256 << 20
	maxPart     = 32 << 20
)

// Application is the name under which reckon writes workbooks.
const Application = "reckon"

// Book is an open workbook.
type Book struct {
	// Exact marks a workbook as reckon wrote it: each header is the first row,
	// and a cell in the text format is text whatever it spells.
	Exact bool

	parts    map[string]*zip.File
	sheets   []sheet
	shared   []string
	styles   []style
	from1904 bool
}

// sheet is a worksheet and any on which reckon continued it.
type sheet struct {
	name   string
	parts  []string
	hidden bool
}

// continuesAs reports whether reckon would give the sheet's next part such a name.
func (s sheet) continuesAs(name string) bool {
	return strings.HasSuffix(name, fmt.Sprintf(" (%d)", len(s.parts)+1))
}

type relationship struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

// Open reads everything but the sheets' cells.
func Open(r io.ReaderAt, size int64) (*Book, error) {
	archive, err := zip.NewReader(r, size)
	if err != nil {
		return nil, note.Refuse(fmt.Errorf("it is not a workbook, or is cut short (%w)", err), "save it again as .xlsx, or name its {}", note.OptFormat.Set())
	}
	archive.RegisterDecompressor(zip.Deflate, func(r io.Reader) io.ReadCloser { return flate.NewReader(bufio.NewReaderSize(r, 64<<10)) })
	b := &Book{parts: map[string]*zip.File{}}
	var unpacked uint64
	for _, part := range archive.File {
		// The zip reader fails a part that outgrows the size it declares.
		unpacked += min(part.UncompressedSize64, MaxUnpacked+1)
		if unpacked > MaxUnpacked {
			return nil, fmt.Errorf("the workbook unpacks to more than the limit of %d GB; save its sheets as CSV", MaxUnpacked>>30)
		}
		b.parts[strings.ToLower(strings.ReplaceAll(part.Name, `\`, "/"))] = part
	}
	links, err := b.relationships("")
	if err != nil {
		return nil, err
	}
	for _, link := range links {
		if path.Base(link.Type) == "officeDocument" && strings.HasSuffix(link.Target, ".xml") {
			return b, b.readWorkbook(link.Target)
		}
	}
	return nil, errors.New("it is a zip archive, but no .xlsx workbook; unpack it, or save it as .xlsx")
}

// Sheets returns the names of the worksheets.
func (b *Book) Sheets() []string {
	names := make([]string, len(b.sheets))
	for i, s := range b.sheets {
		names[i] = s.name
	}
	return names
}

func isTrue(attribute string) bool { return attribute == "1" || attribute == "true" }

func damaged(part string, cause error) error {
	return fmt.Errorf("the workbook is damaged (%s: %w); open it in a spreadsheet and save it again", part, cause)
}

func (b *Book) openPart(name string, limit uint64) (*tokens, error) {
	part := b.parts[strings.ToLower(name)]
	if part == nil {
		return nil, damaged(name, errors.New("it is missing"))
	}
	if part.UncompressedSize64 > limit {
		return nil, fmt.Errorf("the workbook's part %s unpacks to more than the limit of %d MB; save its sheets as CSV", name, limit>>20)
	}
	r, err := part.Open()
	if err != nil {
		return nil, damaged(name, err)
	}
	// A part is UTF-8, or UTF-16 with a byte order mark.
	return &tokens{part: name, source: transform.NewReader(r, unicode.BOMOverride(transform.Nop))}, nil
}

// decode unmarshals a small part, if the workbook has it.
func (b *Book) decode[T any](name string, into *T) error {
	if b.parts[strings.ToLower(name)] == nil {
		return nil
	}
	part, err := b.openPart(name, maxPart)
	if err != nil {
		return err
	}
	decoder := xml.NewDecoder(part.source)
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	if err := decoder.Decode(into); err != nil {
		return damaged(name, err)
	}
	return nil
}

// relationships returns a part's links, with their targets as names of parts.
func (b *Book) relationships(part string) ([]relationship, error) {
	folder, name := path.Split(part)
	var list struct {
		Links []relationship `xml:"Relationship"`
	}
	err := b.decode(folder+"_rels/"+name+".rels", &list)
	for i, link := range list.Links {
		target, absolute := strings.CutPrefix(link.Target, "/")
		if !absolute {
			target = path.Join(folder, target)
		}
		list.Links[i].Target = target
	}
	return list.Links, err
}

func (b *Book) readWorkbook(part string) error {
	var workbook struct {
		Properties struct {
			Date1904 string `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name  string `xml:"name,attr"`
			Link  string `xml:"id,attr"`
			State string `xml:"state,attr"`
		} `xml:"sheets>sheet"`
		Ranges []struct {
			Sheet int    `xml:"localSheetId,attr"`
			Cells string `xml:",chardata"`
		} `xml:"definedNames>definedName"`
	}
	var properties struct{ Application string }
	links, err := b.relationships(part)
	if err := errors.Join(err, b.decode(part, &workbook), b.decode("docProps/app.xml", &properties)); err != nil {
		return err
	}
	b.Exact = properties.Application == Application
	b.from1904 = isTrue(workbook.Properties.Date1904)
	worksheets := map[string]string{}
	for _, link := range links {
		switch path.Base(link.Type) {
		case "worksheet":
			worksheets[link.ID] = link.Target
		case "styles":
			err = b.readStyles(link.Target)
		case "sharedStrings":
			err = b.readShared(link.Target)
		}
		if err != nil {
			return err
		}
	}
	full := map[int]bool{} // sheets whose filter reaches the last row
	for _, r := range workbook.Ranges {
		full[r.Sheet] = full[r.Sheet] || b.Exact && strings.HasSuffix(r.Cells, "$1048576")
	}
	for i, s := range workbook.Sheets {
		target, ok := worksheets[s.Link]
		if !ok {
			continue
		}
		if last := len(b.sheets) - 1; last >= 0 && full[i-1] && b.sheets[last].continuesAs(s.Name) {
			b.sheets[last].parts = append(b.sheets[last].parts, target)
		} else {
			b.sheets = append(b.sheets, sheet{name: s.Name, parts: []string{target}, hidden: s.State == "hidden" || s.State == "veryHidden"})
		}
		delete(worksheets, s.Link)
	}
	return nil
}

func (b *Book) readShared(part string) error {
	if b.parts[strings.ToLower(part)] == nil {
		return nil
	}
	t, err := b.openPart(part, MaxShared)
	if err != nil {
		return err
	}
	b.shared = nil
	for t.next() {
		if t.opens("si") {
			if len(b.shared) == MaxShared/16 {
				return fmt.Errorf("the workbook has more than the limit of %d different texts; save its sheets as CSV", len(b.shared))
			}
			b.shared = append(b.shared, strings.Clone(t.richText("si")))
		}
	}
	return t.err
}
