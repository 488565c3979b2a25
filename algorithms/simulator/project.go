// Package simulator is a reduced system-dynamics model of a software project,
// in the style of Abdel-Hamid and Madnick, Software Project Dynamics (1991). It
// is calibrated to one project: it compares policies and does not forecast.
package simulator

import (
	"fmt"
	"math"
	"strconv"
)

// Project holds the inputs of one run. Times are in working days, sizes in
// tasks and effort in man-days.
type Project struct {
	AssimilationDelay, HiringDelay, TransferDelay, MaxExtension float64

	SizeEstimate, TrueSize, EffortEstimate, DaysEstimate float64
	QAShare, Duty, Communication, MaxTeam                float64
	AddPeople, AddDay                                    float64
	Step                                                 float64
}

// Input describes one number of a Project.
type Input struct {
	Name, Summary string
	// Base is its value in NASA's DE-A project. Min and Max bound it.
	Base, Min, Max float64
	// Low and High are the range that a policy is sampled from; 0 for other inputs.
	Low, High float64
	// In returns its place in a project.
	In func(*Project) *float64
}

// Policies is how many of the Inputs, from the first, are management policies.
const Policies = 4

// Inputs lists every number of a Project.
var Inputs = [...]Input{
	{"asimdy", "Days for a newcomer to become experienced.", 20, 1, 1e4, 10, 120, func(p *Project) *float64 { return &p.AssimilationDelay }},
	{"hiredy", "Days to hire.", 30, 1, 1e4, 5, 40, func(p *Project) *float64 { return &p.HiringDelay }},
	{"trnsdy", "Days to transfer people out.", 10, 1, 1e4, 1, 15, func(p *Project) *float64 { return &p.TransferDelay }},
	{"mxscdx", "The latest tolerable finish, as a multiple of the planned days.",
		1.16, 1, 1e6, 1, 1.2, func(p *Project) *float64 { return &p.MaxExtension }},
	{"size_est", "Estimated size, in tasks of 40 instructions.", 400, 1, 1e7, 0, 0, func(p *Project) *float64 { return &p.SizeEstimate }},
	{"size_true", "True size, in tasks.", 610, 1, 1e7, 0, 0, func(p *Project) *float64 { return &p.TrueSize }},
	{"effort_est", "Planned man-days.", 1100, 1, 1e8, 0, 0, func(p *Project) *float64 { return &p.EffortEstimate }},
	{"days_est", "Planned days.", 320, 1, 5000, 0, 0, func(p *Project) *float64 { return &p.DaysEstimate }},
	{"qa_share", "The share of labour given to quality assurance.", 0.15, 0, 0.9, 0, 0, func(p *Project) *float64 { return &p.QAShare }},
	{"duty", "The share of a person's day spent on this project.", 0.5, 0.05, 1, 0, 0, func(p *Project) *float64 { return &p.Duty }},
	{"communication", "The share of labour lost, for each squared team member.",
		0.0006, 0, 1, 0, 0, func(p *Project) *float64 { return &p.Communication }},
	{"max_team", "The team size at which hiring stops.", 18, 1, 1e5, 0, 0, func(p *Project) *float64 { return &p.MaxTeam }},
	{"add_people", "Newcomers added once, on add_day.", 0, 0, 1e5, 0, 0, func(p *Project) *float64 { return &p.AddPeople }},
	{"add_day", "The day on which add_people join.", 0, 0, 25000, 0, 0, func(p *Project) *float64 { return &p.AddDay }},
	{"dt", "Days in one step.", 0.25, 1.0 / 64, 1, 0, 0, func(p *Project) *float64 { return &p.Step }},
}

// Base returns the project that the model is calibrated to.
func Base() Project {
	var p Project
	for _, input := range Inputs {
		*input.In(&p) = input.Base
	}
	return p
}

func (input Input) check(x float64) error {
	if x >= input.Min && x <= input.Max {
		return nil
	}
	return fmt.Errorf("%s is %g, but must be from %g to %s", input.Name, x, input.Min, strconv.FormatFloat(input.Max, 'f', -1, 64))
}

// JoinsBy reports whether the added people join a project that ends on that day.
func (p *Project) JoinsBy(end float64) bool { return math.Ceil(p.AddDay/p.Step)*p.Step < end }

// startingTeam is the number of people that the plan calls for.
func (p *Project) startingTeam() float64 { return p.EffortEstimate / (p.Duty * p.DaysEstimate) }

// check refuses inputs out of range, and a team beyond what the model describes.
func (p *Project) check() error {
	for _, input := range Inputs {
		if err := input.check(*input.In(p)); err != nil {
			return err
		}
	}
	// Output, W·(1 − communication·W²), peaks where 3·communication·W² is 1.
	team := p.startingTeam()
	crowded, capped := 3*p.Communication*team*team > 1, team > p.MaxTeam
	if !crowded && !capped {
		return nil
	}
	advice := fmt.Sprintf("raise max_team above %.0f", team)
	lower := fmt.Sprintf("lower communication below %.2g", 1/(3*team*team))
	if crowded && capped {
		advice += " and " + lower
	} else if crowded {
		advice = lower
	}
	return fmt.Errorf("the project is too large for the model's settings: the plan needs %.1f people (effort_est ÷ duty ÷ "+
		"days_est); %s", team, advice)
}
