package probe

// Pointing is what the probe saw of a model's aim.
type Pointing struct {
	// Grid is the one in which most targets were hit, or empty if there is none.
	Grid    string `json:"grid"`
	Targets int    `json:"targets"`
	// Hits counts by grid.
	Hits map[string]int `json:"hits"`
}

func (p *Report) noteTarget(r result) {
	if p.Pointing == nil {
		p.Pointing = &Pointing{Hits: map[string]int{}}
	}
	aim := p.Pointing
	aim.Targets, aim.Grid = aim.Targets+1, ""
	if grid := r.grid(r.Reply); grid != "" && r.Fault == nil {
		aim.Hits[grid]++
	}
	for grid, hits := range aim.Hits {
		if 2*hits > aim.Targets {
			aim.Grid = grid
		}
	}
}
