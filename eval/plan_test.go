package eval_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/ofb-project/ofb/eval"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/trial"
)

func named(condition, model, scenario string, seeds, trials int) eval.Cell {
	return cell(condition, scenario, seeds, trials, record.Model{Name: model}, record.Limits{})
}

func order(plan eval.Plan) string {
	var words []string
	for _, u := range plan.Units {
		words = append(words, fmt.Sprint(u.Trial.Condition, u.Scenario, u.Trial.Repeat))
	}
	return strings.Join(words, " ")
}

func shape(plan record.Evaluation) string {
	var words []string
	for _, c := range plan.Cells {
		words = append(words, fmt.Sprintf("%s/%s×%d", c.Condition, c.Scenario, len(c.Trials)))
	}
	return strings.Join(words, " ")
}

func TestConditionsAreInterleavedAndShardsKeepPairsTogether(t *testing.T) {
	plan := mustPlan(t, named("a", "a", "X", 1, 2), named("a", "a", "Y", 1, 2), named("b", "b", "X", 1, 2), named("b", "b", "Y", 1, 1))
	got := []string{order(plan), order(plan.Shard(eval.Shard{Index: 1, Count: 2})), order(plan.Shard(eval.Shard{Index: 2, Count: 2}))}
	if diff := cmp.Diff([]string{"aX1 bX1 bY1 aY1 aX2 bX2 aY2", "aX1 bX1 aX2 bX2", "bY1 aY1 aY2"}, got); diff != "" {
		t.Error(diff)
	}
}

func TestAPlanThatWouldMiscountIsRefused(t *testing.T) {
	for cause, cells := range map[string][]eval.Cell{
		"listed twice":     {named("a", "a", "X", 1, 1), named("a", "b", "X", 1, 1)},
		"the same matches": {named("a", "a", "X", 1, 1), named("b", "a", "X", 1, 1)},
		"more than":        {named("a", "a", "X", 1000, 1000)},
	} {
		_, err := eval.NewPlan("e", cells)
		wantError(t, err, record.ErrInput, cause)
	}
}

func TestATrialsIDFollowsWhatDefinesIt(t *testing.T) {
	id := func(change func(*record.Spec)) string {
		spec := record.Spec{Mode: "harness", Agent: "model", Model: &record.Model{Name: "m"}, Settings: json.RawMessage(`{"name":"a","bots":1,"troops":{"min_force":0.2}}`)}
		change(&spec)
		return trial.Define(spec).ID("SEED", 1)
	}
	same := id(func(s *record.Spec) {
		s.Where, s.Driver, s.View, s.Model.TimeoutS = "/elsewhere", "cdp", true, 99
		s.Settings = json.RawMessage(`{"troops": {"min_force": 0.2}, "bots": 1, "name": "b", "player": "Bob"}`)
	})
	if same != id(func(*record.Spec) {}) {
		t.Error("labels, places or the driver change the ID")
	}
	seen := map[string]bool{same: true}
	for i, change := range []func(*record.Spec){
		func(s *record.Spec) { s.Settings = json.RawMessage(`{"bots":1,"troops":{"min_force":0.3}}`) },
		func(s *record.Spec) { s.Model.Temperature = new(0.0) },
		func(s *record.Spec) { s.Model.Provider = "p" },
		func(s *record.Spec) { s.Prompt = new("") },
		func(s *record.Spec) { s.Mode = "visual" },
		func(s *record.Spec) { s.Manual = true },
		func(s *record.Spec) { s.Limits.MaxCostUSD = 2 },
	} {
		if seen[id(change)] {
			t.Errorf("change %d leaves the ID", i)
		}
		seen[id(change)] = true
	}
}

func TestMergeOnlyAddsUnlessADefinitionHasChanged(t *testing.T) {
	stored := mustPlan(t, named("a", "a", "X", 1, 3), named("a", "a", "Y", 1, 3)).Evaluation
	for _, c := range []struct {
		asked   eval.Cell
		want    string
		changes int
	}{
		{named("a", "a", "X", 1, 1), "a/X×3 a/Y×3", 0},
		{named("a", "a", "X", 2, 2), "a/X×5 a/Y×3", 0},
		{named("b", "b", "X", 1, 1), "a/X×3 a/Y×3 b/X×1", 0},
		{named("renamed", "a", "X", 1, 1), "renamed/X×3 a/Y×3", 0},
		{named("a", "newer", "X", 1, 1), "a/X×1", 2},
	} {
		merged, changes := eval.Merge(stored, mustPlan(t, c.asked).Evaluation)
		if shape(merged) != c.want || len(changes) != c.changes {
			t.Errorf("got %s with %d changes, want %s with %d", shape(merged), len(changes), c.want, c.changes)
		}
		for _, change := range changes {
			if !slices.Equal(change.Terms, []string{"model.name was a, now newer"}) {
				t.Errorf("the change is %q", change.Terms)
			}
		}
	}
}

func TestAdoptReplacesNothingAndAddsNothingTwice(t *testing.T) {
	merged := mustPlan(t, named("a", "a", "X", 1, 1), named("b", "b", "X", 1, 1)).Evaluation
	theirs := mustPlan(t, named("their a", "a", "X", 1, 2), named("b", "another", "X", 1, 1)).Evaluation
	for range 2 {
		if merged = eval.Adopt(merged, theirs); shape(merged) != "a/X×2 b/X×1 b (imported)/X×1" {
			t.Errorf("got %s", shape(merged))
		}
	}
}
