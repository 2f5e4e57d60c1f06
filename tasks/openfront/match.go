package openfront

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/client"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
	"github.com/ofb-project/ofb/tasks/openfront/stage"
	"github.com/ofb-project/ofb/tasks/openfront/track"
	"github.com/ofb-project/ofb/verify"
)

// keptFrames is about the most map frames that are kept of a match.
const keptFrames = 120

// Match is a game under way, however its intents are chosen: Commit sends
// them and Verify judges what came of them.
type Match struct {
	Client   *client.Client
	Scenario scenario.Scenario
	// State is the game as last read. Time stands still until the next Commit.
	State *engine.State
	// Decision counts the decisions verified.
	Decision int

	// lagging is set if the page takes each interval's updates later, while the agent thinks.
	lagging bool
	// window is nil unless the browser is headed.
	window  *stage.Window
	setup   record.Setup
	tracker track.Tracker
	// cases has a list for each decision.
	cases [][]*verify.Case
	// ordered is the turn last sent, and until the tick that it is to be played to.
	ordered engine.Turn
	until   int
	// hashes have yet to go into an outcome.
	hashes []record.Hash
	// tileTicks sums the agent's land over time.
	tileTicks float64
}

// Start opens a page, spawns the agent and stands at the first decision. The caller closes the Match.
func (t *Task) Start(ctx context.Context, b *browser.Browser, scripts ...string) (*Match, error) {
	options := client.Options{View: t.spec.View, IgnoreUser: t.IgnoreUser, Scripts: slices.Concat(t.Scripts, scripts)}
	// Only a window, or a caller that brings scripts to take pictures, needs pixels.
	options.Unseen = !b.Headed() && len(scripts) == 0
	if b.Headed() {
		options.View, options.Scripts = true, append(options.Scripts, stage.Script())
	}
	c, err := client.Launch(ctx, b, t.game, StartOf(t.Scenario), options)
	if err != nil {
		return nil, err
	}
	m := &Match{Client: c, Scenario: t.Scenario, lagging: options.View && options.Unseen}
	if err = m.spawn(ctx, t.terrain.Width); err == nil && b.Headed() {
		m.window = stage.NewWindow(c.Page)
		err = m.window.Show(ctx)
	}
	if err != nil {
		_ = m.Close()
		return nil, err
	}
	m.setup = t.setup(m.State)
	return m, nil
}

func (m *Match) spawn(ctx context.Context, width int) error {
	turn := SpawnTurn(m.Scenario.Spawn.Y*width + m.Scenario.Spawn.X)
	if err := m.Client.Actor.Play(ctx, []engine.Turn{turn}, scenario.FirstDecision); err != nil {
		return err
	}
	if err := m.read(ctx); err != nil {
		return err
	}
	if !m.State.Self().Alive() {
		return record.BadInput("the spawn at (%d, %d) got no land, as a rival starts there: choose another", m.Scenario.Spawn.X, m.Scenario.Spawn.Y)
	}
	var names []string
	for _, p := range m.State.Players[1:] {
		names = append(names, p.Name)
	}
	if want := m.Scenario.Opponents; want != nil && !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(want))) {
		return record.BadInput("the roster has drifted: scenario %s expects %s, and this copy of the game gives %s",
			m.Scenario.Name, strings.Join(want, ", "), strings.Join(names, ", "))
	}
	return nil
}

func (t *Task) setup(state *engine.State) record.Setup {
	setup := t.Setup()
	setup.Width, setup.Height, setup.Spawn = state.Width, state.Height, state.Spawn
	for _, p := range state.Players {
		setup.Players = append(setup.Players, record.Player{ID: p.ID, Name: p.Name, Type: p.Type})
	}
	return setup
}

// SetupWith describes the match as played under some instructions.
func (m *Match) SetupWith(instructions string) record.Setup {
	setup := m.setup
	setup.PromptHash = promptHash(instructions)
	return setup
}

// Window returns what shows the match to a person, or nil if the browser is headless.
func (m *Match) Window() *stage.Window { return m.window }

// Close discards the page.
func (m *Match) Close() error { return m.Client.Page.Close() }

// read waits for the engine and takes its state.
func (m *Match) read(ctx context.Context) error {
	every := (m.Scenario.Decisions() + keptFrames - 1) / keptFrames
	state, err := m.Client.Reader.State(ctx, m.Decision%every == 0)
	if err != nil {
		return err
	}
	if m.State != nil {
		m.tileTicks += float64(m.State.Self().Tiles * (state.Tick - m.State.Tick))
	}
	m.State = state
	// The game's own records keep every hundredth turn's.
	for _, hash := range state.Journal.Hashes {
		if hash.Turn%100 == 0 {
			m.hashes = append(m.hashes, hash)
		}
	}
	return nil
}

// commit puts the actions' intents in this decision's turn, and sets the engine running to the next decision.
func (m *Match) commit(ctx context.Context, actions []record.Action) error {
	if m.State.Winner != "" {
		return errors.New("the match is over")
	}
	m.ordered = engine.Turn{Number: m.State.Tick}
	for _, action := range actions {
		if len(action.Intent) > 0 {
			m.ordered.Intents = append(m.ordered.Intents, action.Intent)
		}
	}
	m.until = m.State.Tick + m.Scenario.Interval
	if m.Decision+1 >= m.Scenario.Decisions() {
		m.until = m.Scenario.LastTick()
	}
	m.cases = append(m.cases, m.tracker.Submit(m.Decision, actions, m.State))
	if err := m.Client.Actor.Play(ctx, []engine.Turn{m.ordered}, m.until); err != nil || m.window == nil {
		return err
	}
	return m.window.Play(ctx)
}

// Promise is what a menu guarantees of its actions, and inputs by mouse do not.
type Promise struct {
	// Floor is the troops that stay at home.
	Floor float64
}

// Advance plays one decision's actions, and judges them. With a promise, it also checks that
// every action took effect or has a cause, and that the reserve held. Once the
// agent is eliminated, the match is played out.
func (m *Match) Advance(ctx context.Context, actions []record.Action, promise *Promise) (record.Outcome, error) {
	if err := m.commit(ctx, actions); err != nil {
		return record.Outcome{}, err
	}
	before := m.State
	m.Decision++
	if err := m.read(ctx); err != nil {
		return record.Outcome{}, err
	}
	report := m.tracker.Follow(m.State)
	outcome := record.Outcome{Next: record.Continue, Verdicts: report.Verdicts, Checks: m.checks(before, report, promise)}
	for !m.State.Self().Alive() && m.State.Winner == "" && m.State.Tick < m.Scenario.LastTick() {
		if err := m.Client.Actor.Play(ctx, nil, min(m.State.Tick+client.PlayTicks, m.Scenario.LastTick())); err != nil {
			return outcome, err
		}
		if err := m.read(ctx); err != nil {
			return outcome, err
		}
		outcome.Verdicts = append(outcome.Verdicts, m.tracker.Follow(m.State).Verdicts...)
	}
	if m.State.Winner != "" || m.State.Tick >= m.Scenario.LastTick() {
		outcome.Next = record.Done
		last, err := m.lastViewCheck(ctx)
		if err != nil {
			return outcome, err
		}
		outcome.Checks = append(outcome.Checks, last...)
	}
	outcome.Tick, outcome.Hashes, m.hashes = m.State.Tick, slices.Compact(append(m.hashes, m.State.Hash)), nil
	return outcome, nil
}
