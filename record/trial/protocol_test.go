package trial_test

import (
	"encoding/json"
	"maps"
	"testing"

	"github.com/ofb-project/ofb/agents/model"
	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/trial"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

func TestEachSettingOfTheProtocolIsPartOfATrial(t *testing.T) {
	practice, _ := scenario.Builtin("practice")
	settings, _ := json.Marshal(practice)
	spec := record.Spec{Mode: record.HarnessMode, Settings: settings, Model: &record.Model{Name: "m"}}
	task, err := openfront.New(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	defer task.Close()
	define := func(setup record.Setup) trial.Definition {
		d := trial.Define(spec)
		d.AddSetup(spec, setup)
		return d
	}
	setup := harness.Registry{Agents: []harness.AgentKind{model.Kind(nil)}}.Setup(record.Spec{Agent: record.ModelAgent}, task.Setup())
	now := define(setup)
	stored := maps.Clone(now)
	delete(stored, "protocol.reader")
	stored["model.reasoning"], stored["model.max_output_tokens"] = "none", "512"
	stored["game.rules"], stored["game.prompt"], stored["scenario.troops.min_force"] = "full-1", "other", "0.2"
	if !stored.Precedes(now) || setup.Protocol["retries"] == 0 || setup.Protocol["recent_decisions"] == 0 {
		t.Fatalf("%v does not precede %v under %v", stored, now, setup.Protocol)
	}
	for name := range setup.Protocol {
		changed := setup
		changed.Protocol = maps.Clone(setup.Protocol)
		changed.Protocol[name]++
		if d := define(changed); d.ID("seed", 1) == now.ID("seed", 1) || stored.Precedes(d) {
			t.Errorf("a trial stays the same under another %s", name)
		}
	}
}
