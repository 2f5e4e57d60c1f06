package secret

import (
	"encoding/json"
	"regexp"
	"strings"
)

// jsonString matches a JSON string, with the colon after it if it is a key.
var jsonString = regexp.MustCompile(`"(?:[^"\\]|\\.)*":?`)

// RedactJSON is Redact for a document from encoding/json. It changes only
// string values, so that a password such as 123456 or "status" cannot break a
// number or a key.
func RedactJSON(document string) string {
	if Redact(document) == document {
		return document
	}
	return jsonString.ReplaceAllStringFunc(document, func(literal string) string {
		var text string
		if strings.HasSuffix(literal, ":") || json.Unmarshal([]byte(literal), &text) != nil {
			return literal
		}
		if clean := Redact(text); clean != text {
			return `"` + inJSON(clean) + `"`
		}
		return literal
	})
}
