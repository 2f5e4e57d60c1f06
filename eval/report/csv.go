package report

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/ofb-project/ofb/eval/stats"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/action"
)

// fields is one line of a CSV file with its column names. Every line of a file adds the same names.
type fields struct{ names, values []string }

func (f *fields) raw(name, value string) {
	f.names, f.values = append(f.names, inert(name)), append(f.values, value)
}

func (f *fields) text(name, value string) { f.raw(name, inert(value)) }

// inert keeps a spreadsheet from running a name as a formula.
func inert(text string) string {
	if text = strings.TrimSpace(oneLine(text)); strings.IndexAny(text, "=+-@") == 0 {
		return "'" + text
	}
	return text
}

func (f *fields) count(name string, n int) { f.raw(name, strconv.Itoa(n)) }

// figure leaves the field empty unless its value is known.
func (f *fields) figure(name string, value float64, known bool) {
	if !known {
		f.raw(name, "")
		return
	}
	f.raw(name, strconv.FormatFloat(value, 'f', -1, 64))
}

func (f *fields) interval(name string, i *stats.Interval) {
	f.figure(name+"_low", orZero(i).Low, i != nil)
	f.figure(name+"_high", orZero(i).High, i != nil)
}

func (f *fields) estimate(name string, e stats.Estimate, known bool) {
	f.figure(name, e.Value, known)
	f.interval(name, e.Interval)
}

func orZero[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

func (f *fields) pool(row Row) {
	f.text("condition", row.Condition)
	f.text("game", row.Game)
	f.text("engine", row.Engine)
	f.text("rules", row.Rules)
	f.text("prompt_hash", row.Prompt)
}

func (f *fields) tally(t Tally) {
	f.count("wins", t.Wins)
	f.count("conquest_wins", t.ConquestWins)
	f.count("timer_wins", t.TimerWins)
	for _, c := range faultColumns {
		f.count(strings.ReplaceAll(strings.ToLower(c.name), " ", "_"), c.n(t))
	}
	f.count("slots", t.Slots)
	for _, use := range action.Uses {
		f.count(strings.ToLower(use)+"_slots", t.used(use))
	}
	f.count("model_calls", t.ModelCalls)
	f.count("prompt_tokens", t.PromptTokens)
	f.count("completion_tokens", t.CompletionTokens)
	f.figure("cost_usd", orZero(t.CostUSD), t.CostUSD != nil)
}

func (f *fields) optional(name string, value *float64) { f.figure(name, orZero(value), value != nil) }

func (f *fields) alliances(t Tally, seated bool) {
	f.figure("alliances_made", float64(t.Alliances.Made), seated)
	f.figure("alliances_kept", float64(t.Alliances.Kept), seated)
	f.figure("alliances_broken", float64(t.Alliances.Broken), seated)
}

func (row Row) fields(metrics []string, t Tournament) (f fields) {
	score, scored, latency := orZero(row.Score), row.Score != nil, orZero(row.Latency)
	f.pool(row)
	lead, known := row.Metrics[record.Score]
	f.estimate(record.Score, lead, known)
	f.count("trials_planned", row.Planned)
	f.count("trials_scored", row.Scored)
	f.count("seeds", row.Seeds)
	f.count("matches", row.Tally.Matches)
	f.estimate("win_rate", score.WinRate, scored)
	f.interval("win_rate_bound", row.Bounds)
	f.estimate("placement", score.Placement, scored)
	f.estimate("match_points", score.Points, scored)
	f.estimate("territory_percent", score.Territory, scored)
	f.estimate("mean_territory_percent", score.MeanTerritory, scored)
	f.tally(row.Tally)
	f.figure("spent_usd", orZero(row.Spent.CostUSD), row.Spent.CostUSD != nil)
	f.figure("latency_p50_ms", latency.P50, row.Latency != nil)
	f.figure("latency_p90_ms", latency.P90, row.Latency != nil)
	f.figure("latency_p99_ms", latency.P99, row.Latency != nil)
	f.count("infrastructure_failures", row.Setbacks)
	f.count("unverified_imports", row.Unverified)
	f.count("failed_verification", row.Rejected)
	f.count("partly_verified", row.Partly)
	var rated Rating
	if i := slices.IndexFunc(t.Ratings, func(one Rating) bool { return one.Condition == row.Condition }); i >= 0 {
		rated = t.Ratings[i]
	}
	f.optional("rating", rated.Rating)
	f.optional("rating_low", rated.Low)
	f.optional("rating_high", rated.High)
	f.alliances(row.Tally, row.Seats > 0)
	f.raw("unsandboxed_program", strconv.FormatBool(row.Seats > 0 && t.Unsandboxed))
	f.count("trials_capped", row.Capped)
	f.text("withheld", row.Withheld)
	f.repairs(row.Tally)
	for _, name := range metrics {
		e, known := row.Metrics[name]
		f.estimate(name, e, known)
	}
	f.review(append(slices.Clone(row.Reviews), Loss{})[0], true)
	return f
}

func (m Match) fields(row Row, metrics []string) (f fields) {
	result, ended := orZero(m.Result), m.Result != nil
	f.pool(row)
	f.text("scenario", m.Scenario)
	f.text("seed", m.Seed)
	f.text("run_id", m.Run)
	f.text("status", string(m.Status))
	f.text("excluded", m.Excluded)
	lead, known := m.Metrics[record.Score]
	f.figure(record.Score, lead, known)
	f.figure("placement", float64(result.Placement), ended)
	f.figure("players", float64(result.Players), ended)
	f.figure("match_points", result.Points, ended)
	f.figure("territory_percent", result.Territory, ended)
	f.figure("mean_territory_percent", result.MeanTerritory, ended)
	f.figure("ticks", float64(result.Ticks), ended)
	f.figure("final_hash", result.FinalHash, ended)
	f.tally(m.Tally)
	f.text("match", orZero(m.Seat).Match)
	f.figure("seat", float64(orZero(m.Seat).Index), m.Seat != nil)
	f.alliances(m.Tally, m.Seat != nil && ended)
	f.text("verification", string(m.Verification))
	f.repairs(m.Tally)
	for _, name := range metrics {
		value, known := m.Metrics[name]
		f.figure(name, value, known)
	}
	f.review(orZero(m.Review), false)
	return f
}

// addedColumns lists the metrics that have no column in every file.
func (r Report) addedColumns() []string {
	return slices.DeleteFunc(r.ownMetrics(), func(name string) bool { return name == record.Score })
}

func (r Report) csv(w io.Writer) error {
	metrics := r.addedColumns()
	conditions, _ := r.settingColumns()
	line := func(row Row) fields {
		f := row.fields(metrics, r.Tournament)
		f.settings(conditions, row.Settings)
		return f
	}
	lines := [][]string{line(Row{}).names}
	for _, row := range r.Rows {
		lines = append(lines, line(row).values)
	}
	return csv.NewWriter(w).WriteAll(lines)
}

// MatchesCSV writes one line for each run, for analysis elsewhere.
func (r Report) MatchesCSV(w io.Writer) error {
	metrics := r.addedColumns()
	conditions, scenarios := r.settingColumns()
	line := func(row Row, m Match) fields {
		f := m.fields(row, metrics)
		f.settings(conditions, row.Settings)
		f.settings(scenarios, m.Settings)
		return f
	}
	lines := [][]string{line(Row{}, Match{}).names}
	for _, row := range r.Rows {
		for _, m := range row.Matches {
			lines = append(lines, line(row, m).values)
		}
	}
	return csv.NewWriter(w).WriteAll(lines)
}
