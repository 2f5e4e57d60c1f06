package report

import (
	_ "embed"
	"fmt"
	"strings"
	"text/template"

	"github.com/jedib0t/go-pretty/v6/text"

	"github.com/ofb-project/ofb/tasks/openfront/action"
)

//go:embed chart.svg
var chartSVG string

// The measures of a chart's file. Names stand above or below the plot, so that a long one does not shrink it.
const (
	plotWidth, plotHeight = 480, 220
	// A dot or a bar takes a row with its name, and a line one of the legend.
	rowHeight, legendHeight = 38, 18
	// letterWidth is a guess, since a file cannot measure its text.
	letterWidth = 7
	// figureWidth is kept beside a name for its figure.
	figureWidth = 120
	axisHeight  = 40
	margin      = 54
)

// drawing is a chart with the size of its file. Bottom is that of the plot.
type drawing struct {
	chart
	Left, Width, Height, Bottom int
}

func (c chart) drawing() drawing {
	d := drawing{chart: c, Left: margin, Width: plotWidth, Bottom: rowHeight * (len(c.Dots) + len(c.Bars))}
	fit := func(name string, beside int) {
		d.Width = max(d.Width, letterWidth*text.StringWidthWithoutEscSequences(oneLine(name))+beside)
	}
	for _, one := range c.Dots {
		fit(one.Name, figureWidth)
	}
	for _, l := range c.Lines {
		fit(l.Name, 0)
		d.Bottom = plotHeight
	}
	for _, b := range c.Bars {
		fit(b.Name, 0)
	}
	d.Width, d.Height = d.Width+2*margin, d.Bottom+axisHeight+legendHeight*len(c.Lines)+10
	return d
}

// AtX and AtY place a position that is in percent.
func (d drawing) AtX(percent float64) string {
	return fmt.Sprintf("%.1f", percent*float64(d.Width-2*margin)/100)
}
func (d drawing) AtY(percent float64) string { return fmt.Sprintf("%.1f", percent*plotHeight/100) }

func (d drawing) Path(l line) string { return l.Path(float64(d.Width-2*margin), plotHeight) }

// SVGCharts gives each chart as a file. Its title and caption are in its metadata, since a paper sets its own.
func (r Report) SVGCharts() (all []File, err error) {
	t, err := template.New("").Funcs(template.FuncMap{
		"text":   func(s string) string { return template.HTMLEscapeString(oneLine(s)) },
		"row":    func(i int) int { return i * rowHeight },
		"legend": func(i int) int { return plotHeight + axisHeight + i*legendHeight },
		"slot":   func(i int) int { return i * plotWidth / len(action.Uses) },
		"style":  func(i int) lineStyle { return lineStyles[i] },
		"fill":   func(i int) fill { return fills[i] },
		"uses":   func() []string { return action.Uses },
	}).Parse(chartSVG)
	if err != nil {
		return nil, err
	}
	for _, c := range r.charts() {
		var b strings.Builder
		if err := t.Execute(&b, c.drawing()); err != nil {
			return nil, err
		}
		all = append(all, File{fileName(c.Title, all) + ".svg", b.String()})
	}
	return all, nil
}
