// Package kinds holds one descriptor for each kind of model: how it is decoded,
// what it predicts, and how it is described, drawn, tested and exported.
package kinds

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/formula"
	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/internal/plot"
)

// all lists every kind. A new kind is one entry here.
var all = []*Kind{
	regression("m5p", modelTree, "fit it with a larger min_leaf, with fewer features or without by"),
	regression("linear", oneEquation("a linear regression"), fewerInputs),
	regression("lms", oneEquation("a robust regression (least median of squares), which outliers cannot sway"), fewerInputs),
	regression("auto", manyTrees("a blend of a regression and many trees"),
		"fit it with fewer trees ({trees: 0} leaves one equation) or without by, or use m5p_fit with a large min_leaf"),
	regression("boost", manyTrees("a series of small trees that each correct the ones before (gradient boosting)"),
		"fit it with fewer trees, with fewer leaves_per_tree or without by"),
	clusters,
	ruleSet,
	process,
}

// Payload is what a learner stores in a model, as JSON.
type Payload interface {
	// Validate checks a decoded payload, so that no other method can panic.
	Validate() error
	// Text is the model as a person reads it.
	Text() string
}

// Predictor is a payload that predicts a row, and so can be exported as a formula.
type Predictor interface {
	Payload
	// Inputs are the columns that the model needs.
	Inputs() []frame.Field
	// Predict takes one value for each input, and returns the model's Result.
	// NaN is missing, in and out.
	Predict(row []float64) float64
	// Formula is Predict as an expression.
	Formula() formula.Expr
}

// Result is what a model says about a row.
type Result uint8

// The results.
const (
	Amount      Result = iota // an estimate in the target's units, with a range
	Probability               // the chance of one of two classes, with no range
	Number                    // the number of a cluster or rule
	Phases                    // minutes for each phase of a program, from psp_predict
)

// Validation is how a kind is tested on rows that it has not seen.
type Validation uint8

// The validations.
const (
	CrossValidate Validation = iota // cross_validate, with the kind's name as the method
	NearestCentre                   // held-out rows are compared with their cluster's centre
	ScoreRules                      // rules_score on held-out rows
	Backtest                        // psp_backtest
)

// Kind describes one kind of model.
type Kind struct {
	// Name is what a model stores. With "_fit" after it, it names the function that fits one.
	Name       string
	Validation Validation
	// Shrink says how to get a model whose formula is small enough to export.
	Shrink string

	empty    func() Payload
	result   func(Payload) Result
	describe func(Payload, string) Description
	pictures func(Payload) []plot.Picture
	rename   func(Payload, func(string) string)
}

// traits are the parts of a descriptor that know the payload's type.
type traits[T any] struct {
	result func(*T) Result
	// describe is told what the model learnt from, as in "180 rows of projects".
	describe func(payload *T, origin string) Description
	// pictures puts the default first.
	pictures func(*T) []plot.Picture
	// rename replaces each column's name by its label.
	rename func(payload *T, label func(column string) string)
}

// define completes a kind whose payload is a *T.
func define[T any, P interface {
	*T
	Payload
}](k Kind, t traits[T]) *Kind {
	k.empty = func() Payload { return P(new(T)) }
	k.result = func(p Payload) Result { return t.result(p.(P)) }
	k.describe = func(p Payload, origin string) Description { return t.describe(p.(P), origin) }
	k.pictures = func(p Payload) []plot.Picture { return t.pictures(p.(P)) }
	k.rename = func(p Payload, label func(string) string) { t.rename(p.(P), label) }
	return &k
}

// Named returns the kind that a model names.
func Named(name string) (*Kind, error) {
	at := slices.IndexFunc(all, func(k *Kind) bool { return k.Name == name })
	if at < 0 {
		return nil, fmt.Errorf("the model's kind is %.40q, which this reckon does not know; upgrade reckon", name)
	}
	return all[at], nil
}

// Decode reads and checks a payload of this kind.
func (k *Kind) Decode(text []byte) (Model, error) {
	payload := k.empty()
	if err := json.Unmarshal(text, payload); err != nil {
		return Model{}, err
	}
	return Model{Kind: k, Payload: payload}, payload.Validate()
}

// Model is a payload with its descriptor.
type Model struct {
	*Kind
	Payload Payload
}

// Description is a model in plain words.
type Description struct {
	Title string
	// Summary says what was fitted on what, and by which method.
	Summary string
}

// Result returns what the model says about a row.
func (m Model) Result() Result { return m.result(m.Payload) }

// Describe words the model. origin is what it learnt from, as in "180 rows of projects".
func (m Model) Describe(origin string) Description { return m.describe(m.Payload, origin) }

// Labelled returns a copy to describe and draw, in which each column is called by its label.
func (m Model) Labelled(label func(column string) string) (Model, error) {
	text, err := json.Marshal(m.Payload)
	if err != nil {
		return Model{}, err
	}
	copied, err := m.Decode(text)
	if err == nil {
		copied.rename(copied.Payload, label)
	}
	return copied, err
}

// Pictures returns the pictures that the model has, the default first.
func (m Model) Pictures() []plot.Picture { return m.pictures(m.Payload) }

// Picture returns the model's picture of the given kind, or its default for "".
func (m Model) Picture(kind string) (plot.Picture, error) {
	var known []string
	for _, p := range m.Pictures() {
		if p.Kind == kind || kind == "" {
			return p, nil
		}
		known = append(known, p.Kind)
	}
	return plot.Picture{}, fmt.Errorf("this model has no %s picture; its kinds are %s", kind, strings.Join(known, ", "))
}
