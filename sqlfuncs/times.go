package sqlfuncs

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/reckon/reckon/algorithms/frame"
)

// placeInTime gives a history its times: those of order_by, or else of the source's
// fullest column of dates, if nearly every row has one.
func (c *call) placeInTime(h *history) error {
	if orderBy := c.opts.Text("order_by"); orderBy != "" {
		err := c.keepKnown(h, orderBy)
		if err == nil {
			h.Times, err = asTimes(h.column(orderBy))
		}
		return err
	}
	var dates frame.Column
	most := len(h.Y) * 9 / 10
	for _, column := range h.table.All.Columns {
		if len(column.Levels) < 2 || slices.ContainsFunc(column.Levels, notDate) {
			continue
		}
		column = h.column(column.Name)
		if known := frame.CountKnown(column.Values); known > most {
			dates, most = column, known
		}
	}
	if dates.Values != nil {
		h.Times = ranks(dates)
	}
	return nil
}

func notDate(label string) bool {
	_, err := time.Parse(time.DateOnly, label[:min(len(label), len(time.DateOnly))])
	return err != nil
}

// asTimes returns numbers that order as a column of numbers or ISO dates does.
func asTimes(column frame.Column) ([]float64, error) {
	if !column.Categorical {
		return column.Values, nil
	}
	for _, label := range column.Levels {
		year, _, _ := strings.Cut(label, "-")
		if _, err := time.Parse("2006", year); err != nil {
			return nil, fmt.Errorf("order_by needs numbers or dates written as 2024-03-31, but %s holds %.40q; "+
				"convert the column, as reckon import does", column.Name, label)
		}
	}
	return ranks(column), nil
}

// ranks numbers a column's labels in order, from 1. A missing one is 0.
func ranks(column frame.Column) []float64 {
	order := frame.Sequence(len(column.Levels))
	slices.SortFunc(order, func(a, b int) int { return strings.Compare(column.Levels[a], column.Levels[b]) })
	byLevel := make([]float64, len(order))
	for rank, level := range order {
		byLevel[level] = float64(rank + 1)
	}
	ranks := make([]float64, len(column.Values))
	for i, level := range column.Values {
		if !frame.Missing(level) {
			ranks[i] = byLevel[int(level)]
		}
	}
	return ranks
}
