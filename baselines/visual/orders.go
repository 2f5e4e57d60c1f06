package visual

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/ofb-project/ofb/baselines/screen"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
)

// moves are the types of intent with which a player plays. The rest, such as
// pausing, run the match and are not the agent's to send.
var moves = []string{
	engine.IntentAttack, engine.IntentBoat, engine.IntentRetreat, engine.IntentRecall, engine.IntentMove,
	engine.IntentBuild, engine.IntentUpgrade, engine.IntentRequest, engine.IntentReject, engine.IntentBreak,
	engine.IntentExtend, engine.IntentEmbargo,
	"embargo_all", "delete_unit", "targetPlayer", "donate_gold", "donate_troops", "emoji", "quick_chat",
}

func readMove(raw json.RawMessage) (intent engine.Intent, ok bool) {
	_ = json.Unmarshal(raw, &intent) // moves that no menu offers have fields of other types
	return intent, slices.Contains(moves, intent.Type)
}

// admit adds moves to a plan while it has room, and records every other intent as dropped.
func admit(plan *record.Plan, intents []json.RawMessage, state *engine.State) {
	for _, raw := range intents {
		if intent, ok := readMove(raw); ok && len(plan.Actions) < screen.IntentsPerDecision {
			plan.Actions = append(plan.Actions, record.Action{ID: actionID(intent), Label: label(intent, state), Intent: raw})
		} else {
			plan.Dropped = append(plan.Dropped, raw)
		}
	}
}

// admitted tests a plan, which may be a stored one, against what admit allows.
func admitted(actions []record.Action) error {
	if len(actions) > screen.IntentsPerDecision {
		return fmt.Errorf("%d intents entered one turn", len(actions))
	}
	for _, action := range actions {
		if intent, ok := readMove(action.Intent); !ok && len(action.Intent) > 0 { // a fork may inherit holds
			return fmt.Errorf("an intent of type %q is not a player's move", intent.Type)
		}
	}
	return nil
}

// menuKinds has the menu's name for each type of intent that it spells otherwise.
var menuKinds = map[string]string{
	engine.IntentRetreat: "retreat", engine.IntentRecall: "recall", engine.IntentMove: "move",
	engine.IntentBuild: "build", engine.IntentUpgrade: "upgrade", "embargo_all": "embargo:all",
	engine.IntentRequest: "alliance:request", engine.IntentReject: "alliance:reject",
	engine.IntentBreak: "alliance:break", engine.IntentExtend: "alliance:extend",
}

// actionID names a move as a menu would, so that reports count both modes alike.
func actionID(intent engine.Intent) string {
	switch {
	case intent.Type == engine.IntentAttack && intent.TargetID.ID == "":
		return "expand"
	case intent.Type == engine.IntentBuild && slices.Contains(engine.Nukes, intent.Unit):
		return "nuke"
	}
	return cmp.Or(menuKinds[intent.Type], intent.Type)
}

func label(intent engine.Intent, state *engine.State) string {
	switch {
	case intent.Type == engine.IntentAttack:
		return fmt.Sprintf("Attack %s with %d troops", state.Name(intent.TargetID.ID), engine.Shown(intent.Troops))
	case intent.Dst != nil:
		x, y := state.XY(*intent.Dst)
		return fmt.Sprintf("Boat to (%d, %d) with %d troops", x, y, engine.Shown(intent.Troops))
	case intent.Type == engine.IntentBuild && intent.Tile != nil:
		x, y := state.XY(*intent.Tile)
		return fmt.Sprintf("%s at (%d, %d)", intent.Unit, x, y)
	}
	return ""
}
