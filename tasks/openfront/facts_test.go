package openfront_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/tidwall/sjson"

	"github.com/ofb-project/ofb/record"
	"github.com/ofb-project/ofb/tasks"
	"github.com/ofb-project/ofb/tasks/openfront"
	"github.com/ofb-project/ofb/tasks/openfront/client"
	"github.com/ofb-project/ofb/tasks/openfront/engine"
	"github.com/ofb-project/ofb/tasks/openfront/scenario"
)

// facts are all that ofb read from the real client in one match. They stand in for its page.
type facts struct {
	Spawned *engine.State `json:"spawned"`
	Picks   []tasks.Pick  `json:"picks"`
	Reads   []read        `json:"reads"`

	// page is set while they are being recorded.
	page client.Caller
}

type read struct {
	Question json.RawMessage `json:"question"`
	Answer   json.RawMessage `json:"answer"`
}

func (f *facts) Call(ctx context.Context, fn string, arg, out any) error {
	question, err := json.Marshal(arg)
	if err != nil {
		return err
	}
	if f.page != nil {
		var answer json.RawMessage
		if err := f.page.Call(ctx, fn, arg, &answer); err != nil || out == nil {
			return err
		}
		answer, _ = sjson.DeleteBytes(answer, "seats.0.frame") // a picture of the game's map
		f.Reads = append(f.Reads, read{question, answer})
		return json.Unmarshal(answer, out)
	}
	if out == nil {
		return nil // an order: the check "intents" holds it to what the engine got
	}
	if len(f.Reads) == 0 || !bytes.Equal(f.Reads[0].Question, question) {
		return fmt.Errorf("the facts have no answer to %s: record them again with -record", question)
	}
	answer := f.Reads[0].Answer
	f.Reads = f.Reads[1:]
	return json.Unmarshal(answer, out)
}

// recordFacts plays on the real client, picking each wanted kind of action as soon as it is offered, and a few decisions more.
func recordFacts(t *testing.T, s scenario.Scenario, wanted []string, path string) {
	match := start(t, s)
	match.State.Frame = nil
	f := &facts{Spawned: match.State, page: match.Client.Page}
	after := 0
	play(t, openfront.SessionAt(s, match.State, f), agentFunc(func(q *tasks.Question) tasks.Pick {
		// An alliance must last to be extended, and so must be asked for until then.
		wishes := wanted
		if slices.Contains(wanted, "alliance:extend") {
			wishes = append(without(wanted, "alliance:break"), "alliance:request")
		}
		pick := firstOfKind(q, wishes...)
		// A new attack would swallow the one that is to retreat.
		if greedy := greedyPick(q); pick.Strategy == "" && kindOf(pick.Action1) != "retreat" && q.Allows(pick.Action1, greedy.Action2) {
			pick.Action2 = greedy.Action2
		}
		wanted = without(wanted, kindOf(pick.Action1))
		f.Picks = append(f.Picks, pick)
		return pick
	}), func(record.Step) bool {
		if len(wanted) == 0 {
			after++
		}
		return after < 8
	})
	if len(wanted) > 0 {
		t.Fatalf("never offered: %q", wanted)
	}
	var packed bytes.Buffer
	w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	check(t, json.NewEncoder(w).Encode(f), w.Close(), os.WriteFile(path, packed.Bytes(), 0o600))
}

func readFacts(t *testing.T, path string) (f *facts) {
	packed, err := os.ReadFile(path)
	check(t, err)
	r, err := gzip.NewReader(bytes.NewReader(packed))
	check(t, err)
	check(t, json.NewDecoder(r).Decode(&f))
	return f
}

func check(t testing.TB, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}
