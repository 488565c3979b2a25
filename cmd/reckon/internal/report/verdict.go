package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/reckon/reckon/cmd/reckon/internal/document"
	"github.com/reckon/reckon/internal/note"
)

var byDoubt = []document.Trust{document.Sound, document.Doubtful, document.Unsound}

// judge gives a verdict, unless one as grave has been given.
func (b *builder) judge(trust document.Trust, headline string) {
	if slices.Index(byDoubt, trust) > slices.Index(byDoubt, b.Verdict.Trust) {
		b.Verdict.Trust, b.Verdict.Headline = trust, headline
	}
}

// because adds a reason to the verdict.
func (b *builder) because(format string, args ...any) {
	b.Verdict.Reasons = append(b.Verdict.Reasons, fmt.Sprintf(format, args...))
}

// answer adds a paragraph to the opening.
func (b *builder) answer(format string, args ...any) {
	b.Answer = append(b.Answer, fmt.Sprintf(format, args...))
}

func (b *builder) figure(value, label string) {
	b.Figures = append(b.Figures, document.Figure{Value: value, Label: label})
}

// leaks returns the fit's notes on inputs that give an outcome away, without their advice.
func (b *builder) leaks() []string {
	var found []string
	for _, n := range b.fit.Notes {
		if n.Kind == note.Leak {
			found = append(found, n.Text)
		}
	}
	return found
}

// warnOfLeaks puts the leaks at the top, since they make every figure look too good.
func (b *builder) warnOfLeaks() {
	const most = 5
	leaks := b.leaks()
	if leaks == nil {
		return
	}
	if len(leaks) > most {
		leaks = append(leaks[:most-1], fmt.Sprintf("the notes name %d more", len(leaks)-most+1))
	}
	b.Alerts = append(b.Alerts, "The accuracy in this report is probably too good, because the inputs hold the answer: "+
		strings.Join(leaks, "; ")+". Unless those inputs are known beforehand, fit again with them named in ignore.")
	b.discredit("Do not rely on this model: it learnt from inputs that give the answer away.")
}

// tested adds a result of the test on past rows.
func (b *builder) tested(format string, args ...any) {
	b.record = append(b.record, capital(fmt.Sprintf(format, args...)))
}

func (b *builder) pastFigure(value, label string) {
	b.pastFigures = append(b.pastFigures, document.Figure{Value: value, Label: label})
}

// discredit gives the gravest verdict, for a cause that makes the test on past rows no guide.
func (b *builder) discredit(headline string) {
	b.judge(document.Unsound, headline)
	b.discredited = true
}

// placeRecord puts the test on past rows at the top, unless it would mislead there.
func (b *builder) placeRecord() {
	if !b.discredited {
		b.Figures = append(b.Figures, b.pastFigures...)
		b.Verdict.Reasons = append(b.record, b.Verdict.Reasons...)
		return
	}
	if b.record != nil {
		b.because("Its record on past rows, given below, is no guide to new ones.")
		b.accuracy.Paragraphs = append([]string{"This record is no guide to new rows, for the reason at the top. " +
			strings.Join(b.record, " ")}, b.accuracy.Paragraphs...)
	}
}

// capital starts a sentence that does not begin with a user's name for something.
func capital(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}
