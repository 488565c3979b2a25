package sqlfuncs

import (
	"context"
	"slices"
	"strings"

	"github.com/reckon/reckon/algorithms/frame"
	"github.com/reckon/reckon/algorithms/profile"
	"github.com/reckon/reckon/internal/note"
)

// withholdLeaks notes the inputs that give a target away, and returns the positions
// of the inputs to learn from. Those in features stay, as do those named in wanted.
func (c *call) withholdLeaks(inputs frame.Frame, targets []frame.Column, wanted []string) (kept []int, err error) {
	var leaks []profile.Leak
	var withheld []int
	err = c.compute(func(ctx context.Context) error {
		for _, target := range targets {
			found, err := profile.Leaks(ctx, inputs, target)
			if err != nil {
				return err
			}
			leaks = append(leaks, found...)
		}
		withheld = profile.Withheld(inputs, leaks)
		return nil
	})
	if err != nil {
		return nil, err
	}
	areAll := withheld == nil
	wanted = slices.Concat(wanted, c.opts.Names("features"))
	withheld = slices.DeleteFunc(withheld, func(j int) bool {
		return slices.ContainsFunc(wanted, func(name string) bool { return strings.EqualFold(name, inputs.Columns[j].Name) })
	})
	var findings note.Findings
	for _, leak := range leaks {
		name := inputs.Columns[leak.Column].Name
		switch {
		case !slices.Contains(withheld, leak.Column):
			advice := "it stays because an option names it, so unless it is known beforehand, take it out there"
			if !leak.Certain {
				advice = "it stays as it may only be a good estimate, so unless it is known beforehand, name it in ignore"
			} else if areAll {
				advice = "it stays as there is no other input, so unless it is known beforehand, name it in ignore"
			}
			findings.Add(note.Finding{Kind: note.Leak, One: "%s " + leak.Reason, Many: "each of %s " + leak.Reason, Advice: advice}, name)
		case leak.Certain:
			findings.Add(note.Finding{
				Kind: note.Withheld, One: "left out %s: it " + leak.Reason, Many: "left out %s: each " + leak.Reason,
				Advice: "if it is known beforehand, list it with the other inputs in features",
			}, name)
		}
	}
	c.note(findings.Notes()...)
	return slices.DeleteFunc(frame.Sequence(len(inputs.Columns)), func(j int) bool { return slices.Contains(withheld, j) }), nil
}
