// Package openfront is the task of winning a match of OpenFront from a menu of
// legal actions. Its Match also carries the screenshot-only baseline.
package openfront

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/memory"
	"github.com/ofb-project/ofb/tasks/openfront/client"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/host"
	"github.com/ofb-project/ofb/tasks/openfront/prompt"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// PracticeNotice goes with every run on the practice arena.
const PracticeNotice = "practice, not OpenFront: for the real game, build OpenFront " + host.Tag +
	" (" + host.Instructions + ") and pass --game DIR"

// Task is one scenario in one copy of the game.
type Task struct {
	// Scenario has its spawn, and its map's name as the game spells it.
	Scenario scenario.Scenario
	// Scripts run in each page after ofb's own.
	Scripts []string
	// IgnoreUser keeps a person's input from a page that the agent plays by mouse.
	IgnoreUser bool
	// TroopScale divides the troops in observations. It starts as the game's UI has it.
	TroopScale float64

	spec    record.Spec
	game    *host.Game
	terrain *host.Map
}

// New checks the scenario, the game, the map and the spawn, with no browser.
// A fault of the scenario's wraps a *scenario.FieldError. The caller closes the Task.
func New(ctx context.Context, spec record.Spec) (*Task, error) {
	s, err := scenario.Of(spec)
	if err != nil {
		return nil, err
	}
	if host.IsPractice(spec.Where) && s.Map != scenario.PracticeMap {
		return nil, record.BadInput("the map %s needs the real game: pass --game or set OFB_GAME", s.Map)
	}
	t := &Task{Scenario: s, TroopScale: engine.TroopScale, spec: spec}
	if t.game, err = host.Open(ctx, spec.Where); err != nil {
		return nil, err
	}
	if err := t.survey(ctx); err != nil {
		_ = t.Close()
		return nil, fmt.Errorf("scenario %s: %w", s.Name, err)
	}
	return t, nil
}

func (t *Task) survey(ctx context.Context) (err error) {
	if t.terrain, err = t.game.Map(ctx, t.Scenario.Map, t.Scenario.Size); err != nil {
		return err
	}
	spawn, err := t.terrain.Spawn(t.Scenario)
	t.Scenario.Map, t.Scenario.Spawn = t.terrain.Name, &spawn
	return err
}

// Close stops serving the game.
func (t *Task) Close() error { return t.game.Close() }

// Open starts the match, to be played from menus.
func (t *Task) Open(ctx context.Context, b *browser.Browser) (tasks.Session, error) {
	match, err := t.Start(ctx, b)
	if err != nil {
		return nil, err
	}
	return &session{Match: match, instructions: t.instructions(), troopScale: t.TroopScale, memory: memory.Memory{Kind: t.spec.Memory}}, nil
}

func (t *Task) instructions() string {
	if t.spec.Prompt != nil {
		return *t.spec.Prompt
	}
	return prompt.Instructions(t.Scenario)
}

// Setup describes the match as played from menus, as far as that is known before it starts.
func (t *Task) Setup() record.Setup { return fromMenus(t.SetupWith(t.instructions())) }

func fromMenus(setup record.Setup) record.Setup {
	setup.Protocol = record.Protocol{"recent_decisions": memory.RecentDecisions, "strategy_length": guard.StrategyLength}
	return setup
}

// SetupWith is Setup under other instructions.
func (t *Task) SetupWith(instructions string) record.Setup {
	s := t.Scenario
	setup := record.Setup{
		Game: "openfront", Scenario: s.Name, Seed: s.Seed, Rules: s.RuleSet().Version,
		MapName: s.Map, Engine: t.game.Engine, Map: t.terrain.Fingerprint, PromptHash: promptHash(instructions),
	}
	if s.Map == scenario.PracticeMap {
		setup.Game, setup.Notice = record.Practice, PracticeNotice
	}
	return setup
}

func promptHash(instructions string) string { return record.Digest([]byte(instructions))[:16] }

// Race times the engine's own tick loop on some turns, with nothing watching: the yardstick for ofb's speed.
func (t *Task) Race(ctx context.Context, b *browser.Browser, turns []engine.Turn, until int) (time.Duration, error) {
	c, err := client.Launch(ctx, b, t.game, StartOf(t.Scenario), client.Options{})
	if err != nil {
		return 0, err
	}
	defer c.Page.Close()
	return c.Actor.Race(ctx, turns, until)
}

// ClientID is the agent's in the game's turns.
const ClientID = "LLMAGENT"

// StartOf words a scenario as the game's single-player screen would.
func StartOf(s scenario.Scenario) engine.Start {
	config := map[string]any{
		"gameMap": s.Map, "gameMapSize": s.Size, "gameMode": "Free For All", "gameType": "Singleplayer",
		"difficulty": s.Difficulty, "nations": s.Nations, "bots": s.Bots, "maxTimerValue": s.Minutes,
		"donateGold": false, "donateTroops": false, "infiniteGold": false, "infiniteTroops": false,
		"instantBuild": false, "randomSpawn": false,
	}
	if s.Nations == 0 {
		config["nations"] = "disabled"
	}
	if s.StartingGold > 0 {
		config["startingGold"] = s.StartingGold
	}
	text, _ := json.Marshal(config) // plain values always marshal
	return engine.Start{GameID: s.Seed, Config: text, Players: []engine.Human{{ClientID: ClientID, Username: s.Player, IsLobbyCreator: true}}}
}

// SpawnTurn is the first turn of a match.
func SpawnTurn(tile int) engine.Turn {
	return engine.Turn{Intents: []json.RawMessage{engine.Intent{Type: engine.IntentSpawn, Tile: &tile}.JSON()}}
}
