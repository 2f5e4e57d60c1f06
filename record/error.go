package record

import (
	"errors"

	"github.com/ofb-project/ofb/internal/errkind"
)

// Kinds of error. Each has its own exit code; an error of no kind is a fault
// of the browser, the game or the provider.
var (
	ErrInput       = errkind.ErrInput
	ErrRejected    = errors.New("the verifier says no")
	ErrLimit       = errors.New("stopped by a limit")
	ErrInterrupted = errkind.ErrInterrupted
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

// Errorf formats an error that errors.Is matches to kind, without adding the kind's text.
func Errorf(kind error, format string, args ...any) error {
	return errkind.Errorf(kind, format, args...)
}

// BadInput is Errorf for ErrInput.
func BadInput(format string, args ...any) error { return Errorf(ErrInput, format, args...) }
