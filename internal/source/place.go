package source

import (
	"fmt"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/note"
)

var blobFinding = note.Finding{Kind: note.LeftOut, One: "left out %s: it holds BLOBs", Many: "left out %s: they hold BLOBs"}

var manyLeftOut = note.Finding{
	Kind: note.LeftOut, Many: "left out %s: they hold ids, dates, names or free text",
	Advice: "profile_columns says which, and features brings one back",
}

// placer types the columns that were read, and decides which are features.
type placer struct {
	*Table
	request  Request
	findings note.Findings
}

// place adds a finished column to the table, and makes it a feature or says why not.
func (p *placer) place(b *builder, declared declaration) error {
	r := &p.request
	chosen := r.Features != nil || r.Optional != nil
	essential := named(r.Targets, b.name) || named(r.Extras, b.name)
	if b.blobs {
		if chosen || essential {
			return failure("select numbers or text", "column %s holds BLOBs", b.name)
		}
		p.findings.Add(blobFinding, b.name)
		return nil
	}
	column, wanted := b.finish(), r.wants(b.name)
	var why identity
	isGrouping := essential && b.declared
	if wanted && !chosen && !isGrouping {
		why = identify(column, declared)
	}
	var mix mixture
	if column.Categorical && !b.declared {
		mix = mixtureOf(column)
	}
	// A word among ids does no harm, as they are left out.
	harmless := !essential && (why == isPrimaryKey || why == isNamedID)
	if mix.hasStrays() && !harmless {
		if !r.AsIs {
			return failure("set it to NULL, or name the column in ignore or categorical", "column %s: %s", b.name, p.strays(column, mix))
		}
		p.Doubts[b.name], why = p.strays(column, mix), identity{}
	}
	isIdentifier := why != identity{}
	coded := wanted && !essential && !isIdentifier && isCode(column)
	switch {
	case r.AsIs && isIdentifier:
		p.Doubts[b.name] = "treated as an identifier, which fits leave out: " + why.one
	case r.AsIs:
	case isIdentifier:
		p.findings.Add(leftOut(column, why), b.name)
		wanted = false
		// An id that many rows lack is that of something else, such as a parent task.
		if why == isNamedID && frame.CountKnown(column.Values) == len(column.Values) {
			v := varietyOf(column)
			p.Notes = append(p.Notes, repeatNotes(b.name, v.distinct, v.known)...)
		}
	case coded:
		p.findings.Add(codeFinding, b.name)
		column = asLabels(column, b.reals)
	case wanted && mix.mostlyQuantities():
		p.findings.Add(mixedFinding, b.name)
	case wanted && !b.declared && mostly(column, isList):
		p.findings.Add(wholeListFinding, b.name)
	}
	p.Identifiers[b.name], p.Codes[b.name] = isIdentifier, coded
	p.All.Columns = append(p.All.Columns, column)
	if wanted {
		p.Features.Columns = append(p.Features.Columns, column)
	}
	return nil
}

// strays says where a column of numbers holds words.
func (p *placer) strays(column frame.Column, mix mixture) string {
	text := fmt.Sprintf("%s holds %.40q", p.IDs.Place(mix.firstWord), column.Levels[int(column.Values[mix.firstWord])])
	switch {
	case mix.rows == 2:
		text += ", and 1 more row holds text,"
	case mix.rows > 2:
		text += fmt.Sprintf(", and %d more rows hold text,", mix.rows-1)
	}
	return text + " where the rest are numbers"
}
