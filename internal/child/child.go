// Package child holds what the processes that ofb starts have in common: they
// see no credential, a terminal's Ctrl-C reaches ofb alone, and they end with it.
package child

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/internal/secret"
)

var credential = regexp.MustCompile(`(?i)KEY|TOKEN|PASSW|SECRET|CREDENTIAL`)

// Environ is environ without the variables that are named like a credential, or
// that hold a known one. A path that merely has a password for a folder's name stays.
func Environ(environ []string) []string {
	return slices.DeleteFunc(slices.Clone(environ), func(pair string) bool {
		name, value, _ := strings.Cut(pair, "=")
		return credential.MatchString(name) || secret.Redact(value) == secret.Mask || secret.Unmistakable().Redact(value) != value
	})
}
