package guard

import (
	"encoding/json"
	"strings"

	"github.com/ofb-project/ofb/internal/record"
)

// Decode reads a reply into v, a pointer to a struct. It refuses text that is
// not JSON, and JSON with a field that v lacks or has with another type.
func Decode(text string, v any) error {
	if !json.Valid([]byte(text)) {
		return Refuse(record.InvalidJSON, "The reply is not JSON. Reply with one JSON object and nothing else.")
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(v); err != nil {
		return Refuse(record.InvalidShape, "The reply does not fit the schema (%.200s).", strings.TrimPrefix(err.Error(), "json: "))
	}
	return nil
}
