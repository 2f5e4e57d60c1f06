package external

import (
	"fmt"
	"unicode/utf8"

	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/internal/secret"
	"github.com/ofb-project/ofb/record"
)

// cleanLine takes secrets and folders out of what an agent printed. That is done before the
// line is read, so that the reply, the claim and the observations that repeat it all agree.
func cleanLine(line string, secrets secret.Set) string {
	return record.EditStrings(line, func(text string) string {
		// The mask may be longer than the secret, and must not put a note over its limit.
		most := max(utf8.RuneCountInString(text), guard.StrategyLength)
		return fmt.Sprintf("%.*s", most, record.WithoutFolders(secrets.Redact(text)))
	})
}
