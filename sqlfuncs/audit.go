package sqlfuncs

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/audit"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/plot/chart"
	"github.com/reckon/reckon/internal/source"
)

func auditFunctions() []*Function {
	return []*Function{{
		Name: "audit_estimates", Group: Examine, Args: []string{"source", "actual", "estimate"}, rows: auditEstimates,
		Columns: []string{"label", "n", "ratio", "low", "high", "total_ratio", "mdmre", "note", "n_equal", "chance_above"},
		Options: []options.Spec{{Name: "by", Type: options.Text,
			Summary: "Audit each value of this column too, such as each person. The estimate's own column gives bands of size."}},
		Summary: "Says whether people's estimates run high or low. The first row, (all), is the whole source. ratio is the typical " +
			"actual ÷ estimate, so above 1 means that work overran; low and high bound it with 95% confidence. A group's ratio is drawn " +
			"toward the others' as far as chance could explain the gap, and it has a note only if it surely differs from the whole. " +
			"n_equal counts actuals that merely equal their estimate. Rows without both values above zero are skipped, " +
			"as are a tracker's items whose state is not done.",
		Example: "SELECT label, n, round(ratio, 2), round(low, 2), round(high, 2), note\n" +
			"  FROM audit_estimates('projects', 'effort', 'expert', '{by: platform}')",
	}}
}

// audited is one row of audit_estimates.
type audited struct {
	label, note string
	audit.Result
}

func auditEstimates(c *call) (host.Rows, error) {
	items, by, err := c.estimatedItems()
	if err != nil {
		return nil, err
	}
	var rows []audited
	err = c.compute(func(context.Context) error {
		rows = auditRows(items, by)
		return nil
	})
	return host.Indexed(len(rows), func(i int, row []host.Value) {
		r := rows[i]
		copy(row, []host.Value{
			host.Text(r.label), host.Integer(r.N), host.Real(r.Ratio), host.Real(r.Low), host.Real(r.High),
			host.Real(r.TotalRatio), host.Real(r.MdMRE), host.TextOrNull(r.note), host.Integer(r.Equal), host.Real(r.Above),
		})
	}), err
}

// estimatedItems reads the rows that have both values, and each one's group if the option by is given.
func (c *call) estimatedItems() (items audit.Items, by frame.Column, err error) {
	actualName, err := c.text(1)
	if err != nil {
		return items, by, err
	}
	estimateName, err := c.text(2)
	if err != nil {
		return items, by, err
	}
	byName := c.opts.Text("by")
	if strings.EqualFold(actualName, estimateName) {
		return items, by, fmt.Errorf("%s is both the actual value and the estimate; name two columns", actualName)
	}
	if strings.EqualFold(byName, actualName) {
		return items, by, fmt.Errorf("by names %s, and work that took long overran by that very fact; group by %s, or by another column", byName, estimateName)
	}
	bySize := strings.EqualFold(byName, estimateName)
	request := source.Request{Targets: []string{actualName, estimateName}, Optional: []string{"state"}}
	if byName != "" && !bySize {
		request.Extras, request.Categorical = []string{byName}, []string{byName}
	}
	table, err := c.read(0, request)
	if err != nil {
		return items, by, err
	}
	actual, err := table.Numbers(actualName)
	if err != nil {
		return items, by, err
	}
	estimate, err := table.Numbers(estimateName)
	if err != nil {
		return items, by, err
	}
	finished := c.finishedRows(table)
	kept := slices.DeleteFunc(slices.Clone(finished), func(i int) bool { return !(actual[i] > 0 && estimate[i] > 0) })
	if len(kept) == 0 {
		return items, by, fmt.Errorf("no row has both %s and %s above zero; select finished work that was estimated", actualName, estimateName)
	}
	if skipped := len(finished) - len(kept); skipped > 0 {
		text := fmt.Sprintf("skipped %s where %s or %s is NULL or not above zero", note.Count(skipped, "row"), actualName, estimateName)
		c.note(note.Note{Kind: note.Skipped, Text: text})
	}
	items = audit.Items{Actual: frame.Take(actual, kept), Estimate: frame.Take(estimate, kept)}
	switch {
	case bySize:
		by = sizeBands(items.Estimate)
	case byName != "":
		by = table.Column(byName)
		by.Values = frame.Take(by.Values, kept)
	}
	return items, by, nil
}

// finishedRows leaves out what a tracker's view of items marks as not done, whose
// actual value is only the time so far. In any other source, every row is finished.
func (c *call) finishedRows(table *source.Table) []int {
	rows, state := frame.Sequence(table.All.Rows), table.Column("state")
	isOther := func(label string) bool { return !slices.Contains([]string{"todo", "doing", "done", "dropped"}, label) }
	done := slices.Index(state.Levels, "done")
	if done < 0 || slices.ContainsFunc(state.Levels, isOther) {
		return rows
	}
	rows = slices.DeleteFunc(rows, func(i int) bool { return state.Values[i] != float64(done) })
	if skipped := table.All.Rows - len(rows); skipped > 0 {
		c.note(note.Note{Kind: note.Skipped, Column: state.Name, Text: "skipped " + note.Count(skipped, "row") + " whose state is not done"})
	}
	return rows
}

// sizeBands sorts estimates into up to five bands of about equal count. Equal estimates share a band.
func sizeBands(estimates []float64) frame.Column {
	const bands = 5
	sorted := slices.Sorted(slices.Values(estimates))
	var tops []float64
	for band := 1; band <= bands; band++ {
		tops = append(tops, sorted[(len(sorted)-1)*band/bands])
	}
	tops = slices.Compact(tops)
	column := frame.Column{Categorical: true, Levels: []string{"up to " + wholeOrReal(tops[0]).String()}}
	for band := 1; band < len(tops); band++ {
		column.Levels = append(column.Levels, fmt.Sprintf("over %s, up to %s", wholeOrReal(tops[band-1]), wholeOrReal(tops[band])))
	}
	for _, estimate := range estimates {
		band, _ := slices.BinarySearch(tops, estimate)
		column.Values = append(column.Values, float64(band))
	}
	return column
}

// auditRows returns the whole, and then the groups from the one that overran most.
func auditRows(items audit.Items, by frame.Column) []audited {
	whole := audit.Overall(items)
	rows := []audited{{"(all)", wholeNote(whole), whole}}
	var groups []audit.Items
	var labels []string
	places := make([]int, len(by.Levels)+1) // from 1, with the last for rows that have no label
	for i, x := range by.Values {
		level, label := len(by.Levels), "(none)"
		if !frame.Missing(x) {
			level, label = int(x), by.Levels[int(x)]
		}
		if places[level] == 0 {
			groups, labels = append(groups, audit.Items{}), append(labels, label)
			places[level] = len(groups)
		}
		groups[places[level]-1].Add(items.Actual[i], items.Estimate[i])
	}
	if groups == nil {
		return rows
	}
	for g, result := range audit.Groups(groups, whole) {
		rows = append(rows, audited{labels[g], groupNote(result, whole), result})
	}
	slices.SortStableFunc(rows[1:], func(a, b audited) int { return cmp.Compare(b.Ratio, a.Ratio) })
	return rows
}

func wholeNote(r audit.Result) string {
	text := "no sure sign that the estimates run high or low"
	switch {
	case r.N == 1:
		text = "one row cannot show whether the estimates run high or low"
	case r.Differs(1) && r.Ratio > 1:
		text = fmt.Sprintf("the estimates run low: work typically took %s times as much", chart.Number(r.Ratio))
	case r.Differs(1):
		text = fmt.Sprintf("the estimates run high: work typically took %s times as much", chart.Number(r.Ratio))
	}
	if r.Equal == 0 {
		return text
	}
	share := float64(r.Equal) / float64(r.N)
	text += fmt.Sprintf("; the actual merely equals the estimate in %d of %s (%s)", r.Equal, note.Count(r.N, "row"), chart.Share(share))
	// A few are coincidence.
	if share >= 0.1 {
		text += ", and may have been copied from it"
	}
	return text
}

func groupNote(r, whole audit.Result) string {
	if !r.Differs(whole.Ratio) {
		return ""
	}
	own := "are not clearly high or low"
	switch {
	case r.Differs(1) && r.Ratio > 1:
		own = "run low"
	case r.Differs(1):
		own = "run high"
	}
	return fmt.Sprintf("unlike the rest: these estimates %s, as work typically took %s times as much, against %s overall",
		own, chart.Number(r.Ratio), chart.Number(whole.Ratio))
}
