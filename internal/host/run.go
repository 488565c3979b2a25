package host

import "weak"

// run is what functions keep for one run of a statement.
type run struct {
	scalars map[*Scalar]*scalarState
	tables  map[*Table]*memory
}

type scalarState struct {
	call ScalarFunc
	args []Value
}

// Runs tells the runs of one connection's statements apart. SQLite does not
// say which statement calls a function, so the functions share whatever they
// have kept since a statement last started. None of it is then older than the
// statement that uses it.
type Runs struct {
	// Started reports whether a statement that is now running has started since the last call.
	Started func() bool

	// latest is kept alive by the anchors and cursors that use it, which end with their statement.
	latest weak.Pointer[run]
	stamps uint64
}

// current returns the state of the running statement.
func (r *Runs) current() *run {
	kept := r.latest.Value()
	if r.Started() || kept == nil {
		kept = &run{scalars: map[*Scalar]*scalarState{}, tables: map[*Table]*memory{}}
		r.latest = weak.Make(kept)
	}
	return kept
}

// resume returns to the state that current has just given, after a function
// that may have run statements of its own.
func (r *Runs) resume(kept *run) {
	if r.latest.Value() != kept {
		r.latest = weak.Make(kept)
	}
}

// AnchoredArgs is how many leading arguments a host tries to hang an Anchor on.
const AnchoredArgs = 2

// Anchor leads one use of a scalar function straight to its state. A host
// stores it as an argument's auxiliary data, which SQLite keeps until the
// statement ends if that argument is constant.
type Anchor struct {
	run   *run
	state *scalarState
	stamp uint64
}

// Args returns room for the n arguments of a call.
func (a *Anchor) Args(n int) []Value {
	if n > cap(a.state.args) {
		a.state.args = make([]Value, n)
	}
	return a.state.args[:n]
}

// Call calls the function.
func (a *Anchor) Call(args []Value) (Value, error) { return a.state.call(args, a.stamp) }

// Anchors returns an anchor for each of the leading arguments, for a call that
// found none. The host calls the function through the first, and then Resume.
func (r *Runs) Anchors(f *Scalar) *[AnchoredArgs]Anchor {
	kept := r.current()
	state := kept.scalars[f]
	if state == nil {
		state = &scalarState{call: f.New()}
		kept.scalars[f] = state
	}
	r.stamps++
	return &[AnchoredArgs]Anchor{{kept, state, r.stamps}, {kept, state, 0}}
}

// Resume ends the call for which Anchors was asked.
func (r *Runs) Resume(a *Anchor) { r.resume(a.run) }
