package trial

import (
	"cmp"

	"github.com/ofb-project/ofb/internal/record"
)

// Scored reports whether a run is a whole match, played to its end. A match
// that the agent forfeited is one; a match that a fault or a limit ended is not.
func Scored(run record.Run) bool {
	return run.Status == record.Finished && run.Fork == nil && run.Result != nil && run.Result.Match != nil
}

// Earlier orders runs by their start. Of a trial's scored runs the earliest
// counts, so that playing it again elsewhere cannot improve its result.
func Earlier(a, b record.Run) int {
	return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.ID, b.ID))
}
