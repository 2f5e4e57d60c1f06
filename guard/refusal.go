// Package guard refuses what must not happen, before it happens.
package guard

import "fmt"

// Refusal is the guard's no to an agent. Its message goes back to the agent,
// so it says what was wrong and what to do next.
type Refusal struct {
	Code    string
	Message string
}

func (r *Refusal) Error() string { return r.Message }

// Refuse returns a Refusal with a formatted message.
func Refuse(code, format string, args ...any) error {
	return &Refusal{Code: code, Message: fmt.Sprintf(format, args...)}
}
