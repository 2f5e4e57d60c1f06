// Package secret holds values that must not be printed, stored or exported.
package secret

import (
	"fmt"
	"io"
	"sync"
)

// Mask stands where a secret was.
const Mask = "[redacted]"

// Value is a key, password or token. It prints and marshals as Mask. The zero
// Value is empty.
type Value struct {
	// Functions, so that even a reflective dump of an enclosing struct shows only addresses.
	reveal func() string
	forms  func() []string
}

// New wraps s, and adds it to All.
func New(s string) Value {
	if s == "" {
		return Value{}
	}
	v := Value{func() string { return s }, sync.OnceValue(func() []string { return formsOf(s) })}
	remember(v)
	return v
}

// Reveal returns the secret, for the one place that it is meant for.
func (v Value) Reveal() string {
	if v.reveal == nil {
		return ""
	}
	return v.reveal()
}

// Empty reports whether there is no secret.
func (v Value) Empty() bool { return v.reveal == nil }

// Format prints Mask under every verb.
func (Value) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, Mask) }

// MarshalText returns Mask.
func (Value) MarshalText() ([]byte, error) { return []byte(Mask), nil }
