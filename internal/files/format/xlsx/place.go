package xlsx

import (
	"strconv"
	"strings"
)

// maxColumns is the width of a sheet.
const maxColumns = 16384

const letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

// place is a cell's position: its row from 1 and its column from 0. A sheet
// need not spell it, since a cell without a reference follows the one before.
type place struct{ row, column int }

// String returns a reference such as AB12.
func (p place) String() string {
	reference := strconv.Itoa(p.row)
	for column := p.column; column >= 0; column = column/len(letters) - 1 {
		reference = string(letters[column%len(letters)]) + reference
	}
	return reference
}

// columnOf returns the column of a reference, or -1.
func columnOf(reference string) int {
	const letterBits = 0x1f // A and a are both 1
	column := 0
	for i := 0; i < len(reference) && reference[i] >= 'A' && column <= maxColumns; i++ {
		column = column*len(letters) + int(reference[i]&letterBits)
	}
	return column - 1
}

// rowOf returns the row of a reference, or 0.
func rowOf(reference string) int {
	row, _ := strconv.Atoi(strings.TrimLeft(reference, letters))
	return row
}
