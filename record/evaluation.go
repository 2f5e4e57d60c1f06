package record

// Evaluation is the plan that runs are counted against: every trial that has
// been asked for under one name.
type Evaluation struct {
	Name  string `json:"name"`
	Cells []Cell `json:"cells"`
	// MaxCostUSD is the cap under which it was last played in this store; 0 is none.
	MaxCostUSD *float64 `json:"max_cost_usd,omitempty"`
}

// Cell is one condition on one scenario.
type Cell struct {
	Condition string `json:"condition"`
	Scenario  string `json:"scenario"`
	// Definition names everything that could change a result. It holds no path or secret.
	Definition map[string]string `json:"definition"`
	Trials     []Planned         `json:"trials"`
}

// Planned is a trial, whether or not it has been played.
type Planned struct {
	ID     string `json:"id"`
	Seed   string `json:"seed"`
	Repeat int    `json:"repeat"` // from 1
	// In a tournament, Lineup names the cell in each seat of the trial's match, and Seat is the trial's own, from 0.
	Lineup string `json:"lineup,omitempty"`
	Seat   int    `json:"seat,omitempty"`
}

// Match is equal for the trials that are seats of one match.
func (t Planned) Match() Planned { return Planned{Seed: t.Seed, Repeat: t.Repeat, Lineup: t.Lineup} }
