package report

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/eval/stats"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/action"
)

// chart has dots, lines or bars. Its positions are in percent, so that a page
// can draw it at any width while its text keeps its size, and needs no script.
type chart struct {
	Title, Caption string
	// X marks the axis of dots and of lines, and Y that of lines, from the top.
	X, Y  []mark
	Dots  []dot
	Lines []line
	Bars  []bar
}

// series names a condition. Style numbers its colour and dashes.
type series struct {
	Name  string
	Style int
}

type dot struct {
	series
	Cell          Cell
	At, Low, High float64
}

type line struct {
	series
	Points [][2]float64
}

type bar struct {
	Name     string
	Segments []segment
}

type segment struct {
	Use          int
	Name         string
	Start, Width float64
}

type mark struct {
	At    float64
	Label string
}

const ticksPerMinute = 600

func (r Report) charts() []chart {
	all := []chart{
		r.ratingChart(),
		r.dotChart(true, record.Score, "Mean score, with its 95% interval."),
		r.dotChart(true, record.WinRate, "Share of matches won, with its 95% Wilson interval."),
	}
	for _, name := range r.ownMetrics() {
		if record.IsRate(name) {
			all = append(all, r.dotChart(false, name, "Share of trials, with its 95% Wilson interval."))
		}
	}
	all = slices.Concat(all, r.territoryCharts(), []chart{r.mixChart()})
	return slices.DeleteFunc(all, func(c chart) bool { return len(c.Dots)+len(c.Lines)+len(c.Bars) == 0 })
}

// series gives a condition the same style in every chart.
func (r Report) series(condition string) series {
	return series{condition, slices.IndexFunc(r.Rows, func(row Row) bool { return row.Condition == condition }) % len(lineStyles)}
}

// dotChart draws a metric that runs from 0 to 100, or a rate.
func (r Report) dotChart(ofMatches bool, name, caption string) chart {
	scale, format, unit := 1.0, "%.1f", ""
	if record.IsRate(name) {
		scale, format, unit = 100, "%.0f", "%"
	}
	c := chart{Title: capital(metricWords(name)), Caption: caption, X: marks(0, 100, unit)}
	for _, row := range r.Rows {
		if e, known := row.Metrics[name]; known && row.IsMatch == ofMatches {
			c.Dots = append(c.Dots, dot{r.series(row.Condition), estimate(e, scale, format, unit), scale * e.Value, scale * span(e).Low, scale * span(e).High})
		}
	}
	return c
}

func (r Report) ratingChart() chart {
	c := chart{Title: "Rating", Caption: "Rating, with its 95% interval. One that reaches the edge has no bound there."}
	rated := slices.DeleteFunc(slices.Clone(r.Ratings), func(one Rating) bool { return one.Rating == nil })
	var known []float64
	for _, one := range rated {
		ends := one.within(stats.Interval{Low: *one.Rating, High: *one.Rating})
		known = append(known, ends.Low, ends.High)
	}
	if len(known) == 0 {
		return c
	}
	const room = 50
	low, high := slices.Min(known)-room, slices.Max(known)+room
	c.X = marks(low, high, "")
	at := func(value float64) float64 { return 100 * (value - low) / (high - low) }
	for _, one := range rated {
		ends := one.within(stats.Interval{Low: low, High: high})
		c.Dots = append(c.Dots, dot{r.series(one.Condition), one.cell(nil), at(*one.Rating), at(ends.Low), at(ends.High)})
	}
	return c
}

// within is the rating's interval, with the ends of edges where it has no bound.
func (one Rating) within(edges stats.Interval) stats.Interval {
	if one.Low != nil {
		edges.Low = *one.Low
	}
	if one.High != nil {
		edges.High = *one.High
	}
	return edges
}

// territoryCharts has one for each length of match, and more where the styles of line would repeat.
func (r Report) territoryCharts() (all []chart) {
	type drawn struct {
		series
		Curve
	}
	byLength := map[int][]drawn{}
	for _, row := range r.Rows {
		for _, curve := range row.Curves {
			byLength[curve.Minutes] = append(byLength[curve.Minutes], drawn{r.series(row.Condition), curve})
		}
	}
	for _, minutes := range slices.Sorted(maps.Keys(byLength)) {
		lastTick, peak := 1, 1.0
		var scenarios []string
		for _, d := range byLength[minutes] {
			scenarios = append(scenarios, d.Scenarios...)
			for _, p := range d.Points {
				lastTick, peak = max(lastTick, p.Tick), max(peak, p.Percent)
			}
		}
		top := math.Ceil(peak/markStep(peak)) * markStep(peak)
		empty := chart{
			Title: fmt.Sprintf("Territory in %d-minute matches", minutes), X: marks(0, float64(lastTick)/ticksPerMinute, " min"), Y: marks(0, top, "%"),
			Caption: fmt.Sprintf("Mean share of the land by minute of game time, on %s. A match that has ended keeps its final share.",
				someOf(slices.Compact(slices.Sorted(slices.Values(scenarios))), "scenario")),
		}
		for i := range empty.Y {
			empty.Y[i].At = 100 - empty.Y[i].At
		}
		var panels []chart
		for _, d := range byLength[minutes] {
			l := line{series: d.series}
			for _, p := range d.Points {
				l.Points = append(l.Points, [2]float64{100 * float64(p.Tick) / float64(lastTick), 100 - 100*p.Percent/top})
			}
			if len(panels) == 0 || slices.ContainsFunc(panels[len(panels)-1].Lines, func(other line) bool { return other.Style == l.Style }) {
				panels = append(panels, empty)
			}
			panels[len(panels)-1].Lines = append(panels[len(panels)-1].Lines, l)
		}
		for i := 0; len(panels) > 1 && i < len(panels); i++ {
			panels[i].Title += fmt.Sprintf(": %d of %d", i+1, len(panels))
		}
		all = append(all, panels...)
	}
	return all
}

// Path lists the line's points in a box of some size.
func (l line) Path(width, height float64) string {
	var b strings.Builder
	for _, p := range l.Points {
		fmt.Fprintf(&b, "%.2f,%.2f ", p[0]*width/100, p[1]*height/100)
	}
	return b.String()
}

func (r Report) mixChart() chart {
	c := chart{Title: "Action mix", Caption: "Share of action slots by use."}
	for _, row := range r.Rows {
		b, start := bar{Name: row.Condition}, 0.0
		for i, use := range action.Uses {
			if n := row.Tally.used(use); n > 0 {
				width := 100 * float64(n) / float64(row.Tally.Slots)
				b.Segments, start = append(b.Segments, segment{i, use, start, width}), start+width
			}
		}
		if row.Score != nil {
			c.Bars = append(c.Bars, b)
		}
	}
	return c
}

// Middle is where a segment's share is written, if it is Wide enough.
func (s segment) Middle() float64 { return s.Start + s.Width/2 }
func (s segment) Wide() bool      { return s.Width >= 8 }

// markStep is a round step that cuts span into at most five parts.
func markStep(span float64) float64 {
	for power := 0.1; ; power *= 10 {
		for _, step := range []float64{2 * power, 5 * power, 10 * power} {
			if span/step <= 5.1 { // a match lasts a little longer than its timer
				return step
			}
		}
	}
}

func marks(low, high float64, unit string) (all []mark) {
	step := markStep(high - low)
	for n := math.Ceil(low / step); n*step <= high*(1+1e-9); n++ {
		all = append(all, mark{100 * (n*step - low) / (high - low), fmt.Sprintf("%.5g%s", n*step, unit)})
	}
	return all
}
