package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	mt "github.com/ofb-project/ofb/agents/model/modeltest"
	"github.com/ofb-project/ofb/browser/displaytest"
	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks/openfront/gametest"
)

const (
	alpha, beta = "alpha:8b", "beta@2025"
	// whisperer expands, and has a word for the first seat alone.
	whisperer = `import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    if asked["type"] == "decide":
        ids = [e["id"] for e in asked["menu"] if e["id"].startswith("expand:")] + ["hold:1"]
        print(json.dumps({"id": asked["id"], "strategy": "strategy-of-gamma", "action1": ids[0], "action2": "hold:2",
            "to": "p1", "message": "whisper-of-gamma in /home/gamma/plans.txt", "usage": {"cost_usd": 0}}), flush=True)
`
)

// talker is fickle, and signs all that it writes. Alpha whispers to the third seat, and beta speaks to all.
func talker(r mt.Request) mt.Reply {
	digest, name := record.Digest([]byte(r.Body)), regexp.MustCompile(`^[a-z]+`).FindString(r.Get("model").Str)
	ids := gjson.GetBytes(r.Prompt.Schema, "properties.action1.enum").Array()
	reply := map[string]string{
		"strategy": "strategy-of-" + name, "action1": ids[int(digest[0])%len(ids)].Str, "action2": "hold:2", "to": "all", "message": "speech-of-" + name,
	}
	if name == "alpha" {
		reply["to"], reply["message"] = "p3", "whisper-of-alpha"
	}
	if gjson.GetBytes(r.Prompt.Schema, "properties.notes").Exists() {
		reply["notes"] = "notes-of-" + name
	}
	return mt.JSON(reply)
}

// fourSeats returns the flags of a short match with talk: two models, a program and greedy.
func fourSeats(t *testing.T, server *mt.Server, game string) []string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"whisperer.py": whisperer, "four.yaml": "map: Pangaea\nsize: Compact\nseed: SEATS001\nnations: 0\nbots: 2\nminutes: 1\ntalk: true\nseats: 4\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return []string{
		"--game", game, "--view", "off", "--driver", "cdp", "--scenario", filepath.Join(dir, "four.yaml"), "--base-url", server.URL(), "--memory", "notes",
		"--seat", "model:" + alpha, "--seat", "model:" + beta, "--seat", "exec:python3 " + filepath.Join(dir, "whisperer.py"), "--seat", "greedy",
	}
}

func requestsOf(server *mt.Server, model string) (bodies []string) {
	for _, r := range server.Requests() {
		if r.Get("model").Str == model {
			bodies = append(bodies, r.Body)
		}
	}
	return bodies
}

var signed = regexp.MustCompile(`\b(?:[a-z]+-of-)?(?:alpha|beta|gamma)\b|greedy|whisperer`)

func wantSigned(t *testing.T, who, text, want string) {
	t.Helper()
	found := signed.FindAllString(strings.ReplaceAll(text, `\n`, " "), -1)
	if slices.Sort(found); strings.Join(slices.Compact(found), " ") != want {
		t.Errorf("%s was given %q, want %s", who, slices.Compact(found), want)
	}
}

// wantNoLeak wants each seat of fourSeats to have been sent its own words and those addressed to it, and no others.
func wantNoLeak(t *testing.T, server *mt.Server, export string) {
	t.Helper()
	wantSigned(t, alpha, fmt.Sprint(requestsOf(server, alpha)), "alpha notes-of-alpha speech-of-beta strategy-of-alpha whisper-of-alpha whisper-of-gamma")
	wantSigned(t, beta, fmt.Sprint(requestsOf(server, beta)), "beta notes-of-beta speech-of-beta strategy-of-beta")
	wantSigned(t, "the program", gjson.Get(export, "other_seats.1.steps.#.attempts.#.request").Raw, "speech-of-beta strategy-of-gamma whisper-of-alpha whisper-of-gamma")
	wantSigned(t, "greedy", gjson.Get(export, "other_seats.2.steps.#.offer.observation").Raw, "speech-of-beta")
}

func TestFourSeatsOnTheArena(t *testing.T) {
	t.Parallel()
	server, env := mt.New(t, talker), []string{"OFB_DATA=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
	flags := fourSeats(t, server, record.Practice)
	ofb := func(want int, env []string, line string, args ...string) string {
		t.Helper()
		out, log := wantExit(t, want, env, append(strings.Fields(line), args...)...)
		if want == exitInput {
			return log
		}
		return out
	}
	dry := ofb(exitOK, env, "run --dry-run --json", flags...)
	if out := ofb(exitLimit, env, "run --max-decisions 2", flags...); !regexp.MustCompile(`(?m)^2 +Cobalt +beta@2025 +\d of 6 `).MatchString(out) {
		t.Errorf("the outcome is\n%s", out)
	}
	if sent := requestsOf(server, beta)[0]; gjson.Get(dry, "seats.1.messages").Raw != gjson.Get(sent, "messages").Raw {
		t.Errorf("the dry run has\n%s\nand the request is\n%s", dry, sent)
	}
	whole := ofb(exitOK, env, "resume last --json")
	id := gjson.Get(whole, "run_id").Str
	wantFields(t, whole, map[string]string{
		"seats.#.agent": `["alpha:8b","beta@2025","exec:python3 whisperer.py","greedy"]`, "seats.#.fallbacks": "[0,0,0,0]",
		"seats.0.[score,placement,model_calls]": gjson.Get(whole, "[score,placement,model_calls]").Raw, "seats.#(won==true)#.placement": "[1]",
	})
	wantFields(t, ofb(exitOK, env, "runs --json"), map[string]string{"#.seats.#": "[4]"})
	export := ofb(exitOK, env, "export "+id+"-3")
	wantFields(t, export, map[string]string{"[version,run.id,game_record.info.players.#]": fmt.Sprintf(`[2,%q,4]`, id)})
	wantNoLeak(t, server, export)

	// What a seat is asked does not depend on what another picks at the same time.
	before := len(requestsOf(server, beta))
	ofb(exitLimit, env, "fork "+id+" --at 3 --seat 3=hold --seat 4=hold --max-decisions 1 --view off --driver cdp")
	if asked := requestsOf(server, beta); len(asked) != before+1 || asked[before] != asked[3] {
		t.Errorf("in the fork, beta was asked\n%s\nand not once\n%s", asked[before:], asked[3])
	}
	// Beside a forced pick the rivals repeat their own, and are not asked.
	ofb(exitLimit, env, "fork "+id+"-3 --at 3 --pick hold --seat 4=hold --max-decisions 1 --view off --driver cdp")
	if asked := len(requestsOf(server, beta)); asked != before+1 {
		t.Errorf("beta was asked %d times more", asked-before-1)
	}
	wantFields(t, ofb(exitOK, env, "export last"), map[string]string{
		"other_seats.1.run.fork.pick": `["hold:1","hold:2"]`, "other_seats.2.run.spec.agent": `"hold"`,
		"other_seats.2.run.fork.pick": gjson.Get(export, "other_seats.2.steps.3.plan.actions.#.id").Raw,
	})
	wantFields(t, ofb(exitOK, env, "verify last --json --driver cdp"), map[string]string{"[verification,menus_matched]": `["verified",16]`})

	elsewhere := []string{"OFB_DATA=" + t.TempDir()}
	ofb(exitOK, elsewhere, "import", saved(t, export))
	wantFields(t, ofb(exitOK, elsewhere, "verify --json --driver cdp "+id+"-2"), map[string]string{"verification": `"verified"`})
	wantFields(t, ofb(exitOK, elsewhere, "export last"), map[string]string{"other_seats.#.run.verified": "[true,true,true]"})
	if log := ofb(exitInput, elsewhere, "fork last --at 1 --seat 1=hold --seat 2=hold"); !strings.Contains(log, "--seat 3=AGENT") {
		t.Errorf("a fork of an imported program printed %s", log)
	}
	if out := ofb(exitOK, elsewhere, "prune last --json"); gjson.Get(out, "frames").Int() < 4*gjson.Get(export, "steps.#").Int() {
		t.Errorf("prune left some seat's frames: %s", out)
	}

	missing, _ := sjson.Delete(export, "other_seats.2")
	ofb(exitRejected, []string{"OFB_DATA=" + t.TempDir()}, "import", saved(t, missing))
	reworded, _ := sjson.Set(export, "other_seats.0.steps.1.plan.talk.text", "I surrender")
	betrayed, _ := sjson.Set(export, "other_seats.2.run.result.match.alliances.broken", 1)
	for forged, want := range map[string]string{missing: "4 seats, and 3 are here", reworded: "seat 2: decision 1: the plan's message", betrayed: "seat 4: result: the alliances"} {
		if out := ofb(exitRejected, env, "verify --driver cdp", saved(t, forged)); !strings.Contains(out, want) {
			t.Errorf("verify printed %s, want %s", out, want)
		}
	}
}

func TestAPersonIsShownNothingOfAnotherSeat(t *testing.T) {
	t.Parallel()
	server, data := mt.New(t, talker), t.TempDir()
	line := "run --scenario versus-1 --view off --driver cdp -v --step --max-decisions 2 --memory notes --base-url " + server.URL()
	out, log := typing(t, strings.Repeat("\n", 6), exitLimit, data, line+" --seat model:alpha --seat human --seat model:beta")
	_, played, _ := strings.Cut(log, "practice, not OpenFront: ") // the line-up comes before
	if wantSigned(t, "the person", played, "speech-of-beta"); regexp.MustCompile(`seat [13]`).MatchString(played) || strings.Count(played, "Press Enter to play it") != 2 {
		t.Errorf("the person was shown\n%s", played)
	}
	wantSigned(t, "the outcome", out, "alpha beta")
}

func TestASeatThatSpendsItsBudgetIsScored(t *testing.T) {
	t.Parallel()
	server := mt.New(t, func(r mt.Request) mt.Reply {
		reply := talker(r)
		if r.Get("model").Str == beta {
			reply.Usage = `{"prompt_tokens":100000,"completion_tokens":50}`
		}
		return reply
	})
	env := []string{"OFB_DATA=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
	out, log := wantExit(t, exitOK, env, slices.Concat([]string{"run", "--max-tokens", "150000"}, fourSeats(t, server, record.Practice))...)
	if strings.Count(out, "over its budget for 4 decisions") != 1 || !strings.Contains(log, "Seat 2 has spent its budget: from decision 2") || len(requestsOf(server, alpha)) != 6 {
		t.Errorf("it printed\n%s%s", out, log)
	}
	out, _ = wantExit(t, exitOK, env, "verify", "last", "--json", "--driver", "cdp")
	wantFields(t, out, map[string]string{"verification": `"verified"`})
}

func TestSeatUsage(t *testing.T) {
	t.Parallel()
	server, env := mt.New(t, talker), []string{"OFB_DATA=" + t.TempDir()}
	flags := fourSeats(t, server, record.Practice)
	two, four := "--seat greedy --seat hold ", "--scenario "+flags[slices.Index(flags, "--scenario")+1]
	pinned := " --api openrouter --base-url " + server.OpenRouterURL()
	for line, want := range map[string]string{
		"--seat greedy":                                   "2 to 8 seats, not 1",
		strings.Repeat(two, 5):                            "2 to 8 seats, not 10",
		two + "--agent greedy":                            "use --seat for each",
		two + "--mode visual":                             "no seats in visual mode",
		two + "--task hackernews upvote servo":            "hackernews has no seats",
		two + four:                                        "has 4 seats, not 2",
		four:                                              "name the agent of each with --seat",
		two + "--seat gredy":                              `seat 3: unknown agent "gredy"`,
		two + "--seat human --seat human":                 "only one seat can be human",
		two + "--memory notes":                            "--memory has no use for any seat",
		two + "--seat model:a --model b":                  "--model has no use for any seat",
		two + "--seat model:" + pinned:                    "lacks a name",
		two + "--seat model:acme/mock-1@nowhere" + pinned: `"nowhere"`,
	} {
		if _, log := wantExit(t, exitInput, env, strings.Fields("run "+line)...); !strings.Contains(log, want) {
			t.Errorf("%s: got %s, want %s", line, log, want)
		}
	}
}

func TestASeatIsWatchedRankedAndBundled(t *testing.T) {
	gametest.Long(t)
	displaytest.Use(t)
	for _, game := range []string{record.Practice, gametest.Real(t)} {
		data, machine := t.TempDir(), " --json --driver cdp --game "+game
		run := "run --scenario versus-1 --max-decisions 3 --seat random --seat human --seat greedy" + machine
		unseen, _ := typing(t, strings.Repeat("3\n\n", 3), exitLimit, data, run+" --view off")
		shown, _ := typing(t, strings.Repeat("3\n\n", 3), exitLimit, data, run+" --headed --speed 100")
		wantFields(t, shown, map[string]string{"final_hash": gjson.Get(unseen, "final_hash").Raw})
		third := gjson.Get(shown, "seats.2.run_id").Str
		out, _ := typing(t, "", exitOK, data, "replay --at 1 --speed 100 "+third+machine)
		wantFields(t, out, map[string]string{"[ok,menus_matched]": "[true,9]"})

		// The rivals repeat their picks, so the branch with the seat's own is the match itself.
		out, _ = typing(t, "", exitOK, data, "fork --at 2 --all --horizon 1 --keep "+third+machine)
		wantFields(t, out, map[string]string{"branches.#(actual==true).[final_hash,score]": gjson.Get(shown, "seats.2.[final_hash,score]").Raw})
		typing(t, "", exitOK, data, "verify last"+machine)
	}

	env, elsewhere := evalEnv(t), []string{"OFB_DATA=" + t.TempDir()}
	report, _ := wantExit(t, exitOK, env, "eval", suiteIn(t, "scenarios: brief.yaml\nseats: 2\nconditions:\n- agent: greedy\n- agent: random"), "--name", "pair", "--json")
	bundle, _ := wantExit(t, exitOK, env, "export", "pair")
	wantExit(t, exitOK, elsewhere, "import", saved(t, bundle))
	out, _ := wantExit(t, exitOK, elsewhere, "verify", "pair", "--json")
	wantFields(t, out, map[string]string{"runs.#.verification": `["verified","verified"]`})
	out, _ = wantExit(t, exitOK, elsewhere, "report", "pair", "--json")
	wantFields(t, out, map[string]string{"head_to_head": gjson.Get(report, "head_to_head").Raw, "head_to_head.#.a": `["greedy (practice)","random (practice)"]`})
}

// Each copy's picks follow from its request, which has its name: that is its seed.
func TestCopiesOfANoisyAgentGetIntervalsThatOverlap(t *testing.T) {
	gametest.Long(t)
	suite := suiteIn(t, "scenarios: brief.yaml\nseats: 4\nseeds: 11\nconditions: [{model: a}, {model: b}, {model: c}, {model: d}]")
	server := mt.New(t, func(r mt.Request) mt.Reply {
		r.Prompt.Messages = []record.Message{{Text: r.Body}}
		return fickle(r)
	})
	out, _ := wantExit(t, exitOK, []string{"OFB_DATA=" + t.TempDir(), "OFB_GAME=practice"}, "eval", suite, "--base-url", server.URL(), "--driver", "cdp", "--json")
	ratings := gjson.Get(out, "ratings.#.[rating,low,high]")
	wantFields(t, out, map[string]string{"conditions.#.trials_scored": "[48,48,48,48]", "ratings.#(low>0)#|#(high>0)#|#": "4"})
	if t.Log(ratings); ratings.Get("0.0").Num == ratings.Get("3.0").Num {
		t.Error("the copies did not play differently")
	}
	for _, a := range ratings.Array() {
		for _, b := range ratings.Array() {
			if a.Get("1").Num > b.Get("2").Num {
				t.Errorf("%s lies above %s", a, b)
			}
		}
	}
}
