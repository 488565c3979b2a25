// Package report describes a saved model for a reader, as a web page or a
// workbook: what was fitted on what, the model, and how well it predicts.
package report

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/reckon/reckon/algorithms/kmeans"
	"github.com/reckon/reckon/algorithms/psp"
	"github.com/reckon/reckon/algorithms/regress"
	"github.com/reckon/reckon/algorithms/rules"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/kinds"
	"github.com/reckon/reckon/internal/note"
	syntax "github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/plot"
	"github.com/reckon/reckon/internal/plot/chart"
	"github.com/reckon/reckon/internal/source"
	"github.com/reckon/reckon/schema"
	"github.com/reckon/reckon/sqlfuncs"
)

// Request says what to report on.
type Request struct {
	// Model is a saved model's name, and Version one of its versions, or 0 for the newest.
	Model   string
	Version int64
	// Source, if set, holds rows to estimate.
	Source string
}

// Report is what is known about a model, ready to be written.
type Report struct {
	Name, Title string
	// Summary says in plain words what was fitted on what, and how well it does.
	Summary []string
	// Warning says that the training rows have changed or gone.
	Warning string
	// Leak says that some inputs give the answer away.
	Leak  string
	Facts []Fact
	// Estimates has no heading unless there was a source to estimate.
	Estimates, Accuracy, Model Section
	// Text is the model in full, as model_text gives it.
	Text  string
	Notes []string
	// SQL reproduces the model and the figures.
	SQL []string
}

// Fact is one line about the fit.
type Fact struct{ Name, Value string }

// Section is a part of the report. Its tables are the workbook's sheets.
type Section struct {
	Heading    string
	Paragraphs []string
	Tables     []*Table
	Pictures   []plot.Picture
}

func (s *Section) say(format string, args ...any) {
	s.Paragraphs = append(s.Paragraphs, fmt.Sprintf(format, args...))
}

// builder fills a report.
type builder struct {
	*Report
	ctx  context.Context
	conn host.Conn
	fit  schema.Model
	// saved is SQL for the model.
	saved string
	// target is the fit's second argument, if it has one.
	target string
	// rows are the source's as they are now, or nil if they cannot be read.
	rows *source.Table
}

// Build gathers a report. conn must have reckon's functions. The model's stored
// source may be someone else's text, so it only ever runs as a guarded source.
func Build(ctx context.Context, conn host.Conn, request Request) (*Report, error) {
	text, err := schema.Load(conn, request.Model, request.Version)
	if err != nil {
		return nil, err
	}
	fit, model, err := sqlfuncs.DecodeModel(text)
	if err != nil {
		return nil, err
	}
	b := &builder{Report: &Report{Text: model.Payload.Text(), Notes: note.Strings(fit.Notes)}, ctx: ctx, conn: conn, fit: fit, target: fit.Target}
	b.Accuracy.Heading, b.Model = "How well it predicts", Section{Heading: "The model", Pictures: model.Pictures()}
	description := model.Describe(b.origin())
	b.Title, b.Summary = description.Title, []string{description.Summary}
	k := chapters[model.Validation](b, model.Payload)
	if err := b.identify(request); err != nil {
		return nil, err
	}
	b.warnOfLeaks()
	if err := k.describe(); err != nil {
		return nil, err
	}
	if request.Source != "" {
		b.Estimates.Heading = "Estimates"
		if err := k.estimate(request.Source); err != nil {
			return nil, fmt.Errorf("the rows to estimate: %w", err)
		}
	}
	if b.checkRows(); b.rows == nil {
		b.Accuracy.say("The method cannot be tested against baselines without its training rows.")
	} else if err := k.validate(); err != nil {
		cause, _, _ := strings.Cut(err.Error(), "; ")
		b.Accuracy.say("The method could not be tested on held-out rows: %s.", cause)
	} else if b.Warning != "" {
		b.Accuracy.say("These figures test the same method and options on the rows as they are now, not as they were at the fit.")
	}
	if m, ok := k.(regression); ok && b.Accuracy.Tables == nil {
		m.recall()
	}
	return b.Report, ctx.Err()
}

// chapters has the writer for each way of testing a model.
var chapters = map[kinds.Validation]func(*builder, kinds.Payload) kind{
	kinds.CrossValidate: func(b *builder, p kinds.Payload) kind { return regression{b, p.(*regress.Model)} },
	kinds.NearestCentre: func(b *builder, p kinds.Payload) kind { return clustering{b, p.(*kmeans.Model)} },
	kinds.Backtest:      func(b *builder, p kinds.Payload) kind { return process{b, p.(*psp.Model)} },
	kinds.ScoreRules: func(b *builder, p kinds.Payload) kind {
		b.target = outcomeList(p.(*rules.Model))
		return ruleSet{b, p.(*rules.Model)}
	},
}

// kind is what differs between kinds of model.
type kind interface {
	// describe fills in the title, the summary and the model's section.
	describe() error
	// validate fills in the accuracy section, from rows that the method has not seen.
	validate() error
	// estimate fills in the estimates for a source.
	estimate(source string) error
}

// identify records which model this is, and the SQL that fits it again.
func (b *builder) identify(request Request) error {
	rows, err := host.Query(b.conn, "SELECT name, version, created_at FROM reckon_models WHERE name = ?1 AND ?2 IN (0, version) ORDER BY version DESC LIMIT 1",
		host.Text(request.Model), host.Integer(request.Version))
	if len(rows) == 0 {
		return cmp.Or(err, errors.New("the model was removed meanwhile; save it again"))
	}
	b.Name = rows[0][0].String()
	b.saved = fmt.Sprintf("model_load(%s, %d)", host.QuoteText(b.Name), rows[0][1].Int())
	saved := rows[0][2].String()
	if t, err := time.Parse(time.RFC3339, saved); err == nil {
		saved = t.Format("2 January 2006, 15:04 UTC")
	}
	learnt := chart.Number(float64(b.fit.Rows))
	if b.fit.Skipped > 0 {
		learnt += ", and " + chart.Number(float64(b.fit.Skipped)) + " skipped"
	}
	b.Facts = []Fact{
		{"Model", fmt.Sprintf("%s, version %d", b.Name, rows[0][1].Int())}, {"Saved", saved},
		{"Method", b.fit.Kind + "_fit"}, {"Source", b.fit.Source}, {"Rows", learnt},
	}
	if options := b.options().String(); options != "{}" {
		b.Facts = append(b.Facts, Fact{"Options", options})
	}
	b.SQL = []string{fmt.Sprintf("SELECT model_save(%s, %s)", host.QuoteText(b.Name), b.refit(host.QuoteText(b.fit.Source), b.trialOptions()))}
	return nil
}

// refit returns SQL that fits the model's method to a source, itself given as SQL.
func (b *builder) refit(from string, o options) string {
	args := []string{from}
	if b.target != "" {
		args = append(args, host.QuoteText(b.target))
	}
	if len(o) > 0 {
		args = append(args, host.QuoteText(o.String()))
	}
	return b.fit.Kind + "_fit(" + strings.Join(args, ", ") + ")"
}

// origin words the training rows, as in "180 rows of projects".
func (b *builder) origin() string {
	return chart.Count(b.fit.Rows, "row") + " of " + sourceName(b.fit.Source)
}

func sourceName(text string) string {
	if first, _, more := strings.Cut(strings.ToLower(strings.Join(strings.Fields(text), " ")), " "); more && slices.Contains([]string{"select", "with", "values"}, first) {
		return "a query"
	}
	return "the table " + text
}

// options is an options object.
type options map[string]json.RawMessage

// options returns a copy of those that the model was fitted with.
func (b *builder) options() options {
	var o options
	if json.Unmarshal(b.fit.Options, &o) != nil || o == nil {
		return options{}
	}
	return o
}

// names reads an option that holds a name or several.
func (o options) names(key string) []string {
	node, err := syntax.Parse(options{key: o[key]}.String())
	if o[key] == nil || err != nil {
		return nil
	}
	names, _ := node.Items[0].Names()
	return names
}

func (o options) setNames(key string, names ...string) {
	o[key], _ = json.Marshal(names) // text always encodes
}

func (o options) String() string {
	var members []string
	for _, key := range slices.Sorted(maps.Keys(o)) {
		members = append(members, fmt.Sprintf("%q: %s", key, o[key]))
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// call returns SQL that calls a function with text arguments.
func call(function string, o options, args ...string) string {
	if len(o) > 0 {
		args = append(args, o.String())
	}
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = host.QuoteText(arg)
	}
	return function + "(" + strings.Join(quoted, ", ") + ")"
}
