package delimited

import (
	"errors"
	"io"
	"strings"

	"github.com/reckon/reckon/internal/files/cell"
	"github.com/reckon/reckon/internal/files/textfile"
)

const (
	sniffSize = 128 << 10
	sniffRows = 200
)

// declaredSeparator reads the line "sep=;" that tells Excel the separator, or returns 0.
func declaredSeparator(line string) byte {
	line = strings.Trim(line, `"`)
	if len(line) == len("sep=;") && strings.EqualFold(line[:4], "sep=") {
		return line[4]
	}
	return 0
}

// Sniff recognises the separator from the start of a file, or from all of it if
// whole is set. It is the one under which most records have the same number of
// fields, the header among them. Commas are the likeliest to be mere text, so
// they lose a tie.
func Sniff(head string, whole bool, quotes Quotes) byte {
	if end := strings.IndexAny(head, "\r\n"); end >= 0 && declaredSeparator(head[:end]) != 0 {
		return declaredSeparator(head[:end])
	}
	if end := strings.LastIndexAny(head, "\r\n"); !whole && end > 0 {
		head = head[:end]
	}
	best, bestScore := byte(','), 0.0
	for _, separator := range []byte("\t;|,") {
		if strings.IndexByte(head, separator) < 0 {
			continue
		}
		if score := regularity(head, separator, whole, quotes); score > bestScore {
			best, bestScore = separator, score
		}
	}
	return best
}

// regularity scores a separator, from 0 if it splits nothing.
func regularity(head string, separator byte, whole bool, quotes Quotes) float64 {
	r := &Reader{Separator: separator, lines: textfile.NewLines(strings.NewReader(head)), quotes: max(quotes, Standard)}
	counts := map[int]int{}
	var rows, header, fields, tidy int
	for rows < sniffRows {
		row, err := r.Next()
		if err != nil {
			if whole && !errors.Is(err, io.EOF) {
				rows++
			}
			break
		}
		if len(row.Cells) == 1 && row.Cells[0].Blank() {
			continue
		}
		rows++
		counts[len(row.Cells)]++
		if header == 0 && len(row.Cells) > 1 {
			header = len(row.Cells)
		}
		for _, c := range row.Cells {
			fields++
			if !strings.ContainsAny(c.Text, "\t;|,\"") || c.Shape() == cell.LooksNumber {
				tidy++
			}
		}
	}
	width := 0
	for n, count := range counts {
		if n > 1 && (count > counts[width] || count == counts[width] && n > width) {
			width = n
		}
	}
	// A rare separator among single fields is text in a file of one column.
	if width == 0 || counts[width] < counts[1] && counts[width] < 2 && separator != ',' {
		return 0
	}
	score := float64(counts[width])/float64(rows) + 0.5*float64(tidy)/float64(fields)
	if header == width {
		score += 0.1
	}
	return score
}
