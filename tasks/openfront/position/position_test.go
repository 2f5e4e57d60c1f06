package position

import (
	"encoding/json"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ofb-project/ofb/baselines/expert"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

func shipped(t *testing.T) []Position {
	t.Helper()
	set, err := Load(Builtin, "")
	if err != nil || len(set.Positions) < 42 {
		t.Fatalf("%d positions: %v", len(set.Positions), err)
	}
	return set.Positions
}

func TestRandomScoresZeroAndTheBestAHundred(t *testing.T) {
	names := map[string]bool{}
	for _, p := range shipped(t) {
		var mean float64
		for i := range p.Menu {
			mean += p.Metrics(i)[record.Score] / float64(len(p.Menu))
		}
		if best := p.Metrics(p.Best())[record.Score]; math.Abs(mean) > 1e-4 || best != 100 || names[p.Name()] {
			t.Errorf("%s: the mean is %v and the best %v; listed before: %t", p.Name(), mean, best, names[p.Name()])
		}
		names[p.Name()] = true
	}
}

// A change of the rules or of the expert needs the positions mined again.
func TestShippedPositionsAreOfTodaysRulesAndHeldOut(t *testing.T) {
	for _, p := range shipped(t) {
		if p.Expert != expert.Version || p.Rules != scenario.Defaults().RuleSet().Version || p.Game != "openfront" {
			t.Fatalf("%s is of %s, %s and the expert %d", p.Name(), p.Game, p.Rules, p.Expert)
		}
		apart := false
		for i := range len(p.Menu) * len(p.Menu) {
			apart = apart || p.Beats(i/len(p.Menu), i%len(p.Menu))
		}
		if !apart {
			t.Errorf("%s has no two picks that stay apart", p.Name())
		}
	}
}

func TestNoHabitScoresWell(t *testing.T) {
	most := func(of func(record.Entry) int64, prefixes ...string) func([]record.Entry) int {
		return func(menu []record.Entry) (best int) {
			for i, e := range menu {
				if slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(e.ID, prefix) }) && (best == 0 || of(e) > of(menu[best])) {
					best = i
				}
			}
			return best
		}
	}
	troops := func(e record.Entry) int64 { return e.Troops }
	for name, habit := range map[string]func([]record.Entry) int{
		"hold, the first entry":    func([]record.Entry) int { return 0 },
		"the first that acts":      func([]record.Entry) int { return 1 },
		"the last entry":           func(menu []record.Entry) int { return len(menu) - 1 },
		"the biggest attack":       most(troops, "attack:", "counter:"),
		"the most troops":          most(troops, "attack:", "counter", "boat:", "expand:"),
		"expand":                   most(troops, "expand:"),
		"the biggest boat":         most(troops, "boat:"),
		"the dearest purchase":     most(func(e record.Entry) int64 { return e.Gold }, "build:", "upgrade:", "nuke:"),
		"ask for or take alliance": most(troops, "alliance:request", "alliance:accept"),
	} {
		var mean float64
		for _, p := range shipped(t) {
			mean += p.Metrics(habit(p.Menu))[record.Score] / float64(len(shipped(t)))
		}
		if t.Logf("%s: %.1f", name, mean); mean > 60 {
			t.Fail()
		}
	}
}

func TestABrokenFileNamesItsFault(t *testing.T) {
	for want, change := range map[string]func(*Position){
		"needs 6 scores":    func(p *Position) { p.Scores = p.Scores[1:] },
		"from 0 to 100":     func(p *Position) { p.Scores[1][2] = 1e300 },
		"hold:1 and other":  func(p *Position) { p.Menu[1] = p.Menu[2] },
		"must be pairs":     func(p *Position) { p.Picks[0] = nil },
		"interval":          func(p *Position) { p.Scenario.Interval = 0 },
		"cannot unmarshal":  func(p *Position) { p.Observation = json.RawMessage("[]") },
		"hardly better":     func(p *Position) { p.Scores = slices.Repeat(p.Scores[:1], len(p.Menu)) },
		"match of one seat": func(p *Position) { p.Scenario.Seats = 2 },
	} {
		var p Position
		data, _ := json.Marshal(shipped(t)[0])
		path := filepath.Join(t.TempDir(), "mine.json.gz")
		if err := json.Unmarshal(data, &p); err != nil || !p.IsBuiltin() {
			t.Fatalf("a copy is not the position: %v", err)
		}
		change(&p)
		if err := (Set{Positions: []Position{p}}).Save(path); err != nil || !IsSet(path) || p.IsBuiltin() {
			t.Fatalf("%s: %v", want, err)
		}
		if _, err := Load(path, ""); !errors.Is(err, record.ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
	other := filepath.Join(t.TempDir(), "other.json")
	if err := os.WriteFile(other, []byte(`{"format": "ofb-eval"}`), 0o600); err != nil || IsSet(other) {
		t.Errorf("a bundle is taken for a set: %v", err)
	}
}
