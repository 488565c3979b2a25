package sqlfuncs

import (
	"strings"

	"github.com/reckon/reckon/internal/note"
	"github.com/reckon/reckon/internal/source/flow"
)

// forecastCache holds what a statement's forecasts have read and learnt, so that
// a call for each row of a backlog reads the history once.
type forecastCache struct {
	read   []readItems
	learnt []*learntForecast
}

type readItems struct {
	source string
	*flow.Items
}

type learntForecast struct {
	source, options string
	*flow.Forecast
	// remarks are its notes without their advice, short enough for each row.
	remarks []string
}

// forecast returns what the source in the first argument teaches under the call's options.
func (c *call) forecast() (*learntForecast, error) {
	const kept = 8
	text, err := c.text(0)
	if err != nil {
		return nil, err
	}
	for _, f := range c.forecasts.learnt {
		if f.source == text && f.options == c.optionsText {
			return f, nil
		}
	}
	f := &learntForecast{source: strings.Clone(text), options: c.optionsText}
	items, err := c.workItems(f.source)
	if err != nil {
		return nil, err
	}
	if f.Forecast, err = items.Learn(c.opts); err != nil {
		return nil, note.SpellError(err, flow.Spell)
	}
	for _, hint := range f.Notes {
		c.note(hint.Note(flow.Spell))
		f.remarks = append(f.remarks, hint.Text)
	}
	c.forecasts.learnt = remember(c.forecasts.learnt, f, kept)
	return f, nil
}

func (c *call) workItems(text string) (*flow.Items, error) {
	const kept = 2
	columns := flow.ColumnsOf(c.opts)
	for _, read := range c.forecasts.read {
		if read.source == text && read.Columns == columns {
			return read.Items, nil
		}
	}
	items, err := flow.Read(c.conn, text, columns)
	if err == nil {
		c.forecasts.read = remember(c.forecasts.read, readItems{text, items}, kept)
	}
	return items, err
}
