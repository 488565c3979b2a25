package xlsx

import (
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
)

// walk lists each tag of a part after the characters before it.
func walk(part string) (tags []string, err error) {
	t := &tokens{source: strings.NewReader(part)}
	for t.next() {
		tag := t.decode(t.before) + "<" + t.name
		if t.closing {
			tag += "/"
		} else if r := t.attribute("r"); strings.Trim(r, letters+"0123456789") == "" {
			tag += " " + r
		}
		tags = append(tags, tag)
	}
	return tags, t.err
}

// walkStandard is walk by encoding/xml.
func walkStandard(part string) (tags []string, err error) {
	decoder := xml.NewDecoder(strings.NewReader(part))
	before := ""
	for {
		token, err := decoder.RawToken()
		if err != nil {
			return tags, err
		}
		switch token := token.(type) {
		case xml.CharData:
			before += string(token)
		case xml.Directive:
			return nil, errors.New("a workbook may not declare a document type")
		case xml.StartElement:
			r := ""
			if i := slices.IndexFunc(token.Attr, func(a xml.Attr) bool { return a.Name == xml.Name{Local: "r"} }); i >= 0 {
				r = token.Attr[i].Value
			}
			if strings.Contains(token.Name.Local, ":") || strings.Trim(r, letters+"0123456789") != "" {
				return nil, errors.New("no workbook has such a tag")
			}
			tags, before = append(tags, before+"<"+token.Name.Local+" "+r), ""
		case xml.EndElement:
			if strings.Contains(token.Name.Local, ":") {
				return nil, errors.New("no workbook has such a tag")
			}
			tags, before = append(tags, before+"<"+token.Name.Local+"/"), ""
		}
	}
}

const sampleRow = "<x:row r='7' spans=\"1>2\">\r\n<c\tr=\"A7\"/><?p a>b?><c t=\"s\" ><v>&lt;é<!-- > --><![CDATA[<v>]]>&#xD;</v ></c></x:row>"

func checkWalk(t *testing.T, part string) {
	got, err := walk(part)
	want, end := walkStandard(part)
	if errors.Is(end, io.EOF) && (err != nil || !slices.Equal(got, want)) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
}

func TestTagsMayStraddleBlocks(t *testing.T) {
	if _, end := walkStandard(sampleRow); !errors.Is(end, io.EOF) {
		t.Fatal(end)
	}
	for inFirstBlock := range len(sampleRow) {
		checkWalk(t, "<a b='"+strings.Repeat(" ", blockSize-len("<a b=''>")-inFirstBlock)+"'>"+sampleRow)
	}
}

func FuzzTokens(f *testing.F) {
	f.Add(sampleRow)
	f.Fuzz(func(t *testing.T, part string) { checkWalk(t, part+"<end/>") })
}
