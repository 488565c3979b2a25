package sqlfuncs

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/forecast"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/plot"
	"github.com/reckon/reckon/internal/plot/chart"
	"github.com/reckon/reckon/internal/source/flow"
)

func forecastFunctions() []*Function {
	planOptions := slices.Concat(flow.HistoryOptions, flow.ScenarioOptions)
	chances := options.Spec{Name: "chances", Type: options.Free, Default: "[0.5, 0.7, 0.85, 0.95]", Summary: "A row for each of these chances."}
	tableOptions := append(slices.Clone(planOptions), chances)
	kind := options.Spec{Name: "kind", Type: options.Choice, Choices: []string{"burnup", "chance"}, Default: "burnup", Summary: "Which picture."}
	return []*Function{{
		Name: "forecast_date", Group: Forecast, Args: []string{"source", "remaining"}, Options: tableOptions, rows: forecastDate,
		Columns: []string{"chance", "date", "days", "note"},
		Summary: "Says by which date the remaining work is done, with each chance, from a history with a row for each work item. " +
			"remaining is a number, or an 80% range written '[low, high]'. days counts from as_of. " +
			"A date that the history cannot support is NULL, and note says why.",
		Example: "SELECT chance, date, days FROM forecast_date('items', 40)",
	}, {
		Name: "forecast_amount", Group: Forecast, Args: []string{"source", "date"}, Options: tableOptions, rows: forecastAmount,
		Columns: []string{"chance", "amount", "note"},
		Summary: "Says how much work at least is done by the end of a date, with each chance. " +
			"With created, that is at most the source's open work, if it has any.",
		Example: "SELECT chance, amount FROM forecast_amount('items', '2027-02-26')",
	}, {
		Name: "forecast_chance", Group: Forecast, Args: []string{"source", "remaining", "date"}, Options: planOptions,
		scalar: forecastChance, perRow: true,
		Summary: "Returns the probability that the remaining work is done by the end of a date, or NULL if the history cannot say. " +
			"A statement reads the history once, so this can be called for each row of a backlog.",
		Example: "SELECT round(forecast_chance('items', 40, '2027-02-12'), 2)",
	}, {
		Name: "forecast_backtest", Group: Forecast, Args: []string{"source"}, Options: flow.HistoryOptions, rows: forecastBacktest,
		Columns: []string{"method", "days", "n", "coverage", "kept", "loss"},
		Summary: "Forecasts the amount done 14, 28 and 91 days ahead from every fourth week of the history, after its first half year. " +
			"Method reckon is these functions, and usual adds up days drawn at random from the last twelve weeks. " +
			"coverage is the share of outcomes within the 80% range, kept the share of 85% promises met, " +
			"and loss the mean pinball loss of the 5% to 95% quantiles, where less is better.",
		Example: "SELECT method, days, n, round(coverage, 2), round(kept, 2) FROM forecast_backtest('items')",
	}, {
		Name: "forecast_plot", Group: Forecast, Args: []string{"source", "remaining", "[date]"}, scalar: forecastPlot,
		Options: slices.Concat([]options.Spec{kind}, planOptions, lookOptions),
		Summary: "Draws a forecast as SVG text: burnup shows the work done so far with a cone of what comes next, and chance the chance of " +
			"being done by each day. A date is marked.",
		Example: "SELECT length(forecast_plot('items', 40, '2027-02-12'))",
	}}
}

func (c *call) chances() ([]float64, error) {
	const most = 1000
	if !c.opts.Has("chances") {
		return []float64{0.5, 0.7, 0.85, 0.95}, nil
	}
	node := c.opts.Node("chances")
	texts, valid := node.Names()
	chances := make([]float64, len(texts))
	for i, text := range texts {
		chance, ok := options.Node{Text: text}.Number()
		chances[i], valid = chance, valid && ok && chance > 0 && chance < 1
	}
	if !valid || len(chances) == 0 || len(chances) > most {
		return nil, fmt.Errorf("option chances is %.60s, but must list up to %d numbers between 0 and 1, as in [0.5, 0.85]", node.JSON(), most)
	}
	return chances, nil
}

// day returns argument i as a date, or forecast.Unknown when it is NULL or left out.
func (c *call) day(i int) (forecast.Day, error) {
	if !c.given(i) {
		return forecast.Unknown, nil
	}
	day, err := flow.Day(c.args[i])
	if err != nil {
		return 0, fmt.Errorf("%s: %w", c.argName(i), err)
	}
	return day, nil
}

// rowNote joins a row's own note, which the host is told too, to the history's.
func (c *call) rowNote(f *learntForecast, own string) host.Value {
	parts := f.remarks
	if own != "" {
		c.tell(own)
		parts = slices.Concat([]string{own}, parts)
	}
	return host.TextOrNull(strings.Join(parts, "; "))
}

func forecastDate(c *call) (host.Rows, error) {
	work, workErr := flow.Work(c.args[1])
	chances, chancesErr := c.chances()
	if err := errors.Join(workErr, chancesErr); err != nil {
		return nil, err
	}
	f, err := c.forecast()
	if err != nil {
		return nil, err
	}
	var rows [][]host.Value
	for _, chance := range chances {
		day, remark := f.date(work, chance)
		date, days := host.Null, host.Null
		if day != forecast.Unknown {
			date, days = host.Text(day.String()), host.Integer(int(day-f.History.AsOf))
		}
		rows = append(rows, []host.Value{host.Real(chance), date, days, c.rowNote(f, remark)})
	}
	return host.Listed(rows), nil
}

// date returns the day by which work is done, or Unknown, with any remark.
func (f *learntForecast) date(work forecast.Work, chance float64) (forecast.Day, string) {
	switch {
	case math.IsNaN(work.High):
		return forecast.Unknown, "remaining is NULL"
	case work.High == 0 && f.History != nil:
		return f.History.AsOf, "nothing remains"
	case f.Plan == nil:
		return forecast.Unknown, ""
	}
	day, reached := f.Plan.Date(work, chance)
	if !reached {
		return forecast.Unknown, f.OutOfReach(work)
	}
	return day, cmp.Or(f.Surplus(work), f.Untested(day))
}

func forecastAmount(c *call) (host.Rows, error) {
	day, dayErr := c.day(1)
	chances, chancesErr := c.chances()
	if err := errors.Join(dayErr, chancesErr); err != nil {
		return nil, err
	}
	f, err := c.forecast()
	if err != nil {
		return nil, err
	}
	var rows [][]host.Value
	for _, chance := range chances {
		amount, remark := f.amount(day, chance)
		rows = append(rows, []host.Value{host.Real(chance), amount, c.rowNote(f, remark)})
	}
	return host.Listed(rows), nil
}

// amount returns the work done by a day, or NULL, with any remark.
func (f *learntForecast) amount(day forecast.Day, chance float64) (host.Value, string) {
	switch {
	case day == forecast.Unknown:
		return host.Null, "date is NULL"
	case f.Plan == nil:
		return host.Null, ""
	case day > f.Plan.AsOf+forecast.MaxDays:
		return host.Null, "the date is more than ten years ahead"
	}
	amount, remark := f.Plan.Amount(day, chance), f.horizonNote(day)
	if amount > 0 && amount == f.Plan.Open {
		remark = "that is all the open work"
	}
	if !f.History.Sized && amount < flow.MaxAmount {
		return host.Integer(int64(amount)), remark
	}
	return host.Real(amount), remark
}

// horizonNote remarks on a day that is not between the history's end and the furthest that it can test.
func (f *learntForecast) horizonNote(day forecast.Day) string {
	switch {
	case day <= f.Plan.AsOf:
		return fmt.Sprintf("the date is not after the history's last day, %s", f.Plan.AsOf)
	case day > f.Plan.AsOf+forecast.MaxDays:
		return "the date is more than ten years ahead, so the chance is that of ten years"
	}
	return f.Untested(day)
}

func forecastChance(c *call) (host.Value, error) {
	work, workErr := flow.Work(c.args[1])
	day, dayErr := c.day(2)
	if err := errors.Join(workErr, dayErr); err != nil {
		return host.Null, err
	}
	f, err := c.forecast()
	switch {
	case err != nil || math.IsNaN(work.High) || day == forecast.Unknown:
		return host.Null, err
	case work.High == 0:
		return host.Real(1), nil
	case f.Plan == nil:
		return host.Null, nil
	}
	if remark := cmp.Or(f.Surplus(work), f.horizonNote(day)); remark != "" {
		c.tell(remark)
	}
	return host.Real(f.Plan.Chance(work, day)), nil
}

func forecastBacktest(c *call) (host.Rows, error) {
	f, err := c.forecast()
	if err != nil {
		return nil, err
	}
	if f.History == nil {
		return nil, errors.New(f.remarks[0])
	}
	var results []forecast.Comparison
	err = c.compute(func(ctx context.Context) (err error) {
		results, err = forecast.Backtest(ctx, f.History)
		return err
	})
	if err != nil {
		return nil, err
	}
	if results[0].Own.N == 0 {
		c.remark("there is nothing to replay yet: that takes 30 weeks of history, with at least 10 items finished in 12 weeks")
	}
	var rows [][]host.Value
	add := func(method string, days int, s forecast.Score) {
		rows = append(rows, []host.Value{
			host.Text(method), host.Integer(days), host.Integer(s.N), host.Real(s.Coverage), host.Real(s.Kept), host.Real(s.Loss),
		})
	}
	for _, result := range results {
		add("reckon", result.Days, result.Own)
		add("usual", result.Days, result.Usual)
	}
	return host.Listed(rows), nil
}

func forecastPlot(c *call) (host.Value, error) {
	work, workErr := flow.Work(c.args[1])
	day, dayErr := c.day(2)
	if err := errors.Join(workErr, dayErr); err != nil {
		return host.Null, err
	}
	f, err := c.forecast()
	switch {
	case err != nil || math.IsNaN(work.High):
		return host.Null, err
	case f.Plan == nil:
		return host.Null, errors.New(f.remarks[0])
	}
	outlook := plot.Forecast{History: f.History, Plan: f.Plan, Work: work, By: day, Unit: c.opts.Text("size")}
	picture := plot.BurnUp(outlook)
	if c.opts.Choice("kind") == "chance" {
		picture = plot.ChanceByDate(outlook)
	}
	return host.Text(picture.SVG(c.look())), nil
}

// lookOptions are those of every picture.
var lookOptions = []options.Spec{
	{Name: "title", Type: options.Text, Summary: "Replaces the title."},
	{
		Name: "width", Type: options.Integer, Default: fmt.Sprint(chart.DefaultWidth), Min: chart.MinWidth, Max: chart.MaxWidth,
		Summary: "In pixels. The height follows from the content.",
	},
}
