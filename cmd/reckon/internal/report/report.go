// Package report describes a saved model for a manager: the answer, how far to
// trust it, and below those the evidence, the model and the SQL.
package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/kinds"
	"github.com/reckon/reckon/internal/note"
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
	// Source, if set, holds rows to estimate. Listed is how many of them to list, or 0 for PageRows.
	Source string
	Listed int
	// Unit is that of the target, as in "hours". Labels say what to call columns.
	Unit   string
	Labels map[string]string
}

// How many estimates a page and a workbook list.
const (
	PageRows  = 1000
	SheetRows = 10_000
)

// Report is a document about one model.
type Report struct {
	document.Document
	// Name is the model's, as it was saved.
	Name string
}

// builder fills a report.
type builder struct {
	*Report
	Request
	ctx  context.Context
	conn host.Conn
	fit  schema.Model
	// model is as it was saved, and shown is a copy that calls its columns by their labels.
	model, shown kinds.Model
	// saved is SQL for the model.
	saved string
	// target is the fit's second argument, if it has one.
	target string
	// rows are the source's as they are now, or nil if they cannot be read.
	rows    *source.Table
	changed bool

	// The sections, in order. The last two are folded.
	findings, estimates, listing, accuracy, about, notes, details, reproduce document.Section
	// record and pastFigures say how the method did on past rows, and discredited that this is no guide.
	record      []string
	pastFigures []document.Figure
	discredited bool
}

// chapter writes what differs between the ways of testing a model.
type chapter interface {
	// describe fills in the sections on the model itself.
	describe()
	// validate fills in the accuracy and the verdict, from rows that the method has not seen.
	validate() error
	// recall does what it can of that from the model alone.
	recall()
	// estimate fills in the answer for the request's source.
	estimate() error
}

var chapters = map[kinds.Validation]func(*builder) chapter{
	kinds.CrossValidate: newRegression,
	kinds.NearestCentre: newClustering,
	kinds.ScoreRules:    newRuleSet,
	kinds.Backtest:      newProcess,
}

// Build gathers a report. conn must have reckon's functions. The model's stored
// source may be someone else's text, so it only ever runs as a guarded source.
func Build(ctx context.Context, conn host.Conn, request Request) (*Report, error) {
	b, err := open(ctx, conn, request)
	if err != nil {
		return nil, err
	}
	c := chapters[b.model.Validation](b)
	if err := b.identify(); err != nil {
		return nil, err
	}
	c.describe()
	b.warnOfLeaks()
	b.checkRows()
	b.test(c)
	if b.Source == "" {
		b.sayHowToEstimate()
	} else if err := c.estimate(); err != nil {
		return nil, fmt.Errorf("the rows to estimate: %w", err)
	}
	b.finish()
	return b.Report, ctx.Err()
}

func open(ctx context.Context, conn host.Conn, request Request) (*builder, error) {
	text, err := schema.Load(conn, request.Model, request.Version)
	if err != nil {
		return nil, err
	}
	b := &builder{Report: &Report{}, Request: request, ctx: ctx, conn: conn}
	if b.fit, b.model, err = sqlfuncs.DecodeModel(text); err != nil {
		return nil, err
	}
	if err := b.name(); err != nil {
		return nil, err
	}
	b.target, b.Listed = b.fit.Target, cmp.Or(b.Listed, PageRows)
	description := b.shown.Describe(chart.Count(b.fit.Rows, "row") + " of " + sourceName(b.fit.Source))
	b.Title = description.Title
	b.estimates.Heading, b.accuracy.Heading, b.notes.Heading = "Estimates", "How well it predicts", "Notes"
	b.listing = document.Section{Heading: "Each estimate", Folded: true}
	b.about = document.Section{Heading: "The model", Paragraphs: []string{description.Summary}}
	b.details = document.Section{Heading: "The model in full", Folded: true}
	b.reproduce = document.Section{Heading: "To reproduce it", Folded: true}
	b.setText(b.model.Payload.Text())
	return b, nil
}

// setText shows the model as text, or the start of a long one.
func (b *builder) setText(text string) {
	const mostLines = 2000
	lines := strings.SplitAfterN(strings.TrimSpace(text), "\n", mostLines+1)
	if len(lines) > mostLines {
		lines[mostLines] = "… model_text gives the rest."
	}
	b.details.Text = strings.Join(lines, "")
}

// placePictures shows the model's pictures of some kinds, and folds away those of others.
func (b *builder) placePictures(shown, folded []string) {
	pictures := b.shown.Pictures()
	of := func(kinds []string) []plot.Picture {
		return slices.DeleteFunc(slices.Clone(pictures), func(p plot.Picture) bool { return !slices.Contains(kinds, p.Kind) })
	}
	b.about.Pictures, b.details.Pictures = of(shown), of(folded)
}

// identify records which model this is, and the SQL that fits it again.
func (b *builder) identify() error {
	rows, err := host.Query(b.conn, `SELECT name, version, created_at FROM reckon_models
		WHERE name = ?1 AND ?2 IN (0, version) ORDER BY version DESC LIMIT 1`, host.Text(b.Model), host.Integer(b.Version))
	if len(rows) == 0 {
		return cmp.Or(err, errors.New("the model was removed meanwhile; save it again"))
	}
	name, version, saved := rows[0][0].String(), rows[0][1].Int(), rows[0][2].String()
	if t, err := time.Parse(time.RFC3339, saved); err == nil {
		saved = t.Format("2 January 2006, 15:04 UTC")
	}
	b.Name, b.saved = name, fmt.Sprintf("model_load(%s, %d)", host.QuoteText(name), version)
	b.Subtitle = fmt.Sprintf("From the model %s, version %d, saved on %s.", name, version, saved)
	learnt := chart.Number(float64(b.fit.Rows))
	if b.fit.Skipped > 0 {
		learnt += ", and " + chart.Number(float64(b.fit.Skipped)) + " skipped"
	}
	b.fact("Method", b.fit.Kind+"_fit")
	b.fact("Source", b.fit.Source)
	b.fact("Rows", learnt)
	if options := b.options(); len(options) > 0 {
		b.fact("Options", options.String())
	}
	b.reproduce.Say("Run this SQL with reckon on the same database. The first statement fits the model again and saves it as a new version.")
	b.sql("SELECT model_save(%s, %s)", host.QuoteText(name), b.refit(host.QuoteText(b.fit.Source), b.trialOptions()))
	return nil
}

func (b *builder) fact(name, value string) {
	b.reproduce.Facts = append(b.reproduce.Facts, document.Fact{Name: name, Value: value})
}

// sql records a statement that gives some of the report's figures, and returns it.
func (b *builder) sql(format string, args ...any) string {
	statement := fmt.Sprintf(format, args...)
	b.reproduce.SQL = append(b.reproduce.SQL, statement)
	return statement
}

// test fills in the accuracy, or says why it cannot.
func (b *builder) test(c chapter) {
	if b.rows == nil {
		b.accuracy.Say("The method cannot be tested against baselines without its training rows.")
	} else if err := c.validate(); err != nil {
		b.accuracy.Say("The method could not be tested on held-out rows: %s.", note.Cause(err))
	} else if b.changed {
		b.accuracy.Say("These figures test the same method and options on the rows as they are now, not as they were at the fit.")
	}
	if b.accuracy.Tables == nil {
		c.recall()
	}
	if b.accuracy.Tables != nil {
		return
	}
	b.judge(document.Doubtful, "Untested: nothing shows how well this model does on new rows.")
	sheet := document.NewTable("Validation", document.Words.Named("Item"), document.Words.Named("Value"))
	for _, paragraph := range b.accuracy.Paragraphs {
		sheet.Add(host.Text("Validation"), host.Text(paragraph))
	}
	sheet.SheetOnly, b.accuracy.Tables = true, []*document.Table{sheet}
}

func (b *builder) finish() {
	b.placeRecord()
	b.noteSimulation()
	for _, n := range b.fit.Notes {
		if n.Kind == note.Withheld {
			b.because("The fit %s.", n.Text)
		}
	}
	if len(b.fit.Notes) > 0 {
		b.notes.Say("What the fit skipped, guessed or found doubtful:")
		b.notes.Bullets = note.Strings(b.fit.Notes)
	}
	b.Sections = []*document.Section{&b.findings, &b.estimates, &b.listing, &b.accuracy, &b.about, &b.notes, &b.details, &b.reproduce}
}

func sourceName(text string) string {
	words := strings.Fields(strings.ToLower(text))
	if len(words) > 1 && slices.Contains([]string{"select", "with", "values"}, words[0]) {
		return "a query"
	}
	return "the table " + text
}
