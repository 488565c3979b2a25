package forecast

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/sqlfuncs"
)

// input is a column that is known before work starts. Time spent or remaining,
// dates and sprints are known only afterwards.
type input struct {
	name string
	// option is the fit's option that must list it, if any.
	option string
	// least is how often the open items must have it, as a share of how often the
	// history does. Below that, it is one that this team fills in later.
	least float64
}

var inputs = []input{
	{"title", "text", 0.5},
	{"type", "", 0.1},
	{"priority", "", 0.1},
	{"assignee", "", 0.9},
	{"project", "", 0.1},
	{"labels", "tags", 0.5},
	{"components", "tags", 0.5},
	{"points", "", 0.1},
	{"estimate", "", 0.1},
}

// chooseInputs keeps those that both the history and the open items have, and returns the options that they need.
// It looks at all the open items, so that an item's hours are the same in any backlog.
func (b *builder) chooseInputs() ([]string, error) {
	listed := map[string][]string{}
	for _, in := range inputs {
		filled := fmt.Sprintf("avg(ifnull(%s, '') NOT IN ('', '[]'))", in.name)
		shares, err := b.row(fmt.Sprintf("SELECT (SELECT %s FROM forecast_items WHERE %s), (SELECT %[1]s FROM forecast_items WHERE %[3]s)",
			filled, logged, isOpen))
		if err != nil {
			return nil, err
		}
		if history, open := shares[0].Float(), shares[1].Float(); history > 0 && open > in.least*history {
			b.Effort.Inputs, listed[in.option] = append(b.Effort.Inputs, in.name), append(listed[in.option], in.name)
		}
	}
	var settings []string
	for _, option := range []string{"text", "tags"} {
		if names := listed[option]; names != nil {
			settings = append(settings, option+": ["+strings.Join(names, ", ")+"]")
		}
	}
	return settings, nil
}

// lingered is SQL for 0, 1 or 2: whether an item was still open a month, and half a year, after it was created.
func lingered(until string) string {
	days := "julianday(" + until + ") - julianday(created)"
	return "(" + days + " > 30) + (" + days + " > 180)"
}

// markLingering adds how long the backlog's items have been open. What is open on
// any one day is not a fair sample of the work: large items stay open longer, and
// exceed their estimates by more. A young item may yet linger, so it gets NULL.
func (b *builder) markLingering() error {
	const fewest = 10
	today := lingered(host.QuoteText(b.lastDay))
	counts, err := b.row(fmt.Sprintf("SELECT (SELECT count(*) FROM forecast_items WHERE %s AND %s), (SELECT count(*) FROM forecast_items WHERE %s AND %s)",
		logged, lingered("finished"), isOpen, today))
	if err != nil || counts[0].Int() < fewest || counts[1].Int() == 0 {
		return err
	}
	b.Effort.Lingering = true
	if _, err := b.run("Items that stay open for long tend to be larger.", "ALTER TABLE forecast_backlog ADD lingered"); err != nil {
		return err
	}
	_, err = b.run("1 is over a month so far, 2 over half a year, and NULL too early to say.", "UPDATE forecast_backlog SET lingered = nullif("+today+", 0)")
	return err
}

// modelColumns lists the columns of the backlog that the model reads.
func (e *Effort) modelColumns() []string {
	columns := append([]string{"id"}, e.Inputs...)
	if e.Lingering {
		columns = append(columns, "lingered")
	}
	return columns
}

// fit makes forecast_history and forecast_model, and returns the fit's options.
func (b *builder) fit(dated bool) (string, error) {
	settings, err := b.chooseInputs()
	if err != nil {
		return "", err
	}
	if err := b.markLingering(); err != nil {
		return "", err
	}
	columns := slices.Concat([]string{"id", "finished", "actual"}, b.Effort.Inputs)
	if b.Effort.Lingering {
		columns = append(columns, "\n  "+lingered("finished")+" AS lingered")
	}
	_, err = b.run("The finished items with time logged, and only what is also known of an open item.", fmt.Sprintf(
		"CREATE TEMP TABLE forecast_history AS\nSELECT %s\nFROM forecast_items WHERE %s ORDER BY finished DESC LIMIT %d",
		strings.Join(columns, ", "), logged, mostLogged))
	if err != nil {
		return "", err
	}
	order := "ignore: finished"
	if dated {
		order = "order_by: finished"
	}
	options := object(append([]string{"id: id", order}, settings...)...)
	_, err = b.run("A model of their hours.",
		"CREATE TEMP TABLE forecast_model AS\nSELECT auto_fit('forecast_history', 'actual', "+host.QuoteText(options)+") AS model")
	if err != nil {
		return "", err
	}
	return options, b.noteFit()
}

// noteFit passes on what the fit found wrong with the history. Its advice is about options that the command lacks.
func (b *builder) noteFit() error {
	text, err := b.row("SELECT " + savedModel)
	if err != nil {
		return err
	}
	fit, _, err := sqlfuncs.DecodeModel(text[0].String())
	for _, n := range fit.Notes {
		if n.Kind == note.Leak || n.Kind == note.Withheld || n.Kind == note.Suspect {
			b.note(n.Kind, "", "%s", n.Text)
		}
	}
	return err
}
