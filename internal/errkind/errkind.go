// Package errkind gives an error a kind that errors.Is finds, without adding the kind's text.
package errkind

import (
	"errors"
	"fmt"
)

// Two of record's kinds, for the plumbing below it.
var (
	ErrInput       = errors.New("bad usage or input")
	ErrInterrupted = errors.New("interrupted")
)

type kindError struct {
	error
	kind error
}

func (e kindError) Unwrap() []error { return []error{e.error, e.kind} }

// Errorf formats an error of a kind.
func Errorf(kind error, format string, args ...any) error {
	return kindError{fmt.Errorf(format, args...), kind}
}
