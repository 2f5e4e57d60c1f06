package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/trial"
	"github.com/ofb-project/ofb/tasks/openfront/action"
)

// Table is part of a report, worded for people. Text, Markdown, HTML and LaTeX show the same tables.
type Table struct {
	Title string `json:"title"`
	// Lead says what the table shows, in plain words.
	Lead    string `json:"lead,omitempty"`
	Caption string `json:"caption"`
	// Notes are what a reader must know before quoting the table.
	Notes  []string `json:"notes,omitempty"`
	Header []string `json:"header"`
	// Labels is the number of leading columns that hold words. The rest hold figures.
	Labels int      `json:"labels"`
	Rows   [][]Cell `json:"rows"`
}

// Cell is one figure, and the runs behind it.
type Cell struct {
	Text string `json:"text"`
	// Detail is shown more quietly: an interval, or a share.
	Detail string   `json:"detail,omitempty"`
	Runs   []string `json:"runs,omitempty"`
}

const resultsTitle = "Results"

// Tables words the report, its rankings first. A table with no rows is left out.
// The report's notes go with the first table, or with the results if there are several rankings.
func (r Report) Tables() []Table {
	results, differences, scenarios := r.metricTables()
	m := r.only(true)
	all := slices.Concat([]Table{r.ratings()}, r.rankingTables(), []Table{
		m.results(), results, r.headToHead(), m.differences(), differences, r.losses(), m.scenarios(), scenarios,
		r.byPart("By kind of best move", func(row Row) []Scenario { return row.Kinds }), r.byPart("By phase", func(row Row) []Scenario { return row.Phases }),
		m.actions(), r.faults(), r.repairs(), r.costs(), r.setup(),
	})
	if all = slices.DeleteFunc(all, func(t Table) bool { return len(t.Rows) == 0 }); len(all) > 0 {
		noted := &all[0]
		if len(r.Rankings) > 1 {
			noted = &all[slices.IndexFunc(all, func(t Table) bool { return t.Title == resultsTitle })]
		}
		noted.Notes = slices.Concat(noted.Notes, r.Notes)
	}
	return all
}

// runs lists the runs that count and for which n is not 0.
func (row Row) runs(n func(Tally) int) []string {
	var ids []string
	for _, m := range row.Matches {
		if m.Excluded == "" && n(m.Tally) > 0 {
			ids = append(ids, m.Run)
		}
	}
	return ids
}

func (row Row) counted() []string { return row.runs(func(t Tally) int { return t.Matches }) }

// sum shows a count, and leads to the runs that added to it.
func (row Row) sum(n func(Tally) int) Cell {
	return Cell{Text: number(n(row.Tally)), Runs: row.runs(n)}
}

// label names the row, and leads to all its runs.
func (row Row) label() Cell {
	cell := Cell{Text: row.Condition}
	for _, m := range row.Matches {
		cell.Runs = append(cell.Runs, m.Run)
	}
	return cell
}

func leadingTo(runs []string, cells ...Cell) []Cell {
	for i := range cells {
		cells[i].Runs = runs
	}
	return cells
}

func (r Report) results() Table {
	t := Table{
		Title: resultsTitle, Labels: 1,
		Caption: record.ScoreRule + " Brackets hold 95% intervals. Points are 100 for first place and 0 for last. Land is the share of the map at the end, and averaged over the match.",
		Header:  []string{"Condition", "Score", "Wins", "Win rate", "Points", "Place", "Final land", "Mean land", "Conquest wins", "Timer wins", "Seeds", "Trials scored"},
	}
	for _, row := range r.Rows {
		score := slices.Repeat([]Cell{{Text: none}}, len(t.Header)-3)
		if s := row.Score; s != nil {
			wins := row.sum(func(t Tally) int { return t.Wins })
			wins.Text += "/" + number(row.Tally.Matches)
			score = slices.Concat(leadingTo(row.counted(), scoreCell(s.Score, "%.1f")), []Cell{wins}, leadingTo(row.counted(),
				estimate(s.WinRate, 100, "%.0f", "%"), estimate(s.Points, 1, "%.0f", ""), Cell{Text: fmt.Sprintf("%.2f", s.Placement.Value)},
				Cell{Text: fmt.Sprintf("%.1f%%", s.Territory.Value)}, Cell{Text: fmt.Sprintf("%.1f%%", s.MeanTerritory.Value)},
			), []Cell{row.sum(func(t Tally) int { return t.ConquestWins }), row.sum(func(t Tally) int { return t.TimerWins })})
		}
		t.Rows = append(t.Rows, slices.Concat([]Cell{row.label()}, score, []Cell{{Text: number(row.Seeds), Runs: row.counted()}, row.trials()}))
	}
	return t
}

// trials counts those that are scored, with any doubts, so that no table shows them as proved.
func (row Row) trials() Cell {
	var doubts []string
	for _, d := range []struct {
		n    int
		word record.Verification
	}{{row.Rejected, record.NotVerified}, {row.Unverified, record.Unverified}, {row.Partly, record.PartlyVerified}} {
		if d.n > 0 {
			doubts = append(doubts, fmt.Sprintf("(%d %s)", d.n, d.word))
		}
	}
	if row.Capped > 0 {
		doubts = append(doubts, fmt.Sprintf("(%d capped)", row.Capped))
	}
	return Cell{fmt.Sprintf("%d/%d", row.Scored, row.Planned), strings.Join(doubts, " "), row.label().Runs}
}

func (r Report) differences() Table {
	t := Table{
		Title: "Differences", Labels: 2, Header: slices.Concat([]string{"A", "B", "Seeds", "Score", "Win rate", "Points", "Final land"}, testHeader),
		Caption: "A minus B, paired by scenario and seed; win rate and land in percentage points." + testRule,
	}
	for _, d := range r.Differences {
		t.Rows = append(t.Rows, slices.Concat([]Cell{{Text: d.A}, {Text: d.B}}, leadingTo(d.Runs, Cell{Text: number(d.Seeds)},
			scoreCell(d.Score, "%+.1f"), estimate(d.WinRate, 100, "%+.0f", ""), estimate(d.Points, 1, "%+.0f", ""), estimate(d.Territory, 1, "%+.1f", "")), r.testCells(d)))
	}
	return t
}

func (r Report) scenarios() Table {
	t := Table{Title: "By scenario", Labels: 1, Header: []string{"Scenario"}, Caption: "Mean score, then wins, mean points and final land."}
	var names []string
	for _, row := range r.Rows {
		t.Header = append(t.Header, row.Condition)
		for _, s := range row.Scenarios {
			names = append(names, s.Name)
		}
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) < 2 {
		return t
	}
	for _, name := range names {
		cells := []Cell{{Text: name}}
		for _, row := range r.Rows {
			cell := Cell{Text: none}
			if i := slices.IndexFunc(row.Scenarios, func(s Scenario) bool { return s.Name == name }); i >= 0 {
				s := row.Scenarios[i]
				cell = Cell{scoreText(s.Score), fmt.Sprintf("(%d/%d, %.0f pts, %.1f%%)", s.Wins, len(s.Runs), s.Points, s.Territory), s.Runs}
			}
			cells = append(cells, cell)
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

func (r Report) actions() Table {
	t := Table{
		Title: "Actions", Labels: 1, Header: append([]string{"Condition", "Slots"}, action.Uses...),
		Caption: "Action slots by use. Combat is attacks, boats and counters; Build includes upgrades and nukes.",
	}
	for _, row := range r.Rows {
		cells := []Cell{row.label(), row.sum(func(t Tally) int { return t.Slots })}
		for _, use := range action.Uses {
			cell := row.sum(func(t Tally) int { return t.used(use) })
			if n := row.Tally.used(use); n > 0 {
				cell.Detail = ratio(100*n, row.Tally.Slots, "(%.0f%%)")
			}
			cells = append(cells, cell)
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}

var faultColumns = []struct {
	name string
	n    func(Tally) int
}{
	{"Decisions", func(t Tally) int { return t.Decisions }},
	{"Retries", func(t Tally) int { return t.Retries }},
	{"Conflicts", func(t Tally) int { return t.Conflicts }},
	{"Schema breaches", func(t Tally) int { return t.SchemaBreaches }},
	{"Provider errors", func(t Tally) int { return t.ProviderErrors }},
	{"Rate limits", func(t Tally) int { return t.RateLimits }},
	{"Fallbacks", func(t Tally) int { return t.Fallbacks }},
	{"Failed actions", func(t Tally) int { return t.FailedActions }},
}

func (r Report) faults() Table {
	t := Table{
		Title: "Faults", Labels: 1, Header: []string{"Condition"},
		Caption: "Counts are of the matches that count, and provider errors include rate limits. A setback is a fault of the infrastructure that ended any run; it is never a loss.",
	}
	total, allSetbacks := []Cell{{Text: "All"}}, 0
	for _, c := range faultColumns {
		t.Header, total = append(t.Header, c.name), append(total, Cell{Text: number(c.n(r.Total))})
	}
	t.Header = append(t.Header, "Setbacks")
	for _, row := range r.Rows {
		cells := []Cell{row.label()}
		for i, c := range faultColumns {
			cells = append(cells, row.sum(c.n))
			total[i+1].Runs = append(total[i+1].Runs, cells[i+1].Runs...)
		}
		setbacks := Cell{Text: number(row.Setbacks)}
		for _, m := range row.Matches {
			if m.Setbacks > 0 {
				setbacks.Runs = append(setbacks.Runs, m.Run)
			}
		}
		t.Rows, allSetbacks = append(t.Rows, append(cells, setbacks)), allSetbacks+row.Setbacks
	}
	if len(t.Rows) > 1 {
		t.Rows = append(t.Rows, append(total, Cell{Text: number(allSetbacks)}))
	}
	return t
}

func (r Report) costs() Table {
	t := Table{
		Title: "Cost and speed", Labels: 1,
		Header:  []string{"Condition", "Calls", "Tokens in", "Tokens out", "Per match", "Spent", "p50", "p90", "p99"},
		Caption: "Tokens are means per decision. Spent includes runs that were not scored. Percentiles are of the time to answer.",
	}
	for _, row := range r.Rows {
		if row.Spent.ModelCalls == 0 && row.Latency == nil {
			continue
		}
		n, spent := row.Tally, Cell{Text: dollars(row.Spent, 1), Runs: row.label().Runs}
		latency := slices.Repeat([]Cell{{Text: none}}, 3)
		if l := row.Latency; l != nil {
			for i, ms := range []float64{l.P50, l.P90, l.P99} {
				latency[i].Text = fmt.Sprintf("%.2f s", ms/1000)
			}
		}
		t.Rows = append(t.Rows, slices.Concat([]Cell{row.label()}, leadingTo(row.counted(),
			Cell{Text: number(n.ModelCalls)}, Cell{Text: ratio(n.PromptTokens, n.Decisions, "%.0f")},
			Cell{Text: ratio(n.CompletionTokens, n.Decisions, "%.1f")}, Cell{Text: dollars(n.Spend, n.Matches)},
		), []Cell{spent}, leadingTo(row.counted(), latency...)))
	}
	return t
}

func (r Report) setup() Table {
	t := Table{
		Title: "Setup", Header: []string{"Condition", "Agent", "Mode", "Reasoning", "Temp.", "Game", "Engine", "Rules", "Prompt"},
		Caption: "Engine and prompt are fingerprints. Runs that differ in any column are never pooled.",
	}
	t.Labels = len(t.Header)
	for _, row := range r.Rows {
		agent, reasoning, temperature := row.Agent, "", ""
		if m := row.Model; m != nil {
			agent, reasoning = strings.TrimSuffix(m.Name+" @"+m.Provider, " @"), cmp.Or(row.Reasoning, m.Reasoning)
			if m.Temperature != nil {
				temperature = fmt.Sprint(*m.Temperature)
			}
		}
		cells := []Cell{row.label()}
		for _, text := range []string{agent, row.Mode, reasoning, temperature, row.Game, trial.Short(row.Engine), row.Rules, trial.Short(row.Prompt)} {
			cells = append(cells, Cell{Text: cmp.Or(text, none)})
		}
		t.Rows = append(t.Rows, cells)
	}
	return t
}
