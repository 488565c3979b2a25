package sqlfuncs

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/probe"
	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/options"
	"github.com/reckon/reckon/internal/source"
)

func probeFunctions() []*Function {
	return []*Function{{
		Name: "probe_estimate", Group: PSP, Args: []string{"source", "proxy_size"}, rows: probeEstimate,
		Columns: []string{"quantity", "method", "estimate", "low", "high", "beta0", "beta1", "r", "note", "significance"},
		Options: []options.Spec{{Name: "method", Type: options.Choice, Choices: []string{"a", "b", "c"},
			Summary: "Forces method A, B or C. By default, the first that qualifies."}},
		Summary: "Estimates size and time by Humphrey's PROBE, with 70% ranges, " +
			"from the columns proxy_size, plan_size, actual_size and actual_time (any unit). " +
			"Each method uses the rows that have its columns. With no history the method is D, your judgement, and the estimate is NULL.",
		Example: "SELECT * FROM probe_estimate('SELECT loc AS plan_size, actual_loc AS actual_size, total AS actual_time FROM programs', 400)",
	}, {
		Name: "probe_sizes", Group: PSP, Args: []string{"source"}, rows: probeSizes, Columns: []string{"label", "size"},
		Summary: "Returns the sizes of a very small to a very large item (VS, S, M, L, VL), from the column size divided by items, if there is one. " +
			"Rows where either is NULL or 0 are skipped and counted.",
		Example: "SELECT * FROM probe_sizes('SELECT actual_loc AS size FROM programs')",
	}}
}

// amounts reads the named columns of the source in argument 0, which may have
// no rows. A column that it lacks is nil. No value may be negative.
func (c *call) amounts(names ...string) ([][]float64, error) {
	text, err := c.text(0)
	if err != nil {
		return nil, err
	}
	cursor, err := source.Open(c.conn, text)
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	columns, positions := make([][]float64, len(names)), make([]int, len(names))
	for j, name := range names {
		positions[j] = cursor.Index(name)
		if positions[j] < 0 {
			continue
		}
		if _, err := cursor.Find(name); err != nil {
			return nil, err
		}
		columns[j] = []float64{}
	}
	for rows := 1; ; rows++ {
		row, err := cursor.Step()
		if row == nil {
			return columns, err
		}
		if err := source.CheckSize(rows, len(names)); err != nil {
			return nil, err
		}
		for j, at := range positions {
			if at < 0 {
				continue
			}
			x, err := source.Number(row[at])
			if err == nil {
				err = checkProbeAmount(x)
			}
			if err != nil {
				return nil, fmt.Errorf("%s, %s: %w", cursor.Place(), names[j], err)
			}
			columns[j] = append(columns[j], x)
		}
	}
}

func checkProbeAmount(x float64) error {
	if x < 0 || x > 1e15 {
		return fmt.Errorf("%v is not a size or time; it must be from 0 to 1e15", x)
	}
	return nil
}

func probeEstimate(c *call) (host.Rows, error) {
	proxy, err := c.number(1)
	if err != nil {
		return nil, err
	}
	if !(proxy > 0) || checkProbeAmount(proxy) != nil {
		return nil, fmt.Errorf("proxy_size is %.40q, but must be above 0 and at most 1e15", c.args[1])
	}
	columns, err := c.amounts("proxy_size", "plan_size", "actual_size", "actual_time")
	if err != nil {
		return nil, err
	}
	h := probe.History{Proxy: columns[0], Plan: columns[1], Size: columns[2], Time: columns[3]}
	hasOutcome := h.Size != nil || h.Time != nil
	hasSize := h.Proxy != nil || h.Plan != nil || h.Size != nil
	if !hasOutcome || !hasSize {
		return nil, errors.New("the source needs actual_size or actual_time, and proxy_size or plan_size; rename columns with a SELECT")
	}
	var rows [][]host.Value
	for _, quantity := range []struct {
		name     string
		actual   []float64
		estimate func(proxy float64, force string) (probe.Estimate, error)
	}{{"size", h.Size, h.EstimateSize}, {"time", h.Time, h.EstimateTime}} {
		force, lacking := strings.ToUpper(c.opts.Choice("method")), quantity.actual == nil
		if lacking {
			force = ""
		}
		e, err := quantity.estimate(proxy, force)
		if err != nil {
			return nil, err
		}
		if lacking {
			e.Note = "the source has no column actual_" + quantity.name + "; rename one with a SELECT"
			c.remark(e.Note)
		}
		rows = append(rows, []host.Value{host.Text(quantity.name), host.Text(e.Method), host.Real(e.Value), host.Real(e.Low), host.Real(e.High),
			host.Real(e.Beta0), host.Real(e.Beta1), host.Real(e.R), host.TextOrNull(e.Note), host.Real(e.Tail)})
	}
	return host.Listed(rows), nil
}

func probeSizes(c *call) (host.Rows, error) {
	columns, err := c.amounts("size", "items")
	if err != nil {
		return nil, err
	}
	perItem, rows := columns[0], len(columns[0])
	if perItem == nil {
		return nil, errors.New("the source has no column size; rename one with a SELECT")
	}
	for i, items := range columns[1] {
		perItem[i] /= items
	}
	perItem = slices.DeleteFunc(perItem, func(x float64) bool { return !(x > 0) || math.IsInf(x, 0) })
	if len(perItem) < rows {
		c.remark(fmt.Sprintf("skipped %d of %d rows, whose size or items is missing or 0", rows-len(perItem), rows))
	}
	sizes, err := probe.Sizes(perItem)
	return host.Indexed(len(sizes), func(i int, row []host.Value) {
		row[0], row[1] = host.Text(probe.Labels[i]), host.Real(sizes[i])
	}), err
}
