// Package openfront is the task of winning a match of OpenFront from a menu of
// legal actions. Its Match also carries the screenshot-only baseline.
package openfront

import (
	"context"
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
	"github.com/ofb-project/ofb/tasks/openfront/release"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// PracticeNotice goes with every run on the practice arena.
const PracticeNotice = "practice, not OpenFront: for the real game, build OpenFront " + release.Tag +
	" (" + release.Instructions + ") and pass --game DIR"

// Task is one scenario in one copy of the game.
type Task struct {
	// Scenario has its map's name as the game spells it.
	Scenario scenario.Scenario
	// Scripts run in each page after ofb's own.
	Scripts []string
	// IgnoreUser keeps a person's input from a page that the agent plays by mouse.
	IgnoreUser bool

	// specs has one for each seat.
	specs   []record.Spec
	game    *host.Game
	terrain *host.Map
	spawns  []scenario.Point
	// troopScale divides the troops in observations, and withFallout takes shares of all the land whatever the rules.
	troopScale  float64
	withFallout bool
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
	t := &Task{Scenario: s, troopScale: engine.TroopScale, specs: []record.Spec{spec}}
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
	if s := t.Scenario; s.Nations+s.Bots == 0 && !s.Shared() {
		return record.BadInput("%w", &scenario.FieldError{Field: "nations", Problem: "a match needs at least one nation, bot or other seat"})
	}
	if t.terrain, err = t.game.Map(ctx, t.Scenario.Map, t.Scenario.Size); err != nil {
		return err
	}
	t.Scenario.Map = t.terrain.Name
	t.spawns, err = t.terrain.Spawns(t.Scenario)
	return err
}

// MeasureAs has the task give its figures as the harness or the rules that played a run gave them, so that the two compare.
func (t *Task) MeasureAs(run record.Run) {
	if t.withFallout = run.Setup.Rules == "full-1"; run.Origin == record.FromPublished {
		t.troopScale = 1
	}
}

// Release is the known release that the game is most like.
func (t *Task) Release() release.Release { return t.game.Release }

// Close stops serving the game.
func (t *Task) Close() error { return t.game.Close() }

// Open starts the match, to be played from menus.
func (t *Task) Open(ctx context.Context, b *browser.Browser) (tasks.Session, error) {
	match, err := t.Start(ctx, b)
	if err != nil {
		return nil, err
	}
	s := newSession(match, t.troopScale)
	for i, seat := range s.seats {
		spec := t.specs[min(i, len(t.specs)-1)]
		seat.instructions, seat.memory.Kind = t.instructions(spec), spec.Memory
	}
	return s, nil
}

func (t *Task) instructions(spec record.Spec) string { return instructions(spec, t.Scenario) }

func instructions(spec record.Spec, s scenario.Scenario) string {
	if spec.Prompt != nil {
		return *spec.Prompt
	}
	return prompt.Instructions(s)
}

// Seat gives each seat its own instructions and memory.
func (t *Task) Seat(specs []record.Spec) { t.specs = specs }

// SetupOf is a session's Setup under one seat's instructions.
func (t *Task) SetupOf(seat int, setup record.Setup) record.Setup {
	setup.PromptHash = PromptHash(t.instructions(t.specs[seat]))
	return setup
}

// Setup describes the match as played from menus, as far as that is known before it starts.
func (t *Task) Setup() record.Setup { return fromMenus(t.SetupWith(t.instructions(t.specs[0]))) }

func fromMenus(setup record.Setup) record.Setup {
	setup.Protocol = record.Protocol{"recent_decisions": memory.RecentDecisions, "strategy_length": guard.StrategyLength}
	return setup
}

// SetupWith is Setup under other instructions.
func (t *Task) SetupWith(instructions string) record.Setup {
	s := t.Scenario
	setup := record.Setup{
		Game: "openfront", Scenario: s.Name, Seed: s.Seed, Rules: s.RuleSet().Version,
		MapName: s.Map, Engine: t.game.Engine, Release: t.game.Release.Name(), Map: t.terrain.Fingerprint, PromptHash: PromptHash(instructions),
	}
	if s.Map == scenario.PracticeMap {
		setup.Game, setup.Notice = record.Practice, PracticeNotice
	}
	return setup
}

// PromptHash is that of a Setup.
func PromptHash(instructions string) string { return record.Digest([]byte(instructions))[:16] }

// Race times the engine's own tick loop on some turns, with nothing watching: the yardstick for ofb's speed.
func (t *Task) Race(ctx context.Context, b *browser.Browser, turns []engine.Turn, until int) (time.Duration, error) {
	c, err := client.Launch(ctx, b, t.game, StartOf(t.Scenario), client.Options{})
	if err != nil {
		return 0, err
	}
	defer c.Page.Close()
	return c.Actor.Race(ctx, turns, until)
}
