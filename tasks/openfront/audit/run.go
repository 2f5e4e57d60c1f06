package audit

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/ofb-project/ofb/internal/record"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
)

// Run is the audit of a run with steps. Give it each step as it is replayed, then the result.
type Run struct {
	Report
	// Replayed is the run as the engine plays it now.
	Replayed record.Bundle

	file   archive.File
	hashes map[int]float64
}

// NewRun begins the audit of a file whose replay has the given setup.
func NewRun(file archive.File, setup record.Setup) *Run {
	a := &Run{Report: newReport(file.Run.ID), Replayed: record.Bundle{Run: file.Run}, file: file, hashes: map[int]float64{}}
	a.Replayed.Run.Setup = setup
	was := file.Run.Setup
	a.same("setup", []fact{
		{"game", was.Game, setup.Game}, {"scenario", was.Scenario, setup.Scenario}, {"seed", was.Seed, setup.Seed}, {"rules", was.Rules, setup.Rules},
	})
	if !slices.Equal(was.Players, setup.Players) {
		a.Differ("setup: the players are recorded as %v, and the engine gives %v", was.Players, setup.Players)
	}
	return a
}

func (a *Run) foreign() bool { return a.file.Run.Origin == record.FromPublished }

// Step compares one stored step with its replay.
func (a *Run) Step(stored, fresh record.Step) {
	a.Replayed.Steps = append(a.Replayed.Steps, fresh)
	if stored.Offer.Tick != fresh.Offer.Tick {
		a.Differ("decision %d: it is recorded at tick %d, and falls at tick %d", stored.Index, stored.Offer.Tick, fresh.Offer.Tick)
	}
	if len(stored.Offer.Menu)+len(fresh.Offer.Menu) > 0 {
		a.MenusChecked++
		a.count(&a.ObservationsMatched, stored.Index, observationDifference(stored.Offer.Observation, fresh.Offer.Observation))
		a.count(&a.MenusMatched, stored.Index, menuDifference(stored.Offer.Menu, fresh.Offer.Menu))
	}
	if !a.foreign() && !slices.Equal(stored.Offer.Board.Standings, fresh.Offer.Board.Standings) {
		a.Differ("decision %d: the standings are recorded as %v, and are %v", stored.Index, stored.Offer.Board.Standings, fresh.Offer.Board.Standings)
	}
	for _, check := range fresh.Outcome.Checks {
		if !check.OK {
			a.Differ("decision %d fails the check %q: %s", stored.Index, check.Name, check.Detail)
		}
	}
	for _, hash := range fresh.Outcome.Hashes {
		a.hashes[hash.Turn] = hash.Value
	}
	for _, hash := range stored.Outcome.Hashes {
		a.compareHash(hash, a.hashes)
	}
	if !a.foreign() && !slices.EqualFunc(stored.Outcome.Verdicts, fresh.Outcome.Verdicts, sameVerdict) {
		a.Differ("decision %d: the verdicts are recorded as %v, and the engine shows %v", stored.Index, stored.Outcome.Verdicts, fresh.Outcome.Verdicts)
	}
}

func (a *Run) count(matched *int, decision int, difference string) {
	if difference == "" {
		*matched++
	} else {
		a.Differ("decision %d: %s", decision, difference)
	}
}

func sameVerdict(a, b record.Verdict) bool {
	a.Evidence = b.Evidence // prose
	return a == b
}

// Finish compares the outcomes, the result and the game record, once every step is replayed.
func (a *Run) Finish(result record.Result) error {
	a.Replayed.Run.Result = &result
	a.findContradictions()
	run := a.file.Run
	if run.Status == record.Finished {
		a.compareResult(run.Result, result)
	}
	if totals := record.Total(a.file.Steps); run.Status == record.Finished && run.Fork == nil {
		a.same("totals", []fact{{"decisions", run.Totals.Decisions, totals.Decisions}, {"fallbacks", run.Totals.Fallbacks, totals.Fallbacks}})
	}
	if a.file.Game == nil {
		return nil
	}
	game, err := archive.GameOf(a.Replayed)
	if game != nil {
		a.compareGame(a.file.Game, game)
	}
	return err
}

// fact is something as recorded, and as found.
type fact struct {
	name            string
	recorded, found any
}

func (r *Report) same(part string, facts []fact) {
	for _, f := range facts {
		if f.recorded != f.found {
			r.Differ("%s: %s is recorded as %v, and is %v", part, f.name, f.recorded, f.found)
		}
	}
}

func (a *Run) compareResult(recorded *record.Result, found record.Result) {
	if recorded == nil || recorded.Match == nil || !found.Success {
		a.Differ("result: the run is recorded as finished, but its match has no end")
		return
	}
	was, now := recorded.Match, found.Match
	facts := []fact{
		{"won", was.Won, now.Won}, {"the winner", was.Winner, now.Winner}, {"the win type", was.WinType, now.WinType},
		{"the placement", was.Placement, now.Placement}, {"the number of players", was.Players, now.Players}, {"the last tick", was.Ticks, now.Ticks},
		{"the territory", engine.Round(was.TerritoryPercent, 3), now.TerritoryPercent},
		{"the final hash", int64(math.Round(was.FinalHash)), int64(math.Round(now.FinalHash))},
	}
	if !a.foreign() {
		facts = append(facts, fact{"the mean territory", was.MeanTerritoryPercent, now.MeanTerritoryPercent}, fact{"success", recorded.Success, found.Success},
			fact{"the last board", fmt.Sprint(was.Board.Standings), fmt.Sprint(now.Board.Standings)})
	}
	a.same("result", facts)
}

// findContradictions compares each action's last verdicts. Another harness
// draws its own line between completed and destroyed, so of its outcomes only
// this counts: whether the action happened at all.
func (a *Run) findContradictions() {
	found := lastVerdicts(a.Replayed.Steps)
	for _, recorded := range lastVerdicts(a.file.Verified()) {
		i := slices.IndexFunc(found, func(v record.Verdict) bool { return v.Step == recorded.Step && v.Slot == recorded.Slot })
		if i < 0 || found[i].State == recorded.State || a.foreign() && found[i].State != record.Unsuccessful && recorded.State != record.Unsuccessful {
			continue
		}
		a.Contradicted = append(a.Contradicted, record.Contradiction{
			Decision: recorded.Step, Slot: recorded.Slot + 1, Action: recorded.Action,
			Recorded: recorded.State, Found: found[i].State, Evidence: found[i].Evidence,
		})
	}
}

func lastVerdicts(steps []record.Step) []record.Verdict {
	var all []record.Verdict
	for _, step := range slices.Backward(steps) {
		for _, v := range slices.Backward(step.Outcome.Verdicts) {
			all = append(all, v)
		}
	}
	slices.SortStableFunc(all, func(a, b record.Verdict) int { return cmp.Or(a.Step-b.Step, a.Slot-b.Slot) })
	return slices.CompactFunc(all, func(a, b record.Verdict) bool { return a.Step == b.Step && a.Slot == b.Slot })
}

// compareGame holds the file's game record to the match that its steps gave.
func (a *Run) compareGame(recorded, found *archive.Game) {
	a.same("game record", []fact{{"gameID", recorded.Info.GameID, found.Info.GameID}, {"num_turns", recorded.Info.NumTurns, found.Info.NumTurns}})
	if difference := jsonDifference("config", recorded.Info.Config, found.Info.Config); difference != "" {
		a.Differ("game record: %s", difference)
	}
	a.compareWinner(recorded.Info.Winner, found.Info.Winner)
	silent := func(turn engine.Turn) bool { return len(turn.Intents) == 0 }
	was, now := slices.DeleteFunc(slices.Clone(recorded.Turns), silent), slices.DeleteFunc(found.Turns, silent)
	for i := range max(len(was), len(now)) {
		if i >= len(was) || i >= len(now) || was[i].Number != now[i].Number || !slices.EqualFunc(was[i].Intents, now[i].Intents, engine.SameIntent) {
			a.Differ("game record: from turn %d on, its intents are not those that the decisions chose", slices.Concat(was[min(i, len(was)):], now[min(i, len(now)):])[0].Number)
			break
		}
	}
	a.compareTurns(recorded.Turns, a.hashes)
}
