package viewer

import (
	"errors"
	"math"
	"net/http"
	"time"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
)

// sparkPoints is enough for the list's thumbnail of a territory curve.
const sparkPoints = 24

type listing struct {
	Runs []row `json:"runs"`
}

// row is a run as the list shows it. The page filters and sorts.
type row struct {
	ID        string         `json:"id"`
	Started   time.Time      `json:"started"`
	Agent     string         `json:"agent"`
	Player    string         `json:"player"`
	Fork      *record.Fork   `json:"fork,omitempty"`
	Provider  string         `json:"provider,omitempty"`
	Task      string         `json:"task"`
	Mode      string         `json:"mode"`
	Memory    string         `json:"memory,omitempty"`
	Game      string         `json:"game"`
	Scenario  string         `json:"scenario"`
	Seed      string         `json:"seed"`
	Eval      string         `json:"eval,omitempty"`
	Status    record.Status  `json:"status"`
	Origin    string         `json:"origin,omitempty"`
	Verified  *bool          `json:"verified,omitempty"`
	Unchecked []string       `json:"unchecked,omitempty"`
	Score     *float64       `json:"score,omitempty"`
	Result    *record.Result `json:"result"`
	Totals    record.Totals  `json:"totals"`
	// Trouble counts failed attempts and failed actions by whose fault they were.
	Trouble map[party]int `json:"trouble"`
	Spark   []float64     `json:"spark"`
	// Seats has a row for each agent of a shared match.
	Seats []row `json:"seats,omitempty"`
}

func (s *Server) list(w http.ResponseWriter, _ *http.Request) {
	l := listing{Runs: []row{}}
	st, err := s.data.Current()
	if err == nil {
		l, err = newListing(st, store.Filter{})
	}
	if err == nil || errors.Is(err, store.ErrNotFound) {
		err = sendJSON(w, l)
	}
	fail(w, err)
}

func newListing(st *store.Store, filter store.Filter) (listing, error) {
	all, err := st.Summaries(filter)
	for i := 0; i < len(all) && err == nil; i++ {
		err = dropInherited(st, &all[i])
	}
	return listing{Runs: byMatch(all)}, err
}

func newRow(run record.Run, summary record.Summary) row {
	r := row{
		ID: run.ID, Started: run.Started, Agent: agentOf(run), Player: run.Spec.AgentName(), Fork: run.Fork,
		Memory: run.Spec.Memory, Score: finalScore(run), Task: run.Spec.Task, Mode: run.Spec.Mode,
		Game: run.Setup.Game, Scenario: run.Setup.Scenario, Seed: run.Setup.Seed,
		Status: run.Status, Origin: run.Origin, Verified: run.Verified, Unchecked: run.Unchecked, Result: run.Result, Totals: run.Totals,
		Trouble: map[party]int{byGame: summary.FailedActions}, Spark: thin(summary.Territory),
	}
	if run.Spec.Model != nil {
		r.Provider = run.Spec.Model.Provider
	}
	if run.Trial != nil {
		r.Eval = run.Trial.Eval
	}
	if r.Result != nil {
		r.Result = new(*r.Result) // the score of another row may still need the board
		if r.Result.Detail = nil; r.Result.Match != nil {
			r.Result.Match = new(*r.Result.Match)
			r.Result.Match.Board = record.Board{}
		}
	}
	for by, codes := range summary.Faults {
		for _, n := range codes {
			if by != record.ByNobody {
				r.Trouble[blame(by)] += n
			}
		}
	}
	return r
}

// thin keeps evenly spaced values, the first and last among them, in whole percent.
func thin(values []float64) []float64 {
	kept := make([]float64, min(len(values), sparkPoints))
	for i := range kept {
		kept[i] = math.Round(values[i*(len(values)-1)/max(len(kept)-1, 1)])
	}
	return kept
}
