package verify

import (
	"fmt"
	"slices"

	"github.com/ofb-project/ofb/record"
)

// Unprovable says what no record can show. docs/verification.md lists the fields.
const Unprovable = "who wrote the replies, what they cost and how long they took, what screenshots showed, " +
	"why a run stopped short, and runs or trials that were left out"

// Report is the finding of `ofb verify`.
type Report struct {
	RunID string `json:"run_id,omitempty"`
	// OK is set if no link is broken, and Unchecked lists those that could not be checked.
	OK                  bool                `json:"ok"`
	Verification        record.Verification `json:"verification"`
	Unchecked           []string            `json:"unchecked"`
	HashesChecked       int                 `json:"hashes_checked"`
	HashesMatched       int                 `json:"hashes_matched"`
	MenusChecked        int                 `json:"menus_checked"`
	MenusMatched        int                 `json:"menus_matched"`
	ObservationsMatched int                 `json:"observations_matched"`
	// Contradicted lists recorded outcomes that the engine disproves. Another harness's do not decide OK.
	Contradicted    []record.Contradiction `json:"contradicted"`
	FirstDifference string                 `json:"first_difference,omitempty"`

	// hashes says, for each turn with a recorded hash, whether all records of it were right.
	hashes map[int]bool
}

// NewReport begins a report that has found nothing wrong.
func NewReport(runID string) Report {
	return Report{
		RunID: runID, OK: true, Verification: record.FullyVerified,
		Unchecked: []string{}, Contradicted: []record.Contradiction{}, hashes: map[int]bool{},
	}
}

// Differ fails the report, and keeps the first reason.
func (r *Report) Differ(format string, args ...any) {
	if r.OK {
		r.OK, r.Verification, r.FirstDifference = false, record.NotVerified, fmt.Sprintf(format, args...)
	}
}

// Skip notes a link that cannot be checked.
func (r *Report) Skip(format string, args ...any) {
	if link := fmt.Sprintf(format, args...); !slices.Contains(r.Unchecked, link) {
		r.Unchecked = append(r.Unchecked, link)
	}
	if r.OK {
		r.Verification = record.PartlyVerified
	}
}

// Same fails the report unless something is as it was recorded.
func (r *Report) Same(name string, recorded, found any) {
	if recorded != found {
		r.Differ("%s is recorded as %v, and is %v", name, recorded, found)
	}
}

// Hash checks a recorded hash against those that the engine gave, by turn.
func (r *Report) Hash(recorded record.Hash, found map[int]float64) {
	got, ok := found[recorded.Turn]
	if !ok {
		r.Differ("turn %d: a hash is recorded, and the replay gave none", recorded.Turn)
	} else if got != recorded.Value {
		r.Differ("turn %d: the hash is recorded as %.0f, and the engine gives %.0f", recorded.Turn, recorded.Value, got)
	}
	right, seen := r.hashes[recorded.Turn]
	if !seen {
		r.HashesChecked++
		r.HashesMatched++
		right = true
	}
	r.hashes[recorded.Turn] = right && ok && got == recorded.Value
	if right && !r.hashes[recorded.Turn] {
		r.HashesMatched--
	}
}

// Mark keeps the finding with its run.
func (r *Report) Mark(run *record.Run) {
	run.Verified, run.Unchecked, run.Contradicted = new(r.OK), r.Unchecked, r.Contradicted
}
