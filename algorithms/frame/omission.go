package frame

// Cause says why a method made no use of a column.
type Cause uint8

// The causes. Varies, the zero Cause, is none.
const (
	Varies Cause = iota
	Empty
	Constant
	// ConstantOrMissing is one value beside missing ones.
	ConstantOrMissing
	TooManyLevels
	Weightless
)

// Sameness says whether a column varies or, if not, in which way it does not.
func Sameness(c Column) Cause {
	low, high := Span(c.Values)
	switch {
	case low < high:
		return Varies
	case Missing(low):
		return Empty
	case CountKnown(c.Values) < len(c.Values):
		return ConstantOrMissing
	default:
		return Constant
	}
}

// Omission is a column that a method made no use of.
type Omission struct {
	Column Column
	Cause  Cause
}

// Reason words the cause, as in "it has no values".
func (o Omission) Reason() string {
	switch o.Cause {
	case Empty:
		return "it has no values"
	case TooManyLevels:
		return "it has too many categories"
	case Weightless:
		return "its weight is 0"
	default:
		return "it is " + DescribeConstant(o.Column)
	}
}

func (o Omission) String() string { return "left out " + o.Column.Name + ": " + o.Reason() }
