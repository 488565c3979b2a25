package dialect

import (
	"strings"

	"github.com/reckon/reckon/algorithms/words"
)

// tagged repeats words.Flatten and words.Has.
func (w *sqlWriter) tagged(column string, spellings []string) {
	defer w.descend(12 + 3*len(words.TagMarks))()
	list := "replace(" + w.asText(column) + ", ' ', '')"
	for _, mark := range words.TagMarks {
		list = "replace(" + list + ", " + w.text(string(mark)) + ", ',')"
	}
	find := "instr"
	if w.dialect == Postgres {
		find = "strpos"
	}
	var found []string
	for _, spelling := range spellings {
		w.refuseNUL(spelling)
		found = append(found, find+"(',' || "+list+" || ',', "+w.text(spelling)+")")
	}
	w.put(strings.Join(found, " + "), " > 0")
}

// tagged repeats words.Flatten and words.Has. FIND heeds letter case, and has no wildcards.
func (w *excelWriter) tagged(cell string, spellings []string) {
	defer w.descend(4 + len(words.TagMarks))()
	list := "SUBSTITUTE(" + cell + `," ","")`
	for _, mark := range words.TagMarks {
		list = "SUBSTITUTE(" + list + "," + w.pieces(string(mark))[0] + `,",")`
	}
	var found []string
	for _, spelling := range spellings {
		found = append(found, "ISNUMBER(FIND("+strings.Join(w.pieces(spelling), "&")+`,","&`+list+`&","))`)
		// A list of one tag may have become a date or a number.
		found = append(found, w.typedTests(cell, strings.Trim(spelling, ","))...)
	}
	w.put("OR(", strings.Join(found, ","), ")")
}
