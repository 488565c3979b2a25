package sqlfuncs

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/reckon/reckon/algorithms/apriori"
	"github.com/reckon/reckon/algorithms/discretize"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
	"github.com/reckon/reckon/algorithms/parallel"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

func aprioriFunctions() []*Function {
	return []*Function{{
		Name: "apriori", Group: Examine, Args: []string{"source"}, rows: aprioriRules,
		Columns: []string{"antecedent", "consequent", "n", "support", "confidence", "lift"},
		Options: slices.Concat([]options.Spec{
			fraction("min_support", "0.1", "The least share of transactions that hold both sides."),
			fraction("min_confidence", "0.8", "The least confidence."),
			{Name: "max_length", Type: options.Integer, Min: 2, Summary: "The most items on both sides together. By default, no limit."},
			{Name: "max_consequent", Type: options.Integer, Default: "1", Min: 1, Summary: "The most items in a consequent."},
			{Name: "consequent", Type: options.Names, Summary: "The only columns or items, such as result=late, that rules may conclude."},
			{Name: "redundant", Type: options.Bool, Default: "true", Summary: "false drops a rule when one with part of its antecedent is as confident."},
			{Name: "transaction", Type: options.Text, Summary: "For baskets: the column that names each row's basket."},
			{Name: "item", Type: options.Text, Summary: "For baskets: the column that names each row's item."},
			{Name: "bins", Type: options.Choice, Default: "frequency", Choices: []string{"frequency", "width"},
				Summary: "How numeric columns are cut into intervals."},
			binCountOption, cutsOption, tagsOption,
		}, columnOptions),
		Summary: "Returns every association rule that passes the thresholds, most confident first, over a table's rows or over baskets. " +
			"Both sides are JSON arrays of sorted items, column=value for a table. Numeric columns are binned, and a NULL is no item.",
		Example: "SELECT * FROM apriori('projects', '{features: [lang, platform, size, effort], consequent: effort, min_confidence: 0.7}')",
	}}
}

func aprioriRules(c *call) (host.Rows, error) {
	read := c.tableItems
	if c.opts.Has("transaction") || c.opts.Has("item") {
		read = c.basketItems
	}
	n, items, err := read()
	if err != nil {
		return nil, err
	}
	o := apriori.Options{
		MinSupport: c.opts.Number("min_support"), MinConfidence: c.opts.Number("min_confidence"), MaxLength: c.opts.Int("max_length"),
		MaxConsequent: c.opts.Int("max_consequent"), DropRedundant: !c.opts.Bool("redundant"),
	}
	var mined *apriori.Result
	err = c.compute(func(ctx context.Context) (err error) {
		mined, err = apriori.Mine(ctx, n, items, o)
		return err
	})
	switch {
	case err != nil:
		return nil, err
	case mined.BestConfidence == 0:
		c.remark("no rule passed: none has enough support; lower min_support")
	case len(mined.Rules) == 0:
		c.remark(fmt.Sprintf("no rule passed: the most confident reached %.3g; lower min_confidence or min_support", mined.BestConfidence))
	}
	write := itemWriter(mined.Items)
	var antecedent, consequent []int32
	return host.Indexed(len(mined.Rules), func(i int, row []host.Value) {
		r := mined.Rules[i]
		antecedent, consequent = r.Sides(antecedent[:0], consequent[:0])
		copy(row, []host.Value{
			write(antecedent), write(consequent), host.Integer(r.N), host.Real(mined.Support(r)), host.Real(r.Confidence()), host.Real(mined.Lift(r)),
		})
	}), nil
}

// itemWriter returns a function that writes some of the items as a sorted JSON
// array. It overwrites its argument.
func itemWriter(items []apriori.Item) func(side []int32) host.Value {
	order, ranks, quoted := frame.Sequence(len(items)), make([]int32, len(items)), make([]string, len(items))
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(items[a].Name, items[b].Name) })
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	for rank, item := range order {
		out.Reset()
		_ = encoder.Encode(items[item].Name) // a string always encodes
		ranks[item], quoted[rank] = int32(rank), strings.TrimSuffix(out.String(), "\n")
	}
	var text []byte
	return func(side []int32) host.Value {
		for i, item := range side {
			side[i] = ranks[item]
		}
		slices.Sort(side)
		text = append(text[:0], '[')
		for _, rank := range side {
			text = append(append(text, quoted[rank]...), ',')
		}
		text[len(text)-1] = ']'
		return host.Text(string(text))
	}
}

func (c *call) basketItems() (transactions int, items []apriori.Item, err error) {
	names := []string{c.opts.Text("transaction"), c.opts.Text("item")}
	if slices.Contains(names, "") || strings.EqualFold(names[0], names[1]) {
		return 0, nil, errors.New("baskets need two columns, as in {transaction: order_id, item: product}")
	}
	for _, name := range []string{"features", "ignore", "bins", "bin_count", "cuts", "tags"} {
		if c.opts.Has(name) {
			return 0, nil, fmt.Errorf("option %s applies to tables, not baskets; remove it", name)
		}
	}
	table, err := c.read(0, source.Request{Targets: names, Categorical: names, Optional: []string{}})
	if err != nil {
		return 0, nil, err
	}
	baskets := table.Column(names[0])
	if skipped := table.All.Rows - moments.Of(baskets.Values).N; skipped > 0 {
		text := fmt.Sprintf("skipped %d of %d rows, which have no %s", skipped, table.All.Rows, baskets.Name)
		c.note(note.Note{Kind: note.Skipped, Column: baskets.Name, Text: text})
	}
	items = apriori.BasketItems(baskets, table.Column(names[1]))
	concluded := c.opts.Names("consequent")
	for _, name := range concluded {
		if !slices.Contains(table.Column(names[1]).Levels, name) {
			return 0, nil, fmt.Errorf("option consequent names the item %.60q, which no basket holds; give values of %s", name, names[1])
		}
	}
	for i := range items {
		items[i].AntecedentOnly = concluded != nil && !slices.Contains(concluded, items[i].Name)
	}
	return len(baskets.Levels), items, nil
}

func (c *call) tableItems() (transactions int, items []apriori.Item, err error) {
	columns := slices.DeleteFunc(c.opts.Names("consequent"), func(name string) bool { return strings.Contains(name, "=") })
	table, err := c.read(0, source.Request{Extras: columns})
	if err != nil {
		return 0, nil, err
	}
	f := table.Features
	if len(f.Columns) < 2 && !c.opts.Has("tags") {
		return 0, nil, errors.New("a rule needs two columns; name more in features, or for baskets give {transaction: column, item: column}")
	}
	given, err := c.givenCuts(f)
	if err != nil {
		return 0, nil, err
	}
	parts, cut := make([][]apriori.Item, len(f.Columns)), make([]bool, len(f.Columns))
	err = c.compute(func(ctx context.Context) error {
		return parallel.For(ctx, len(parts), func(j int) error {
			column := f.Columns[j]
			if !column.Categorical {
				column, cut[j] = c.binned(column, given[column.Name])
			}
			parts[j] = apriori.ColumnItems(column, j+1)
			return nil
		})
	})
	for _, name := range c.opts.Names("tags") {
		f.Columns = append(f.Columns, table.Column(name))
		parts, cut = append(parts, tagItems(table.Column(name), c.opts.Number("min_support"))), append(cut, false)
	}
	if err == nil {
		err = restrictConsequents(c.opts.Names("consequent"), f, parts)
	}
	if err != nil {
		return 0, nil, err
	}
	var numeric, constant []string
	for j, column := range f.Columns {
		if slices.ContainsFunc(parts[j], func(item apriori.Item) bool { return len(item.Rows) == f.Rows }) {
			constant = append(constant, column.Name)
		} else if cut[j] {
			numeric = append(numeric, column.Name)
		}
	}
	if numeric != nil {
		c.note(note.Note{Kind: note.Guess, Text: "numeric, so cut into intervals of equal " + c.opts.Choice("bins") + ": " + note.Few(numeric)})
	}
	if constant != nil {
		c.remark("any rule may conclude a constant column; leave out with ignore: " + note.List(constant))
	}
	return f.Rows, slices.Concat(parts...), nil
}

// restrictConsequents lets rules conclude only the named columns and items, if
// any are named. parts holds the items of each column of f.
func restrictConsequents(names []string, f frame.Frame, parts [][]apriori.Item) error {
	for _, items := range parts {
		for i := range items {
			items[i].AntecedentOnly = len(names) > 0
		}
	}
	for _, name := range names {
		j := f.Index(name)
		wholeColumn := j >= 0
		if !wholeColumn {
			j = slices.IndexFunc(f.Columns, func(c frame.Column) bool {
				return strings.HasPrefix(strings.ToLower(name), strings.ToLower(c.Name)+"=")
			})
		}
		if j < 0 {
			return fmt.Errorf("option consequent names %.60s, whose column is absent or left out; name it in features", name)
		}
		exact := slices.ContainsFunc(parts[j], func(item apriori.Item) bool { return item.Name == name })
		var others []string
		for i, item := range parts[j] {
			isNamed := item.Name == name || !exact && strings.EqualFold(item.Name, name)
			if wholeColumn || isNamed {
				parts[j][i].AntecedentOnly = false
			} else {
				others = append(others, strconv.Quote(item.Name))
			}
		}
		if !wholeColumn && len(others) == len(parts[j]) {
			return fmt.Errorf("option consequent names the item %.60q, which no row holds; give a column, or one of %s", name, note.List(others))
		}
	}
	return nil
}

// Whole numbers with at most this many values are codes, unless bins are asked for.
const mostCodes = 10

// binned turns a numeric column into a categorical one, and reports whether it
// chose the intervals.
func (c *call) binned(column frame.Column, cuts discretize.Cuts) (_ frame.Column, chosen bool) {
	binned := frame.Column{Name: column.Name, Categorical: true, Values: make([]float64, len(column.Values))}
	if cuts == nil {
		count := c.opts.Int("bin_count")
		distinct := moments.Distinct(column.Values, mostCodes+1)
		few := len(distinct) <= count || !c.opts.Has("bin_count") && !slices.ContainsFunc(distinct, func(x float64) bool { return x != math.Trunc(x) })
		if few && len(distinct) <= mostCodes && !c.opts.Has("bins") {
			cuts = discretize.Each(distinct)
			for _, x := range slices.Sorted(slices.Values(distinct)) {
				binned.Levels = append(binned.Levels, host.Real(x).String())
			}
		} else {
			cuts, chosen = c.cutter()(column.Values, count), true
		}
	}
	if binned.Levels == nil {
		binned.Levels = cuts.Labels()
	}
	for i, x := range column.Values {
		binned.Values[i] = x
		if !frame.Missing(x) {
			binned.Values[i] = float64(cuts.Bin(x))
		}
	}
	return binned, chosen
}
