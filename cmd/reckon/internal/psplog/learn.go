package psplog

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/psp"
	"github.com/reckon/reckon/internal/host"
)

// shortestProject is the fewest minutes that are work and not a trial, however many projects agree.
const shortestProject = 1

// pastProject is a finished project that has what a plan learns from.
type pastProject struct {
	id   int64
	name string
	psp.Project
}

// describe names the project for reader, with its time.
func (p pastProject) describe(reader string) string {
	owner := ""
	if p.Person != reader {
		owner = p.Person + "'s "
	}
	return fmt.Sprintf("%s%q (%s min)", owner, p.name, Minutes(p.Minutes[psp.Total]))
}

func (l *Log) pastProjects() (past []pastProject, err error) {
	const query = `SELECT id, name, person, seq, loc, actual_loc, planned, familiarity, complexity, level, analysis, design, code, test, total
		FROM reckon_psp_history WHERE code > 0 AND (loc > 0 OR planned > 0 OR actual_loc > 0)`
	err = host.Each(l.Conn, query, nil, func(row []host.Value) error {
		p := pastProject{id: row[0].Int(), name: row[1].Clone().String(), Person: row[2].Clone().String()}
		for i, field := range []*float64{
			&p.Seq, &p.LOC, &p.ActualLOC, &p.Planned, &p.Ratings[psp.Familiarity], &p.Ratings[psp.Complexity], &p.Ratings[psp.Level],
			&p.Minutes[psp.Analysis], &p.Minutes[psp.Design], &p.Minutes[psp.Code], &p.Minutes[psp.Test], &p.Minutes[psp.Total],
		} {
			*field = math.NaN()
			if number := row[3+i]; !number.IsNull() {
				*field = number.Float()
			}
		}
		past = append(past, p)
		return nil
	})
	return past, err
}

// learn fits the personal method to everyone's finished projects, but for the implausible ones, which it returns.
func (l *Log) learn() (lesson psp.Lesson, leftOut []pastProject, err error) {
	past, err := l.pastProjects()
	if err != nil {
		return lesson, nil, err
	}
	var offered []pastProject
	var projects []psp.Project
	for _, p := range past {
		if p.Minutes[psp.Total] < shortestProject {
			leftOut = append(leftOut, p)
			continue
		}
		offered = append(offered, p)
		projects = append(projects, p.Project)
	}
	lesson, err = psp.Learn(context.Background(), projects, psp.Start())
	for _, i := range lesson.Implausible {
		leftOut = append(leftOut, offered[i])
	}
	return lesson, leftOut, err
}

// whyNoLesson returns a sentence on why later plans will not learn from a finished project, or "" if they will.
func (l *Log) whyNoLesson(p project) (string, error) {
	rows, err := host.Query(l.Conn, `SELECT coalesce(loc > 0 OR planned > 0 OR actual_loc > 0, 0),
		EXISTS (SELECT 1 FROM reckon_psp_entries WHERE project = ?1 AND phase = 'code' AND minutes > 0)
		FROM reckon_psp_projects WHERE id = ?1`, p.id)
	if err != nil {
		return "", err
	}
	hasAmount, hasCode := rows[0][0].Int() == 1, rows[0][1].Int() == 1
	var lacks []string
	if !hasAmount {
		lacks = append(lacks, "a size (finish it again with "+l.label("loc")+")")
	}
	if !hasCode {
		lacks = append(lacks, "time in the phase code (add it)")
	}
	if lacks != nil {
		return " Later plans cannot learn from it until it has " + strings.Join(lacks, " and ") + ".", nil
	}
	_, leftOut, err := l.learn()
	if slices.ContainsFunc(leftOut, func(past pastProject) bool { return past.id == p.id.Int() }) {
		return " Its time is implausible for its plan, so later plans leave it out.", err
	}
	return "", err
}
