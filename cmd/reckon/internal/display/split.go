package display

import (
	"bufio"
	"strings"
)

// PrintAcross prints texts down as many columns as fit the screen.
func PrintAcross(w *bufio.Writer, texts []string, screen int) {
	cells := make([]gridCell, len(texts))
	for i, text := range texts {
		cells[i].text = text
	}
	printAcross(w, cells, screen)
}

func printAcross(w *bufio.Writer, cells []gridCell, screen int) {
	const narrowestGap, widestGap = 2, 5
	down, gap, widths := len(cells), 0, []int(nil)
	for across := 1; across <= min(len(cells), max(screen, 1)); across++ {
		rows := (len(cells) + across - 1) / across
		tried, spare := columnWidths(cells, rows), screen
		for _, n := range tried {
			spare -= n
		}
		gaps := len(tried) - 1
		if gaps > 0 && spare < narrowestGap*gaps {
			break
		}
		down, gap, widths = rows, min(spare/max(gaps, 1), widestGap), tried
	}
	for row := range down {
		var line []byte
		for i := row; i < len(cells); i += down {
			line = appendAligned(line, cells[i].text, widths[i/down], cells[i].alignment())
			line = appendSpaces(line, gap)
		}
		w.WriteString(strings.TrimRight(string(line), " ") + "\n")
	}
}

func columnWidths(cells []gridCell, rows int) []int {
	widths := make([]int, (len(cells)+rows-1)/rows)
	for i, c := range cells {
		widths[i/rows] = max(widths[i/rows], width(c.text))
	}
	return widths
}
