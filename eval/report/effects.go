package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/eval/stats"
	"github.com/ofb-project/ofb/record/trial"
)

// Design is what a ranking says of conditions that are every combination of two or more settings. It is empty otherwise.
type Design struct {
	Factors []Factor `json:"factors,omitempty"`
	// Effects are corrected as one family, and Interactions as another.
	Effects      []Effect      `json:"effects,omitempty"`
	Interactions []Interaction `json:"interactions,omitempty"`
}

// Factor is a setting that is varied.
type Factor struct {
	Setting string `json:"setting"`
	// Levels are its values, the best first.
	Levels []string `json:"levels"`
	// With names the settings that change only along with it. Their effects are part of its own.
	With []string `json:"with,omitempty"`
}

// Effect compares two values of a setting, averaged over the values of the others.
type Effect struct {
	Setting string `json:"setting"`
	Comparison
	Interval *stats.Interval `json:"interval"`
	MeanA    float64         `json:"mean_a"`
	MeanB    float64         `json:"mean_b"`
}

// Interaction says whether the effect of one setting is shown to depend on another.
type Interaction struct {
	Settings [2]string `json:"settings"`
	// Corrected is the least corrected p among the differences of differences.
	Corrected float64 `json:"p_corrected"`
	Shown     bool    `json:"shown"`
}

// grid is the rows of a design, each on the seeds that all have.
type grid struct {
	metric   string
	settings []trial.Definition
	results  []results
}

// designOf leaves out the scripted controls, which have none of the settings.
func designOf(metric string, rows []entrant) (d Design) {
	g := grid{metric: metric}
	var samples []sample
	for _, e := range rows {
		if e.Prompt != "" {
			g.settings, g.results, samples = append(g.settings, e.Settings), append(g.results, e.results), append(samples, e.results.sample)
		}
	}
	if d.Factors = g.factors(); len(d.Factors) < 2 || !g.complete(d.Factors) || len(common(samples...)[0]) == 0 {
		return Design{}
	}
	var effects family
	for _, f := range d.Factors {
		mean := func(level string) float64 { return g.contrast(step{f.Setting, [2]string{level, level}}).Value }
		slices.SortStableFunc(f.Levels, func(a, b string) int { return cmp.Compare(mean(b), mean(a)) })
		for _, s := range f.steps() {
			c := g.contrast(s)
			effects.add(s.levels[0], s.levels[1], c.Value, c.seeds, c.test)
			d.Effects = append(d.Effects, Effect{Setting: f.Setting, Interval: c.Interval, MeanA: mean(s.levels[0]), MeanB: mean(s.levels[1])})
		}
	}
	for i, c := range effects.judge() {
		d.Effects[i].Comparison = c
	}
	d.Interactions = g.interactions(d.Factors)
	return d
}

func (g grid) interactions(factors []Factor) (all []Interaction) {
	var p []float64
	var owners []int
	for i, a := range factors {
		for _, b := range factors[i+1:] {
			for _, x := range a.steps() {
				for _, y := range b.steps() {
					p, owners = append(p, g.contrast(x, y).test.P()), append(owners, len(all))
				}
			}
			all = append(all, Interaction{Settings: [2]string{a.Setting, b.Setting}, Corrected: 1})
		}
	}
	for i, corrected := range stats.Holm(p) {
		one := &all[owners[i]]
		one.Corrected = min(one.Corrected, corrected)
		one.Shown = one.Corrected < stats.Level
	}
	return all
}

// step is one level of a setting minus another. With the same level twice, it is that level alone.
type step struct {
	setting string
	levels  [2]string
}

func (f Factor) steps() (all []step) {
	for i, a := range f.Levels {
		for _, b := range f.Levels[i+1:] {
			all = append(all, step{f.Setting, [2]string{a, b}})
		}
	}
	return all
}

// contrast takes each step, and the mean over the other factors. Two steps give a difference of differences.
func (g grid) contrast(steps ...step) contrast {
	weights, cells := slices.Repeat([]float64{1}, len(g.settings)), 0.0
	for i, d := range g.settings {
		for _, s := range steps {
			weights[i] *= [3]float64{0, 1, -1}[1+slices.Index(s.levels[:], d.Value(s.setting))]
		}
		if !slices.ContainsFunc(steps, func(s step) bool { return d.Value(s.setting) != s.levels[0] }) {
			cells++
		}
	}
	for i := range weights {
		weights[i] /= cells
	}
	return contrastOf(g.metric, weights, g.results...)
}

// factors lists the settings that vary other than along with another, as a provider does with the model.
func (g grid) factors() (all []Factor) {
	names := slices.DeleteFunc(varying(g.settings), func(name string) bool {
		return name == settledSetting || slices.Contains([]string{"limits", "prices", "protocol"}, strings.Split(name, ".")[0])
	})
	// Of two that always change together, the model or the memory names the factor.
	slices.SortStableFunc(names, func(a, b string) int {
		preferred := []string{"memory", modelSetting}
		return cmp.Or(len(g.levels(b))-len(g.levels(a)), slices.Index(preferred, b)-slices.Index(preferred, a))
	})
	for _, name := range names {
		if i := slices.IndexFunc(all, func(f Factor) bool { return g.combinations(f.Setting, name) == len(f.Levels) }); i >= 0 {
			all[i].With = append(all[i].With, name)
		} else {
			all = append(all, Factor{Setting: name, Levels: g.levels(name)})
		}
	}
	return all
}

func (g grid) levels(setting string) (levels []string) {
	for _, d := range g.settings {
		if !slices.Contains(levels, d.Value(setting)) {
			levels = append(levels, d.Value(setting))
		}
	}
	return levels
}

// combinations counts those of some settings' values that the rows have.
func (g grid) combinations(settings ...string) int {
	seen := map[string]bool{}
	for _, d := range g.settings {
		var values []string
		for _, name := range settings {
			values = append(values, d.Value(name))
		}
		seen[fmt.Sprintf("%q", values)] = true
	}
	return len(seen)
}

// complete reports whether each combination of the factors' levels has exactly one row.
func (g grid) complete(factors []Factor) bool {
	cells, settings := 1, []string{}
	for _, f := range factors {
		cells, settings = cells*len(f.Levels), append(settings, f.Setting)
	}
	return cells == len(g.settings) && cells == g.combinations(settings...)
}
