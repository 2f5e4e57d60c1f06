package probe

import "github.com/ofb-project/ofb/record"

// Pointing is what the probe saw of a model's aim.
type Pointing struct {
	// Grid is the one in which most targets were hit, or empty if there is none.
	Grid    string `json:"grid"`
	Targets int    `json:"targets"`
	// Hits counts by grid.
	Hits map[string]int `json:"hits"`
}

// AddTarget plans a request to point at a picture. grid names the grid in which a reply hits, or is empty.
func (p *Probe) AddTarget(prompt record.Prompt, grid func(record.Reply) string) {
	p.trials = append(p.trials, trial{kind: target, prompt: prompt, grid: grid})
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
