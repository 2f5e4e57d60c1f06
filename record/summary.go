package record

// Summary is what reports need from a run's steps. The store keeps it beside
// the run, so that a report loads no step.
type Summary struct {
	// Actions counts planned actions by ID, fallbacks included. Those of a match may be counted by kind.
	Actions map[string]int `json:"actions"`
	// Faults counts failed attempts by party, then by code.
	Faults map[Party]map[string]int `json:"faults"`
	// Retries counts the attempts that followed a fault of the agent.
	Retries int `json:"retries"`
	// Repaired counts the decisions that were played with a repair, and Repairs those with each kind.
	Repaired int            `json:"repaired,omitempty"`
	Repairs  map[Repair]int `json:"repairs,omitempty"`
	// FailedActions counts the actions whose last verdict is Unsuccessful.
	FailedActions int `json:"failed_actions"`
	// LatenciesMS has one value for each attempt that the agent answered.
	LatenciesMS []float64 `json:"latencies_ms"`
	// Ticks and Territory give the agent's share, in percent, at each decision.
	Ticks     []int     `json:"ticks"`
	Territory []float64 `json:"territory"`
}

// Summarize condenses a run's steps.
func Summarize(steps []Step) Summary {
	s := Summary{Actions: map[string]int{}, Faults: map[Party]map[string]int{}}
	states := map[[2]int]State{}
	for _, step := range steps {
		s.addAttempts(step.Attempts)
		if standings := step.Offer.Board.Standings; len(standings) > 0 && (step.Plan == nil || !step.Plan.Out) {
			s.Ticks = append(s.Ticks, step.Offer.Tick)
			s.Territory = append(s.Territory, standings[0].TerritoryPercent)
		}
		if step.Plan != nil {
			s.addRepairs(step.Plan.Repairs)
			for _, action := range step.Plan.Actions {
				s.Actions[action.ID]++
			}
		}
		if step.Outcome != nil {
			for _, v := range step.Outcome.Verdicts {
				states[[2]int{v.Step, v.Slot}] = v.State
			}
		}
	}
	for _, state := range states {
		if state == Unsuccessful {
			s.FailedActions++
		}
	}
	return s
}

func (s *Summary) addRepairs(repairs Repairs) {
	if len(repairs) == 0 {
		return
	}
	if s.Repaired++; s.Repairs == nil {
		s.Repairs = map[Repair]int{}
	}
	for _, kind := range repairs {
		s.Repairs[kind]++
	}
}

func (s *Summary) addAttempts(attempts []Attempt) {
	for i, a := range attempts {
		if a.Fault == nil || a.Fault.Party == ByAgent {
			s.LatenciesMS = append(s.LatenciesMS, a.LatencyMS)
		}
		if a.Fault == nil {
			continue
		}
		if s.Faults[a.Fault.Party] == nil {
			s.Faults[a.Fault.Party] = map[string]int{}
		}
		s.Faults[a.Fault.Party][a.Fault.Code]++
		if a.Fault.Party == ByAgent && i+1 < len(attempts) && attempts[i+1].Exchange == a.Exchange {
			s.Retries++
		}
	}
}

// AddAttempt counts one attempt into t.
func (t *Totals) AddAttempt(a Attempt) {
	if a.Called {
		t.ModelCalls++
	}
	t.Usage.Add(a.Usage)
}

// AddPlan counts one decision into t.
func (t *Totals) AddPlan(p Plan) {
	if p.Out {
		return
	}
	if t.Decisions++; p.OverBudget != nil {
		t.OverBudget++
	}
	if p.Fallback {
		t.Fallbacks++
	}
}

// Total sums steps.
func Total(steps []Step) Totals {
	var t Totals
	for _, step := range steps {
		for _, a := range step.Attempts {
			t.AddAttempt(a)
		}
		if step.Plan != nil {
			t.AddPlan(*step.Plan)
		}
	}
	return t
}
