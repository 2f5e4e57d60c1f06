package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/ofb-project/ofb/internal/console"
	"github.com/ofb-project/ofb/record"
)

// Outline is what an evaluation is about to do. `eval --dry-run --json` prints it.
type Outline struct {
	Evaluation string `json:"evaluation"`
	Game       string `json:"game"`
	Jobs       int    `json:"jobs"`
	workload
	// Matches counts those of a tournament that are still to play. Each seat of one is a trial.
	Matches    int     `json:"matches_to_play,omitempty"`
	SpentUSD   float64 `json:"spent_usd"`
	HeldUSD    float64 `json:"held_usd"`
	MaxCostUSD float64 `json:"max_cost_usd"`
	Shard      string  `json:"shard,omitempty"`
	// LeftOnQueue says that workers may still be playing, and that this command would not see what they spend.
	LeftOnQueue bool `json:"left_on_queue,omitempty"`
	// Carried counts the trials that an earlier ofb began.
	Carried    int              `json:"carried,omitempty"`
	Conditions []*conditionWork `json:"conditions"`
	Changes    []string         `json:"changes"`
	Order      []plannedTrial   `json:"order"`
}

type conditionWork struct {
	Name string `json:"name"`
	workload
}

// workload counts trials, and estimates those that are still to play.
type workload struct {
	Trials int      `json:"trials"`
	ToPlay int      `json:"to_play"`
	Likely Estimate `json:"likely"`
}

type plannedTrial struct {
	record.Planned
	Condition string `json:"condition"`
	Scenario  string `json:"scenario"`
}

func (r Runner) outline(plan Plan, standing Standing, changes []Change) Outline {
	pending, spent := standing.Pending(plan.Units), standing.SpentBy(plan.Share)
	matches := len(Matches(pending))
	o := Outline{
		Evaluation: plan.Evaluation.Name, Game: plan.Evaluation.Cells[0].Definition["game"],
		Jobs:     min(cmp.Or(r.Jobs, r.DefaultJobs(pending)), matches),
		SpentUSD: spent.CostUSD, HeldUSD: spent.HeldUSD, MaxCostUSD: plan.Share.Of(r.MaxCostUSD), Shard: plan.Share.String(),
		Changes: describeChanges(changes, standing), Order: []plannedTrial{},
	}
	if r.Queued {
		o.Jobs = 0
	} else if r.Store != nil {
		o.LeftOnQueue = r.Store.Queued(o.Evaluation)
	}
	if matches < len(pending) {
		o.Matches = matches
	}
	byName := map[string]*conditionWork{}
	for _, cell := range plan.Evaluation.Cells {
		if byName[cell.Condition] == nil {
			byName[cell.Condition] = &conditionWork{Name: cell.Condition}
			o.Conditions = append(o.Conditions, byName[cell.Condition])
		}
	}
	for _, u := range plan.Units {
		if o.Trials++; u.Carried {
			o.Carried++
		}
		byName[u.Trial.Condition].Trials++
	}
	for _, u := range pending {
		for _, w := range []*workload{&o.workload, &byName[u.Trial.Condition].workload} {
			w.ToPlay++
			w.Likely.Add(u.Likely)
		}
		o.Order = append(o.Order, plannedTrial{record.Planned{ID: u.Trial.ID, Seed: u.Seed, Repeat: u.Trial.Repeat, Lineup: u.Trial.Lineup, Seat: u.Seat}, u.Trial.Condition, u.Scenario})
	}
	return o
}

// describeChanges says once for each condition what has changed. A cell that was never played is replaced silently.
func describeChanges(changes []Change, standing Standing) []string {
	lines := []string{}
	scenarios := map[string][]string{}
	for _, c := range changes {
		if !slices.ContainsFunc(c.Cell.Trials, func(t record.Planned) bool { return standing.Started(t.ID) }) {
			continue
		}
		line := c.Cell.Condition + " has changed: " + strings.Join(c.Terms, "; ")
		if scenarios[line] == nil {
			lines = append(lines, line)
		}
		scenarios[line] = append(scenarios[line], c.Cell.Scenario)
	}
	for i, line := range lines {
		lines[i] = console.OneLine(fmt.Sprintf("%s (played on %s)", line, strings.Join(scenarios[line], ", ")))
	}
	return lines
}

func (w workload) cost() string {
	if w.Likely.Usage.CostUnknown {
		return "unknown"
	}
	return fmt.Sprintf("$%.2f", w.Likely.Usage.CostUSD)
}

func (w workload) disk() string { return humanize.Bytes(uint64(w.Likely.DiskBytes)) }

// Summary words the outline in a few lines.
func (o Outline) Summary() string {
	lines := []string{fmt.Sprintf("Evaluation %s on %s: %s, %d to play", o.Evaluation, o.Game, english.Plural(o.Trials, "trial", ""), o.ToPlay)}
	if o.Matches > 0 {
		lines[0] += " as the seats of " + english.Plural(o.Matches, "match", "")
	}
	if o.ToPlay > 0 {
		if o.Jobs > 0 {
			lines[0] += fmt.Sprintf(", %d at once", o.Jobs)
		}
		money := fmt.Sprintf("Likely cost %s, and about %s on disk.", o.cost(), o.disk())
		if o.MaxCostUSD > 0 && (o.Likely.Usage.CostUSD > 0 || o.Likely.Usage.CostUnknown) {
			whose, held := "The cap", ""
			if o.Shard != "" {
				whose = "This shard's part of the cap"
			}
			if o.HeldUSD > 0 {
				held = fmt.Sprintf(", and $%.4f is held for calls of unknown cost", o.HeldUSD)
			}
			money += fmt.Sprintf(" %s is $%.6g, of which $%.4f is spent%s.", whose, o.MaxCostUSD, o.SpentUSD, held)
			if o.SpentUSD+o.HeldUSD+o.Likely.Usage.CostUSD > o.MaxCostUSD {
				money += " That is unlikely to be enough: see --max-cost."
			}
		}
		lines = append(lines, money)
	}
	lines[0] += "."
	if o.Carried > 0 {
		lines = append(lines, fmt.Sprintf("An earlier ofb, whose reader refused more replies, began %d of them. They stand, in rows of their own; "+
			"to play all under this one, choose another --name.", o.Carried))
	}
	return strings.Join(append(lines, o.Changes...), "\n")
}

// Table has a row for each condition, under a header.
func (o Outline) Table() [][]string {
	rows := [][]string{{"CONDITION", "TRIALS", "TO PLAY", "DECISIONS", "TOKENS", "LIKELY COST", "DISK"}}
	for _, c := range o.Conditions {
		tokens := c.Likely.Usage.PromptTokens + c.Likely.Usage.CompletionTokens
		rows = append(rows, []string{
			c.Name, strconv.Itoa(c.Trials), strconv.Itoa(c.ToPlay), humanize.Comma(int64(c.Likely.Decisions)), humanize.Comma(int64(tokens)), c.cost(), c.disk(),
		})
	}
	return rows
}
