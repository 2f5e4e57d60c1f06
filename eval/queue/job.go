package queue

import (
	"encoding/json"
	"errors"
	"slices"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/record"
)

// matchJob is River's job: one match.
type matchJob struct {
	Trial string `json:"trial"`
	// Seats is the JSON of its units, as one string that River's index need not take apart.
	Seats string `json:"seats"`
}

func (matchJob) Kind() string { return "ofb_match" }

// River plays a lower priority first. A match that has begun goes before all that have not.
const (
	begunPriority = 1
	freshPriority = 2
)

// lanesOf begins the name of each of an evaluation's lanes.
func lanesOf(evaluation string) string { return record.Digest([]byte(evaluation))[:16] }

func laneOf(m *eval.Match) string {
	return lanesOf(m.Seats[0].Trial.Eval) + "-" + record.Digest([]byte(m.Conditions()))[:16]
}

// forWorkers leaves out what only a worker may choose: its game, its folder and its keys.
func forWorkers(seats []eval.Unit, view bool) []eval.Unit {
	seats = slices.Clone(seats)
	for i := range seats {
		spec := &seats[i].Spec
		spec.Machine = record.Machine{View: view}
		if spec.Program != nil {
			spec.Program = new(*spec.Program)
			spec.Program.Dir = ""
		}
		if spec.Model != nil {
			spec.Model = new(*spec.Model)
			spec.Model.KeyEnv = ""
		}
	}
	return seats
}

func readSeats(text []byte) (seats []eval.Unit, err error) {
	if err = json.Unmarshal(text, &seats); err == nil && len(seats) == 0 {
		err = errors.New("it has no seats")
	}
	if err != nil {
		return nil, record.BadInput("this ofb cannot read the queued match: %w", err)
	}
	return seats, nil
}

// stand is a worker's word on a lane, for one round of its evaluation.
type stand struct {
	Round int `json:"round"`
	// Refusal says why it takes none of the lane's matches, and is empty if it does.
	Refusal string `json:"refusal,omitempty"`
	// Halted marks a refusal that comes of having tried.
	Halted bool `json:"halted,omitempty"`
}

// spending has what each of some runs has used.
type spending map[string]record.Usage

// sums returns the known cost, and what counts against a cap.
func (s spending) sums() (cost, used float64) {
	for _, u := range s {
		cost, used = cost+u.CostUSD, used+u.CostUSD+u.HeldUSD
	}
	return cost, used
}

// raise takes a run's figure from one more copy of it, if that has come further.
func (s spending) raise(run string, u record.Usage) {
	if was := s[run]; u.CostUSD > was.CostUSD || u.CostUSD == was.CostUSD && u.HeldUSD > was.HeldUSD {
		s[run] = u
	}
}
