package record

import (
	"errors"
	"fmt"
)

// Kinds of error. Each has its own exit code; an error of no kind is a fault
// of the browser, the game or the provider.
var (
	ErrInput       = errors.New("bad usage or input")
	ErrRejected    = errors.New("the verifier says no")
	ErrLimit       = errors.New("stopped by a limit")
	ErrInterrupted = errors.New("interrupted")
)

// StatusAfter is the status of a run that ended with err.
func StatusAfter(err error) Status {
	switch {
	case err == nil:
		return Finished
	case errors.Is(err, ErrInterrupted):
		return Interrupted
	case errors.Is(err, ErrLimit):
		return Stopped
	}
	return Failed
}

type kindError struct {
	error
	kind error
}

func (e kindError) Unwrap() []error { return []error{e.error, e.kind} }

// Errorf formats an error that errors.Is matches to kind, without adding the kind's text.
func Errorf(kind error, format string, args ...any) error {
	return kindError{fmt.Errorf(format, args...), kind}
}
