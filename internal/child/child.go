// Package child holds what the processes that ofb starts have in common: they
// see no credential, a terminal's Ctrl-C reaches ofb alone, and they end with it.
package child

import (
	"regexp"
	"slices"

	"github.com/ofb-project/ofb/internal/secret"
)

var (
	credential = regexp.MustCompile(`(?i)^[^=]*(KEY|TOKEN|PASSW|SECRET|CREDENTIAL)[^=]*=`)
	// No program runs without these, even if a password happens to be a folder's name.
	essential = regexp.MustCompile(`(?i)^(PATH|HOME)=`)
)

// Environ is environ without the variables that are named like a credential, or that hold a known one.
func Environ(environ []string) []string {
	return slices.DeleteFunc(slices.Clone(environ), func(pair string) bool {
		return credential.MatchString(pair) || secret.Redact(pair) != pair && !essential.MatchString(pair)
	})
}
