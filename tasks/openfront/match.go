package openfront

import (
	"context"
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

// Match is a game under way, however its intents are chosen: Advance sends
// them and judges what came of them.
type Match struct {
	Client   *client.Client
	Scenario scenario.Scenario
	// State is the game as last read by the first seat. Time stands still until the next Advance.
	State *engine.State
	// Decision counts the decisions verified.
	Decision int

	// lagging is set if the page takes each interval's updates later, while the agent thinks.
	lagging bool
	// unstored is set once the match is only tried out, so that it needs no frames, and no winner after its seats are out.
	unstored bool
	// window is nil unless the browser is headed.
	window *stage.Window
	setup  record.Setup
	sides  []*side
	// withFallout says which land its shares are taken of.
	withFallout bool
	// ordered is the turn last sent, and until the tick that it is to be played to.
	ordered engine.Turn
	until   int
	// hashes have yet to go into an outcome.
	hashes []record.Hash
}

// side is one seat's part in a Match.
type side struct {
	// state is the game as last read, and before as it was at the last decision.
	state, before *engine.State
	tracker       track.Tracker
	// cases has a list for each decision.
	cases [][]*verify.Case
	// tileTicks sums its land over time, as if there were no fallout.
	tileTicks float64
	// alliances counts them, and betrayed those that others broke.
	alliances record.Alliances
	betrayed  int
}

func newMatch(c *client.Client, s scenario.Scenario) *Match {
	m := &Match{Client: c, Scenario: s, withFallout: s.RuleSet().WithFallout}
	for range s.Names() {
		m.sides = append(m.sides, &side{tracker: track.Tracker{CountOnce: s.RuleSet().CountOnce}})
	}
	return m
}

// Start opens a page, spawns the seats and stands at the first decision. The caller closes the Match.
func (t *Task) Start(ctx context.Context, b *browser.Browser, scripts ...string) (*Match, error) {
	options := client.Options{View: t.specs[0].View, IgnoreUser: t.IgnoreUser, Scripts: slices.Concat(t.Scripts, scripts)}
	// Only a window, or a caller that brings scripts to take pictures, needs pixels.
	options.Unseen = !b.Headed() && len(scripts) == 0
	if b.Headed() {
		options.View, options.Scripts = true, append(options.Scripts, stage.Script())
	}
	c, err := client.Launch(ctx, b, t.game, StartOf(t.Scenario), options)
	if err != nil {
		return nil, err
	}
	m := newMatch(c, t.Scenario)
	m.lagging, m.withFallout = options.View && options.Unseen, m.withFallout || t.withFallout
	spawns, err := t.place(ctx, c.Reader)
	if err == nil {
		err = m.spawn(ctx, spawns, t.terrain.Width)
	}
	if err == nil && b.Headed() {
		m.window = stage.NewWindow(c.Page)
		err = m.window.Show(ctx)
	}
	if err != nil {
		_ = m.Close()
		return nil, err
	}
	m.setup = t.setup(m)
	return m, nil
}

// place returns the seats' spawns. Only the engine knows which nations a seed brings.
func (t *Task) place(ctx context.Context, game client.Reader) ([]scenario.Point, error) {
	if s := t.Scenario; s.Room == 0 || s.Shared() || s.Map == scenario.PracticeMap {
		return t.spawns, nil
	}
	nations, err := game.Nations(ctx)
	return []scenario.Point{t.terrain.SpawnAmong(t.Scenario.Seed, nations, t.Scenario.Room)}, err
}

func (m *Match) spawn(ctx context.Context, spawns []scenario.Point, width int) error {
	var tiles []int
	for _, p := range spawns {
		tiles = append(tiles, p.Y*width+p.X)
	}
	if err := m.Client.Actor.Play(ctx, []engine.Turn{SpawnTurn(tiles...)}, scenario.FirstDecision); err != nil {
		return err
	}
	if err := m.read(ctx); err != nil {
		return err
	}
	for seat, p := range spawns {
		if !m.State.Players[seat].Alive() {
			return record.BadInput("the spawn at (%d, %d) got no land, as a rival starts there: choose another", p.X, p.Y)
		}
	}
	var names []string
	for _, p := range m.State.Players[len(spawns):] {
		names = append(names, p.Name)
	}
	if want := m.Scenario.Opponents; want != nil && !slices.Equal(slices.Sorted(slices.Values(names)), slices.Sorted(slices.Values(want))) {
		return record.BadInput("the roster has drifted: scenario %s expects %s, and this copy of the game gives %s",
			m.Scenario.Name, strings.Join(want, ", "), strings.Join(names, ", "))
	}
	return nil
}

func (t *Task) setup(m *Match) record.Setup {
	setup, state := t.Setup(), m.State
	setup.Width, setup.Height, setup.Spawn = state.Width, state.Height, state.Spawn
	for _, p := range state.Players {
		setup.Players = append(setup.Players, record.Player{ID: p.ID, Name: p.Name, Type: p.Type})
	}
	for seat, side := range m.sides[1:] {
		setup.Players[1+seat].Spawn = side.state.Spawn
	}
	return setup
}

// SetupWith describes the match as played under some instructions.
func (m *Match) SetupWith(instructions string) record.Setup {
	setup := m.setup
	setup.PromptHash = PromptHash(instructions)
	return setup
}

// Window returns what shows the match to a person, or nil if the browser is headless.
func (m *Match) Window() *stage.Window { return m.window }

// Close discards the page.
func (m *Match) Close() error { return m.Client.Page.Close() }

// read waits for the engine and takes its state.
func (m *Match) read(ctx context.Context) error {
	every := (m.Scenario.Decisions() + keptFrames - 1) / keptFrames
	states, err := m.Client.Reader.States(ctx, m.Decision%every == 0 && !m.unstored)
	if err != nil {
		return err
	}
	for seat, side := range m.sides {
		if was := side.state; was != nil {
			side.tileTicks += float64(was.Self().Tiles*(states[seat].Tick-was.Tick)) * (float64(was.LandTiles) / float64(was.Land(m.withFallout)))
		}
		side.state = states[seat]
		side.countAlliances()
	}
	m.State = states[0]
	// The game's own records keep every hundredth turn's.
	for _, hash := range m.State.Journal.Hashes {
		if hash.Turn%100 == 0 {
			m.hashes = append(m.hashes, hash)
		}
	}
	return nil
}
