package report

import (
	"fmt"
	"math"
	"strings"

	"github.com/ofb-project/ofb/eval/stats"
	"github.com/ofb-project/ofb/tasks/openfront/action"
)

// Charts are SVG with positions in percent, so that they fill any width while
// their text keeps its size, and need no script.
type charts struct {
	Series   []series
	Families []string
	// Scores and Shares mark the axes of dots. Minutes and Land mark those of the curves.
	Scores, Shares, Minutes, Land []mark
}

type series struct {
	Row Row
	// Style numbers the colour and the dashes.
	Style int
	// Score is nil if it is unknown.
	Score, Wins *dot
	Curve       string
	Mix         []segment
}

// dot is an estimate on an axis from 0 to 100.
type dot struct {
	Cell          Cell
	At, Low, High float64
}

func dotOf(e *stats.Estimate, scale float64, format, unit string) *dot {
	if e == nil {
		return nil
	}
	return &dot{estimate(*e, scale, format, unit), scale * e.Value, scale * span(*e).Low, scale * span(*e).High}
}

type segment struct {
	Family       int
	Name         string
	Start, Width float64
}

type mark struct {
	At    float64
	Label string
}

const (
	styles         = 8 // in report.css
	ticksPerMinute = 600
)

func (r Report) charts() charts {
	c := charts{Scores: marks(100, "%g"), Shares: marks(100, "%g%%"), Families: action.Uses}
	lastTick, peak := 1, 1.0
	for _, row := range r.Rows {
		for _, p := range row.Territory {
			lastTick, peak = max(lastTick, p.Tick), max(peak, p.Percent)
		}
	}
	top := math.Ceil(peak/markStep(peak)) * markStep(peak)
	c.Minutes, c.Land = marks(float64(lastTick)/ticksPerMinute, "%g min"), marks(top, "%g%%")
	for i := range c.Land {
		c.Land[i].At = 100 - c.Land[i].At
	}
	for _, row := range r.Rows {
		if row.Score == nil {
			continue
		}
		c.Series = append(c.Series, series{
			Row: row, Style: len(c.Series) % styles, Score: dotOf(row.Score.Score, 1, "%.1f", ""), Wins: dotOf(&row.Score.WinRate, 100, "%.0f", "%"),
			Curve: curve(row.Territory, lastTick, top), Mix: mix(row.Tally),
		})
	}
	return c
}

// markStep is a round step that cuts span into at most five parts.
func markStep(span float64) float64 {
	for _, step := range []float64{0.5, 1, 2, 5, 10, 20} {
		if span/step <= 5 {
			return step
		}
	}
	return math.Ceil(span / 4)
}

func marks(span float64, format string) []mark {
	var all []mark
	for at := 0.0; at <= span; at += markStep(span) {
		all = append(all, mark{100 * at / span, fmt.Sprintf(format, at)})
	}
	return all
}

func curve(points []Point, lastTick int, top float64) string {
	var b strings.Builder
	for _, p := range points {
		fmt.Fprintf(&b, "%.2f,%.2f ", 100*float64(p.Tick)/float64(lastTick), 100-100*p.Percent/top)
	}
	return b.String()
}

func mix(t Tally) []segment {
	var segments []segment
	start := 0.0
	for i, use := range action.Uses {
		if n := t.used(use); n > 0 {
			width := 100 * float64(n) / float64(t.Slots)
			segments, start = append(segments, segment{i, use, start, width}), start+width
		}
	}
	return segments
}
