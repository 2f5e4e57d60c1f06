// Package login keeps a page logged in. Nothing else can read a password, and
// no agent learns that a login took place.
package login

import (
	"strings"

	"github.com/ofb-project/ofb/internal/secret"
)

// Account is a user name and a password. Either may be empty if a kept session will do.
type Account struct {
	user     string
	password secret.Value
	// source says where the user sets the two, for error messages.
	source string
}

// NewAccount returns an account that ofb made itself.
func NewAccount(user, password string) Account {
	return Account{user: user, password: secret.New(password)}
}

// FromEnv reads PREFIX_USERNAME and PREFIX_PASSWORD.
func FromEnv(getenv func(string) string, prefix string) Account {
	user, password := prefix+"_USERNAME", prefix+"_PASSWORD"
	a := NewAccount(strings.TrimSpace(getenv(user)), getenv(password))
	a.source = user + " and " + password
	return a
}
