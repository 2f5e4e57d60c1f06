package openfront_test

import (
	"context"
	"hash/fnv"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/baselines"
	"github.com/ofb-project/ofb/browser/browsertest"
	"github.com/ofb-project/ofb/guard"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

func open(t testing.TB, spec record.Spec, scripts ...string) tasks.Session {
	t.Helper()
	task, err := openfront.New(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = task.Close() })
	task.Scripts = scripts
	session, err := task.Open(t.Context(), browsertest.Browser(t))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return session
}

// play runs a session until it is done or goOn says to stop. Unlike the real
// loop it goes on after a failed check, so that one match can show many.
func play(t testing.TB, session tasks.Session, agent tasks.Agent, goOn func(record.Step) bool) (steps []record.Step) {
	t.Helper()
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("decision %d: %v", len(steps), err)
		}
	}
	for ctx := t.Context(); ; {
		turns, err := session.Next(ctx)
		must(err)
		plan, err := turns[0].Decide(ctx, func(q *tasks.Question, accept func(record.Reply) error) (bool, error) {
			q.Step = len(steps)
			attempt, err := agent.Answer(ctx, q)
			must(err)
			return true, accept(attempt.Reply)
		})
		must(err)
		outcomes, err := session.Play(ctx, []record.Plan{plan})
		must(err)
		outcome := outcomes[0]
		steps = append(steps, record.Step{Index: len(steps), Offer: turns[0].Offer, Plan: &plan, Outcome: &outcome})
		if goOn != nil && !goOn(steps[len(steps)-1]) || outcome.Next == record.Done {
			return steps
		}
	}
}

// honest is a goOn that fails the test at a failed check.
func honest(t testing.TB) func(record.Step) bool {
	return func(step record.Step) bool {
		t.Helper()
		for _, check := range step.Outcome.Checks {
			if !check.OK {
				t.Errorf("decision %d failed %q: %s", step.Index, check.Name, check.Detail)
			}
		}
		return true
	}
}

func failed(step record.Step) (names []string) {
	for _, check := range step.Outcome.Checks {
		if !check.OK {
			names = append(names, check.Name)
		}
	}
	return names
}

func control(name string) tasks.Agent {
	agent, _ := baselines.Control(name, "TESTSEED")
	return agent
}

func result(t testing.TB, session tasks.Session) record.Match {
	t.Helper()
	r, err := session.Result(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return *r[0].Match
}

type agentFunc func(*tasks.Question) tasks.Pick

func (f agentFunc) Answer(_ context.Context, q *tasks.Question) (record.Attempt, error) {
	return f(q).Attempt(), nil
}

// everyKind lists the kinds of entry under the full rules, as kindOf names them.
var everyKind = []string{
	"expand", "attack", "boat", "boat:neutral", "boat:neutral-largest", "boat:mainland", "boat:structures", "build:front", "counter", "counter-boat", "retreat", "recall", "move",
	"build:City", "build:Defense Post", "build:Port", "build:Factory", "build:SAM Launcher", "build:Missile Silo", "build:Warship",
	"nuke:Atom Bomb", "nuke:Hydrogen Bomb", "nuke:MIRV", "upgrade",
	"alliance:request", "alliance:accept", "alliance:reject", "alliance:break", "alliance:extend", "embargo:start", "embargo:stop",
}

func kindOf(id string) string {
	parts := strings.Split(id, ":")
	if _, site, ok := strings.Cut(parts[1], "-"); ok && parts[1][0] == 'p' {
		parts[1] = site
	}
	if long := parts[0] + ":" + parts[1]; slices.Contains(everyKind, long) {
		return long
	}
	return parts[0]
}

func greedyPick(q *tasks.Question) (pick tasks.Pick) {
	attempt, _ := control("greedy").Answer(context.Background(), q)
	_, _ = guard.PickForm(q.Menu).Read(attempt.Reply, &pick)
	return pick
}

// seeker gives its first slot to the kind of entry on offer that it has used
// least, and plays its second as greedy does, so as to stay alive.
func seeker(seed string, used map[string]int) tasks.Agent {
	hash := fnv.New64a()
	hash.Write([]byte(seed))
	draw := rand.New(rand.NewPCG(hash.Sum64(), 0))
	return agentFunc(func(q *tasks.Question) tasks.Pick {
		greedy := greedyPick(q)
		ids := slices.DeleteFunc(guard.InSlot(q.Menu, 1)[1:], func(id string) bool {
			// An alliance must last to be extended.
			return kindOf(id) == "alliance:break" && used["alliance:break"] >= used["alliance:extend"]
		})
		draw.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
		slices.SortStableFunc(ids, func(a, b string) int { return used[kindOf(a)] - used[kindOf(b)] })
		if len(ids) == 0 || used[kindOf(ids[0])] > 2+q.Step/4 && draw.IntN(4) > 0 {
			return greedy
		}
		used[kindOf(ids[0])]++
		if !q.Allows(ids[0], greedy.Action2) {
			greedy.Action2 = "hold:2"
		}
		return tasks.Pick{Action1: ids[0], Action2: greedy.Action2}
	})
}
