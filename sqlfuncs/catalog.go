// Package sqlfuncs declares every SQL function of reckon, once. Registration,
// help, completion and the reference page all derive from its catalog.
package sqlfuncs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/host"
	"github.com/reckon/reckon/internal/options"
)

// Group is a section of the reference.
type Group uint8

// The groups, in the reference's order.
const (
	Fit Group = iota
	Models
	Predict
	Examine
	Errors
	Statistics
	Forecast
	Simulate
	PSP
	Output
)

func (g Group) String() string {
	return [...]string{
		Fit: "Fit", Models: "Keep and read models", Predict: "Predict", Examine: "Examine and evaluate", Errors: "Measure errors",
		Statistics: "Summarise values", Forecast: "Forecast dates", Simulate: "Simulate", PSP: "PSP", Output: "Pictures and workbooks",
	}[g]
}

// Function declares one SQL function. It sets one of scalar, rows and aggregate.
type Function struct {
	Name  string
	Group Group
	// Args name the arguments. "[name]" is optional, and a last "…" stands for
	// any number more. The options object is not listed.
	Args    []string
	Options []options.Spec
	// Columns are those of a table-valued function.
	Columns []string
	Summary string
	// Example is SQL that runs on the demo database.
	Example string

	flags host.Flags
	// perRow marks a scalar that is cheap and called for each row. It gets
	// borrowed arguments. Any other runs once a statement for the same arguments.
	perRow    bool
	scalar    func(*call) (host.Value, error)
	rows      func(*call) (host.Rows, error)
	aggregate func() host.Accumulator
}

// pure marks a function whose result depends on its arguments alone.
const pure = host.Deterministic | host.Innocuous

// catalog lists every function.
var catalog = slices.Concat(
	measureFunctions(),
	statistics,
	aprioriFunctions(),
	auditFunctions(),
	characterizeFunctions(),
	checkFunctions(),
	clusterFunctions(),
	examineFunctions(),
	explainFunctions(),
	explainRowsFunctions(),
	forecastFunctions(),
	learnerFunctions(),
	modelSQLFunctions(),
	plotFunctions(),
	predictFunctions(),
	predictRowsFunctions(),
	totalFunctions(),
	probeFunctions(),
	pspFunctions(),
	rulesFitFunctions(),
	rulesReadFunctions(),
	simulateFunctions(),
	storeFunctions(),
	validationFunctions(),
	workbookFunctions(),
	zoneFunctions(),
)

// Catalog returns every function, by group and then name.
func Catalog() []*Function {
	return slices.SortedFunc(slices.Values(catalog), func(a, b *Function) int {
		if a.Group != b.Group {
			return int(a.Group) - int(b.Group)
		}
		return strings.Compare(a.Name, b.Name)
	})
}

func (f *Function) takesOptions() bool { return f.rows != nil || len(f.Options) > 0 }

// Signature shows how the function is called.
func (f *Function) Signature() string {
	args := slices.Clone(f.Args)
	if len(f.Options) > 0 {
		args = append(args, "[options]")
	}
	return f.Name + "(" + strings.ReplaceAll(strings.Join(args, ", "), ", [", " [, ") + ")"
}

// Help describes the function as plain text.
func (f *Function) Help() string {
	var text strings.Builder
	text.WriteString(f.Signature())
	if f.Columns != nil {
		text.WriteString("\n  → " + strings.Join(f.Columns, ", "))
	}
	text.WriteString("\n\n" + f.Summary + "\n")
	if len(f.Options) > 0 {
		text.WriteString("\nOptions:\n")
	}
	for _, option := range f.Options {
		fmt.Fprintf(&text, "  %-16s %s", option.Name, option.Summary)
		if option.Default != "" {
			fmt.Fprintf(&text, " Default: %s.", option.Default)
		}
		text.WriteString("\n")
	}
	return text.String() + "\nExample:\n  " + strings.ReplaceAll(f.Example, "\n", "\n  ") + "\n"
}
