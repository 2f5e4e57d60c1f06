package scenario

import (
	"encoding/json"

	"github.com/ofb-project/ofb/record"
)

// Of returns the valid scenario that a run's settings hold.
func Of(spec record.Spec) (Scenario, error) {
	var s Scenario
	err := json.Unmarshal(spec.Settings, &s)
	if err == nil {
		err = s.Validate()
	}
	if err != nil {
		return s, record.BadInput("scenario: %w", err)
	}
	return s, nil
}
