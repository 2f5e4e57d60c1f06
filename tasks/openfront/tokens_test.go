package openfront_test

import (
	"slices"
	"testing"

	"github.com/tiktoken-go/tokenizer"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/archive"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

const tokenBudget = 1300

var o200k, _ = tokenizer.Get(tokenizer.O200kBase)

// tally counts o200k tokens: the instructions, the message and the schema of each prompt.
type tally []int

func (t *tally) add(tb testing.TB, p record.Prompt) {
	n, err := o200k.Count(p.Instructions + "\n" + p.Messages[0].Text + "\n" + string(p.Schema))
	if err != nil {
		tb.Fatal(err)
	}
	*t = append(*t, n)
}

func (t tally) mean() float64 {
	sum := 0
	for _, n := range t {
		sum += n
	}
	return float64(sum) / float64(len(t))
}

// countReplay asks for the prompt at each of a published run's decisions, and then plays what that run played.
func countReplay(t *testing.T, path, name string) (counts tally) {
	file, err := archive.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	session := open(t, gametest.Spec(gametest.Real(t), gametest.Scenario(t, name)))
	defer session.Close()
	for _, stored := range file.Steps {
		turns, err := session.Next(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		q, _ := turns[0].Question(t.Context())
		counts.add(t, q.Prompt)
		if _, err := session.Play(t.Context(), []record.Plan{*stored.Plan}); err != nil {
			t.Fatal(err)
		}
	}
	return counts
}

// CI takes a run whose prompts are a little above the mean, and OFB_TEST_LONG all twenty.
func TestPromptsAreLeanOnThePublishedDecisions(t *testing.T) {
	paths := gametest.Published(t, "9fa0")
	if gametest.IsLong() {
		paths = gametest.Published(t, "")
	}
	var published, full tally
	for _, path := range paths {
		published, full = append(published, countReplay(t, path, "japan-v5")...), append(full, countReplay(t, path, "japan")...)
	}
	t.Logf("%d decisions: published rules %.0f tokens (most %d), full rules %.0f (most %d)",
		len(published), published.mean(), slices.Max(published), full.mean(), slices.Max(full))
	if published.mean() > tokenBudget || full.mean() > tokenBudget {
		t.Error("over budget")
	}
}

// Six rivals are shown, where Japan has three, and their rows and entries are all that a crowd may add.
func TestPromptsAreLeanOnACrowdedMap(t *testing.T) {
	s := scenario.Defaults()
	s.Name, s.Map, s.Nations, s.Bots, s.Minutes = "crowded", "World", 60, 400, 4
	if gametest.IsLong() {
		s.Minutes = 20
	}
	var counts tally
	troopMoves := 0
	counting := agentFunc(func(q *tasks.Question) (pick tasks.Pick) {
		counts.add(t, q.Prompt)
		if pick = greedyPick(q); pick.Action2 != "hold:2" {
			troopMoves++
		}
		return pick
	})
	play(t, open(t, gametest.Spec(gametest.Real(t), s)), counting, honest(t))
	t.Logf("%d decisions, %d with a troop move: %.0f tokens (most %d)", len(counts), troopMoves, counts.mean(), slices.Max(counts))
	if counts.mean() > 1.3*tokenBudget || troopMoves == 0 {
		t.Error("over budget, or of no use")
	}
}
