package sqlfuncs

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/analogy"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/algorithms/profile"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

func examineFunctions() []*Function {
	return []*Function{{
		Name: "profile_columns", Group: Examine, Args: []string{"source", "[target]"}, Options: columnOptions, rows: profileColumns,
		Columns: []string{"name", "kind", "n", "missing", "distinct_values", "min", "median", "max", "relevance", "note"},
		Summary: "Describes each column as a fit would see it; n counts the values present. relevance is the share of the target's variation " +
			"that the column explains alone. note flags columns that give the target away, identifiers, constants, stray words, codes " +
			"that probably mean missing, values that dwarf the rest, categories that differ only in case and, on the target or first column, " +
			"repeated rows.",
		Example: "SELECT name, kind, missing, round(relevance, 2), note FROM profile_columns('projects', 'effort')",
	}, {
		Name: "find_analogues", Group: Examine, Args: []string{"source", "inputs"}, rows: findAnalogues,
		Columns: []string{"id", "distance"},
		Options: append([]options.Spec{
			{Name: "k", Type: options.Integer, Min: 1, Summary: "How many rows to return. By default, all."},
			{Name: "log", Type: options.Bool, Default: "false", Summary: "Compare numbers by their ratio, in columns with no negative value."},
			textOption, tagsOption,
		}, columnOptions...),
		Summary: "Ranks a source's rows by their distance from the inputs, nearest first, over the columns that the inputs give a value. " +
			"Numbers count in standard deviations and a different category as 1. A row's NULL counts as far as a random row would be. " +
			"A text or list counts from 0, for the same words or tags, to √2 for none in common; rare ones weigh most.",
		Example: "SELECT name, effort, distance\n" +
			"  FROM find_analogues('projects', '{size: 400, lang: 3GL, platform: web}') JOIN projects USING (id)\n  ORDER BY distance LIMIT 3",
	}}
}

func profileColumns(c *call) (host.Rows, error) {
	request := source.Request{AsIs: true}
	if c.given(1) {
		request.Targets = []string{c.args[1].String()}
	}
	table, err := c.read(0, request)
	if err != nil {
		return nil, err
	}
	all, target := table.AsFitted(), frame.Column{}
	if c.given(1) {
		target = table.Column(request.Targets[0])
	}
	// Identifiers would hide repeated rows, and are no leak as fits leave them out.
	described := all
	described.Columns = slices.DeleteFunc(slices.Clone(all.Columns), func(column frame.Column) bool { return table.Identifiers[column.Name] })
	inputs := described
	inputs.Columns = slices.DeleteFunc(slices.Clone(inputs.Columns), func(column frame.Column) bool { return column.Name == target.Name })
	summaries, relevance := make([]profile.Summary, len(all.Columns)), slices.Repeat([]float64{math.NaN()}, len(all.Columns))
	var leaks []profile.Leak
	var repeats int
	wild := make([]string, len(all.Columns))
	err = c.compute(func(ctx context.Context) (err error) {
		leaks, err = profile.Leaks(ctx, inputs, target)
		if err != nil {
			return err
		}
		repeats = source.Repeats(described)
		return parallel.For(ctx, len(all.Columns), func(j int) error {
			summaries[j], wild[j] = profile.Describe(all.Columns[j]), wildValues(table, all.Columns[j])
			if target.Values != nil && !target.Categorical && all.Columns[j].Name != target.Name {
				relevance[j] = profile.Relevance(all.Columns[j], target.Values)
			}
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	add := func(j int, note string) { summaries[j].Notes = append(summaries[j].Notes, note) }
	withheld := profile.Withheld(inputs, leaks)
	for _, leak := range leaks {
		text := "leak: it " + leak.Reason
		if slices.Contains(withheld, leak.Column) && !c.opts.Has("features") {
			text += ", so fits leave it out"
		}
		add(all.Index(inputs.Columns[leak.Column].Name), text)
	}
	for j, text := range wild {
		if text != "" {
			add(j, text)
		}
	}
	if repeats > 0 && len(described.Columns) > 0 {
		add(max(all.Index(target.Name), 0), fmt.Sprintf("repeated rows: %d, identifiers apart", repeats))
	}
	return host.Indexed(len(summaries), func(j int, row []host.Value) {
		column, s, kind := all.Columns[j], summaries[j], "numeric"
		if column.Categorical {
			kind = "categorical"
		}
		if table.Codes[column.Name] {
			s.Notes = append(s.Notes, "it is named like a code, so its numbers are labels")
		}
		if doubt := table.Doubts[column.Name]; doubt != "" {
			s.Notes = append([]string{doubt}, s.Notes...)
		}
		copy(row, []host.Value{
			host.Text(column.Name), host.Text(kind), host.Integer(s.Known), host.Integer(all.Rows - s.Known), host.Integer(s.Distinct),
			wholeOrReal(s.Min), wholeOrReal(s.Median), wholeOrReal(s.Max), host.Real(relevance[j]), host.TextOrNull(strings.Join(s.Notes, "; ")),
		})
	}), nil
}

// wholeOrReal returns a value of a user's column, as an INTEGER if it is whole.
func wholeOrReal(x float64) host.Value {
	if x == math.Trunc(x) && math.Abs(x) < 1<<53 {
		return host.Integer(int64(x))
	}
	return host.Real(x)
}

func findAnalogues(c *call) (host.Rows, error) {
	names, values, err := c.object(1)
	if err != nil {
		return nil, err
	}
	wanted := []string{}
	for k, name := range names {
		chosen := !c.opts.Has("features") || slices.ContainsFunc(c.opts.Names("features"), func(f string) bool { return strings.EqualFold(f, name) })
		isID := strings.EqualFold(name, "id") || strings.EqualFold(name, c.opts.Text("id"))
		if chosen && !isID && !source.Absent(values[k]) {
			wanted = append(wanted, name)
		}
	}
	table, err := c.read(0, source.Request{Optional: wanted})
	if err != nil {
		return nil, err
	}
	x := table.Features
	in := newInputs(x.Fields())
	positions, err := in.match(names)
	if err == nil {
		err = in.load(values, positions)
	}
	if err != nil {
		return nil, err
	}
	for _, g := range in.gaps {
		name := in.Fields[g.field].Name
		c.note(note.Note{Kind: note.Suspect, Column: name, Text: "no row has the given " + name})
	}
	distances := analogy.Distances(x, in.row, c.opts.Bool("log"))
	read := c.addUnlikeness(distances, table, names, values)
	if len(x.Columns)+len(read) == 0 {
		return nil, errors.New("the inputs give no value for any column of the source; name at least one, as in '{size: 400}'")
	}
	if unused := slices.DeleteFunc(wanted, func(name string) bool { return x.Index(name) >= 0 || slices.Contains(read, name) }); len(unused) > 0 {
		c.note(note.Note{Kind: note.LeftOut, Text: "not compared, being ignored or absent from the source: " + note.List(unused)})
	}
	order := frame.Order(distances)
	if c.opts.Has("k") {
		order = order[:min(len(order), c.opts.Int("k"))]
	}
	return host.Indexed(len(order), func(k int, row []host.Value) {
		row[0], row[1] = table.IDs.At(int(order[k])), host.Real(distances[order[k]])
	}), nil
}
