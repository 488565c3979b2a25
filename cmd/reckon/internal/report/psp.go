package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/metrics"
	"github.com/reckon/reckon/algorithms/psp"
	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/plot/chart"
)

// process reports on a model of the Personal Software Process.
type process struct {
	*builder
	m *psp.Model
}

func newProcess(b *builder) chapter {
	b.Unit = cmp.Or(b.Unit, "minutes")
	return process{b, b.model.Payload.(*psp.Model)}
}

// The columns that psp_fit reads: those of a plan, and those that only a history has.
var (
	planColumns    = []string{"loc", "planned", "familiarity", "complexity", "level", "person"}
	historyColumns = []string{"analysis", "design", "code", "test", "total", "seq"}
)

// processLevel is the share of totals that the ranges of psp_predict and psp_backtest should hold.
const processLevel = 0.8

func (p process) describe() {
	// The learning curves say how training went, and must not pass for the estimates' accuracy.
	p.placePictures([]string{"phases"}, []string{"learning"})
	if p.m.Networks == nil {
		t := shares("Phases", "Phase")
		for phase, share := range p.m.Personal.TypicalShares() {
			if share > 0 {
				t.Add(host.Text(psp.Phases[phase]), host.Real(share))
			}
		}
		p.about.Tables = []*document.Table{t}
		return
	}
	t := document.NewTable("Networks", document.Words.Named("Network"), document.Amount.Named("Epochs"), document.Amount.Named("Error"),
		document.Share.Named("Training rows in the right band"), document.Share.Named("Held-out rows in the right band"))
	t.SheetOnly, t.Key = true, "A band is a wide range of a phase's ratio to coding time. These figures are no measure of the estimates; Validation is."
	for _, ratio := range p.m.Networks.Ratios {
		if len(ratio.Epochs) == 0 {
			continue
		}
		last, heldOut := ratio.Epochs[len(ratio.Epochs)-1], host.Null
		if ratio.HeldOut > 0 {
			heldOut = host.Real(last.HeldOut)
		}
		t.Add(host.Text(psp.Phases[ratio.Phase]), host.Integer(len(ratio.Epochs)), host.Real(last.Error), host.Real(last.Accuracy), heldOut)
	}
	p.details.Tables = []*document.Table{t}
}

// plans returns each row's own estimate by its id, or nil if ids repeat.
func (p process) plans() map[string]float64 {
	planned, _ := p.rows.Numbers("planned")
	plans := map[string]float64{}
	for i, minutes := range planned {
		plans[p.rows.IDs.At(i).String()] = minutes
	}
	if len(plans) < len(planned) {
		return nil
	}
	return plans
}

// backtest holds the outcomes of each phase, and of the authors' own plans beside the model's on the same rows.
type backtest struct {
	phases           [len(psp.Phases)]outcomes
	planned, matched outcomes
}

func (p process) backtest() (*backtest, error) {
	from := call("psp_backtest", p.trialOptions(), p.fit.Source)
	b, plans := &backtest{}, p.plans()
	err := host.Each(p.conn, "SELECT "+outcomeColumns+", phase FROM "+from, nil, func(row []host.Value) error {
		actual, prediction, id := row[0], row[1], row[4]
		phase := slices.Index(psp.Phases[:], row[5].String())
		b.phases[phase].add(row)
		if plan := plans[id.String()]; phase == psp.Total && plan > 0 && !prediction.IsNull() {
			b.matched.add(row)
			b.planned.add([]host.Value{actual, host.Real(plan), host.Null, host.Null, id})
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if b.phases[psp.Total].Actual == nil {
		return nil, errors.New("no project has a total time to test against")
	}
	p.sql("SELECT phase, mae(actual, prediction), mdmre(actual, prediction), pred(actual, prediction),\n"+
		"  avg(actual BETWEEN low AND high)\nFROM %s GROUP BY phase", from)
	return b, nil
}

func (p process) validate() error {
	b, err := p.backtest()
	if err != nil {
		return err
	}
	total := &b.phases[psp.Total]
	median := &outcomes{Actual: total.Actual, Prediction: slices.Repeat([]float64{frame.Median(total.Actual)}, len(total.Actual))}
	p.assess("on the total time of "+chart.Count(len(total.Actual), "past project"), total, median, processLevel)
	p.record = append(p.record, total.against(median, "always guessing the median"))
	scores := p.newScores()
	scores.Add(total.scores("This method, total")...)
	scores.Add(median.scores("Always the median total")...)
	if b.planned.Actual != nil {
		scores.Add(b.planned.scores("The authors' own plans")...)
		p.record = append(p.record, b.matched.against(&b.planned, "the authors' own plans"))
		if compare(b.matched.measure(metrics.MAE), b.planned.measure(metrics.MAE)) >= 0 {
			p.judge(document.Doubtful, "Of little help: it does no better than the authors' own plans, though it adds ranges.")
		}
	}
	if b.planned.Actual != nil && len(b.planned.Actual) < len(total.Actual) {
		scores.Add(b.matched.scores("This method, where there was a plan")...)
	}
	for phase := range psp.Total {
		if b.phases[phase].Actual != nil {
			scores.Add(b.phases[phase].scores("This method, " + psp.Phases[phase])...)
		}
	}
	p.accuracy.Say("Each project was estimated without seeing it or its author's later work. The median baseline is given the benefit of hindsight.")
	p.showScores(scores, p.Unit, total)
	return nil
}

func (process) recall() {}

// phaseEstimate is one plan's row of the listing, after its name.
type phaseEstimate struct {
	total, low, high, note host.Value
	phases                 [psp.Total]host.Value
}

// predict returns the estimate for a plan, and the SQL for it.
func (p process) predict(columns []string, it item) (e phaseEstimate, sql string, err error) {
	var pairs []string
	for j, name := range columns {
		if among(planColumns, name) && !it.values[j].IsNull() {
			pairs = append(pairs, host.QuoteText(name), host.QuoteText(it.values[j].String()))
		}
	}
	sql = fmt.Sprintf("SELECT phase, minutes, low, high, note FROM psp_predict(%s, json_object(%s))", p.saved, strings.Join(pairs, ", "))
	rows, err := host.Query(p.conn, sql)
	for _, row := range rows {
		phase, minutes := slices.Index(psp.Phases[:], row[0].String()), row[1]
		if phase == psp.Total {
			e.total, e.low, e.high, e.note = minutes, row[2], row[3], row[4]
		} else if minutes.Float() > 0 {
			e.phases[phase] = minutes
		}
	}
	return e, sql, err
}

func (p process) estimate() error {
	s, err := p.read(selection{source: p.Source, most: p.Listed})
	if err != nil {
		return err
	}
	columns := []document.Column{document.Amount.Named("Total"), document.Amount.Named("Low"), document.Amount.Named("High")}
	for _, phase := range psp.Phases[:psp.Total] {
		columns = append(columns, document.Amount.Named(capital(phase)))
	}
	l := p.newListing(s, columns...)
	if l == nil {
		return nil
	}
	var failure error
	sum, estimated := 0.0, 0
	for _, it := range s.rows {
		e, sql, err := p.predict(s.columns, it)
		l.add(append([]host.Value{e.total, e.low, e.high}, e.phases[:]...)...)
		if err != nil {
			// A row without a size is no reason to withhold the others.
			failure = cmp.Or(p.ctx.Err(), err)
			l.remark(err.Error())
			continue
		}
		if !e.note.IsNull() {
			l.remark(e.note.String())
		}
		if estimated == 0 {
			p.sql("-- One row's estimate.\n%s", sql)
		}
		sum += e.total.Float()
		estimated++
	}
	if estimated == 0 {
		return failure
	}
	l.total("Sum of the estimates", host.Real(sum))
	l.Key = fmt.Sprintf("Times are in %s. Low to High should hold a program's total %s of the time.", p.Unit, chart.Share(processLevel))
	p.figure(p.amount(sum), "the sum of "+chart.Count(estimated, "estimate"))
	scope := p.scope(s)
	if estimated < s.count {
		scope = chart.Number(float64(estimated)) + " of " + scope
	}
	p.answer("For %s, the estimates add up to %s.", scope, p.amount(sum))
	p.show(l)
	return nil
}
