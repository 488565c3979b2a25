package regress

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
)

// Zone is a leaf of a model that is not an ensemble.
type Zone struct {
	Number int
	// Condition picks the zone's rows; it is empty for a model of one zone.
	Condition string
	Leaf      *Node
	Estimator *Estimator
}

// Zones returns the zones in order. With groups, each group's come first and
// the pooled estimator's last.
func (m *Model) Zones() []Zone {
	var zones []Zone
	for _, g := range m.order() {
		e := m.Estimators[g]
		var walk func(at int, path []step)
		walk = func(at int, path []step) {
			node := &e.Trees[0][at]
			if node.Right == 0 {
				parts := append(m.groupCondition(g), m.conditions(path)...)
				zones = append(zones, Zone{Number: int(node.zone), Condition: strings.Join(parts, " AND "), Leaf: node, Estimator: e})
				return
			}
			walk(at+1, append(path, step{&node.Split, true}))
			walk(node.Right, append(path, step{&node.Split, false}))
		}
		walk(0, nil)
	}
	return zones
}

// step is one turn on the way to a leaf.
type step struct {
	*Split
	left bool
}

// groupCondition returns the condition, if any, that picks an estimator.
func (m *Model) groupCondition(g int) []string {
	if len(m.Estimators) == 1 {
		return nil
	}
	by := m.Fields[m.By]
	if g > 0 {
		return []string{in(by, func(level int) bool { return m.Groups[level] == g })}
	}
	return []string{"NOT (" + in(by, func(level int) bool { return m.Groups[level] > 0 }) + ")"}
}

// conditions words a path with one range or set for each input.
func (m *Model) conditions(path []step) []string {
	var parts []string
	for first, s := range path {
		same := func(other step) bool { return other.Input == s.Input }
		if slices.IndexFunc(path, same) < first {
			continue
		}
		field := m.Fields[s.Input]
		if field.Categorical {
			parts = append(parts, in(field, func(level int) bool {
				return !slices.ContainsFunc(path, func(t step) bool { return same(t) && t.Left(float64(level)) != t.left })
			}))
			continue
		}
		low, high := math.Inf(-1), math.Inf(1)
		for _, t := range path {
			if same(t) && t.left {
				high = min(high, t.Cut)
			} else if same(t) {
				low = max(low, t.Cut)
			}
		}
		if !math.IsInf(low, 0) {
			parts = append(parts, name(field.Name)+" > "+exact(low))
		}
		if !math.IsInf(high, 0) {
			parts = append(parts, name(field.Name)+" <= "+exact(high))
		}
	}
	return parts
}

// Condition words one side of a split.
func (m *Model) Condition(s *Split, left bool) string { return m.conditions([]step{{s, left}})[0] }

func labelsWhere(field frame.Field, keep func(level int) bool) []string {
	var labels []string
	for level, label := range field.Levels {
		if keep(level) {
			labels = append(labels, label)
		}
	}
	return labels
}

// in words the condition that a category is one of some levels.
func in(field frame.Field, keep func(level int) bool) string {
	labels, operator := labelsWhere(field, keep), " IN ("
	// A long list is written as the few labels that it lacks.
	if lacking := len(field.Levels) - len(labels); len(labels) > MaxBands && lacking > 0 && lacking < len(labels)/2 {
		labels, operator = labelsWhere(field, func(level int) bool { return !keep(level) }), " NOT IN ("
	}
	slices.Sort(labels)
	for i, label := range labels {
		labels[i] = quote(label, "'")
	}
	if len(labels) == 1 && operator == " IN (" {
		return name(field.Name) + " = " + labels[0]
	}
	return name(field.Name) + operator + strings.Join(labels, ", ") + ")"
}

func quote(text, mark string) string { return mark + strings.ReplaceAll(text, mark, mark+mark) + mark }

// name quotes a column's name unless it is one plain word.
func name(text string) string {
	const letters, digits = "abcdefghijklmnopqrstuvwxyz_", "0123456789"
	if lower := strings.ToLower(text); lower != "" && strings.Trim(lower, letters+digits) == "" && strings.Contains(letters, lower[:1]) {
		return text
	}
	return quote(text, `"`)
}

// exact spells x so that it reads back the same.
func exact(x float64) string { return spell(x, -1) }

// spell writes x to the given significant digits, with an exponent only when
// it is very large or small.
func spell(x float64, digits int) string {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	if size := math.Abs(x); size == 0 || size >= 1e-5 && size < 1e15 {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// TermName words a term: a column, its logarithm, or a condition that counts as
// 1 where it holds.
func (m *Model) TermName(t *Term) string {
	switch field := m.Fields[t.Input]; {
	case field.Categorical:
		return in(field, func(level int) bool { return t.Scores[level] == 1 })
	case !t.Log:
		return name(field.Name)
	case t.Smallest == 0:
		return "ln(1 + " + name(field.Name) + ")"
	default:
		return "ln(" + name(field.Name) + ")"
	}
}

// Equation words a zone's equation, with the exponential or the floor. gap
// stands before each term.
func (m *Model) Equation(z Zone, gap string) string {
	digits := m.digits(z)
	text := spell(z.Leaf.Intercept, digits)
	for k, at := range z.Leaf.Terms {
		term, coefficient, sign := &z.Estimator.Terms[at], z.Leaf.Coefficients[k], "+ "
		if coefficient < 0 {
			sign = "- "
		}
		factor := m.TermName(term)
		if term.Scores != nil {
			factor = "(" + factor + ")"
		}
		text += gap + sign + spell(math.Abs(coefficient), digits) + " * " + factor
	}
	switch e := z.Estimator; {
	case e.Log:
		text = "exp(" + text + ")"
	case e.Hard && e.Floor >= 0 && (len(z.Leaf.Terms) > 0 || z.Leaf.Intercept < e.Floor):
		text += "," + gap + "or " + exact(e.Floor) + " where that is more"
	case !e.Hard && e.Floor > 0 && (len(z.Leaf.Terms) > 0 || z.Leaf.Intercept <= 0):
		text += "," + gap + "or " + exact(e.Floor) + " where that is not above 0"
	}
	return name(m.Target) + " = " + text
}

// digits returns how many significant digits a zone's equation needs. Large
// parts that cancel, as with years or timestamps, need more.
func (m *Model) digits(z Zone) int {
	parts, typical := math.Abs(z.Leaf.Intercept), z.Leaf.Intercept
	for k, at := range z.Leaf.Terms {
		term := &z.Estimator.Terms[at]
		largest := 1.0
		if span := m.Spans[term.Input]; span != nil {
			largest = max(math.Abs(term.Value(span[0])), math.Abs(term.Value(span[1])))
		}
		parts += math.Abs(z.Leaf.Coefficients[k]) * largest
		typical += z.Leaf.Coefficients[k] * term.Fill
	}
	switch e := z.Estimator; {
	case e.Log:
		typical = 1
	case e.Floor > 0:
		typical = e.Floor
	}
	if lost := math.Log10(parts / math.Abs(typical)); lost > 2 {
		return int(min(9+lost, 17))
	}
	return 10
}
