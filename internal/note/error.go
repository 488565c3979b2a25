package note

import "errors"

// Error is a failure with its way out held apart, for a caller that has a
// better one to offer.
type Error struct {
	Cause  error
	Advice string
}

func (e *Error) Error() string { return join(e.Cause.Error(), e.Advice) }

func (e *Error) Unwrap() error { return e.Cause }

// Cause returns what went wrong, without the advice if err has any.
func Cause(err error) error {
	if advised, ok := errors.AsType[*Error](err); ok {
		return advised.Cause
	}
	return err
}
