package viewer

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/record/store"
	"github.com/ofb-project/ofb/tasks/openfront/action"
)

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// The sample map has as many cells as a real frame.
const (
	mapSide  = 2500
	cellSide = 6
)

var samplePlayers = []record.Player{{ID: "me", Name: "Agent"}, {ID: "rival", Name: "Rival"}}

// sampleFrame is an archipelago of which the agent holds the west, up to a
// share, and the rival the east.
func sampleFrame(share float64) *record.Frame {
	const side = (mapSide + cellSide - 1) / cellSide
	frame := &record.Frame{Cell: cellSide, Units: []record.Marker{{Type: "City", Tile: 300*mapSide + 100}}}
	var value, length uint64
	for i := range side * side {
		x, y, next := float64(i%side), float64(i/side), uint64(0)
		switch {
		case math.Sin(x/23)+math.Sin(y/17) < -0.9:
		case x < share*side:
			next = 2
		case x > 0.9*side:
			next = 3
		default:
			next = 1
		}
		if next != value {
			frame.Runs = binary.AppendUvarint(binary.AppendUvarint(frame.Runs, value), length)
			value, length = next, 0
		}
		length++
	}
	frame.Runs = binary.AppendUvarint(binary.AppendUvarint(frame.Runs, value), length)
	return frame
}

func sampleBoard(i int) record.Board {
	share := 5 + float64(i)*0.7
	return record.Board{Frame: sampleFrame(share / 100), Standings: []record.Standing{
		{ID: "me", TerritoryPercent: share, Troops: 500, MaxTroops: 1000},
		{ID: "rival", TerritoryPercent: 10, Troops: 300, MaxTroops: 800},
	}}
}

var (
	hold   = record.Action{ID: "hold:2", Label: "Hold"}
	expand = record.Action{ID: "expand:neutral:100", Label: "Expand into empty land", Intent: json.RawMessage(`{"type":"attack","targetID":null,"troops":90}`)}
	attack = record.Action{ID: "attack:p2:100", Label: "Attack Rival", Intent: json.RawMessage(`{"type":"attack","targetID":"rival","troops":90}`)}
)

func menuOf(actions ...record.Action) (menu []record.Entry) {
	for _, a := range actions {
		menu = append(menu, record.Entry{ID: a.ID, Category: action.Kind(a.ID), Label: a.Label, Slots: []int{1, 2}, Intent: a.Intent})
	}
	return menu
}

// sampleStep is an untroubled decision, with a request about as long as a real one.
func sampleStep(i int) record.Step {
	claim := fmt.Sprintf("note %d", i)
	return record.Step{
		Index: i,
		Offer: record.Offer{
			Tick: 3 + 100*i, Menu: menuOf(hold, expand, attack), Board: sampleBoard(i),
			Observation: must(json.Marshal(map[string]any{"decision": i, "self": map[string]int{"troops": 500}})),
		},
		Attempts: []record.Attempt{{
			Request: fmt.Sprintf(`{"messages":[{"role":"user","content":"question %d %s"}]}`, i, strings.Repeat("lorem ipsum ", 900)),
			Reply:   record.Reply{Text: claim}, Called: true, Provider: "mock", LatencyMS: 800, Usage: record.Usage{PromptTokens: 2500, CostUSD: 0.001},
		}},
		Plan: &record.Plan{Claim: claim, Actions: []record.Action{expand, hold}},
		Outcome: &record.Outcome{Next: record.Continue, Verdicts: []record.Verdict{
			{Step: i, Action: expand.ID, State: record.Completed, Evidence: "took 40 tiles"},
		}},
	}
}

func sampleMatch(id string, decisions int) record.Bundle {
	b := record.Bundle{Run: record.Run{
		ID: id, Started: time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC), Status: record.Finished,
		Spec:  record.Spec{Task: "openfront", Mode: "harness", Agent: "model", Model: &record.Model{Name: "model-" + id}},
		Setup: record.Setup{Game: "openfront", Scenario: "sample", Seed: "SEED0001", Width: mapSide, Height: mapSide, Players: samplePlayers},
		Result: &record.Result{Success: true, Summary: "won on the timer", Match: &record.Match{
			Won: true, WinType: "timer", Placement: 1, Players: 2, TerritoryPercent: float64(decisions), Ticks: 100 * decisions, Board: sampleBoard(decisions),
		}},
	}}
	for i := range decisions {
		b.Steps = append(b.Steps, sampleStep(i))
	}
	return b
}

// site is a viewer over a store of its own.
type site struct {
	*httptest.Server
	store  *store.Store
	viewer *Server
}

const testToken = "TEST"

func serve(tb testing.TB, runs ...record.Bundle) site {
	dir := tb.TempDir()
	data := &store.Folder{Dir: dir}
	db, handler := must(data.Open()), New(data, testToken)
	for _, b := range runs {
		must(db.Import(b))
	}
	server := httptest.NewServer(handler)
	tb.Cleanup(func() {
		server.Close()
		check(data.Close())
		check(db.Close())
	})
	return site{server, db, handler}
}
