package report

import (
	"fmt"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/ofb-project/ofb/eval/stats"
)

// none stands where there is no figure.
const none = "–"

func count(n int, noun string) string { return english.Plural(n, noun, "") }

// someOf spells out a short list, and counts a long one.
func someOf(names []string, noun string) string {
	if len(names) > mostNamed {
		return count(len(names), noun)
	}
	return english.WordSeries(names, "and")
}

func capital(s string) string {
	for _, first := range s {
		return strings.ToUpper(string(first)) + strings.TrimPrefix(s, string(first))
	}
	return ""
}

func number(n int) string { return humanize.Comma(int64(n)) }

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

func ratio(sum, n int, format string) string {
	if n == 0 {
		return none
	}
	return fmt.Sprintf(format, float64(sum)/float64(n))
}

func dollars(s Spend, per int) string {
	usd := s.CostUSD
	switch {
	case usd == nil && s.AtMostUSD != nil && per > 0:
		return "up to " + dollars(Spend{CostUSD: s.AtMostUSD}, per)
	case usd == nil:
		return "unknown"
	case per == 0:
		return none
	case *usd == 0 || *usd/float64(per) >= 1:
		return fmt.Sprintf("$%.2f", *usd/float64(per))
	}
	return fmt.Sprintf("$%.4f", *usd/float64(per))
}

// scoreCell words an estimate of the score, or of a difference in it, which may be unknown.
func scoreCell(e *stats.Estimate, format string) Cell {
	if e == nil {
		return Cell{Text: none}
	}
	return estimate(*e, 1, format, "")
}

// scoreText words one score, which may be unknown.
func scoreText(score *float64) string {
	if score == nil {
		return none
	}
	return fmt.Sprintf("%.1f", *score)
}

// estimate words a value and its interval, scaled and in format, with unit after the value.
func estimate(e stats.Estimate, scale float64, format, unit string) Cell {
	cell := Cell{Text: fmt.Sprintf(format, scale*e.Value) + unit}
	if i := e.Interval; i != nil {
		cell.Detail = fmt.Sprintf("["+format+", "+format+"]", scale*i.Low, scale*i.High)
	}
	return cell
}
