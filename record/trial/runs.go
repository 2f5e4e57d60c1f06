package trial

import (
	"cmp"

	"github.com/ofb-project/ofb/record"
)

// Scored reports whether a run is a whole match, played to its end. A match
// that the agent forfeited is one; a match that a fault or a limit ended is not,
// nor is an import that failed verification, so that its trial can be played here.
func Scored(run record.Run) bool {
	forged := run.Origin != "" && Failed(run)
	return run.Status == record.Finished && run.Fork == nil && run.Result.Scores() != nil && !forged
}

// Failed reports whether a run has failed verification.
func Failed(run record.Run) bool { return run.Verification() == record.NotVerified }

// Counts reports whether a run's score may stand in a report. A run of this
// store that failed verification does not count, and yet is never played again.
func Counts(run record.Run) bool { return Scored(run) && !Failed(run) }

// Earlier orders runs by their start. Of a trial's scored runs the earliest
// counts, so that playing it again elsewhere cannot improve its result.
func Earlier(a, b record.Run) int {
	return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.ID, b.ID))
}
