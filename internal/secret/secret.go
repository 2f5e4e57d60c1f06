// Package secret holds values that must not be printed, stored or exported.
package secret

import (
	"fmt"
	"io"
)

// Mask stands where a secret was.
const Mask = "[redacted]"

// Value is a key, password or token. It prints and marshals as Mask. The zero
// Value is empty.
type Value struct {
	// A function, so that even a reflective dump of an enclosing struct shows only an address.
	reveal func() string
}

// New wraps s, and from then on Redact removes it from any text.
func New(s string) Value {
	if s == "" {
		return Value{}
	}
	remember(s)
	return Value{func() string { return s }}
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
