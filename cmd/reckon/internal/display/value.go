package display

import (
	"encoding/hex"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/reckon/reckon/internal/files/lines"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/host/sqlite"
)

// Text spells a value as list mode does, with NULL as "".
func Text(v host.Value) string {
	if v.IsNumber() {
		return string(new(Format).appendCell(nil, v))
	}
	return v.Bytes()
}

func (f *Format) appendCell(dst []byte, v host.Value) []byte {
	start := len(dst)
	switch v.Kind {
	case host.KindNull:
		return append(dst, f.Null...)
	case host.KindInteger:
		dst = strconv.AppendInt(dst, v.Int(), 10)
	case host.KindReal:
		dst = f.appendReal(dst, v.Float())
	case host.KindText:
		return f.limitChars(f.appendText(dst, v.Bytes()), start)
	default:
		return f.limitChars(f.appendBlob(dst, v.Bytes()), start)
	}
	if f.Quote == QuoteCSV && f.Separator != "," && f.Separator != "" && strings.Contains(string(dst[start:]), f.Separator) {
		return lines.AppendQuoted(dst[:start], string(dst[start:]), '"')
	}
	return dst
}

func (f *Format) appendReal(dst []byte, x float64) []byte {
	// JSON and SQL cannot read Inf.
	if math.IsInf(x, 0) && (f.Quote == QuoteJSON || f.Quote == QuoteSQL) {
		if x < 0 {
			dst = append(dst, '-')
		}
		return append(dst, "9.0e+999"...)
	}
	return sqlite.AppendReal(dst, x)
}

// limitChars shortens the cell that starts at start.
func (f *Format) limitChars(dst []byte, start int) []byte {
	if f.CharLimit == 0 || len(dst)-start <= f.CharLimit {
		return dst
	}
	return append(dst[:start], shorten(string(dst[start:]), f.CharLimit)...)
}

// BlobQuoting is a way to spell a blob.
type BlobQuoting uint8

// The spellings of a blob. BlobAuto is the one that goes with the Quoting of text.
const (
	BlobAuto BlobQuoting = iota
	BlobText
	BlobSQL
	BlobHex
	BlobTcl
	BlobJSON
	BlobSize
)

var blobFor = map[Quoting]BlobQuoting{QuoteSQL: BlobSQL, QuoteRelaxed: BlobSQL, QuoteTcl: BlobTcl, QuoteJSON: BlobJSON}

func (f *Format) appendBlob(dst []byte, blob string) []byte {
	how := f.Blob
	if how == BlobAuto {
		how = blobFor[f.Quote]
	}
	switch how {
	case BlobSQL:
		return append(hex.AppendEncode(append(dst, "x'"...), []byte(blob)), '\'')
	case BlobHex:
		return hex.AppendEncode(dst, []byte(blob))
	case BlobTcl:
		return appendEveryByte(dst, blob, tclByte)
	case BlobJSON:
		return appendEveryByte(dst, blob, `\u%04x`)
	case BlobSize:
		return fmt.Appendf(dst, "(%d-byte blob)", len(blob))
	default:
		return f.appendText(dst, blob)
	}
}

func appendEveryByte(dst []byte, blob, format string) []byte {
	dst = append(dst, '"')
	for _, c := range []byte(blob) {
		dst = fmt.Appendf(dst, format, c)
	}
	return append(dst, '"')
}

var keywords = sync.OnceValue(sqlite.Keywords)

// Name quotes an identifier only if SQL needs that.
func Name(name string) string {
	odd := func(r rune) bool { return r > unicode.MaxASCII || r != '_' && !lines.IsAlphanumeric(byte(r)) }
	word := name != "" && !unicode.IsDigit(rune(name[0])) && !strings.ContainsFunc(name, odd)
	if word && !slices.Contains(keywords(), strings.ToUpper(name)) {
		return name
	}
	return host.QuoteName(name)
}

// NameList joins identifiers with commas.
func NameList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = Name(name)
	}
	return strings.Join(quoted, ",")
}
