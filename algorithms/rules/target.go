package rules

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/moments"
)

// target is the joint outcome of each row.
type target struct {
	classes []int32
	sizes   []int
	// then returns the consequent of a class, or nil for one that no rule may conclude.
	then func(class int) []Condition
}

// cells numbers the combinations of intervals that occur among some attributes.
// It returns each row's cell, or -1 where a value is missing, and each cell's
// first row.
func (m *miner) cells(attributes []int) (cells []int32, first []int) {
	cells, first = make([]int32, m.data.Rows), []int{0}
	for _, j := range attributes {
		a := &m.Model.Attributes[j]
		numbers := newNumbering(len(first) * a.Bins())
		first = nil
		for i, x := range m.data.Columns[j].Values {
			if cells[i] < 0 || frame.Missing(x) {
				cells[i] = -1
				continue
			}
			cells[i] = numbers.of(int(cells[i])*a.Bins() + a.Bin(x))
			if int(cells[i]) == len(first) {
				first = append(first, i)
			}
		}
	}
	return cells, first
}

// numbering gives keys consecutive numbers in order of appearance.
type numbering struct {
	dense  []int32 // numbers plus one, where the keys are few
	sparse map[int]int32
	count  int32
}

func newNumbering(keys int) *numbering {
	if keys <= 1<<22 {
		return &numbering{dense: make([]int32, keys)}
	}
	return &numbering{sparse: map[int]int32{}}
}

func (n *numbering) of(key int) int32 {
	if n.sparse == nil {
		if n.dense[key] == 0 {
			n.count++
			n.dense[key] = n.count
		}
		return n.dense[key] - 1
	}
	number, seen := n.sparse[key]
	if !seen {
		number = int32(len(n.sparse))
		n.sparse[key] = number
	}
	return number
}

// cellOf returns the conditions that name a row's interval of some attributes.
func (m *miner) cellOf(row int, attributes []int) []Condition {
	conditions := make([]Condition, len(attributes))
	for at, j := range attributes {
		a := &m.Model.Attributes[j]
		conditions[at] = inBin(j, a, a.Bin(m.data.Columns[j].Values[row]))
	}
	return conditions
}

// divided returns those of the attributes that have several intervals.
func (m *miner) divided(attributes []int) []int {
	return slices.DeleteFunc(slices.Clone(attributes), func(j int) bool { return m.Model.Attributes[j].Bins() < 2 })
}

// classify gives each row its combination of outcome intervals or, with Want,
// class 1 if it is the wanted one and 0 if not.
func (m *miner) classify() (*target, error) {
	outcomes := frame.Sequence(len(m.Model.Attributes))[m.inputs:]
	if len(m.Want) > 0 {
		return m.classifyWanted(outcomes)
	}
	outcomes = m.divided(outcomes)
	if len(outcomes) == 0 {
		return nil, errors.New("every outcome is left with one interval; give an outcome cuts, or raise bin_count")
	}
	classes, first := m.cells(outcomes)
	t := &target{classes: classes, sizes: make([]int, len(first)), then: func(class int) []Condition { return m.cellOf(first[class], outcomes) }}
	for _, class := range classes {
		t.sizes[class]++
	}
	return t, nil
}

func (m *miner) classifyWanted(outcomes []int) (*target, error) {
	var wanted []Condition
	for _, j := range outcomes {
		a := &m.Model.Attributes[j]
		if value, ok := m.Want[a.Name]; ok {
			bin, err := a.find(value)
			if err != nil {
				return nil, err
			}
			wanted = append(wanted, inBin(j, a, bin))
			m.noteWanted(j, bin, value)
		}
	}
	t := &target{classes: make([]int32, m.data.Rows), sizes: make([]int, 2), then: func(class int) []Condition { return [][]Condition{nil, wanted}[class] }}
	for i := range t.classes {
		if !slices.ContainsFunc(wanted, func(c Condition) bool { return !c.Holds(m.data.Columns[c.Attribute].Values[i]) }) {
			t.classes[i] = 1
		}
		t.sizes[t.classes[i]]++
	}
	if t.sizes[1] == 0 {
		return nil, fmt.Errorf("no row has %s; want another value, or fewer outcomes at once", m.Model.Words(wanted))
	}
	return t, nil
}

// noteWanted says which interval a wanted value stands for, unless the user drew
// it or it holds one value.
func (m *miner) noteWanted(j, bin int, value string) {
	a := &m.Model.Attributes[j]
	c := inBin(j, a, bin)
	_, given := m.Cuts[a.Name]
	intervalsAreValues := a.Categorical || len(moments.Distinct(m.data.Columns[j].Values, a.Bins()+1)) <= a.Bins()
	if given || intervalsAreValues {
		return
	}
	cut := "…"
	if _, err := strconv.ParseFloat(value, 64); err == nil {
		cut = value
	}
	m.note("want takes %s: %s to mean %s, which is %d of %d rows (%.0f%%); for a boundary of your own, add cuts: {%[1]s: [%[7]s]}",
		a.Name, value, c.words(a), a.Counts[bin], m.data.Rows, 100*float64(a.Counts[bin])/float64(m.data.Rows), cut)
}

// find returns the interval that a wanted value stands for.
func (a *Attribute) find(value string) (int, error) {
	if a.Bins() == 1 {
		return 0, fmt.Errorf("want names %s, which has only one interval; give it cuts", a.Name)
	}
	labels := a.Labels()
	if bin := slices.Index(labels, value); bin >= 0 {
		return bin, nil
	}
	if bin := slices.IndexFunc(labels, func(label string) bool { return strings.EqualFold(label, value) }); bin >= 0 {
		return bin, nil
	}
	allowed := "one of " + strings.Join(labels[:min(len(labels), 30)], ", ")
	if !a.Categorical {
		allowed = "low, high, a number or " + allowed
		x, err := strconv.ParseFloat(value, 64)
		word, isFlag := strings.ToLower(value), a.Min == 0 && a.Max == 1
		switch {
		case word == "low" || word == "false" && isFlag:
			return 0, nil
		case word == "high" || word == "true" && isFlag:
			return len(a.Cuts), nil
		case err == nil && x >= a.Min && x <= a.Max:
			return a.Cuts.Bin(x), nil
		case err == nil && !math.IsNaN(x):
			return 0, fmt.Errorf("want gives %s as %s, but its values run from %g to %g; give one in that range, low or high", a.Name, value, a.Min, a.Max)
		}
	}
	return 0, fmt.Errorf("want gives %s as %.40q, but it must be %s", a.Name, value, allowed)
}
