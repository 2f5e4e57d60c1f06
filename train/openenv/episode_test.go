package openenv_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ofb-project/ofb/harness"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
	"github.com/ofb-project/ofb/tasks/openfront/position"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

func TestEqualArgumentsGiveEqualEpisodes(t *testing.T) {
	t.Run("arena", func(t *testing.T) { equalEpisodes(t, "", brief(), `"memory":"history"`) })
	t.Run("rivals", func(t *testing.T) { equalEpisodes(t, "", brief(), `"rivals":["random"],"memory":"notes"`) })
	t.Run("real", func(t *testing.T) {
		gametest.Long(t)
		s := scenario.Defaults()
		s.Map, s.Size, s.Bots, s.Minutes = "Japan", "Compact", 5, 3
		equalEpisodes(t, gametest.Real(t), s, `"rivals":["noisy:30"],"memory":"history"`)
	})
}

// equalEpisodes reaches one position in every way: by play, from a checkpoint, onward from an earlier one, by a replay, and from a stored run.
func equalEpisodes(t *testing.T, game string, s scenario.Scenario, more string) {
	r := newRig(t, game, s).start(t)
	c := r.dial(t)
	c.next(c.reset(`{"seed":7,"decision":1,%s}`, more))
	onward := c.finish(c.reset(`{"seed":7,"decision":3,%s}`, more))
	wantSame(t, "from a checkpoint", c.finish(c.reset(`{"seed":7.0,"decision":3,%s}`, more)), onward)
	r.await(t, 0, 1)
	r.Episodes.Close()
	wantSame(t, "by play", c.finish(c.reset(`{"seed":7,"decision":3,%s}`, more)), onward)
	if db, _ := r.Data.IfAny(); db != nil {
		t.Fatal("an episode was stored unasked")
	}
	kept := c.finish(c.reset(`{"seed":7,"decision":3,"keep":true,%s}`, more))
	wantSame(t, "kept", kept, onward)
	id := kept[0].Get("metadata.run_id").Str
	wantSame(t, "from its run", c.finish(c.reset(`{"run":%q,"decision":3,%s}`, id, more)), onward)

	db, _ := r.Data.Open()
	run, err := db.Run(id)
	check(t, err)
	sum := 0.0
	for _, step := range onward {
		sum += step.Get("reward").Num
	}
	if score := *run.Score(); run.Status != record.Finished || onward[1].Get("reward").Num <= 0 || math.Abs(sum-score) > 1e-9 || onward[0].Get("reward").Type != gjson.Null {
		t.Errorf("rewards add up to %v, and the run is %s with %v", sum, run.Status, score)
	}
}

func TestAMinedPositionIsReachedByItsPicks(t *testing.T) {
	r := newRig(t, "", brief())
	c := r.start(t).dial(t)
	c.reset(`{"seed":"OFBSEED1","horizon":1}`)
	hash := c.must("step", `{"action1":"expand:neutral:25","action2":"hold"}`).Get("observation.result.final_hash").Num
	c.reset(`{"seed":"OFBSEED1"}`)
	want := c.must("step", `{"action1":"expand:neutral:25","action2":"hold"}`).Get("observation.messages").Raw

	p := position.Position{Game: record.Practice, Scenario: brief(), Picks: [][]string{{"expand:neutral:25", "hold:2"}}, Hash: hash}
	other, test := p, p
	other.Hash, test.Scenario.Seed = hash+1, "TEST0001"
	r = newRig(t, "", brief())
	r.Positions = map[string]position.Position{"mine": p, "other": other, "test": test}
	c = r.start(t).dial(t)
	for _, args := range []string{`{"position":"mine"}`, `{"position":"mine"}`, `{"position":"mine","keep":true}`} {
		if got := c.reset("%s", args).Get("observation.messages").Raw; got != want {
			t.Errorf("%s begins with\n%s\nwant\n%s", args, got, want)
		}
	}
	for name, want := range map[string]string{"other": "lead to another position", "test": "--allow-test", "none": "no position"} {
		if answer := c.send(`{"type":"reset","data":{"position":"` + name + `"}}`); !strings.Contains(answer.Get("message").Str, want) {
			t.Errorf("position %s gave %.200s", name, answer)
		}
	}
	if _, metadata := r.call(t, "/metadata", ""); metadata.Get("positions").Raw != `["mine","other"]` {
		t.Errorf("the metadata is %s", metadata)
	}
}

func TestARefusalIsAnObservation(t *testing.T) {
	c := newRig(t, "", brief()).start(t).dial(t)
	first := c.reset(`{"horizon":5,"episode_id":"mine"}`)
	if o := first.Get("observation"); o.Get("messages.0.content").Str != o.Get("instructions").Str || !strings.HasPrefix(o.Get("text").Str, "Decision 0") ||
		o.Get("facts.self.tiles").Int() == 0 || o.Get("menu.#").Int() < 3 || strings.Contains(o.Raw, `"intent"`) {
		t.Fatalf("it begins with %s", o)
	}
	for _, step := range []struct{ action, want string }{
		{`{"reply":"I would rather not"}`, `[0,"invalid_json",4]`},
		{`{"reply":"<think>So.</think>\n` + "```" + `json\n{\"action1\": \"expand:neutral:50\", \"action2\": \"hold\"}\n` + "```" + `"}`, `[1,2,["expand:neutral:50","hold:2"],false]`},
		{`{"action1":"nuke:everyone","action2":"hold"}`, `[1,"unknown_action_id",4]`},
		{`{"reply":NaN}`, `[2,"invalid_json",2,["hold:1","hold:2"],true]`},
		{`{"reply":{"action1":"hold","action2":"expand:neutral:25"}}`, `[3,2,["hold:1","expand:neutral:25"],false]`},
		{`{"reply":"why not","action1":"hold","action2":"hold"}`, `[4,2,["hold:1","hold:2"],false]`},
		{`{"action1":"hold","action2":"hold"}`, `[["hold:1","hold:2"],false,true]`},
	} {
		answer := c.must("step", step.action)
		got := answer.Get("observation.[decision,refused.code,messages.#,played.picks,played.fallback,result.truncated]").Raw
		if got != step.want || !answer.Get("observation.played").Exists() && answer.Get("reward").Raw != "0.0" {
			t.Errorf("%s gave %s and %s, want %s", step.action, got, answer.Get("reward").Raw, step.want)
		}
	}
	if again := c.must("step", `{}`).Get("[reward,done]").Raw; again != "[0.0,true]" {
		t.Errorf("a step after the end gave %s", again)
	}
	if state := c.must("state", "null").Raw; state != `{"episode_id":"mine","step_count":7}` {
		t.Errorf("the state is %s", state)
	}
	if keys := c.reset(`{"text_only":true}`).Get("observation.@keys").Raw; keys != `["instructions","text"]` {
		t.Errorf("text_only leaves %s", keys)
	}
	var last gjson.Result
	for range 2 * harness.FailedStepsToForfeit {
		last = c.must("step", `{"reply":""}`)
	}
	if !last.Get("done").Bool() {
		t.Errorf("an agent that only fails is still asked: %s", last)
	}
}

func TestBadRequestsNameTheirCauseAndLoseNothing(t *testing.T) {
	c := newRig(t, "", brief()).start(t).dial(t)
	if answer := c.send(`{"type":"step","data":{}}`); answer.Get("code").Str != "SESSION_ERROR" {
		t.Errorf("a step before a reset gave %s", answer)
	}
	first := c.reset(`{"seed":null}`)
	reset := func(args string) string { return `{"type":"reset","data":` + args + `}` }
	for message, want := range map[string]string{
		`{"type":"step","data":{`:                  "INVALID_JSON",
		`{"type":"dance"}`:                         "UNKNOWN_TYPE",
		`"` + strings.Repeat("x", 5<<20) + `"`:     "VALIDATION_ERROR a message may have at most 4 MB",
		reset(`[1]`):                               "must be a JSON object",
		reset(`{"horizen":3}`):                     `did you mean "horizon"`,
		reset(`{"horizon":-1}`):                    "horizon takes a whole number from 0",
		reset(`{"decision":6}`):                    "decision must be below 6",
		reset(`{"seed":1.5}`):                      "seed takes a whole number, or",
		reset(`{"seed":"a/b/c/d!"}`):               "not 8 letters or digits",
		reset(`{"seed":"TEST0001"}`):               "--allow-test",
		reset(`{"scenario":"episode_test.go"}`):    "no scenario",
		reset(`{"rivals":"expert"}`):               "rivals takes a list of strings",
		reset(`{"rivals":["exec:true"]}`):          "is no scripted agent",
		reset(`{"rivals":["noisy:200"]}`):          "percentage",
		reset(`{"memory":"all"}`):                  "memory takes one of",
		reset(`{"run":"last"}`):                    "there are no runs",
		reset(`{"run":"last","scenario":"brief"}`): "its own scenario",
	} {
		answer := c.send(message)
		if got := answer.Get("code").Str + " " + answer.Get("message").Str; !strings.Contains(got, want) || strings.Contains(got, "EXECUTION") {
			t.Errorf("%.60s gave %.200q, want %q", message, got, want)
		}
	}
	if next := c.next(first).Get("observation.decision").Int(); next != 1 {
		t.Errorf("the episode went on at decision %d", next)
	}
}

func TestANumberStandsForASeedWhoseMatchReachesTheDecision(t *testing.T) {
	early, lasting := brief(), brief()
	early.Minutes, early.Interval, early.Nations, early.Difficulty, lasting.Interval = 120, 1200, 1, "Easy", 10
	r, first := newRig(t, "", brief()), ""
	r.Scenarios[0].Settings = func(seed string) (json.RawMessage, error) {
		if first = cmp.Or(first, seed); seed == first {
			return json.Marshal(early.WithSeed(seed))
		}
		return json.Marshal(lasting.WithSeed(seed))
	}
	c := r.start(t).dial(t)
	step := c.reset(`{"decision":30}`)
	if step.Get("metadata.seed").Str == first || step.Get("observation.decision").Int() != 30 {
		t.Errorf("it begins at decision %s of %s, and the first seed was %s", step.Get("observation.decision"), step.Get("metadata"), first)
	}
	if answer := c.send(fmt.Sprintf(`{"type":"reset","data":{"seed":%q,"decision":30}}`, first)); !strings.Contains(answer.Get("message").Str, "the match ends after") {
		t.Errorf("that seed itself gives %.200s", answer)
	}
}

func TestAClientThatVanishesFreesItsMatch(t *testing.T) {
	r := newRig(t, "", brief())
	r.Limit = 1
	first, second := r.start(t).dial(t), r.dial(t)
	first.reset(`{}`)
	if answer := second.send(`{"type":"reset"}`); answer.Get("code").Str != "CAPACITY_REACHED" {
		t.Fatalf("an episode beyond the limit gave %.200s", answer)
	}
	check(t, first.conn.CloseNow())
	r.await(t, 0, 0)
	second.finish(second.reset(`{"horizon":1}`))
	second.reset(`{"seed":1}`)
	r.await(t, 1, 0) // the warm match made way
}

func TestASilentClientLosesItsMatchAndKeepsItsEpisode(t *testing.T) {
	r := newRig(t, "", brief())
	r.Patience = 600 * time.Millisecond
	c := r.start(t).dial(t)
	want := c.finish(c.reset(`{"decision":2}`))

	step := c.next(c.reset(`{"decision":2}`))
	r.await(t, 0, 0)
	wantSame(t, "after a silence", c.finish(step), want[1:])
}
