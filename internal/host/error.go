package host

import (
	"errors"
	"fmt"
)

// ErrInterrupted reports that the statement was cancelled. A host turns it
// into SQLITE_INTERRUPT and back.
var ErrInterrupted = errors.New("interrupted")

// Code is one of SQLite's primary result codes.
type Code int32

// The codes that reckon tells apart, with SQLite's values.
const (
	Failed       Code = 1
	Busy         Code = 5
	ReadOnly     Code = 8
	Interrupted  Code = 9
	IOError      Code = 10
	Corrupt      Code = 11
	Full         Code = 13
	Denied       Code = 23 // by the host program's authorizer
	NotADatabase Code = 26
)

// Error is a failure that SQLite reported.
type Error struct {
	Code    Code
	Message string
}

func (e *Error) Error() string { return e.Message }

// CodeOf returns the code of the failure in SQLite that caused err, or Failed if none did.
func CodeOf(err error) Code {
	if errors.Is(err, ErrInterrupted) {
		return Interrupted
	}
	if failure, ok := errors.AsType[*Error](err); ok {
		return failure.Code
	}
	return Failed
}

// ResultCode returns the code with which a function fails its statement. That
// is the cause's own where it concerns the file, so that a caller can act on it.
func ResultCode(err error) Code {
	switch code := CodeOf(err); code {
	case Busy, ReadOnly, Interrupted, IOError, Corrupt, Full, NotADatabase:
		return code
	default:
		return Failed
	}
}

// Recover turns a panic into an error. A host defers it in every callback: a
// panic that unwound through SQLite would leave the file locked.
func Recover(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error, please report it: %v", cause)
	}
}
