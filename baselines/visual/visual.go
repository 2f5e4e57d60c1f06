// Package visual is the screenshot-only baseline: the same match, loop and
// verifier as harness mode, played with a mouse and a keyboard.
package visual

import (
	"context"
	_ "embed"

	"github.com/ofb-project/ofb/baselines/screen"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/memory"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/host"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
	"github.com/ofb-project/ofb/tasks/openfront/stage"
)

var (
	//go:embed manual.md
	manual string
	//go:embed practice.md
	practiceManual string
)

// Kind registers the match, as played from screenshots.
var Kind = tasks.Kind{
	Name: openfront.Name, Mode: record.VisualMode, Images: true, Memory: true, Scenario: openfront.Scenario, Decisions: openfront.Kind.Decisions,
	New: func(ctx context.Context, spec record.Spec) (tasks.Task, error) { return New(ctx, spec) },
}

// Task is one scenario, played from screenshots.
type Task struct {
	game         *openfront.Task
	display      screen.Display
	instructions string
	spec         record.Spec
}

// New checks spec with no browser. The caller closes the Task.
func New(ctx context.Context, spec record.Spec) (*Task, error) {
	display, err := screen.NewDisplay(spec)
	if err != nil {
		return nil, err
	}
	spec.View = true
	game, err := openfront.New(ctx, spec)
	if err != nil {
		return nil, err
	}
	game.IgnoreUser = true
	return &Task{game, display, instructions(spec, game, display), spec}, nil
}

func instructions(spec record.Spec, game *openfront.Task, display screen.Display) string {
	s, name, book := game.Scenario, "OpenFront", manual+game.Release().Manual
	if host.IsPractice(spec.Where) {
		name, book = "a practice arena", practiceManual
	}
	text := display.Instructions(screen.Briefing{
		Game: name, Player: s.Player, Minutes: s.Minutes, Seconds: float64(s.Interval) / scenario.TicksPerSecond,
		Recalls: spec.Memory == "" || spec.Memory == memory.Notes, OnlyNotes: spec.Memory == "", Converses: spec.Memory == memory.History,
	})
	if spec.Prompt != nil {
		text = *spec.Prompt
	}
	if spec.Manual {
		text += "\n" + book
	}
	return text
}

// MeasureAs is that of the game's task.
func (t *Task) MeasureAs(run record.Run) { t.game.MeasureAs(run) }

// Close stops serving the game.
func (t *Task) Close() error { return t.game.Close() }

// Setup describes the match as far as that is known before it starts.
func (t *Task) Setup() record.Setup { return t.fromScreenshots(t.game.SetupWith(t.instructions)) }

func (t *Task) fromScreenshots(setup record.Setup) record.Setup {
	setup.Protocol = record.Protocol{
		"commands": screen.CommandsPerDecision, "orders": screen.IntentsPerDecision, "notes_kept": screen.NotesKept, "note_length": screen.NoteLength,
		"scroll": screen.MaxScroll, "key_hold_ms": int(keyHold.Milliseconds()), "viewport_width": browser.ViewportWidth, "viewport_height": browser.ViewportHeight,
	}
	if t.spec.Prompted() {
		setup.Protocol["command_schema"] = screen.SchemaVersion
	}
	return setup
}

// Open starts the match.
func (t *Task) Open(ctx context.Context, b *browser.Browser) (tasks.Session, error) {
	return t.open(ctx, b)
}

func (t *Task) open(ctx context.Context, b *browser.Browser) (*session, error) {
	match, err := t.game.Start(ctx, b, stage.StillScript())
	if err != nil {
		return nil, err
	}
	still, err := stage.NewStill(ctx, match.Client.Page)
	if err != nil {
		_ = match.Close()
		return nil, err
	}
	return &session{Match: match, task: t, input: input{match.Client.Page, still}, memory: memory.Memory{Kind: t.spec.Memory}}, nil
}

type session struct {
	*openfront.Match
	task   *Task
	input  input
	notes  screen.Notes
	memory memory.Memory
	// decided is set once the open step's inputs are the agent's, and not a replay's.
	decided bool
}

func (s *session) Setup() record.Setup {
	return s.task.fromScreenshots(s.SetupWith(s.task.instructions))
}

func (s *session) Next(ctx context.Context) ([]tasks.Turn, error) {
	// The agent has not acted yet, so no intent that turns up here is its own.
	unasked, err := s.input.still.Settle(ctx)
	if err != nil {
		return nil, err
	}
	s.decided = false
	return []tasks.Turn{{
		Offer: record.Offer{Tick: s.State.Tick, Board: s.Board()},
		Decide: func(ctx context.Context, ask tasks.Ask) (record.Plan, error) {
			return s.decide(ctx, ask, record.Plan{Actions: []record.Action{}, Dropped: unasked})
		},
	}}, nil
}

// look returns what the agent sees now.
func (s *session) look(ctx context.Context) ([]byte, error) {
	shot, err := s.input.still.Screenshot(ctx, s.State.Tick)
	if err != nil {
		return nil, err
	}
	return s.task.display.Scale(shot)
}
