package host

// Host is a connection that accepts functions. It registers each for any
// number of arguments: the function checks the count and words the error.
type Host interface {
	Conn
	CreateScalar(Scalar) error
	CreateAggregate(Aggregate) error
	CreateTable(Table) error
}

// Flags are SQLite's function flags, with SQLite's values.
type Flags int32

// The flags that reckon's functions use.
const (
	Deterministic Flags = 0x800
	DirectOnly    Flags = 0x80000
	Innocuous     Flags = 0x200000
)

// Scalar is a scalar function.
type Scalar struct {
	Name  string
	Flags Flags
	// New is called once for each run of a statement that uses the function,
	// so the result may keep whatever holds for the length of one statement.
	// Every use of the function in that statement shares it.
	New func() ScalarFunc
}

// ScalarFunc computes one result from borrowed arguments. Two calls with the
// same non-zero stamp have the same first argument, which spares comparing a
// long constant on every row. Different stamps say nothing.
type ScalarFunc func(args []Value, stamp uint64) (Value, error)

// Aggregate is an aggregate function that also works over windows.
type Aggregate struct {
	Name  string
	Flags Flags
	New   func() Accumulator
}

// Accumulator is the state of one group or window. Value is also called after
// no rows and after a failed Step.
type Accumulator interface {
	Step(args []Value) error
	// Inverse removes the oldest row of a window.
	Inverse(args []Value) error
	Value() (Value, error)
}
