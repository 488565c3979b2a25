package psp

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
)

// tally is a running mean in which older values may count for less.
type tally struct{ sum, weight float64 }

func (t *tally) add(x, decay float64) {
	t.sum = decay*t.sum + x
	t.weight = decay*t.weight + 1
}

// toward is the mean, shrunk as if prior had been seen weight times.
func (t tally) toward(prior, weight float64) float64 {
	return (t.sum + weight*prior) / (t.weight + weight)
}

// interval is the values from low to high.
type interval struct{ low, high float64 }

func (i interval) clamp(x float64) float64 { return min(max(x, i.low), i.high) }

func (i interval) holds(x float64) bool { return i.low <= x && x <= i.high }

// hull is the least interval that holds both.
func (i interval) hull(other interval) interval {
	return interval{min(i.low, other.low), max(i.high, other.high)}
}

// toward shrinks an interval measured on n rows, as if prior had been measured on priorRows.
func (i interval) toward(prior interval, n, priorRows float64) interval {
	return interval{tally{n * i.low, n}.toward(prior.low, priorRows), tally{n * i.high, n}.toward(prior.high, priorRows)}
}

func (i interval) rounded() interval { return interval{round(i.low), round(i.high)} }

// A model stores each tally and interval as an array of its two numbers.

func (t tally) MarshalJSONTo(e *jsontext.Encoder) error { return encodePair(e, t.sum, t.weight) }

func (t *tally) UnmarshalJSONFrom(d *jsontext.Decoder) error { return decodePair(d, &t.sum, &t.weight) }

func (i interval) MarshalJSONTo(e *jsontext.Encoder) error { return encodePair(e, i.low, i.high) }

func (i *interval) UnmarshalJSONFrom(d *jsontext.Decoder) error {
	return decodePair(d, &i.low, &i.high)
}

func encodePair(e *jsontext.Encoder, first, second float64) error {
	return json.MarshalEncode(e, &[...]float64{first, second})
}

func decodePair(d *jsontext.Decoder, first, second *float64) error {
	var pair [2]float64
	err := json.UnmarshalDecode(d, &pair)
	*first, *second = pair[0], pair[1]
	return err
}
