package psplog

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/reckon/reckon/algorithms/psp"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/sqlfuncs"
)

// rangeLevel is the share of outcomes that a plan's ranges should hold.
const rangeLevel = 0.8

func (l *Log) plan(f Form) (string, error) {
	plan, err := l.readPlan(f)
	if err != nil {
		return "", err
	}
	p, err := l.findOrCreate(f["project"])
	if err != nil {
		return "", err
	}
	if err := l.checkPlannable(p); err != nil {
		return "", err
	}
	rows, err := host.Query(l.Conn, `UPDATE reckon_psp_projects SET (loc, planned, familiarity, complexity, level, planned_at) = (?, ?, ?, ?, ?, ?)
		WHERE id = ? RETURNING person`, host.Real(plan.LOC), host.Real(plan.Planned), host.Real(plan.Ratings[psp.Familiarity]),
		host.Real(plan.Ratings[psp.Complexity]), host.Real(plan.Ratings[psp.Level]), instant(l.Now), p.id)
	if err != nil {
		return "", err
	}
	plan.Person = rows[0][0].String()
	from, err := l.predictor(plan, strings.TrimSpace(f["model"]))
	if err != nil {
		return "", err
	}
	prediction, notes, err := from.model.PredictIn(psp.PlainWords, plan, rangeLevel)
	if err != nil {
		return "", err
	}
	err = l.keepPrediction(p, prediction, append(from.notes, notes...))
	if p.planned {
		return fmt.Sprintf("Replaced the plan of %s, predicting from %s.", p.name, from.name), err
	}
	return fmt.Sprintf("Planned %s, predicting from %s.", p.name, from.name), err
}

func (l *Log) readPlan(f Form) (plan psp.Plan, err error) {
	if plan.LOC, err = f.lines("loc"); err != nil {
		return plan, err
	}
	if plan.Planned, err = f.minutes("planned", longestProject); err != nil {
		return plan, err
	}
	for j, name := range psp.Ratings {
		if plan.Ratings[j], err = f.rating(name); err != nil {
			return plan, err
		}
	}
	if !(plan.LOC > 0 || plan.Planned > 0) {
		return plan, &FieldError{Field: "loc", Before: "a plan needs a size or your own estimate; give ", After: ", " + l.label("planned") + " or both"}
	}
	for _, amount := range []*float64{&plan.LOC, &plan.Planned} {
		if *amount == 0 {
			*amount = math.NaN()
		}
	}
	return plan, nil
}

// checkPlannable refuses to replace a plan that work has already put to the test.
func (l *Log) checkPlannable(p project) error {
	if p.finished {
		return fmt.Errorf("%q is finished, so its plan is kept; give a new project another name, or reopen or delete this one", p.name)
	}
	begun, err := host.Query(l.Conn, `SELECT 1 FROM reckon_psp_entries WHERE project = ?1
		UNION ALL SELECT 1 FROM reckon_psp_timers WHERE project = ?1 LIMIT 1`, p.id)
	if p.planned && begun != nil {
		return fmt.Errorf("work on %q has begun, so its plan is kept; give a new project another name or, if it began by accident, "+
			"stop its timer and remove its entries", p.name)
	}
	return err
}

// predictor is a model, with words for where it came from.
type predictor struct {
	model *psp.Model
	name  string
	notes []string
}

// predictor returns the saved model of that name or, without one, what the log teaches.
func (l *Log) predictor(plan psp.Plan, saved string) (predictor, error) {
	if saved != "" {
		model, err := l.savedModel(saved)
		return predictor{model: model, name: "the model " + saved}, err
	}
	lesson, leftOut, err := l.learn()
	if err != nil {
		return predictor{}, err
	}
	from := predictor{model: lesson.Model, name: "the built-in starting point"}
	if n := lesson.Basis(plan); n > 0 {
		from.name = note.Count(n, "finished project")
	}
	if leftOut != nil {
		names := make([]string, len(leftOut))
		for i, p := range leftOut {
			names[i] = p.describe(plan.Person)
		}
		from.notes = []string{"left out as implausible: " + note.List(names) + "; correct the entries, or delete a trial"}
	}
	return from, nil
}

func (l *Log) savedModel(name string) (*psp.Model, error) {
	if strings.HasPrefix(name, "{") {
		return nil, badField("model", "must be the name of a saved model")
	}
	rows, err := host.Query(l.Conn, `SELECT model_load(?)`, host.Text(name))
	if err != nil {
		return nil, err
	}
	_, decoded, err := sqlfuncs.DecodeModel(rows[0][0].String())
	if err != nil {
		return nil, err
	}
	model, ok := decoded.Payload.(*psp.Model)
	if !ok {
		return nil, errors.New("the model " + name + " does not predict phases; name one from psp_fit")
	}
	return model, nil
}

func (l *Log) keepPrediction(p project, prediction psp.Prediction, notes []string) error {
	for _, table := range []string{"predictions", "notes"} {
		if err := host.Exec(l.Conn, `DELETE FROM reckon_psp_`+table+` WHERE project = ?`, p.id); err != nil {
			return err
		}
	}
	for phase, e := range prediction {
		if phase == psp.Other && e.Minutes == 0 {
			continue
		}
		err := host.Exec(l.Conn, `INSERT INTO reckon_psp_predictions (project, phase, minutes, low, high) VALUES (?, ?, ?, ?, ?)`,
			p.id, host.Text(psp.Phases[phase]), host.Real(e.Minutes), host.Real(e.Low), host.Real(e.High))
		if err != nil {
			return err
		}
	}
	for _, text := range notes {
		if err := host.Exec(l.Conn, `INSERT INTO reckon_psp_notes (project, note) VALUES (?, ?)`, p.id, host.Text(text)); err != nil {
			return err
		}
	}
	return nil
}
