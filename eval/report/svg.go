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

// The measures of a chart's file, in points of its own.
const (
	plotWidth, plotHeight = 420, 220
	rowHeight             = 22
	// letterWidth is generous, since a file cannot measure its text.
	letterWidth = 7
	// figureWidth is kept beside dots for their figures, and axisWidth beside lines for their marks.
	figureWidth, axisWidth = 140, 44
	axisHeight, margin     = 26, 10
)

// drawing is a chart with the place of its plot in a file.
type drawing struct {
	chart
	Left, Width, Height, Bottom float64
}

func (c chart) drawing() drawing {
	var names []string
	for _, d := range c.Dots {
		names = append(names, d.Name)
	}
	for _, l := range c.Lines {
		names = append(names, l.Name)
	}
	for _, b := range c.Bars {
		names = append(names, b.Name)
	}
	longest := 0
	for _, name := range names {
		longest = max(longest, text.StringWidthWithoutEscSequences(oneLine(name)))
	}
	nameWidth, rows := float64(letterWidth*longest+2*margin), float64(rowHeight*len(names))
	switch {
	case len(c.Lines) > 0:
		return drawing{c, axisWidth, 2*axisWidth + plotWidth + nameWidth, plotHeight + axisHeight + 2*margin, plotHeight}
	case len(c.Dots) > 0:
		return drawing{c, nameWidth, nameWidth + plotWidth + figureWidth, rows + axisHeight + margin, rows}
	}
	return drawing{c, nameWidth, nameWidth + plotWidth + margin, rows + axisHeight + 2*margin, rows}
}

// SVGCharts gives each chart as a file. Its title and caption are in its metadata, since a paper sets its own.
func (r Report) SVGCharts() (all []File, err error) {
	t, err := template.New("").Funcs(template.FuncMap{
		"text":  func(s string) string { return template.HTMLEscapeString(oneLine(s)) },
		"x":     func(percent float64) string { return fmt.Sprintf("%.1f", percent*plotWidth/100) },
		"y":     func(percent float64) string { return fmt.Sprintf("%.1f", percent*plotHeight/100) },
		"row":   func(i int) int { return i*rowHeight + rowHeight/2 },
		"slot":  func(i int) int { return i * plotWidth / len(action.Uses) },
		"path":  func(l line) string { return l.Path(plotWidth, plotHeight) },
		"style": func(i int) lineStyle { return lineStyles[i] },
		"fill":  func(i int) fill { return fills[i] },
		"uses":  func() []string { return action.Uses },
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
