package report

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/psp"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/plot/chart"
)

// process reports on a model of the Personal Software Process.
type process struct {
	*builder
	m *psp.Model
}

// The columns that psp_fit reads: those of a plan, and those that only a history has.
var (
	planColumns    = []string{"loc", "planned", "familiarity", "complexity", "level", "person"}
	historyColumns = []string{"analysis", "design", "code", "test", "total", "seq"}
)

func (p process) describe() error {
	if p.m.Networks == nil {
		t := shares("Phases", "Phase")
		for phase, share := range p.m.Personal.TypicalShares() {
			if share > 0 {
				t.add(host.Text(psp.Phases[phase]), host.Real(share))
			}
		}
		p.Model.Tables = []*Table{t}
	} else {
		t := &Table{Name: "Networks", Charted: []int{0, 3, 4}, SheetOnly: true,
			Columns: []Column{{"Network", Words}, {"Epochs", Amount}, {"Error", Amount}, {"Accuracy", Share}, {"Held-out accuracy", Share}}}
		p.Model.Tables = []*Table{t}
		if err := t.fill(p.conn, "SELECT network, max(epoch), error, accuracy, held_out_accuracy FROM model_history("+p.saved+") GROUP BY network"); err != nil {
			return err
		}
	}
	return nil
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

func (p process) validate() error {
	from := call("psp_backtest", p.trialOptions(), p.fit.Source)
	var phases [len(psp.Phases)]outcomes
	var planned, matched outcomes // the author's plans, and the model on the same rows
	plans := p.plans()
	err := host.Each(p.conn, "SELECT actual, prediction, low, high, id, phase FROM "+from, nil, func(row []host.Value) error {
		phase := slices.Index(psp.Phases[:], row[5].String())
		phases[phase].add(row)
		if plan := plans[row[4].String()]; phase == psp.Total && plan > 0 && !row[1].IsNull() {
			matched.add(row)
			planned.add([]host.Value{row[0], host.Real(plan), host.Null, host.Null, row[4]})
		}
		return nil
	})
	total := &phases[psp.Total]
	if err != nil {
		return err
	} else if total.Actual == nil {
		return errors.New("no project has a total time to test against")
	}
	median := &outcomes{Actual: total.Actual, Prediction: slices.Repeat([]float64{frame.Median(slices.Clone(total.Actual))}, len(total.Actual))}
	scores, verdict := newScores(), total.verdict()+total.against(median, "always guessing the median")
	scores.score("This method, total", total)
	scores.score("Always the median total", median)
	if planned.Actual != nil {
		if scores.score("The authors' own plans", &planned); len(planned.Actual) < len(total.Actual) {
			scores.score("This method, where there was a plan", &matched)
		}
		verdict += matched.against(&planned, "the authors' own plans")
	}
	for phase := range psp.Total {
		if phases[phase].Actual != nil {
			scores.score("This method, "+psp.Phases[phase], &phases[phase])
		}
	}
	if coverage := total.coverage(); !math.IsNaN(coverage) {
		verdict += " Its ranges, meant to hold 80% of totals, held " + chart.Share(coverage) + "."
	}
	p.conclude(verdict)
	p.Accuracy.say("Each project was estimated without seeing it or its author's later work. Misses are in minutes. The median baseline is given the benefit of hindsight.")
	p.Accuracy.show(scores, "minutes", total)
	p.SQL = append(p.SQL, "SELECT phase, mae(actual, prediction), mdmre(actual, prediction), pred(actual, prediction),\n  avg(actual BETWEEN low AND high)\nFROM "+from+" GROUP BY phase")
	return nil
}

func (p process) estimate(from string) error {
	columns := []Column{{"Total", Amount}, {"Low", Amount}, {"High", Amount}}
	for _, phase := range psp.Phases[:psp.Total] {
		columns = append(columns, Column{strings.ToUpper(phase[:1]) + phase[1:], Amount})
	}
	columns = append(columns, Column{"Note", Words})
	var example string
	t, err := p.listRows(from, columns, func(names []string, row []host.Value) ([]host.Value, error) {
		var pairs []string
		for j, name := range names {
			if slices.Contains(planColumns, strings.ToLower(name)) && !row[j].IsNull() {
				pairs = append(pairs, host.QuoteText(name), host.QuoteText(row[j].String()))
			}
		}
		sql := fmt.Sprintf("SELECT phase, minutes, low, high, note FROM psp_predict(%s, json_object(%s))", p.saved, strings.Join(pairs, ", "))
		phases, err := host.Query(p.conn, sql)
		line := make([]host.Value, len(columns))
		if err != nil {
			// A row without a size is no reason to withhold the others.
			line[len(line)-1] = host.Text(err.Error())
			return line, p.ctx.Err()
		}
		if example == "" {
			example = sql
		}
		for _, phase := range phases {
			if at := slices.Index(psp.Phases[:], phase[0].String()); at == psp.Total {
				line[0], line[1], line[2], line[len(line)-1] = phase[1], phase[2], phase[3], phase[4]
			} else if phase[1].Float() > 0 {
				line[3+at] = phase[1]
			}
		}
		return line, nil
	})
	if t == nil {
		return err
	} else if example == "" {
		return errors.New(t.Rows[0][len(t.Columns)-1].String())
	}
	t.dropEmpty()
	t.Key = "Times are in minutes. The range from Low to High is meant to hold 80% of totals."
	p.SQL = append(p.SQL, "-- One row's estimate.\n"+example)
	return nil
}
