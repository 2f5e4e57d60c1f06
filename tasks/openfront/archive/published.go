package archive

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// What every run of the published harness has in common.
const (
	publishedSchema   = 2
	publishedScenario = "japan-v5"
	publishedMapSide  = 2500
)

// publishedRun is a file written by Fahim Ahmed's harness.
type publishedRun struct {
	SchemaVersion          int
	RunID, Status          string
	StartedAt, CompletedAt time.Time
	Scenario               struct {
		ID, Seed, PlayerName string
		ExpectedNations      []string
		MaxRunCostUSD        float64
		OpenFront            struct{ Commit string }
	}
	Model   struct{ Requested, Provider, PromptVersion, ReasoningEffort string }
	Outcome struct {
		Winner, TerminationReason string
		LLMWon                    bool
		Ticks, FinalPlacement     int
		FinalHash                 float64
	}
	Decisions []publishedDecision
	Replay    json.RawMessage
}

// publishedReplay is what the conversion needs from a run's game record.
type publishedReplay struct {
	Info struct {
		Players []struct {
			Stats struct {
				FinalTiles int `json:",string"`
			}
		}
	}
	Turns []struct {
		TurnNumber int
		Hash       *float64
	}
}

// fromPublished converts a run of the published harness, and also returns its
// game record. Outcomes are that harness's claims: nothing here verifies them.
func fromPublished(data []byte) (record.Bundle, json.RawMessage, error) {
	var p publishedRun
	if err := json.Unmarshal(data, &p); err != nil {
		return record.Bundle{}, nil, record.BadInput("published run: %w", err)
	}
	bundle, err := p.bundle()
	if err != nil {
		return record.Bundle{}, nil, record.BadInput("published run: %w", err)
	}
	return bundle, p.Replay, nil
}

func (p publishedRun) bundle() (record.Bundle, error) {
	var replay publishedReplay
	if err := json.Unmarshal(p.Replay, &replay); err != nil {
		return record.Bundle{}, fmt.Errorf("replay: %w", err)
	}
	s, _ := scenario.Builtin(publishedScenario)
	switch {
	case p.SchemaVersion != publishedSchema:
		return record.Bundle{}, fmt.Errorf("schemaVersion is %d, and only %d can be read", p.SchemaVersion, publishedSchema)
	case p.Scenario.ID != s.Name || p.Scenario.Seed != s.Seed:
		return record.Bundle{}, fmt.Errorf("scenario is %q with seed %q, and only %s can be read", p.Scenario.ID, p.Scenario.Seed, s.Name)
	case p.RunID == "" || len(p.Decisions) == 0 || len(replay.Info.Players) != 1:
		return record.Bundle{}, fmt.Errorf("it needs a runId, decisions and one player in its replay")
	}
	s.Player = p.Scenario.PlayerName

	b := record.Bundle{Run: p.run(s)}
	var first publishedObservation
	for i, d := range p.Decisions {
		var seen publishedObservation
		if err := json.Unmarshal(d.Observation, &seen); err != nil {
			return record.Bundle{}, fmt.Errorf("decision %d: observation: %w", i, err)
		}
		if i == 0 {
			first = seen
		}
		step := d.step(i, seen)
		step.Outcome.Tick = min(d.Tick+s.Interval, p.Outcome.Ticks)
		b.Steps = append(b.Steps, step)
	}
	if first.LandTiles <= 0 {
		return record.Bundle{}, fmt.Errorf("decision 0: the observation has no landTiles")
	}
	b.Run.Setup.Players = first.roster(p.Scenario.ExpectedNations)
	b.Run.Totals = record.Total(b.Steps)
	b.Steps[len(b.Steps)-1].Outcome.Tick = p.Outcome.Ticks
	p.spreadHashes(b.Steps, replay)
	territory := 100 * float64(replay.Info.Players[0].Stats.FinalTiles) / float64(first.LandTiles)
	b.Run.Result = p.result(b, s, territory)
	return b, nil
}

func (p publishedRun) run(s scenario.Scenario) record.Run {
	settings, _ := json.Marshal(s) // plain values always marshal
	status := record.Finished
	if p.Status != "completed" {
		status = record.Failed
	}
	return record.Run{
		ID: p.RunID, Started: p.StartedAt, WallS: p.CompletedAt.Sub(p.StartedAt).Seconds(),
		Status: status, Reason: p.Outcome.TerminationReason, Origin: record.FromPublished,
		Spec: record.Spec{
			Task: "openfront", Mode: "harness", Settings: settings, Agent: "model",
			Model: &record.Model{
				Name: p.Model.Requested, Provider: p.Model.Provider, BaseURL: "https://openrouter.ai/api/v1",
				API: "openrouter", Reasoning: p.Model.ReasoningEffort, MaxOutputTokens: 512, TimeoutS: 30,
			},
			Limits: record.Limits{MaxCostUSD: p.Scenario.MaxRunCostUSD},
		},
		// The files name the engine by its commit and the prompt by its version, and hold neither.
		Setup: record.Setup{
			Game: "openfront", Scenario: s.Name, Seed: s.Seed, Rules: s.RuleSet().Version, MapName: s.Map,
			Engine: p.Scenario.OpenFront.Commit, PromptHash: p.Model.PromptVersion,
			Width: publishedMapSide, Height: publishedMapSide, Spawn: s.Spawn.Y*publishedMapSide + s.Spawn.X,
		},
	}
}

// spreadHashes gives each step the hashes of its interval. The first step also
// gets those before it, and the last all that follow.
func (p publishedRun) spreadHashes(steps []record.Step, replay publishedReplay) {
	at, latest := 0, -1
	for _, turn := range replay.Turns {
		if turn.Hash == nil {
			continue
		}
		for at+1 < len(steps) && steps[at+1].Offer.Tick <= turn.TurnNumber {
			at++
		}
		latest = turn.TurnNumber
		steps[at].Outcome.Hashes = append(steps[at].Outcome.Hashes, record.Hash{Turn: latest, Value: *turn.Hash})
	}
	last := steps[len(steps)-1].Outcome
	if p.Status != "completed" {
		return // the file does not say which turn its final hash is from
	}
	last.Next = record.Done
	if final := p.Outcome.Ticks - 1; final > latest {
		last.Hashes = append(last.Hashes, record.Hash{Turn: final, Value: p.Outcome.FinalHash})
	}
}

func (p publishedRun) result(b record.Bundle, s scenario.Scenario, territory float64) *record.Result {
	o, players := p.Outcome, b.Run.Setup.Players
	m := &record.Match{
		Won: o.LLMWon, Winner: o.Winner, Placement: o.FinalPlacement, Players: len(players),
		Eliminated: territory == 0, TerritoryPercent: territory, Ticks: o.Ticks, FinalHash: o.FinalHash,
	}
	for _, step := range b.Steps {
		weight := float64(step.Outcome.Tick-step.Offer.Tick) / float64(max(1, o.Ticks-scenario.FirstDecision))
		m.MeanTerritoryPercent += weight * step.Offer.Board.Standings[0].TerritoryPercent
	}
	if o.Winner != "" {
		m.WinType = "conquest"
		if o.Ticks > s.Minutes*60*scenario.TicksPerSecond {
			m.WinType = "timer"
		}
	}
	return &record.Result{Success: b.Run.Status == record.Finished, Summary: m.Summary(), Match: m}
}

type publishedObservation struct {
	LandTiles int
	Self      publishedPlayer
	Opponents []publishedPlayer
}

type publishedPlayer struct {
	ID, Name, Type    string
	TerritoryPercent  float64
	Troops, MaxTroops float64
	Gold              int64 `json:",string"`
}

// roster puts the players in engine order, which is that of the scenario's nations.
func (o publishedObservation) roster(nations []string) []record.Player {
	rivals := slices.SortedStableFunc(slices.Values(o.Opponents), func(a, b publishedPlayer) int {
		return cmp.Compare(slices.Index(nations, a.Name), slices.Index(nations, b.Name))
	})
	var players []record.Player
	for _, p := range slices.Insert(rivals, 0, o.Self) {
		players = append(players, record.Player{ID: p.ID, Name: p.Name, Type: p.Type})
	}
	return players
}

func (o publishedObservation) board() record.Board {
	rivals := slices.SortedStableFunc(slices.Values(o.Opponents), func(a, b publishedPlayer) int {
		return cmp.Compare(b.TerritoryPercent, a.TerritoryPercent)
	})
	var board record.Board
	for _, p := range slices.Insert(rivals, 0, o.Self) {
		board.Standings = append(board.Standings, record.Standing{
			ID: p.ID, TerritoryPercent: p.TerritoryPercent, Gold: p.Gold,
			Troops: engine.Shown(p.Troops), MaxTroops: engine.Shown(p.MaxTroops),
		})
	}
	return board
}
