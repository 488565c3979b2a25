package report

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/reckon/reckon/internal/host"
	syntax "github.com/reckon/reckon/internal/options"
)

// options is an options object.
type options map[string]json.RawMessage

// options returns a copy of those that the model was fitted with.
func (b *builder) options() options {
	var o options
	if json.Unmarshal(b.fit.Options, &o) != nil || o == nil {
		return options{}
	}
	return o
}

// names reads an option that holds a name or several.
func (o options) names(key string) []string {
	node, err := syntax.Parse(options{key: o[key]}.String())
	if o[key] == nil || err != nil {
		return nil
	}
	names, _ := node.Items[0].Names()
	return names
}

// object reads an option that holds an object, or returns nil.
func (o options) object(key string) options {
	var inner options
	_ = json.Unmarshal(o[key], &inner) // absent, or an object
	return inner
}

// only returns a copy with just the given options.
func (o options) only(keys ...string) options {
	kept := options{}
	for _, key := range keys {
		if o[key] != nil {
			kept[key] = o[key]
		}
	}
	return kept
}

// set gives an option a value of text, numbers or truth, which always encodes.
func (o options) set[T string | []string | int | float64 | bool](key string, value T) {
	o[key], _ = json.Marshal(value)
}

func (o options) String() string {
	var members []string
	for _, key := range slices.Sorted(maps.Keys(o)) {
		members = append(members, fmt.Sprintf("%q: %s", key, o[key]))
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// call returns SQL that calls a function with text arguments.
func call(function string, o options, args ...string) string {
	if len(o) > 0 {
		args = append(args, o.String())
	}
	quoted := make([]string, len(args))
	for i, arg := range args {
		quoted[i] = host.QuoteText(arg)
	}
	return function + "(" + strings.Join(quoted, ", ") + ")"
}

// refit returns SQL that fits the model's method to a source, itself given as SQL.
func (b *builder) refit(from string, o options) string {
	args := []string{from}
	if b.target != "" {
		args = append(args, host.QuoteText(b.target))
	}
	if len(o) > 0 {
		args = append(args, host.QuoteText(o.String()))
	}
	return b.fit.Kind + "_fit(" + strings.Join(args, ", ") + ")"
}
