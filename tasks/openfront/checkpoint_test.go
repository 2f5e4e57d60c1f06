package openfront_test

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/baselines"
	"github.com/ofb-project/ofb/browser"
	"github.com/ofb-project/ofb/browser/browsertest"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/harness/whatif"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

var walks = flag.Int("walks", 0, "take so many long walks through each kind of match, and replay every line of them")

// line is a match from its start, with each seat's part of each step.
type line [][]record.Step

func (l line) plans(index int) (plans []record.Plan) {
	for _, step := range l[index] {
		plans = append(plans, *step.Plan)
	}
	return plans
}

func (l line) over() bool { return len(l) > 0 && l[len(l)-1][0].Outcome.Next == record.Done }

// then plays one more step, with the plans that choose makes from its turns.
func (l line) then(t *testing.T, session tasks.Session, choose func([]tasks.Turn) []record.Plan) line {
	turns, err := session.Next(t.Context())
	check(t, err)
	plans := choose(turns)
	outcomes, err := session.Play(t.Context(), plans)
	check(t, err)
	steps := make([]record.Step, len(turns))
	for seat, turn := range turns {
		turn.Offer.Board.Frame = nil // the first is made before any checkpoint
		steps[seat] = record.Step{Index: len(l), Offer: turn.Offer, Plan: &plans[seat], Outcome: &outcomes[seat]}
	}
	return append(slices.Clip(l), steps)
}

// walk plays, saves, restores and skips at random. It returns the lines that it left, and the last.
func walk(t *testing.T, session tasks.Rewinder, draw *rand.Rand, moves int, used map[string]int) (lines []line) {
	type saved struct {
		tasks.Checkpoint
		line line
	}
	ctx, agent := t.Context(), seeker(fmt.Sprint(draw.Uint64()), used)
	var now line
	var all []saved
	choose := func(turns []tasks.Turn) (plans []record.Plan) {
		for _, turn := range turns {
			plan, err := turn.Decide(ctx, func(q *tasks.Question, accept func(record.Reply) error) (bool, error) {
				q.Step = len(now)
				attempt, _ := agent.Answer(ctx, q)
				return true, accept(attempt.Reply)
			})
			check(t, err)
			plans = append(plans, plan)
		}
		return plans
	}
	for move := range moves {
		checkpoint, err := session.Save(ctx)
		check(t, err)
		all = append(all, saved{checkpoint, now})
		for n := 1 + draw.IntN(8); n > 0 && !now.over(); n-- {
			now = now.then(t, session, choose)
		}
		if move == moves-1 {
			break
		}
		// Most often it goes a little way back, and otherwise to any checkpoint of any line.
		switch to := all[max(0, len(all)-1-draw.IntN(2))]; draw.IntN(6) {
		case 0:
			to = all[draw.IntN(len(all))]
			fallthrough
		case 1, 2:
			check(t, to.Restore(ctx))
			lines, now = append(lines, now), to.line
		case 3:
			to = all[draw.IntN(2)*(len(all)-1)]
			check(t, to.Restore(ctx))
			for i := len(to.line); i < len(now); i++ {
				outcomes, err := session.Skip(ctx, now.plans(i))
				check(t, err)
				if !slices.Equal(outcomes[0].Hashes, now[i][0].Outcome.Hashes) {
					t.Fatalf("skipping decision %d gave other hashes", i)
				}
			}
		}
	}
	return append(lines, now)
}

func TestSavesAndRestoresPlayAsAReplayDoes(t *testing.T) {
	compact := func(gameMap, difficulty string, nations, bots, seats, gold int) scenario.Scenario {
		s := scenario.Defaults()
		s.Map, s.Size, s.Difficulty, s.Nations, s.Bots, s.Seats, s.StartingGold = gameMap, "Compact", difficulty, nations, bots, seats, gold
		return s
	}
	for name, s := range map[string]scenario.Scenario{
		"practice":  gametest.Scenario(t, "practice"),
		"crowded":   compact("World", "Easy", 12, 100, 0, 0),
		"naval":     compact("Four Islands", "Hard", 4, 4, 0, 3_000_000),
		"nuclear":   compact("Iceland", "Impossible", 4, 0, 0, 500_000_000),
		"many-seat": compact("Pangaea", "Medium", 2, 6, 6, 1_000_000),
	} {
		t.Run(name, func(t *testing.T) {
			spec, moves, used, steps := gametest.Spec("", s), 5, map[string]int{}, 0
			if name != "practice" {
				spec.Where = gametest.Real(t)
			}
			if *walks > 0 {
				moves = 20
			}
			for seed := range max(1, *walks) {
				session := open(t, spec)
				lines := walk(t, session.(tasks.Rewinder), rand.New(rand.NewPCG(uint64(seed), 7)), moves, used)
				check(t, session.Close())
				if *walks == 0 {
					lines = lines[len(lines)-1:]
				}
				for _, want := range lines {
					replayLine(t, openfront.Unstored(open(t, spec)), want)
					steps += len(want)
				}
			}
			t.Logf("%d decisions replayed; tried %q", steps, slices.Sorted(maps.Keys(used)))
		})
	}
}

func replayLine(t *testing.T, session tasks.Session, want line) {
	defer session.Close()
	var got line
	for i := range want {
		got = got.then(t, session, func([]tasks.Turn) []record.Plan { return want.plans(i) })
		a, _ := json.Marshal(got[i])
		b, _ := json.Marshal(want[i])
		if at := commonStart(a, b); at < max(len(a), len(b)) {
			t.Fatalf("decision %d is replayed as\n%.400s\nand was played as\n%.400s", i, a[max(0, at-200):], b[max(0, at-200):])
		}
	}
}

func commonStart(a, b []byte) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}

func TestAWrongRestoreFallsBackToReplay(t *testing.T) {
	spec := gametest.Spec("", gametest.Scenario(t, "practice"))
	spec.Agent, spec.Limits.MaxDecisions = "greedy", 4
	pool := &harness.Pool{Launch: func(context.Context) (*browser.Browser, error) { return browsertest.Browser(t), nil }}
	job := harness.Job{Registry: harness.Registry{Tasks: []tasks.Kind{openfront.Kind}, Agents: baselines.Kinds}, Browsers: pool}
	var parent record.Bundle
	played := job
	played.Hooks.AfterVerify = func(_ context.Context, _ tasks.Session, _ record.Run, step record.Step) error {
		parent.Steps = append(parent.Steps, step)
		return nil
	}
	parent.Run, _ = harness.Run(t.Context(), played, record.Run{Spec: spec})
	job.Parent, spec.Limits.MaxDecisions = []record.Bundle{parent}, 2

	explore := func(scripts ...string) (ranking string, notes []string) {
		task, err := openfront.New(t.Context(), spec)
		check(t, err)
		defer task.Close()
		task.Scripts, job.Task, job.Hooks.Notify = scripts, task, func(note string) { notes = append(notes, note) }
		branches, err := whatif.Explore(t.Context(), job, []record.Run{{Spec: spec, Fork: &record.Fork{At: 2}}}, 0, 1, func(int, int) {})
		check(t, err)
		return fmt.Sprint(branches), notes
	}
	want, notes := explore()
	if notes != nil {
		t.Errorf("a sound engine: %q", notes)
	}
	// This engine keeps something where no checkpoint looks, and gives a rival a troop in each turn that it has met before.
	got, notes := explore(gametest.Tamper(gametest.AfterReceipt, `(intents, n, game) => {
		const again = n <= (globalThis.met ?? 0);
		globalThis.met = Math.max(n, globalThis.met ?? 0);
		if (again) game.allPlayers()[1].men++;
		return intents;
	}`))
	if got != want || len(notes) != 1 || !strings.Contains(notes[0], "the replay parts from the stored run in decision 2") {
		t.Errorf("got %s after %q\nwant %s", got, notes, want)
	}
}
