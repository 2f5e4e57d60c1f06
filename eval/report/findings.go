package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/ofb-project/ofb/eval/stats"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/trial"
)

// This file words rankings and effects.

const (
	// mostNamed is the longest list that a summary spells out.
	mostNamed = 3

	moreSeedsRule = "More seeds is about how many would settle an open comparison four times in five, if its gap is as measured."
)

var standingHeader = []string{"Ahead of", "More seeds"}

// summary says in plain words what the data can and cannot separate.
func (k Ranking) summary() string {
	// level and above are those that the first is not separated from, and is behind. open are the other pairs that are not separated.
	var level, above, open []string
	for i, a := range k.Order {
		for _, b := range k.Order[i+1:] {
			switch c := k.between(a, b); {
			case !c.Separated && i == 0:
				level = append(level, b)
			case !c.Separated:
				open = append(open, a+" from "+b)
			case i == 0 && c.Gap < 0:
				above = append(above, b)
			}
		}
	}
	pairs, text := len(k.Order)*(len(k.Order)-1)/2, k.Order[0]+" ranks first"
	if c := k.between(k.Order[0], k.Order[1]); c.Seeds > 0 && math.Abs(c.Gap) < 1e-9 {
		text = k.Order[0] + " shares the first place"
	}
	if !slices.ContainsFunc(k.Comparisons, func(c Comparison) bool { return c.Seeds != 1 }) {
		text = "On a single seed, " + text
	}
	separated := pairs - len(level) - len(open)
	switch {
	case len(above) > 0:
		text += ", but is behind " + english.WordSeries(above, "and") + " on the seeds that they share."
	case pairs > 1 && separated == 0:
		return text + ", but the data cannot separate any two of these conditions." + k.advice()
	case len(level) > mostNamed:
		text += fmt.Sprintf(", but the data cannot separate it from %d of the others.", len(level))
	case len(level) > 0:
		text += ", but the data cannot separate it from " + english.WordSeries(level, "or") + "."
	case pairs == 1:
		text += ", and the data separate it from " + k.Order[1] + "."
	case len(open) == 0:
		text += ", and the data separate every two conditions."
	default:
		text += ", and the data separate it from all the others."
	}
	if len(level) == 0 && len(open) > 0 && len(open) <= mostNamed {
		text += " They cannot separate " + english.OxfordWordSeries(open, "or") + "."
	} else if pairs > 1 && separated < pairs {
		text += fmt.Sprintf(" They separate %d of the %d pairs.", separated, pairs)
	}
	return text + k.advice()
}

// advice says what would settle the highest two neighbours that more seeds can.
func (k Ranking) advice() string {
	for i, b := range k.Order[1:] {
		if c := k.between(k.Order[i], b); c.MoreSeeds != nil && *c.MoreSeeds < stats.MostSeeds {
			return fmt.Sprintf(" About %s would settle %s against %s, if the gap is as measured.", count(rounded(*c.MoreSeeds), "more seed"), c.A, c.B)
		}
	}
	return ""
}

// rounded keeps two digits of a count that is no more than a guess.
func rounded(n int) int {
	if n < 100 {
		return n
	}
	return 10 * int(math.Round(float64(n)/10))
}

func (c Comparison) moreSeedsCell() Cell {
	switch {
	case c.MoreSeeds == nil:
		return Cell{Text: none}
	case *c.MoreSeeds >= stats.MostSeeds:
		return Cell{Text: number(stats.MostSeeds) + "+"}
	}
	return Cell{Text: number(rounded(*c.MoreSeeds))}
}

func pCell(p *float64) Cell {
	switch {
	case p == nil:
		return Cell{Text: none}
	case *p < 0.001:
		return Cell{Text: "<0.001"}
	}
	return Cell{Text: fmt.Sprintf("%.3f", *p)}
}

// rankCell numbers a condition, if the ranking has it.
func (k Ranking) rankCell(condition string) Cell {
	if i := slices.Index(k.Order, condition); i >= 0 {
		return Cell{Text: strconv.Itoa(i + 1)}
	}
	return Cell{Text: none}
}

// standing fills standingHeader's columns.
func (k Ranking) standing(condition string) []Cell {
	var behind []int
	var next Comparison
	for _, c := range k.Comparisons {
		winner, loser := c.A, c.B
		if c.Gap < 0 {
			winner, loser = loser, winner
		}
		if c.Separated && winner == condition {
			behind = append(behind, 1+slices.Index(k.Order, loser))
		}
		if c.A == condition && c.B == k.Order[1+slices.Index(k.Order, condition)] {
			next = c
		}
	}
	slices.Sort(behind)
	return []Cell{{Text: ranges(behind)}, next.moreSeedsCell()}
}

// ranges words sorted numbers, as in "2, 4–6".
func ranges(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		part := strconv.Itoa(numbers[0])
		if n > 1 {
			part += "–" + strconv.Itoa(numbers[n-1])
		}
		parts, numbers = append(parts, part), numbers[n:]
	}
	if len(parts) == 0 {
		return none
	}
	return strings.Join(parts, ", ")
}

func (k Ranking) standingRule() string {
	return fmt.Sprintf("Ahead of lists the ranks that the data put below it, at the 5%% level with Holm's correction for %s. ", count(len(k.Comparisons), "comparison")) +
		"More seeds is about how many would separate it from the next rank four times in five, if their gap is as measured."
}

// cell words a value of the ranking's metric. sign is "+" for a difference.
func (k Ranking) cell(e stats.Estimate, sign string) Cell {
	if record.IsRate(k.Metric) {
		return estimate(e, 100, "%"+sign+".0f", "%")
	}
	return estimate(e, 1, "%"+sign+".1f", "")
}

// rankingTables words each ranking with its effects. That of a tournament is its table of ratings.
func (r Report) rankingTables() (all []Table) {
	for _, k := range r.Rankings {
		if k.Metric == ratingMetric {
			continue
		}
		ranking, effects := r.rankingTable(k), k.effectsTable()
		if len(r.Rankings) > 1 {
			first := r.row(k.Order[0])
			where := fmt.Sprintf(": %s, %s, engine %s", first.scenarioNames(), first.Rules, trial.Short(first.Engine))
			ranking.Title, effects.Title = ranking.Title+where, effects.Title+where
		}
		all = append(all, ranking, effects)
	}
	return all
}

func (row Row) scenarioNames() string {
	var names []string
	for _, s := range row.Scenarios {
		names = append(names, s.Name)
	}
	return someOf(names, "scenario")
}

func (r Report) rankingTable(k Ranking) Table {
	t := Table{
		Title: "Ranking", Lead: k.Summary, Labels: 2, Header: slices.Concat([]string{"Rank", "Condition", capital(metricWords(k.Metric))}, standingHeader, []string{"Seeds", "Trials scored"}),
		Caption: "Brackets hold 95% intervals. " + k.standingRule(),
	}
	for _, name := range k.Order {
		row := r.row(name)
		t.Rows = append(t.Rows, slices.Concat([]Cell{k.rankCell(name), row.label()}, leadingTo(row.counted(), k.cell(row.Metrics[k.Metric], "")),
			k.standing(name), []Cell{{Text: number(row.Seeds), Runs: row.counted()}, row.trials()}))
	}
	if slices.ContainsFunc(k.Comparisons, func(c Comparison) bool { return c.Seeds < max(r.row(c.A).Seeds, r.row(c.B).Seeds) }) {
		t.Notes = []string{"Not all played the same seeds. The order follows the gaps on the seeds that each two share, and may differ from that of the means."}
	}
	return t
}

func (k Ranking) effectsTable() Table {
	t := Table{
		Title: "Effects", Labels: 3, Header: []string{"Setting", "A", "B", "A minus B", "Corrected p", "More seeds", "Mean of A", "Mean of B", "Seeds"},
		Caption: fmt.Sprintf("The %s under each value of a setting, averaged over the values of the others and paired by seed. ", metricWords(k.Metric)) +
			fmt.Sprintf("Brackets hold 95%% intervals; p has Holm's correction for %s. ", count(len(k.Effects), "comparison")) + moreSeedsRule,
	}
	for _, e := range k.Effects {
		t.Rows = append(t.Rows, []Cell{
			{Text: e.Setting}, {Text: e.A}, {Text: e.B}, k.cell(stats.Estimate{Value: e.Gap, Interval: e.Interval}, "+"), pCell(e.Corrected), e.moreSeedsCell(),
			k.cell(stats.Estimate{Value: e.MeanA}, ""), k.cell(stats.Estimate{Value: e.MeanB}, ""), {Text: number(e.Seeds)},
		})
	}
	var said []string
	for _, f := range k.Factors {
		shown := slices.ContainsFunc(k.Effects, func(e Effect) bool { return e.Setting == f.Setting && e.Separated })
		said = append(said, shows(shown, fmt.Sprintf("%s changes the %s", f.Setting, metricWords(k.Metric))))
		if len(f.With) > 0 {
			t.Notes = append(t.Notes, fmt.Sprintf("The effect of %s includes what changes along with it: %s.", f.Setting, strings.Join(f.With, ", ")))
		}
	}
	for _, i := range k.Interactions {
		said = append(said, shows(i.Shown, fmt.Sprintf("the effect of %s depends on %s", i.Settings[1], i.Settings[0])))
		if i.Shown {
			t.Notes = append(t.Notes, fmt.Sprintf("Since %s and %s interact, an average may hold for no single condition: read the differences.", i.Settings[0], i.Settings[1]))
		}
	}
	t.Lead = strings.Join(said, " ")
	return t
}

func shows(shown bool, claim string) string {
	if shown {
		return "The data show that " + claim + "."
	}
	return "The data do not show that " + claim + "."
}

// testCells give the corrected p of a difference, and what would settle it.
func (r Report) testCells(d Difference) []Cell {
	var c Comparison
	for _, k := range r.Rankings {
		if slices.Contains(k.Order, d.A) {
			c = k.between(d.A, d.B)
		}
	}
	return []Cell{pCell(c.Corrected), c.moreSeedsCell()}
}

var testHeader = []string{"Corrected p", "More seeds"}

const testRule = " Brackets hold 95% intervals, each on its own. Corrected p is of the figure that the ranking goes by, and separates two conditions if it is under 0.05. " + moreSeedsRule
