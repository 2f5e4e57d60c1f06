package openfront

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// Name is the Task of a record.Spec.
const Name = "openfront"

// Kind registers the match, as played from menus.
var Kind = tasks.Kind{
	Name: Name, Scenario: Scenario, Seated: scenario.Seated, Memory: true,
	New: func(ctx context.Context, spec record.Spec) (tasks.Task, error) { return New(ctx, spec) },
	Decisions: func(spec record.Spec) int {
		s, err := scenario.Of(spec)
		if err != nil {
			return 0 // New reports it
		}
		return s.Decisions()
	},
}

// Scenario finds a built-in scenario or a file, and the default one if name is empty. Without a game it is played on the practice map.
func Scenario(name, dir string, machine record.Machine) (tasks.Scenario, error) {
	practice := machine.Where == ""
	if practice {
		name = cmp.Or(name, "practice")
	}
	file, err := scenario.Load(cmp.Or(name, "japan"), dir)
	return tasks.Scenario{Name: file.Name, Seed: file.Seed, Locate: file.Locate, Settings: func(seed string) (json.RawMessage, error) {
		s := file.WithSeed(seed)
		if practice {
			s = s.OnPracticeMap()
		}
		if err := s.Validate(); err != nil {
			return nil, record.BadInput("%w", err)
		}
		return json.Marshal(s)
	}}, err
}

// Where says where a recorded match is played again: in the given game, or else in its own.
// A practice match needs none, and any other must never fall back to the practice arena.
func Where(run record.Run, given string) (string, error) {
	if run.Setup.Game == record.Practice {
		return "", nil
	}
	if given = cmp.Or(given, run.Spec.Where); given == "" {
		return "", record.BadInput("this match was played on OpenFront: pass --game or set OFB_GAME")
	}
	return given, nil
}

// ForkSettings returns a run's settings for a fork of it. One under full-1 with the gates of those rules gets those of today's.
func ForkSettings(parent record.Run) (json.RawMessage, error) {
	s, err := scenario.Of(parent.Spec)
	if err != nil || parent.Setup.Rules != "full-1" || s.Troops != s.Under(scenario.Published).Troops {
		return parent.Spec.Settings, err
	}
	return json.Marshal(s.Under(scenario.Full))
}
