package forecast

import (
	"slices"

	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/plot"
	"github.com/reckon/reckon/internal/plot/chart"
)

// Document returns the answer as a page or a workbook.
func (a *Answer) Document() *document.Document {
	d := &document.Document{Title: "When will it be done?", Subtitle: a.Name + ": " + a.openWords()}
	if a.Where != "" {
		d.Subtitle += ". Picked by: " + a.Where
	}
	d.Figures = []document.Figure{{Value: chart.Number(float64(a.Backlog.Items)), Label: note.Plural(a.Backlog.Items, "item") + " to finish"}}
	if a.Backlog.Items > 0 {
		a.addEffort(d)
		a.addSchedule(d)
		slices.Reverse(d.Sections)
		d.Verdict = a.verdict()
	}
	notes := &document.Section{Heading: "Notes"}
	// A note's advice is for whoever ran the command, and not for the page's reader.
	for _, n := range a.Notes {
		if n.Kind == note.Leak || n.Kind == note.LeftOut || a.Backlog.Items == 0 {
			d.Alerts = append(d.Alerts, sentence(n.Text))
		} else if n.Kind != note.Suspect {
			notes.Bullets = append(notes.Bullets, sentence(n.Text))
		}
	}
	sql := &document.Section{Heading: "The SQL behind it", Folded: true, SQL: a.SQL}
	sql.Say("Run these statements with reckon on a database of the same items. They change nothing in it.")
	d.Sections = append(d.Sections, a.recordSection(), notes, sql)
	return d
}

func (a *Answer) addEffort(d *document.Document) {
	e := a.Effort
	if e == nil {
		return
	}
	d.Figures = append(d.Figures, document.Figure{Value: hours(e.Left.Expected), Label: "hours left"})
	d.Answer = append(d.Answer, "Expect "+hours(e.Left.Expected)+" more hours of work. Eight times in ten it would be between "+
		hours(e.Left.P10)+" and "+hours(e.Left.P90)+", and "+hours(e.Left.P80)+" would be enough four times in five.")
	s := &document.Section{Heading: "Where the hours go"}
	basis := "their hours alone"
	if e.Inputs != nil {
		basis = "their " + chart.List(e.Inputs)
	}
	s.Say("The hours are learnt from %s, by %s. The largest items come first.", chart.Count(e.Learnt, "finished item"), basis)
	if e.Lingering {
		s.Say("An item that has lingered, being open for over a month, is compared with those that stayed open as long, which are often larger.")
	}
	t := document.NewTable("Items", document.Label.Named("Id"), document.Words.Named("Title"), document.Label.Named("State"),
		document.Amount.Named("Hours spent"), document.Amount.Named("Hours left"), document.Amount.Named("Low"), document.Amount.Named("High"),
		document.Detail.Named("Main reasons"))
	t.Rows, t.Shown = e.Items, 10
	t.Totals = [][]host.Value{{
		host.Text("Total"), host.Null, host.Null, host.Real(e.Spent), host.Real(e.Left.Expected), host.Real(e.Left.P10), host.Real(e.Left.P90), host.Null,
	}}
	t.Key = "The hours left fall between Low and High eight times in ten. The total's range is narrower than the items' ranges added up, " +
		"because their surprises partly cancel. " +
		"Main reasons, for the 200 largest items, are the hours that each thing adds to a typical item's, or takes away."
	t.DropEmpty()
	s.Tables = append(s.Tables, t)
	d.Sections = append(d.Sections, s)
}

func (a *Answer) addSchedule(d *document.Document) {
	s := a.Schedule
	if s == nil {
		return
	}
	date := promise(s.Finishes)
	figure := document.Figure{Value: spellDate(date), Label: "all done, with a chance of 85%"}
	answer := "The date to promise is " + date + ": such a promise should be kept 85 times in 100. " +
		"It is as likely as not to be done by " + s.Finishes[0].Date + "."
	if date == "" {
		figure = document.Figure{Value: "No date", Label: "is safe to promise for all of them"}
		answer = "No date within ten years is safe to promise for all of the items."
	}
	d.Figures = append(d.Figures, figure)
	if a.By != "" {
		d.Figures = append(d.Figures, document.Figure{Value: chance(s.Chance), Label: "chance by " + spellDate(a.By)})
	}
	assumption := "The dates assume that " + a.assumption() + "."
	if alone := a.aloneWords(); alone != "" {
		assumption += " " + sentence(alone)
	}
	if most := a.mostWords(); most != "" {
		answer += " " + sentence(most)
	}
	d.Answer = append(d.Answer, answer, assumption)
	section := &document.Section{Heading: "The dates", Pictures: []plot.Picture{plot.BurnUp(s.Outlook), plot.ChanceByDate(s.Outlook)}}
	unit := "items"
	if s.Outlook.History.Sized {
		unit = "hours of work"
	}
	section.Say("The forecast starts from a pace of %s %s a week.", hours(s.Outlook.Plan.WeeklyPace()), unit)
	section.Tables = []*document.Table{a.datesTable(), s.weeksTable()}
	d.Sections = append(d.Sections, section)
}

func (a *Answer) datesTable() *document.Table {
	s := a.Schedule
	t := document.NewTable("Dates", document.Share.Named("Chance"), document.Amount.Named("All done by"),
		document.Amount.Named(chart.Count(mostOf(a.Backlog.Items), "item")+" done by"), document.Amount.Named("All, with no new work"))
	for i, finish := range s.Finishes {
		row := []host.Value{host.Real(finish.Chance)}
		for _, finishes := range [][]Finish{s.Finishes, s.Most, s.Alone} {
			if finishes == nil {
				row = append(row, host.Null)
			} else {
				row = append(row, host.Text(dateWords(finishes[i].Date)))
			}
		}
		t.Add(row...)
		if finish.Chance == promised {
			t.Highlight = i + 1
		}
	}
	t.DropEmpty()
	return t
}

// weeksTable is the curve of chance by date, for a workbook.
func (s *Schedule) weeksTable() *document.Table {
	const mostRows = 40
	t := document.NewTable("Chance by date", document.Label.Named("Date"), document.Share.Named("Chance that all is done"))
	t.SheetOnly, t.Chart = true, document.Bars("Date", "Chance that all is done")
	o := s.Outlook
	end := o.End()
	step := 7 * ((end-o.Plan.AsOf)/7/mostRows + 1)
	for day := o.Plan.AsOf + step; day < end+step; day += step {
		t.Add(host.Text(day.String()), host.Real(o.Plan.Chance(o.Work, day)))
	}
	return t
}

func (a *Answer) recordSection() *document.Section {
	section := &document.Section{Heading: "How such forecasts have fared"}
	if a.Schedule == nil || a.Schedule.Record == nil {
		return section
	}
	section.Say("reckon went back to every fourth week of this history, forecast how much would be done from what was known then, " +
		"and compared that with what happened.")
	t := document.NewTable("Record", document.Amount.Named("Days ahead"), document.Label.Named("Method"), document.Amount.Named("Forecasts"),
		document.Share.Named("85% promises kept"), document.Share.Named("80% ranges that held"))
	for _, r := range a.Schedule.Record {
		method := "usual"
		if r.Own {
			method = "reckon"
		}
		t.Add(host.Integer(r.Days), host.Text(method), host.Integer(r.N), host.Real(r.Kept), host.Real(r.Coverage))
	}
	t.Key = "The usual method of forecasting tools adds up days drawn at random from the last twelve weeks, and makes no allowance for new work."
	section.Tables = append(section.Tables, t)
	return section
}
